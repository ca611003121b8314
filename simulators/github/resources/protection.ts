import { z } from "zod";
import type { Operation } from "../../../world/index.ts";
import { findUser } from "../api/access.ts";
import { appNamed } from "../api/auth.ts";
import { apiUrl, encodePath, inRepo, keyIn, type RepoCall, type RepoContext, type Schemas } from "../api/context.ts";
import { fail, notFound } from "../api/errors.ts";
import { lastOfEach } from "../api/lists.ts";
import { repoOperations } from "../api/operation.ts";
import { flag, integer, name, names, optional, type Params, refuseParams } from "../api/params.ts";
import { respond } from "../api/replies.ts";
import {
  apps,
  type CheckRules,
  type Protection,
  protections,
  type ReviewRules,
  teams,
  users,
} from "../records/index.ts";
import { appView } from "./apps.ts";
import { branchAt } from "./branches.ts";
import { findTeam, teamView } from "./teams.ts";
import { userView } from "./users.ts";

export const protectionOf = (context: RepoContext, branch: string): Protection | undefined =>
  protections.get(context, keyIn(context, branch));
export const protectionUrl = ({ repo }: RepoContext, branch: string, rest = ""): string =>
  apiUrl(repo, `/branches/${encodePath(branch)}/protection${rest}`);

const protectionAt = (context: RepoCall): Protection =>
  protectionOf(context, branchAt(context).name) ?? notFound("Branch not protected");
const change = (context: RepoCall, changes: Partial<Protection>): Protection =>
  protections.put(context, { ...protectionAt(context), ...changes });
const checksAt = (context: RepoCall): CheckRules =>
  protectionAt(context).required_status_checks ?? notFound("Required status checks not enabled");
const contextsOf = ({ checks }: CheckRules): string[] => checks.map((check) => check.context);

function checksView(
  context: RepoContext,
  { branch, required_status_checks: rules }: Protection,
): Schemas["status-check-policy"] | undefined {
  const url = protectionUrl(context, branch, "/required_status_checks");
  return rules
    ? { url, strict: rules.strict, contexts: contextsOf(rules), contexts_url: `${url}/contexts`, checks: rules.checks }
    : undefined;
}

function reviewsView(
  context: RepoContext,
  { branch, required_pull_request_reviews: rules }: Protection,
): object | undefined {
  return rules ? { url: protectionUrl(context, branch, "/required_pull_request_reviews"), ...rules } : undefined;
}

function restrictionsView(context: RepoContext, { branch, restrictions }: Protection): object | undefined {
  if (!restrictions) return undefined;
  const url = protectionUrl(context, branch, "/restrictions");
  return {
    url,
    users_url: `${url}/users`,
    teams_url: `${url}/teams`,
    apps_url: `${url}/apps`,
    users: restrictions.users.map((id) => userView(users.require(context, id))),
    teams: restrictions.teams.flatMap((id) => teams.get(context, id) ?? []).map((team) => teamView(context, team)),
    apps: restrictions.apps.map((slug) => appView(appNamed(context, slug))),
  };
}

type Switch = "enforce_admins" | "required_signatures";

const switchView = (context: RepoContext, protection: Protection, field: Switch): object => ({
  url: protectionUrl(context, protection.branch, `/${field}`),
  enabled: protection[field],
});

const OPTIONS = [
  "required_linear_history",
  "allow_force_pushes",
  "allow_deletions",
  "block_creations",
  "required_conversation_resolution",
  "lock_branch",
  "allow_fork_syncing",
] as const;

function protectionView(context: RepoContext, protection: Protection): object {
  return {
    url: protectionUrl(context, protection.branch),
    required_status_checks: checksView(context, protection),
    restrictions: restrictionsView(context, protection),
    required_pull_request_reviews: reviewsView(context, protection),
    required_signatures: switchView(context, protection, "required_signatures"),
    enforce_admins: switchView(context, protection, "enforce_admins"),
    ...Object.fromEntries(OPTIONS.map((option) => [option, { enabled: protection[option] }])),
  };
}

