import type * as GitHub from "@octokit/graphql-schema";
import { associationOf, atLeast, grantedRole } from "../api/access.ts";
import { renderBody } from "../api/body-formats.ts";
import { keyIn, nodeId, now } from "../api/context.ts";
import { passes } from "../api/lists.ts";
import { commentPath, issueOf, reactionsTo } from "../queries/issues.ts";
import { isSubmitted } from "../queries/pulls.ts";
import {
  type Comment,
  type IssueComment,
  isPull,
  REACTIONS,
  type Reaction,
  type Review,
  type ReviewComment,
  reviewComments,
  reviews,
} from "../records/index.ts";
import { listed } from "./connections.ts";
import { datesOf, type Fields, type Graph, idsOf, linksIn, type RepoGraph, type Thread, within } from "./context.ts";
import { actorNode, listActors, optionalActor } from "./people.ts";
export const REACTION_NAMES = ["THUMBS_UP", "THUMBS_DOWN", "LAUGH", "HOORAY", "CONFUSED", "HEART", "ROCKET", "EYES"];

const contentName = (content: Reaction["content"]): string | undefined => REACTION_NAMES[REACTIONS.indexOf(content)];

export const reactionNode = (context: Graph, { id, content, user, created_at }: Reaction): Fields<GitHub.Reaction> => ({
  ...idsOf("REA", id),
  content: contentName(content),
  createdAt: created_at,
  user: () => actorNode(context, user),
});

/** `subject` is where the reactions are kept. */
export function reactionFields(context: RepoGraph, subject: string): Fields<GitHub.Reactable> {
  const given = (content?: string): Reaction[] =>
    reactionsTo(context, subject).filter((each) => passes(content, contentName(each.content)));
  const groupOf = (content: string): Fields<GitHub.ReactionGroup> => {
    const people = given(content).map(({ user }) => user);
    return {
      content,
      users: listActors(context, people),
      reactors: listActors(context, people),
      viewerHasReacted: people.some(({ id }) => id === context.actor.id),
    };
  };
  return {
    reactionGroups: () => REACTION_NAMES.map(groupOf),
    reactions: ({ content }: { content?: string }) => listed(given(content), (each) => reactionNode(context, each)),
  };
}

type Written = Pick<Comment, "id" | "user" | "created_at" | "updated_at" | "minimized_reason"> & {
  body: string | null;
};

/** What everything that someone wrote has. */
export function writingFields(
  context: RepoGraph,
  record: Written,
  prefix: string,
  path: string,
  subject: string,
): Fields<GitHub.IssueComment> {
  const { id, user, body, created_at, updated_at, minimized_reason } = record;
  const isOwn = user.id === context.actor.id;
  const mayEdit = isOwn || atLeast(context.role, "write");
  return {
    ...idsOf(prefix, id),
    ...datesOf(record),
    ...linksIn(context, path),
    ...within(context),
    ...reactionFields(context, subject),
    author: () => actorNode(context, user),
    authorAssociation: () => associationOf(context, user),
    body: body ?? "",
    bodyText: () => renderBody(body ?? "").text,
    bodyHTML: () => renderBody(body ?? "").html,
    publishedAt: created_at,
    createdViaEmail: false,
    includesCreatedEdit: prefix !== "I" && prefix !== "PR" && created_at !== updated_at,
    isMinimized: minimized_reason !== undefined,
    minimizedReason: minimized_reason,
    viewerDidAuthor: isOwn,
    viewerCanUpdate: mayEdit,
    viewerCanDelete: prefix === "I" ? context.role === "admin" : mayEdit,
  };
}

export function commentNode(context: RepoGraph, comment: IssueComment): Fields<GitHub.IssueComment> {
  const thread = (): Thread => context.threadNode(context, issueOf(context, comment));
  return {
    __typename: "IssueComment",
    ...writingFields(context, comment, "IC", commentPath(context, comment), `issues/comments/${comment.id}`),
    issue: thread,
    pullRequest: () => (isPull(issueOf(context, comment)) ? thread() : null),
  };
}

