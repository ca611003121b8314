import { z } from "zod";
import { type ToolApi, valueAt } from "../../../world/index.ts";
import {
  type Fields,
  filled,
  graphql,
  listAt,
  mistake,
  pick,
  refuseArguments,
  required,
  route,
  textAt,
} from "../../kit/vendor-tools.ts";
import {
  fieldsAmong,
  inRepository,
  name,
  names,
  onlyFields,
  pageOf,
  paging,
  perPage,
  reaction,
  reading,
  repositoryPath,
  text,
  writing,
} from "./arguments.ts";
import { commentView, each, issueView, labelView, PAGE_INFO, pageView, react, view, whole, written } from "./views.ts";

const inIssue = { ...inRepository, issue_number: z.number() };
const ofOwner = { owner: name, repo: text };
const fieldValue = z.object({
  field_name: z.string(),
  value: z.union([z.string(), z.number(), z.boolean()]).optional(),
  field_option_name: text,
  delete: z.boolean().optional(),
});

const ISSUES = `query($owner: String!, $repo: String!, $first: Int!, $after: String, $states: [IssueState!], $labels: [String!], $orderBy: IssueOrder, $filterBy: IssueFilters) {
  repository(owner: $owner, name: $repo) {
    issues(first: $first, after: $after, states: $states, labels: $labels, orderBy: $orderBy, filterBy: $filterBy) {
      ${PAGE_INFO}
      nodes {
        number title body state createdAt updatedAt author { login } comments { totalCount }
        labels(first: 100) { nodes { name } } assignees(first: 100) { nodes { login } }
      }
    }
  }
}`;

const REFERENCE = "number title state url repository { nameWithOwner }";
const RELATIVES = `query($owner: String!, $repo: String!, $issue_number: Int!) {
  repository(owner: $owner, name: $repo) { issueOrPullRequest(number: $issue_number) { ... on Issue {
    parent { ${REFERENCE} }
    subIssuesSummary { total completed percent_completed: percentCompleted }
    closers: closedByPullRequestsReferences(first: 5, includeClosedPrs: true, orderByState: true) { totalCount nodes { ${REFERENCE} } }
  } } }
}`;

const referenceView = (thread: unknown): Fields =>
  view(thread, "number title state url", "repository:repository.nameWithOwner");

/** An issue's parent, its sub-issues, and the pull requests that close it. */
async function relativesOf(api: ToolApi, input: Fields): Promise<Fields> {
  const data = await graphql(api, RELATIVES, pick(input, "owner repo issue_number"));
  const issue = valueAt(data, "repository.issueOrPullRequest");
  const [parent, has_children] = [valueAt(issue, "parent"), Boolean(valueAt(issue, "subIssuesSummary.total"))];
  return {
    has_parent: Boolean(parent),
    has_children,
    ...filled({
      parent: parent && referenceView(parent),
      sub_issues_summary: has_children && valueAt(issue, "subIssuesSummary"),
    }),
    closed_by_pull_requests: {
      total_count: valueAt(issue, "closers.totalCount") ?? 0,
      references: listAt(issue, "closers.nodes").map(referenceView),
    },
  };
}

const SUB_ISSUE_ROUTES = {
  add: ["POST", "sub_issues"],
  remove: ["DELETE", "sub_issue"],
  reprioritize: ["PATCH", "sub_issues/priority"],
};

const listedView = (issue: unknown): Fields => ({
  ...view(
    issue,
    "number title state",
    "body user:author comments:comments.totalCount created_at:createdAt updated_at:updatedAt",
    {
      labels: each(issue, "labels.nodes", "name"),
    },
  ),
  assignees: each(issue, "assignees.nodes", "login"),
});

