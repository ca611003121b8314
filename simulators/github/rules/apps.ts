import { z } from "zod";
import { type Context, draw, HOUR, issueCredential, own } from "../../../world/index.ts";
import { pick } from "../../kit/fields.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { appNamed } from "../api/auth.ts";
import { type GitHubContext, newId, nodeId, now, type Schemas, sameName, stamps, who } from "../api/context.ts";
import { fail } from "../api/errors.ts";
import { integer, names, optional, type Params } from "../api/params.ts";
import {
  type App,
  apps,
  type Installation,
  installations,
  installationTokens,
  type Permissions,
  type Repository,
  repositories,
  type Who,
} from "../records/index.ts";
import { installationView } from "../views/apps.ts";
import { repoView } from "../views/repositories.ts";
import { emitInOrg } from "./events.ts";

export function createApp(context: Context, slug: string, name: string, owner: Who, permissions: Permissions): App {
  const bot: Who = { id: newId(context, "account"), login: `${slug}[bot]`, type: "Bot" };
  return apps.put(context, {
    id: newId(context, "app"),
    slug,
    name,
    owner: who(owner),
    bot,
    permissions,
    ...stamps(context),
  });
}

export const installedRepos = (context: Context, { account, repository_ids }: Installation): Repository[] =>
  repositories.all(context, { where: ["owner", account.id] }).filter(({ id }) => repository_ids?.includes(id) ?? true);

type RepoStub = Pick<Schemas["repository"], "id" | "node_id" | "name" | "full_name" | "private">;

const repoStub = (repo: Repository): RepoStub => ({
  node_id: nodeId("R", repo.id),
  ...pick(repo, "id", "name", "full_name", "private"),
});

/** Without ids, the installation covers all of the account's repositories. */
export function selectRepositories(
  context: GitHubContext,
  before: Installation,
  repository_ids: number[] | undefined,
): Installation {
  const installation = installations.put(context, { ...before, repository_ids, updated_at: now(context) });
  const [had, has] = [installedRepos(context, before), installedRepos(context, installation)];
  const beyond = (some: Repository[], others: Repository[]): RepoStub[] =>
    some.filter((repo) => !others.some(({ id }) => id === repo.id)).map(repoStub);
  for (const [action, changed] of Object.entries({ added: beyond(has, had), removed: beyond(had, has) })) {
    if (changed.length === 0) continue;
    const view = installationView(context, installation);
    const lists = { repositories_added: [], repositories_removed: [], [`repositories_${action}`]: changed };
    emitInOrg(context, installation.account, "installation_repositories", () => ({
      action,
      installation: view,
      repository_selection: view.repository_selection,
      ...lists,
      requester: null,
    }));
  }
  return installation;
}

export function announceInstallation(context: GitHubContext, installation: Installation, action: string): void {
  const actor = context.asApp ? appNamed(context).bot : context.actor;
  emitInOrg({ ...context, actor }, installation.account, "installation", () => ({
    action,
    installation: installationView(context, installation),
    repositories: ["created", "deleted"].includes(action)
      ? installedRepos(context, installation).map(repoStub)
      : undefined,
  }));
}

export function installApp(context: GitHubContext, account: Who, repository_ids?: number[]): Installation {
  const existing = installations.find(context, "account", account.id);
  if (existing) return existing;
  const { id: app_id, permissions } = appNamed(context);
  const installation = installations.put(context, {
    id: newId(context, "installation"),
    app_id,
    account: who(account),
    permissions,
    suspended_at: null,
    repository_ids,
    ...stamps(context),
  });
  announceInstallation(context, installation, "created");
  return installation;
}

export const tokenScope = optional({
  repositories: names,
  repository_ids: z.array(integer).max(500),
  permissions: z.record(z.string(), z.enum(["read", "write"])),
});

/** A token can be narrowed to some of the installation's repositories and permissions. It lasts a simulated hour. */
export function issueToken(
  context: GitHubContext,
  installation: Installation,
  params: Params<typeof tokenScope>,
): { token: string } {
  if (installation.suspended_at) fail(403, "This installation has been suspended");
  const owned = installedRepos(context, installation);
  const chosen = [...(params.repositories ?? []), ...(params.repository_ids ?? [])].map(
    (wanted) =>
      owned.find(({ id, name }) => id === wanted || sameName(name, String(wanted))) ??
      fail(
        422,
        "There is at least one repository that does not exist or is not accessible to the parent installation.",
      ),
  );
  const permissions: Permissions = {
    metadata: "read",
    ...(Object.keys(params.permissions ?? {}).length > 0 ? params.permissions : installation.permissions),
  };
  if (
    !Object.entries(permissions).every(([key, level]) =>
      [level, "write"].some((enough) => own(installation.permissions, key) === enough),
    )
  )
    fail(422, "The permissions requested are not granted to this installation.");
  const selected = chosen.length > 0;
  const { id } = installationTokens.put(context, {
    id: draw(context, "holders").text(12),
    installation: installation.id,
    account: installation.account.id,
    permissions,
    repositories: selected ? chosen.map((repo) => repo.id) : installation.repository_ids,
    expiresAt: context.now + HOUR,
  });
  // Clients compare the expiry with their own clocks.
  const details = {
    expires_at: timestamp(context.wallTime + HOUR),
    permissions,
    repository_selection: selected || installation.repository_ids ? "selected" : "all",
    repositories: selected ? chosen.map((repo) => repoView(context, repo)) : undefined,
  };
  return { token: issueCredential("ghs_", "github", id), ...details };
}
