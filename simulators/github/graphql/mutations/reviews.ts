import type * as GitHub from "@octokit/graphql-schema";
import { nodeId, sameName } from "../../api/context.ts";
import { notFound } from "../../api/errors.ts";
import { diffPlace, text } from "../../api/params.ts";
import { baseName } from "../../git/trees.ts";
import { issueOf, requireAuthorOr } from "../../queries/issues.ts";
import { filesOfPull, findPull, requestedTeams, visibleReviews } from "../../queries/pulls.ts";
import { type Pull, pulls, type Review, reviewComments, reviews } from "../../records/index.ts";
import { watchAutoMerges } from "../../rules/auto-merge.ts";
import { requestByName, withdrawRequests } from "../../rules/pulls.ts";
import { addReviewComment, anchorIn } from "../../rules/review-comments.ts";
import {
  createReview,
  deletePendingReview,
  dismissByHand,
  refuseReview,
  reviewCreation,
  startReview,
  submitReview,
  verdict,
} from "../../rules/reviews.ts";
import type { Fields, Graph, RepoGraph } from "../context.ts";
import { lookUp, lookUpTeam } from "../nodes.ts";
import { reviewCommentNode, reviewNode, reviewThreadNode } from "../writings.ts";
import { type OnPull, onPull } from "./pulls.ts";
import { allow, checked, loginsOf, type Mutations, type Unchecked } from "./shared.ts";

/** Without `union`, the requests replace those that stand. */
function askForReviews(
  base: Graph,
  input: OnPull & { union?: boolean },
  reviewers: string[],
  team_reviewers: string[],
): Fields<GitHub.RequestReviewsPayload> {
  return onPull(base, input, (context, pull) => {
    requestByName(context, pull, { reviewers, team_reviewers });
    if (input.union) return;
    const logins = pull.requested_reviewers
      .map(({ login }) => login)
      .filter((login) => !reviewers.some((kept) => sameName(kept, login)));
    const slugs = requestedTeams(context, pull)
      .map(({ slug }) => slug)
      .filter((slug) => !team_reviewers.includes(slug));
    withdrawRequests(context, pull, logins, slugs);
  });
}

const resolving =
  (resolved: boolean) =>
  (base: Graph, { threadId }: { threadId: string }) => {
    const [context, first] = lookUp(base, reviewComments, "PRRT", threadId);
    requireAuthorOr(allow(context, "read", "pull_requests"), "write", findPull(context, first.pull_number) ?? first);
    watchAutoMerges(context);
    return {
      thread: reviewThreadNode(
        context,
        reviewComments.put(context, { ...first, resolved, _resolvedBy: context.actor }),
      ),
    };
  };

type Draft = { body: string } & Partial<
  Record<"path" | "side" | "startSide" | "subjectType", string> & Record<"line" | "startLine" | "position", number>
>;

const commentOf = ({
  body,
  path,
  line,
  side,
  startLine,
  startSide,
  position,
  subjectType,
}: Draft): Unchecked<typeof diffPlace & Record<"body" | "path", string>> => ({
  body,
  path,
  line,
  side,
  position,
  start_line: startLine,
  start_side: startSide,
  subject_type: subjectType?.toLowerCase(),
});

type OnReview = Partial<Record<"pullRequestReviewId" | "pullRequestId", string>>;

/** The named review, or else the caller's pending one on the named pull request. */
function pendingReview(
  base: Graph,
  { pullRequestReviewId, pullRequestId }: OnReview,
): [RepoGraph, Pull, Review | undefined] {
  const named = pullRequestReviewId ? lookUp(base, reviews, "PRR", pullRequestReviewId) : undefined;
  const [context, pull] = named
    ? [named[0], findPull(named[0], named[1].pull_number) ?? notFound()]
    : lookUp(base, pulls, "PR", pullRequestId ?? refuseReview("Give either pullRequestId or pullRequestReviewId."));
  const review = visibleReviews(allow(context, "read", "pull_requests"), pull).find(({ state }) => state === "PENDING");
  if (named && named[1].id !== review?.id) refuseReview("Review has already been submitted.");
  return [context, pull, review];
}