export const issueTools = [
  reading(
    "issue_read",
    "Reads an issue, or its comments, labels, sub-issues or parent.",
    { method: z.enum(["get", "get_comments", "get_sub_issues", "get_parent", "get_labels"]), ...inIssue, ...paging },
    async (api, input) => {
      const issue = `GET ${repositoryPath(input)}/issues/${input.issue_number}`;
      if (input.method === "get") return { ...issueView(await api.call(issue)), ...(await relativesOf(api, input)) };
      if (input.method === "get_comments")
        return listAt(await api.call(`${issue}/comments`, pageOf(input))).map(commentView);
      if (input.method === "get_sub_issues") return whole(await api.call(`${issue}/sub_issues`, pageOf(input)));
      if (input.method === "get_parent") return { parent: (await relativesOf(api, input)).parent ?? null };
      const labels = listAt(await api.call(`${issue}/labels`, { per_page: 100 })).map(labelView);
      return { labels, totalCount: labels.length };
    },
  ),

  writing(
    "issue_write",
    "Opens an issue, or changes or closes one.",
    {
      method: z.enum(["create", "update"]),
      ...inRepository,
      issue_number: z.number().optional(),
      title: text,
      body: text,
      assignees: names,
      labels: names,
      milestone: z.number().optional(),
      state: z.enum(["open", "closed"]).optional(),
      state_reason: z.enum(["completed", "not_planned", "duplicate"]).optional(),
      duplicate_of: z.number().optional(),
      type: z.string().nullish(),
      issue_fields: z.array(fieldValue).optional(),
    },
    async (
      api,
      { method, owner, repo, issue_number, duplicate_of, type, issue_fields, state, state_reason, ...fields },
    ) => {
      refuseArguments({ type, issue_fields });
      const issues = `${repositoryPath({ owner, repo })}/issues`;
      if (method === "create")
        return written(await api.call(`POST ${issues}`, { ...fields, title: required("title", fields.title) }));
      const issue = `${issues}/${required("issue_number", issue_number)}`;
      if (duplicate_of && state_reason !== "duplicate") mistake("duplicate_of needs the state_reason duplicate.");
      const duplicate_issue_id = duplicate_of && valueAt(await api.call(`GET ${issues}/${duplicate_of}`), "id");
      return written(await api.call(`PATCH ${issue}`, { ...fields, state, state_reason, duplicate_issue_id }));
    },
  ),

  writing(
    "sub_issue_write",
    "Adds, removes or moves a sub-issue, which is named by its id and not its number.",
    {
      method: z.enum(["add", "remove", "reprioritize"]),
      ...inIssue,
      sub_issue_id: z.number(),
      replace_parent: z.boolean().optional(),
      after_id: z.number().optional(),
      before_id: z.number().optional(),
    },
    (api, { method, owner, repo, issue_number, ...params }) => {
      const [verb, path] = SUB_ISSUE_ROUTES[method];
      return api.call(`${verb} ${repositoryPath({ owner, repo })}/issues/${issue_number}/${path}`, params).then(whole);
    },
  ),

  reading(
    "list_issues",
    "Lists a repository's issues, open and closed unless a state is given. Page with pageInfo.endCursor in after.",
    {
      ...inRepository,
      state: z.enum(["OPEN", "CLOSED"]).optional(),
      labels: names,
      orderBy: z.enum(["CREATED_AT", "UPDATED_AT", "COMMENTS"]).default("CREATED_AT"),
      direction: z.enum(["ASC", "DESC"]).default("DESC"),
      since: text,
      after: text,
      perPage,
      field_filters: z.array(z.object({ field_name: z.string(), value: z.string() })).optional(),
      fields: fieldsAmong("number title body state user labels assignees comments created_at updated_at field_values"),
    },
    async (api, { owner, repo, state, labels, orderBy, direction, since, after, field_filters, ...input }) => {
      refuseArguments({ field_filters });
      const start = since && z.coerce.date().safeParse(since).data;
      if (since && !start) mistake("since must be a date or a time, in ISO 8601");
      const filters = filled({
        states: state && [state],
        labels,
        after,
        filterBy: start && { since: start.toISOString().replace(/\.\d+/, "") },
      });
      const data = await graphql(api, ISSUES, {
        owner,
        repo,
        first: input.perPage,
        orderBy: { field: orderBy, direction },
        ...filters,
      });
      const page = valueAt(data, "repository.issues");
      return {
        issues: onlyFields(listAt(page, "nodes").map(listedView), input.fields),
        ...pageView(page),
      };
    },
  ),

  writing(
    "add_issue_comment",
    "Comments on an issue or a pull request, or reacts to it or to one of its comments.",
    { ...inIssue, body: text, reaction, comment_id: z.int().optional() },
    async (api, { body, reaction: content, comment_id, ...input }) => {
      if (!body && !content) mistake("Give a body or a reaction.");
      if (comment_id && body) mistake("comment_id is for a reaction, and takes no body.");
      const issues = `${repositoryPath(input)}/issues`;
      const issue = `${issues}/${input.issue_number}`;
      const target = comment_id ? `${issues}/comments/${comment_id}` : issue;
      if (comment_id && !textAt(await api.call(`GET ${target}`), "issue_url").endsWith(`/${input.issue_number}`))
        mistake("That comment is on another issue.");
      const reacted = content && (await react(api, target, content));
      const comment = body && written(await api.call(`POST ${issue}/comments`, { body }));
      return comment && reacted ? { comment, reaction: reacted } : comment || reacted;
    },
  ),

  reading(
    "list_issue_types",
    "Lists the types of issue of an organization or a repository.",
    ofOwner,
    (api, { owner, repo }) =>
      api.call(`GET ${repo ? repositoryPath({ owner, repo }) : route`/orgs/${owner}`}/issue-types`),
  ),

  reading(
    "list_issue_fields",
    "Lists the custom fields of issues, in an organization or a repository.",
    ofOwner,
    async (api, { owner, repo }) => {
      const [variables, holder] = repo
        ? ["$owner: String!, $repo: String!", "repository(owner: $owner, name: $repo)"]
        : ["$owner: String!", "organization(login: $owner)"];
      const query = `query(${variables}) { holder: ${holder} { issueFields(first: 100) { nodes { ... on IssueFieldCommon { name } } } } }`;
      return listAt(await graphql(api, query, { owner, repo }), "holder.issueFields.nodes");
    },
  ),

  reading("get_label", "Gets a repository's label by name.", { ...inRepository, name }, async (api, input) =>
    labelView(await api.call(`GET ${repositoryPath(input)}${route`/labels/${input.name}`}`)),
  ),
];