/** The comments of a pending review are its author's alone. */
export const isShown = (context: RepoGraph, comment: ReviewComment): boolean =>
  comment.user.id === context.actor.id || isSubmitted(context, comment);

const commentsOnPull = (context: RepoGraph, number: number): ReviewComment[] =>
  reviewComments
    .all(context, { where: ["pull", keyIn(context, number)] })
    .filter((comment) => isShown(context, comment));

const pullField = (context: RepoGraph, issue_number: number): Fields<GitHub.PullRequestReview> => ({
  pullRequest: () => context.threadNode(context, issueOf(context, { issue_number })),
});

export function reviewNode(context: RepoGraph, review: Review): Fields<GitHub.PullRequestReview> {
  const { id, pull_number } = review;
  const at = review.submitted_at ?? now(context);
  return {
    __typename: "PullRequestReview",
    ...writingFields(
      context,
      { ...review, created_at: at, updated_at: at },
      "PRR",
      `/pull/${pull_number}#pullrequestreview-${id}`,
      `reviews/${id}`,
    ),
    ...pullField(context, pull_number),
    state: review.state,
    submittedAt: review.submitted_at,
    authorCanPushToRepository: () => atLeast(grantedRole(context, context.repo, review.user), "write"),
    commit: () => context.commitNode(context, context.git.commit(review.commit_id)),
    comments: () =>
      listed(
        commentsOnPull(context, pull_number).filter((each) => each.pull_request_review_id === id),
        (each) => reviewCommentNode(context, each),
      ),
  };
}

const placeFields = (comment: ReviewComment): Fields<GitHub.PullRequestReviewComment> => ({
  path: comment.path,
  line: comment.line,
  originalLine: comment.original_line,
  startLine: comment.start_line,
  originalStartLine: comment.original_start_line,
  subjectType: comment.subject_type.toUpperCase(),
});

export function reviewCommentNode(context: RepoGraph, comment: ReviewComment): Fields<GitHub.PullRequestReviewComment> {
  const { id, pull_number, in_reply_to_id } = comment;
  return {
    __typename: "PullRequestReviewComment",
    ...writingFields(context, comment, "PRRC", `/pull/${pull_number}#discussion_r${id}`, `pulls/comments/${id}`),
    ...placeFields(comment),
    ...pullField(context, pull_number),
    position: comment.position,
    originalPosition: comment.original_position,
    diffHunk: comment.diff_hunk,
    outdated: comment.line === null,
    state: () => (isSubmitted(context, comment) ? "SUBMITTED" : "PENDING"),
    commit: () => context.commitNode(context, context.git.commit(comment.commit_id)),
    originalCommit: () => context.commitNode(context, context.git.commit(comment.original_commit_id)),
    pullRequestReview: () => reviewNode(context, reviews.require(context, comment.pull_request_review_id)),
    replyTo: () =>
      in_reply_to_id ? reviewCommentNode(context, reviewComments.require(context, in_reply_to_id)) : null,
  };
}

/** A thread is known by its first comment. */
export function reviewThreadNode(context: RepoGraph, first: ReviewComment): Fields<GitHub.PullRequestReviewThread> {
  const { id, resolved, pull_number } = first;
  return {
    __typename: "PullRequestReviewThread",
    id: nodeId("PRRT", id),
    ...placeFields(first),
    ...pullField(context, pull_number),
    ...within(context),
    diffSide: first.side,
    startDiffSide: first.start_side,
    isResolved: resolved,
    isCollapsed: resolved,
    isOutdated: first.line === null,
    resolvedBy: () => optionalActor(context, resolved ? first._resolvedBy : null),
    comments: () =>
      listed(
        commentsOnPull(context, pull_number).filter((each) => (each.in_reply_to_id ?? each.id) === id),
        (each) => reviewCommentNode(context, each),
      ),
  };
}