const checkFields = optional({
  strict: flag,
  contexts: names,
  checks: z.array(z.object({ context: name, app_id: integer.nullish() })).max(100),
});

function checkRules({ strict, contexts, checks }: Params<typeof checkFields>, current?: CheckRules): CheckRules {
  const named = contexts?.map(
    (context) => current?.checks.find((check) => check.context === context) ?? { context, app_id: null },
  );
  // -1 lets any App report the check.
  const pinned = checks?.map(({ context, app_id }) => ({ context, app_id: app_id && app_id > 0 ? app_id : null }));
  const all = named || pinned ? [...(named ?? []), ...(pinned ?? [])] : (current?.checks ?? []);
  return { strict: strict ?? current?.strict ?? false, checks: lastOfEach(all, (check) => check.context) };
}

const reviewFields = optional({
  dismiss_stale_reviews: flag,
  require_code_owner_reviews: flag,
  require_last_push_approval: flag,
  required_approving_review_count: z.int().min(0).max(6),
});
const REVIEW_DEFAULTS: ReviewRules = {
  dismiss_stale_reviews: false,
  require_code_owner_reviews: false,
  require_last_push_approval: false,
  required_approving_review_count: 1,
};
const NOT_SIMULATED = ["dismissal_restrictions", "bypass_pull_request_allowances"];

const pushers = z.object({ users: names.default([]), teams: names.default([]), apps: names.default([]) });

function restrictionsFrom(context: RepoContext, given: z.output<typeof pushers>): Protection["restrictions"] {
  if (context.repo.owner.type !== "Organization")
    fail(422, "Validation Failed", ["Only organization repositories can have users and team restrictions"]);
  return {
    users: given.users.flatMap((login) => findUser(context, login)?.id ?? []),
    teams: given.teams.flatMap((slug) => findTeam(context, context.repo.owner, slug)?.id ?? []),
    apps: given.apps.filter((slug) => apps.find(context, "slug", slug)),
  };
}

const off = flag.default(false);
const wholeProtection = {
  required_status_checks: z.object(checkFields).nullable(),
  enforce_admins: flag.nullable(),
  required_pull_request_reviews: z.object(reviewFields).nullable(),
  restrictions: pushers.nullable(),
  required_linear_history: off,
  allow_force_pushes: off,
  allow_deletions: off,
  block_creations: off,
  required_conversation_resolution: off,
  lock_branch: off,
  allow_fork_syncing: off,
};

const inRepository = repoOperations("administration");
const BASE = "/branches/{branch+}/protection";
const CHECKS = `${BASE}/required_status_checks`;
const REVIEWS = `${BASE}/required_pull_request_reviews`;

function switches(field: Switch, [get, set, unset]: [string, string, string]): Operation[] {
  return [
    inRepository(get, `GET ${BASE}/${field}`, "admin", {}, (context) =>
      switchView(context, protectionAt(context), field),
    ),
    inRepository(set, `POST ${BASE}/${field}`, "admin", {}, (context) =>
      respond(200, switchView(context, change(context, { [field]: true }), field)),
    ),
    inRepository(unset, `DELETE ${BASE}/${field}`, "admin", {}, (context) => void change(context, { [field]: false })),
  ];
}

function contextsOperation(
  id: string,
  method: "POST" | "PUT" | "DELETE",
  combine: (current: string[], given: string[]) => string[],
): Operation {
  return inRepository(id, `${method} ${CHECKS}/contexts`, "admin", { contexts: names }, (context, params) => {
    const current = checksAt(context);
    const rules = checkRules({ contexts: combine(contextsOf(current), params.contexts) }, current);
    change(context, { required_status_checks: rules });
    return respond(200, contextsOf(rules));
  });
}

