import { z } from "zod";
import { type Operation, type Result, respond, unsupported } from "../../../world/index.ts";
import { atLeast, enter, grantedRole, visibleRepos } from "../api/access.ts";
import { apiUrl, type Call, keyIn, type RepoCall, type Schemas, sameName } from "../api/context.ts";
import { DOCS, fail, notFound } from "../api/errors.ts";
import { type Counted, listByCursor, listOf, sorted } from "../api/lists.ts";
import { operation, orgOperations, repoOperations } from "../api/operation.ts";
import { direction, name, names, optional, type Params, paging, refuseParams, stateFilter } from "../api/params.ts";
import {
  commonFilters,
  findAssignable,
  findIssue,
  hasImports,
  homeOf,
  issueAt,
  passesFilters,
  repoFilters,
  threadsIn,
} from "../queries/issues.ts";
import { collaboratorsOf } from "../queries/people.ts";
import { collaborators, goneIssues, type Issue, issues, pulls, type Repository, type Who } from "../records/index.ts";
import { setAssignees, setLock } from "../rules/issue-changes.ts";
import { createIssue, issueChanges, issueCreation, updateIssue } from "../rules/issues.ts";
import { issueView } from "../views/issues.ts";
import { listedUser } from "../views/people.ts";
import { repoView } from "../views/repositories.ts";

const listParams = {
  ...paging,
  state: stateFilter,
  sort: z.enum(["created", "updated", "comments"]).default("created"),
  direction: direction.default("desc"),
  ...commonFilters,
};

const sortKey =
  ({ sort }: Params<typeof listParams>) =>
  (issue: Issue): string =>
    [sort === "comments" ? issue.comments : issue[`${sort}_at`], issue.id]
      .map((part) => String(part).padStart(12, "0"))
      .join("/");

const inListOrder = (all: Issue[], params: Params<typeof listParams>): Issue[] =>
  sorted(all, sortKey(params), params.direction);

/** The filters that an index serves, the one that is likely to leave the fewest first. */
function facetsIn({
  milestone,
  assignee,
  labels,
  creator,
}: Params<typeof commonFilters & typeof repoFilters>): string[] {
  const isNamed = (value: string | undefined): value is string => Boolean(value) && value !== "*" && value !== "none";
  return [
    ...(isNamed(milestone) ? [`milestone:${milestone}`] : []),
    ...(isNamed(assignee) ? [`assignee:${assignee}`] : []),
    ...(labels?.split(",").map((label) => `label:${label.trim()}`) ?? []),
    ...(creator ? [`creator:${creator}`] : []),
  ].map((facet) => facet.toLowerCase());
}

function listInRepo(context: RepoCall, params: Params<typeof listParams & typeof repoFilters>): Counted<Issue> {
  const facets = facetsIn(params);
  const byNumber = params.sort === "created" && !hasImports(context);
  const reverse = byNumber && params.direction === "desc";
  const threads = threadsIn(context, [issues, pulls], { state: params.state, facet: facets[0], reverse });
  const filters = Object.keys({ ...commonFilters, ...repoFilters }).filter((filter) => filter in params);
  if (byNumber && filters.length === facets.length && facets.length <= 1) return threads;
  const found = [...threads].filter((issue) => passesFilters(context, issue, params));
  return byNumber ? found : inListOrder(found, params);
}

const ownListParams = {
  ...listParams,
  filter: z.enum(["assigned", "created", "mentioned", "subscribed", "repos", "all"]).default("assigned"),
};

function listOwn(context: Call, params: Params<typeof ownListParams>, within: (repo: Repository) => boolean): Result {
  const { login } = context.actor;
  refuseParams(context, "type");
  if (params.filter === "subscribed") unsupported(context, "subscriptions to issues");
  const filters = {
    assigned: { assignee: login },
    created: { creator: login },
    mentioned: { mentioned: login },
    subscribed: {},
    repos: {},
    all: {},
  }[params.filter];
  const [facet] = facetsIn({ ...params, ...filters });
  const all = visibleRepos(context)
    .filter(within)
    .flatMap((repo) => [...threadsIn(enter(context, repo), [issues, pulls], { state: params.state, facet })]);
  return listOf(
    context,
    inListOrder(
      all.filter((issue) => passesFilters(context, issue, { ...params, ...filters })),
      params,
    ),
    (_, issue) => {
      const home = homeOf(context, issue);
      return { ...issueView(home, issue), repository: repoView(context, home.repo) };
    },
  );
}

function whereItWent(context: RepoCall, number: string): Result {
  const { issue_id } = goneIssues.get(context, keyIn(context, number)) ?? notFound();
  const moved = issues.get(context, issue_id) ?? fail(410, "This issue was deleted");
  const url = homeOf(context, moved).role === "none" ? notFound() : apiUrl(moved, `/issues/${moved.number}`);
  return respond(301, { message: "Moved Permanently", url, documentation_url: DOCS }, { location: url });
}

