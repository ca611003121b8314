import { draw, publish } from "../../../world/index.ts";
import { type GitHubContext, nodeId, type RepoContext } from "../api/context.ts";
import { orgScope, repoScope } from "../queries/scopes.ts";
import { installations, organizations, type Who } from "../records/index.ts";
import { orgSummary, userView } from "../views/people.ts";
import { repoView } from "../views/repositories.ts";
import type { EventType, Payload } from "../webhooks.ts";

/** The fields that every payload about an account's things has. */
export function envelope(context: GitHubContext, owner: Who): Pick<Payload<"push">, "organization" | "sender"> {
  const org = organizations.get(context, owner.id);
  return { organization: org && orgSummary(context, org), sender: userView(context.actor) };
}

function send(
  context: GitHubContext,
  type: EventType,
  owner: Who,
  scopes: string[],
  payload: () => Record<string, unknown>,
): void {
  let shared: object | undefined;
  publish(context, {
    id: draw(context, "deliveries").uuid(),
    type,
    body({ settings }) {
      if (settings && !scopes.some((scope) => scope === settings.scope)) return undefined;
      shared ??= { ...envelope(context, owner), ...payload() };
      // An endpoint from the control API hears of everything, as the App's own webhook.
      const id = settings ? undefined : installations.find(context, "account", owner.id)?.id;
      return JSON.stringify({ installation: id && { id, node_id: nodeId("II", id) }, ...shared });
    },
  });
}

/** Rules that follow events and cause others, which listeners.ts adds here. */
export const eventListeners: ((context: RepoContext, type: EventType) => void)[] = [];

/** Queues a repository's webhook. The payload is built only if someone listens. */
export function emit<Type extends EventType>(context: RepoContext, type: Type, payload: () => Payload<Type>): void {
  for (const listener of eventListeners) listener(context, type);
  const { repo } = context;
  send(context, type, repo.owner, [repoScope(repo), orgScope(repo.owner)], () => ({
    repository: repoView(context, repo),
    ...payload(),
  }));
}

export function emitInOrg<Type extends EventType>(
  context: GitHubContext,
  org: Who,
  type: Type,
  payload: () => Payload<Type>,
): void {
  send(context, type, org, [orgScope(org)], payload);
}