export const reviewMutations: Mutations = {
  requestReviews: (context, input: OnPull & { userIds?: string[]; teamIds?: string[] }) =>
    askForReviews(
      context,
      input,
      loginsOf(context, input.userIds) ?? [],
      input.teamIds?.map((id) => lookUpTeam(context, id).slug) ?? [],
    ),
  requestReviewsByLogin: (
    context,
    input: OnPull & Partial<Record<"userLogins" | "botLogins" | "teamSlugs", string[]>>,
  ) =>
    askForReviews(
      context,
      input,
      [...(input.userLogins ?? []), ...(input.botLogins ?? [])],
      input.teamSlugs?.map(baseName) ?? [],
    ),
  addPullRequestReview(
    base,
    {
      pullRequestId,
      event,
      body,
      commitOID,
      comments = [],
      threads = [],
    }: OnPull & Partial<Record<"event" | "body" | "commitOID", string> & Record<"comments" | "threads", Draft[]>>,
  ) {
    const [context, pull] = lookUp(base, pulls, "PR", pullRequestId);
    const params = checked(reviewCreation, {
      event,
      body,
      commit_id: commitOID,
      comments: [...comments, ...threads].map(commentOf),
    });
    const node = reviewNode(context, createReview(allow(context, "read", "pull_requests"), pull, params));
    return { pullRequestReview: node, reviewEdge: { node, cursor: "" } };
  },
  addPullRequestReviewThread(base, input: OnReview & Draft) {
    const [context, pull, review = startReview(context, pull)] = pendingReview(base, input);
    const { body, ...place } = checked({ body: text, path: text, ...diffPlace }, commentOf(input));
    const anchor = anchorIn(filesOfPull(context, pull, review.commit_id), place, (_, reason) => refuseReview(reason));
    return { thread: reviewThreadNode(context, addReviewComment(context, review, body, anchor)) };
  },
  addPullRequestReviewThreadReply(
    base,
    {
      pullRequestReviewThreadId,
      pullRequestReviewId,
      body,
    }: OnReview & { pullRequestReviewThreadId: string; body: string },
  ) {
    const [home, first] = lookUp(base, reviewComments, "PRRT", pullRequestReviewThreadId);
    const pullRequestId = nodeId("PR", issueOf(home, { issue_number: first.pull_number }).id);
    const [context, pull, pending] = pendingReview(base, { pullRequestReviewId, pullRequestId });
    const review = pending ?? startReview(context, pull);
    const comment = addReviewComment(context, review, body, { ...first, in_reply_to_id: first.id });
    if (!pending) submitReview(context, pull, review, "COMMENT");
    return { comment: reviewCommentNode(context, comment) };
  },
  submitPullRequestReview(base, input: OnReview & { event: string; body?: string }) {
    const [context, pull, review = refuseReview("There is no pending review to submit.")] = pendingReview(base, input);
    const { event } = checked({ event: verdict }, { event: input.event });
    return { pullRequestReview: reviewNode(context, submitReview(context, pull, review, event, input.body)) };
  },
  deletePullRequestReview(base, input: OnReview) {
    const [context, pull, review = notFound()] = pendingReview(base, input);
    deletePendingReview(context, pull, review);
    return { pullRequestReview: reviewNode(context, review) };
  },
  dismissPullRequestReview(base, { pullRequestReviewId, message }: { pullRequestReviewId: string; message: string }) {
    const [context, review] = lookUp(base, reviews, "PRR", pullRequestReviewId);
    const pull = findPull(allow(context, "write", "pull_requests"), review.pull_number) ?? notFound();
    return { pullRequestReview: reviewNode(context, dismissByHand(context, pull, review, message)) };
  },
  resolveReviewThread: resolving(true),
  unresolveReviewThread: resolving(false),
};
