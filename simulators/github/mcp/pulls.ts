import { z } from "zod";
import { type ToolApi, valueAt } from "../../../world/index.ts";
import { type Fields, graphql, listAt, mistake, pick, textAt } from "../../kit/vendor-tools.ts";
import {
  direction,
  fieldsAmong,
  flag,
  inPull,
  inRepository,
  name,
  names,
  onlyFields,
  pageOf,
  paging,
  pullPath,
  reading,
  repositoryPath,
  text,
  writing,
} from "./arguments.ts";
import { reviewThreads } from "./reviews.ts";
import { commentView, fileView, pullView, reviewView, view, written } from "./views.ts";

const toRead = z.object({
  method: z.enum([
    "get",
    "get_diff",
    "get_status",
    "get_files",
    "get_commits",
    "get_review_comments",
    "get_reviews",
    "get_comments",
    "get_check_runs",
  ]),
  ...inPull,
  ...paging,
  after: text,
});

async function readPull(api: ToolApi, input: z.output<typeof toRead>): Promise<unknown> {
  const pull = `GET ${pullPath(input)}`;
  const list = async (path: string): Promise<unknown[]> => listAt(await api.call(path, pageOf(input)));
  const ofHead = async (part: string): Promise<unknown> =>
    api.call(`GET ${repositoryPath(input)}/commits/${textAt(await api.call(pull), "head.sha")}/${part}`, pageOf(input));
  switch (input.method) {
    case "get":
      return pullView(await api.call(pull));
    case "get_diff":
      return (await api.send(pull, undefined, { headers: { accept: "application/vnd.github.v3.diff" } })).text;
    case "get_files":
      return (await list(`${pull}/files`)).map((file) => fileView(file, true));
    case "get_commits":
      return (await list(`${pull}/commits`)).map((commit) =>
        view(commit, "sha html_url", "message:commit.message author:commit.author"),
      );
    case "get_reviews":
      return (await list(`${pull}/reviews`)).map(reviewView);
    case "get_comments":
      return (await list(`GET ${repositoryPath(input)}/issues/${input.pullNumber}/comments`)).map(commentView);
    case "get_review_comments":
      return reviewThreads(api, input);
    case "get_status": {
      const combined = await ofHead("status");
      const statuses = listAt(combined, "statuses").map((status) =>
        view(status, "state context", "description target_url created_at updated_at"),
      );
      return { ...pick(combined, "state sha total_count"), statuses };
    }
    case "get_check_runs": {
      const checks = await ofHead("check-runs");
      const check_runs = listAt(checks, "check_runs").map((run) =>
        view(run, "id name status", "conclusion html_url details_url started_at completed_at"),
      );
      return { ...pick(checks, "total_count"), check_runs };
    }
  }
}

/** `org/slug` names a team. */
const reviewersOf = (asked: string[]): Fields => ({
  reviewers: asked.filter((reviewer) => !reviewer.includes("/")),
  team_reviewers: asked.flatMap((reviewer) => reviewer.split("/").slice(1)),
});

export const pullTools = [
  reading(
    "pull_request_read",
    "Reads a pull request, or its diff, files, commits, checks, reviews or comments.",
    toRead.shape,
    readPull,
  ),

  reading(
    "list_pull_requests",
    "Lists a repository's pull requests. To find those of an author, use search_pull_requests.",
    {
      ...inRepository,
      state: z.enum(["open", "closed", "all"]).optional(),
      head: text,
      base: text,
      sort: z.enum(["created", "updated", "popularity", "long-running"]).optional(),
      direction,
      ...paging,
      fields: fieldsAmong(
        "number title body state draft merged mergeable_state html_url user labels assignees requested_reviewers merged_by head base additions deletions changed_files commits comments created_at updated_at closed_at merged_at milestone",
      ),
    },
    async (api, input) => {
      const pulls = await api.call(`GET ${repositoryPath(input)}/pulls`, {
        ...pick(input, "state head base sort direction"),
        ...pageOf(input),
      });
      return onlyFields(listAt(pulls).map(pullView), input.fields);
    },
  ),

  writing(
    "create_pull_request",
    "Opens a pull request from the branch head into the branch base.",
    {
      ...inRepository,
      title: name,
      head: name,
      base: name,
      body: text,
      draft: flag,
      maintainer_can_modify: flag,
      reviewers: names,
    },
    async (api, { owner, repo, reviewers, ...fields }) => {
      const pulls = `${repositoryPath({ owner, repo })}/pulls`;
      const pull = await api.call(`POST ${pulls}`, fields);
      if (reviewers?.length)
        await api.call(`POST ${pulls}/${textAt(pull, "number")}/requested_reviewers`, reviewersOf(reviewers));
      return written(pull);
    },
  ),

  writing(
    "update_pull_request",
    "Changes or closes a pull request, marks it as a draft or as ready, or asks for reviews.",
    {
      ...inPull,
      title: text,
      body: text,
      base: text,
      state: z.enum(["open", "closed"]).optional(),
      draft: flag,
      maintainer_can_modify: flag,
      reviewers: names,
    },
    async (api, { owner, repo, pullNumber, draft, reviewers, ...changes }) => {
      const path = pullPath({ owner, repo, pullNumber });
      const hasChanges = Object.keys(changes).length > 0;
      if (!hasChanges && draft === undefined && !reviewers?.length) mistake("No update parameters provided.");
      const pull = await (hasChanges ? api.call(`PATCH ${path}`, changes) : api.call(`GET ${path}`));
      if (draft !== undefined && draft !== valueAt(pull, "draft")) {
        const mutation = draft ? "convertPullRequestToDraft" : "markPullRequestReadyForReview";
        await graphql(
          api,
          `mutation($id: ID!) { ${mutation}(input: { pullRequestId: $id }) { pullRequest { id } } }`,
          pick(pull, "id:node_id"),
        );
      }
      if (reviewers?.length) await api.call(`POST ${path}/requested_reviewers`, reviewersOf(reviewers));
      return written(pull);
    },
  ),

  writing(
    "merge_pull_request",
    "Merges a pull request.",
    {
      ...inPull,
      commit_title: text,
      commit_message: text,
      merge_method: z.enum(["merge", "squash", "rebase"]).optional(),
    },
    (api, input) => api.call(`PUT ${pullPath(input)}/merge`, pick(input, "commit_title commit_message merge_method")),
  ),

  writing(
    "update_pull_request_branch",
    "Brings a pull request's branch up to date with its base.",
    { ...inPull, expectedHeadSha: text },
    async (api, input) => {
      await api.call(`PUT ${pullPath(input)}/update-branch`, { expected_head_sha: input.expectedHeadSha });
      return "Pull request branch update is in progress";
    },
  ),
];