export const protectionOperations: Operation[] = [
  inRepository("repos.getBranchProtection", `GET ${BASE}`, "admin", {}, (context) =>
    protectionView(context, protectionAt(context)),
  ),
  inRepository("repos.updateBranchProtection", `PUT ${BASE}`, "admin", wholeProtection, (context, params) => {
    refuseParams(context, ...NOT_SIMULATED.map((field) => `required_pull_request_reviews.${field}`));
    const branch = branchAt(context).name;
    const { required_status_checks: checks, required_pull_request_reviews: approvals, restrictions } = params;
    const protection = protections.put(context, {
      id: keyIn(context, branch),
      ...inRepo(context),
      branch,
      ...params,
      enforce_admins: params.enforce_admins ?? false,
      required_signatures: protectionOf(context, branch)?.required_signatures ?? false,
      required_status_checks: checks && checkRules(checks),
      required_pull_request_reviews: approvals && { ...REVIEW_DEFAULTS, ...approvals },
      restrictions: restrictions && restrictionsFrom(context, restrictions),
    });
    return protectionView(context, protection);
  }),
  inRepository(
    "repos.deleteBranchProtection",
    `DELETE ${BASE}`,
    "admin",
    {},
    (context) => void protections.delete(context, protectionAt(context).id),
  ),

  ...switches("enforce_admins", [
    "repos.getAdminBranchProtection",
    "repos.setAdminBranchProtection",
    "repos.deleteAdminBranchProtection",
  ]),
  ...switches("required_signatures", [
    "repos.getCommitSignatureProtection",
    "repos.createCommitSignatureProtection",
    "repos.deleteCommitSignatureProtection",
  ]),

  inRepository(
    "repos.getStatusChecksProtection",
    `GET ${CHECKS}`,
    "admin",
    {},
    (context) => checksView(context, protectionAt(context)) ?? notFound("Required status checks not enabled"),
  ),
  inRepository("repos.updateStatusCheckProtection", `PATCH ${CHECKS}`, "admin", checkFields, (context, params) =>
    checksView(context, change(context, { required_status_checks: checkRules(params, checksAt(context)) })),
  ),
  inRepository(
    "repos.removeStatusCheckProtection",
    `DELETE ${CHECKS}`,
    "admin",
    {},
    (context) => void change(context, { required_status_checks: null }),
  ),
  inRepository("repos.getAllStatusCheckContexts", `GET ${CHECKS}/contexts`, "admin", {}, (context) =>
    contextsOf(checksAt(context)),
  ),
  contextsOperation("repos.addStatusCheckContexts", "POST", (current, given) => [...current, ...given]),
  contextsOperation("repos.setStatusCheckContexts", "PUT", (_, given) => given),
  contextsOperation("repos.removeStatusCheckContexts", "DELETE", (current, given) =>
    current.filter((each) => !given.includes(each)),
  ),

  inRepository(
    "repos.getPullRequestReviewProtection",
    `GET ${REVIEWS}`,
    "admin",
    {},
    (context) => reviewsView(context, protectionAt(context)) ?? notFound("Required pull request reviews not enabled"),
  ),
  inRepository(
    "repos.updatePullRequestReviewProtection",
    `PATCH ${REVIEWS}`,
    "admin",
    reviewFields,
    (context, params) => {
      refuseParams(context, ...NOT_SIMULATED);
      return reviewsView(
        context,
        change(context, {
          required_pull_request_reviews: {
            ...REVIEW_DEFAULTS,
            ...protectionAt(context).required_pull_request_reviews,
            ...params,
          },
        }),
      );
    },
  ),
  inRepository(
    "repos.deletePullRequestReviewProtection",
    `DELETE ${REVIEWS}`,
    "admin",
    {},
    (context) => void change(context, { required_pull_request_reviews: null }),
  ),

  inRepository(
    "repos.getAccessRestrictions",
    `GET ${BASE}/restrictions`,
    "admin",
    {},
    (context) => restrictionsView(context, protectionAt(context)) ?? notFound("Push restrictions not enabled"),
  ),
  inRepository(
    "repos.deleteAccessRestrictions",
    `DELETE ${BASE}/restrictions`,
    "admin",
    {},
    (context) => void change(context, { restrictions: null }),
  ),
];