function reassign(context: RepoCall, issue_number: string, wanted: (issue: Issue) => Who[]): Schemas["issue"] {
  const issue = issueAt(context, issue_number);
  if (atLeast(context.role, "triage")) setAssignees(context, issue, wanted(issue));
  return issueView(context, issue);
}

function checkAssignable(context: RepoCall, assignee: string): void {
  if (!findAssignable(context, assignee)) notFound();
}

const assignees = { assignees: z.union([names, name.transform((login) => [login])]).default([]) };
const repoOperation = repoOperations("issues pull_requests");

const orgOperation = orgOperations("issues", "member");

export const issueOperations: Operation[] = [
  repoOperation(
    "issues.create",
    "POST /issues",
    { role: "read", permissions: "issues", params: issueCreation },
    (context, params) => {
      refuseParams(context, "type", "issue_field_values", "parent_issue_id");
      return issueView(context, createIssue(context, params));
    },
  ),
  repoOperation("issues.get", "GET /issues/{issue_number}", {}, (context, _, { issue_number }) => {
    const issue = findIssue(context, issue_number);
    return issue ? issueView(context, issue) : whereItWent(context, issue_number);
  }),
  repoOperation(
    "issues.update",
    "PATCH /issues/{issue_number}",
    { role: "read", params: issueChanges },
    (context, params, { issue_number }) => {
      refuseParams(context, "type", "issue_field_values");
      return issueView(context, updateIssue(context, issueAt(context, issue_number), params));
    },
  ),
  repoOperation(
    "issues.listForRepo",
    "GET /issues",
    { params: { ...listParams, ...repoFilters, ...optional({ after: name, before: name }) } },
    (context, params) => {
      refuseParams(context, "type", "issue_field_values");
      return listByCursor(context, listInRepo(context, params), sortKey(params), params.direction, issueView);
    },
  ),
  // Nothing here can define a type or a field, so there are none.
  orgOperation(
    "orgs.listIssueTypes",
    "GET /issue-types",
    { summary: "Lists an organization's types of issue." },
    () => [],
  ),
  repoOperation(
    "repos.listIssueTypes",
    "GET /issue-types",
    { summary: "Lists a repository's types of issue." },
    () => [],
  ),
  operation("issues.list", "GET /issues", { auth: "user", params: ownListParams }, (context, params) =>
    listOwn(context, params, (repo) => grantedRole(context, repo, context.actor) !== "none"),
  ),
  operation(
    "issues.listForAuthenticatedUser",
    "GET /user/issues",
    { auth: "user", params: ownListParams },
    (context, params) =>
      listOwn(
        context,
        params,
        (repo) =>
          repo.owner.id === context.actor.id ||
          collaborators.get(context, `${repo.id}/${context.actor.id}`) !== undefined,
      ),
  ),
  orgOperation("issues.listForOrg", "GET /issues", { params: ownListParams }, (context, params) =>
    listOwn(context, params, (repo) => repo.owner.id === context.org.id),
  ),

  repoOperation(
    "issues.lock",
    "PUT /issues/{issue_number}/lock",
    { params: { lock_reason: z.enum(["off-topic", "too heated", "resolved", "spam"]).optional() } },
    (context, params, { issue_number }) => setLock(context, issueAt(context, issue_number), true, params.lock_reason),
  ),
  repoOperation("issues.unlock", "DELETE /issues/{issue_number}/lock", {}, (context, _, { issue_number }) =>
    setLock(context, issueAt(context, issue_number), false),
  ),

  repoOperation("issues.listAssignees", "GET /assignees", { params: paging }, (context) =>
    listOf(context, collaboratorsOf(context, context.repo), listedUser),
  ),
  repoOperation("issues.checkUserCanBeAssigned", "GET /assignees/{assignee}", {}, (context, _, { assignee }) =>
    checkAssignable(context, assignee),
  ),
  repoOperation(
    "issues.checkUserCanBeAssignedToIssue",
    "GET /issues/{issue_number}/assignees/{assignee}",
    {},
    (context, _, { issue_number, assignee }) => issueAt(context, issue_number) && checkAssignable(context, assignee),
  ),
  repoOperation(
    "issues.addAssignees",
    "POST /issues/{issue_number}/assignees",
    { role: "read", params: assignees },
    (context, params, { issue_number }) =>
      reassign(context, issue_number, (issue) => [
        ...issue.assignees,
        ...params.assignees.flatMap((login) => findAssignable(context, login) ?? []),
      ]),
  ),
  repoOperation(
    "issues.removeAssignees",
    "DELETE /issues/{issue_number}/assignees",
    { role: "read", params: assignees },
    (context, params, { issue_number }) =>
      reassign(context, issue_number, (issue) =>
        issue.assignees.filter((user) => !params.assignees.some((login) => sameName(login, user.login))),
      ),
  ),
];
