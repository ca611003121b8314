import { z } from "zod";
import { type ToolApi, valueAt } from "../../../world/index.ts";
import { type Fields, graphql, listAt, mistake, pick, required, textAt } from "../../kit/vendor-tools.ts";
import {
  type InRepository,
  inPull,
  inRepository,
  name,
  pullPath,
  reaction,
  repositoryPath,
  text,
  writing,
} from "./arguments.ts";
import { PAGE_INFO, pageView, react, view, written } from "./views.ts";

type InPull = InRepository & { pullNumber: number };

const side = z.enum(["LEFT", "RIGHT"]).optional();

const THREADS = `query($owner: String!, $repo: String!, $pullNumber: Int!, $perPage: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $pullNumber) { reviewThreads(first: $perPage, after: $after) {
    ${PAGE_INFO}
    nodes { id isResolved isOutdated comments(first: 100) { totalCount nodes { body path line author { login } createdAt updatedAt url } } }
  } } }
}`;

export async function reviewThreads(api: ToolApi, input: InPull): Promise<Fields> {
  const data = await graphql(api, THREADS, pick(input, "owner repo pullNumber perPage after"));
  const page = valueAt(data, "repository.pullRequest.reviewThreads");
  const review_threads = listAt(page, "nodes").map((thread) => ({
    ...pick(
      thread,
      "id is_resolved:isResolved is_outdated:isOutdated is_collapsed:isResolved total_count:comments.totalCount",
    ),
    comments: listAt(thread, "comments.nodes").map((comment) =>
      view(comment, "path html_url:url", "body line author:author.login created_at:createdAt updated_at:updatedAt"),
    ),
  }));
  return { review_threads, ...pageView(page) };
}

/** Only its author is shown a pending review. */
async function pendingReview(api: ToolApi, input: InPull): Promise<unknown> {
  const reviews = listAt(await api.call(`GET ${pullPath(input)}/reviews`, { per_page: 100 }));
  return (
    reviews.find((review) => valueAt(review, "state") === "PENDING") ??
    mistake("No pending review found for the viewer")
  );
}

export const reviewTools = [
  writing(
    "pull_request_review_write",
    "Reviews a pull request, or resolves a thread. Without an event, create leaves a pending review, to add comments to and then submit or delete.",
    {
      method: z.enum(["create", "submit_pending", "delete_pending", "resolve_thread", "unresolve_thread"]),
      ...inPull,
      body: text,
      event: z.enum(["APPROVE", "REQUEST_CHANGES", "COMMENT"]).optional(),
      commitID: text,
      threadId: text,
    },
    async (api, { method, body, event, commitID, threadId, ...pull }) => {
      const reviews = `${pullPath(pull)}/reviews`;
      if (method === "create") {
        await api.call(`POST ${reviews}`, { body, event, commit_id: commitID });
        return event ? "pull request review submitted successfully" : "pending pull request created";
      }
      if (method === "resolve_thread" || method === "unresolve_thread") {
        const verb = method === "resolve_thread" ? "resolve" : "unresolve";
        const mutation = `mutation($id: ID!) { ${verb}ReviewThread(input: { threadId: $id }) { thread { id } } }`;
        await graphql(api, mutation, { id: required("threadId", threadId) });
        return `review thread ${verb}d successfully`;
      }
      const pending = `${reviews}/${textAt(await pendingReview(api, pull), "id")}`;
      await (method === "delete_pending"
        ? api.call(`DELETE ${pending}`)
        : api.call(`POST ${pending}/events`, { body, event }));
      return `pending pull request review successfully ${method === "delete_pending" ? "deleted" : "submitted"}`;
    },
  ),

  writing(
    "add_comment_to_pending_review",
    "Adds a comment on a line or a file to your pending review.",
    {
      ...inPull,
      path: name,
      body: name,
      subjectType: z.enum(["FILE", "LINE"]),
      line: z.number().optional(),
      side,
      startLine: z.number().optional(),
      startSide: side,
    },
    async (api, { owner, repo, pullNumber, ...comment }) => {
      const review = await pendingReview(api, { owner, repo, pullNumber });
      const mutation =
        "mutation($input: AddPullRequestReviewThreadInput!) { addPullRequestReviewThread(input: $input) { thread { id } } }";
      await graphql(api, mutation, { input: { ...comment, pullRequestReviewId: valueAt(review, "node_id") } });
      return "pull request review comment successfully added to pending review";
    },
  ),

  writing(
    "add_reply_to_pull_request_comment",
    "Replies or reacts to a comment on a pull request's diff.",
    { ...inRepository, commentId: z.number(), pullNumber: z.number().optional(), body: text, reaction },
    async (api, { commentId, pullNumber, body, reaction: content, ...repository }) => {
      if (!body && !content) mistake("Give a body or a reaction.");
      const pulls = `${repositoryPath(repository)}/pulls`;
      const replies = body && `POST ${pulls}/${required("pullNumber", pullNumber)}/comments/${commentId}/replies`;
      const reacted = content && (await react(api, `${pulls}/comments/${commentId}`, content));
      const comment = replies && written(await api.call(replies, { body }));
      return comment && reacted ? { comment, reaction: reacted } : comment || reacted;
    },
  ),
];
