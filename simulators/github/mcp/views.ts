/** The short forms in which GitHub's server shows the API's objects. It leaves out most fields that are empty. */
import { isRecord, mapValues, type ToolApi, valueAt } from "../../../world/index.ts";
import { type Fields, filled, listAt, pick, textAt } from "../../kit/vendor-tools.ts";
import { sanitized } from "./sanitize.ts";

const PROSE = ["title", "body", "message"];

export const withProseSanitized = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name,
      typeof value === "string" && PROSE.includes(name) ? sanitized(value) : value,
    ]),
  );

export const view = (value: unknown, always: string, ifFilled: string, more: Fields = {}): Fields =>
  withProseSanitized({ ...pick(value, always), ...filled({ ...pick(value, ifFilled), ...more }) });

/** An object that is passed on whole still loses its nulls and its empty lists. */
export function whole(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(whole);
  if (!isRecord(value)) return value;
  const kept = Object.entries(value).filter(([, field]) => (Array.isArray(field) ? field.length > 0 : field !== null));
  return mapValues(Object.fromEntries(kept), whole);
}

export const each = (value: unknown, list: string, field: string): string[] =>
  listAt(value, list).map((item) => textAt(item, field));

/** What a tool that writes answers with. */
export const written = (value: unknown): Fields => ({
  id: textAt(value, "id"),
  url: textAt(value, "html_url") || textAt(value, "url"),
});

/** A reaction has no page or URL of its own. */
export async function react(api: ToolApi, target: string, content: string): Promise<Fields> {
  const id = textAt(await api.call(`POST ${target}/reactions`, { content }), "id");
  return { id, url: `https://api.github.com${target}/reactions/${id}` };
}

export const userView = (user: unknown): Fields => filled(pick(user, "login id profile_url:html_url avatar_url"));

const userAt = (value: unknown, path = "user"): Fields => userView(valueAt(value, path));

const reactionsOf = (value: unknown): Fields | undefined =>
  valueAt(value, "reactions")
    ? pick(valueAt(value, "reactions"), "total_count +1 -1 laugh confused heart hooray rocket eyes")
    : undefined;

export const issueView = (issue: unknown): Fields => ({
  ...view(
    issue,
    "number title state",
    "body state_reason draft locked html_url author_association milestone:milestone.title comments created_at updated_at closed_at closed_by:closed_by.login",
    { user: userAt(issue), labels: each(issue, "labels", "name"), reactions: reactionsOf(issue) },
  ),
  assignees: each(issue, "assignees", "login"),
});

export const commentView = (comment: unknown): Fields =>
  view(comment, "id html_url", "body author_association created_at updated_at", {
    user: userAt(comment),
    reactions: reactionsOf(comment),
  });

const sideView = (side: unknown): Fields => ({
  ...pick(side, "ref sha"),
  repo: filled(pick(valueAt(side, "repo"), "full_name description")),
});

export const pullView = (pull: unknown): Fields => ({
  ...view(
    pull,
    "number title state draft html_url",
    "body mergeable_state merged_by:merged_by.login additions deletions changed_files commits comments created_at updated_at closed_at merged_at milestone:milestone.title",
    {
      user: userAt(pull),
      labels: each(pull, "labels", "name"),
      assignees: each(pull, "assignees", "login"),
      requested_reviewers: each(pull, "requested_reviewers", "login"),
      head: sideView(valueAt(pull, "head")),
      base: sideView(valueAt(pull, "base")),
    },
  ),
  // A list does not have this field, so there the real tool also says false of a merged pull request.
  merged: valueAt(pull, "merged") === true,
});

export const reviewView = (review: unknown): Fields =>
  view(review, "id state html_url", "body commit_id submitted_at author_association", { user: userAt(review) });

export const fileView = (file: unknown, withPatch: boolean): Fields =>
  view(file, "filename", `status additions deletions changes${withPatch ? " patch previous_filename" : ""}`);

export const commitView = (commit: unknown): Fields => ({
  ...pick(commit, "sha html_url"),
  commit: view(valueAt(commit, "commit"), "message", "author committer"),
  ...filled({ author: userAt(commit, "author"), committer: userAt(commit, "committer") }),
});

export const releaseView = (release: unknown): Fields =>
  view(release, "id tag_name html_url prerelease draft", "body published_at", {
    name: sanitized(textAt(release, "name")),
    author: userAt(release, "author"),
  });

export const repositoryView = (repository: unknown): Fields =>
  view(
    repository,
    "id name full_name html_url stargazers_count forks_count open_issues_count private fork archived",
    "description language updated_at created_at topics default_branch",
  );

export const labelView = (label: unknown): Fields => ({
  ...pick(label, "id:node_id name color"),
  description: textAt(label, "description"),
});

export const pageView = (page: unknown): Fields => ({
  ...pick(page, "totalCount"),
  pageInfo: whole(valueAt(page, "pageInfo")),
});

export const PAGE_INFO = "totalCount pageInfo { hasNextPage hasPreviousPage startCursor endCursor }";
