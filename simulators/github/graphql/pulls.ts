import type * as GitHub from "@octokit/graphql-schema";
import { pick } from "../../kit/fields.ts";
import { atLeast, enter, grantedRole, repoById } from "../api/access.ts";
import { lastOfEach, passes } from "../api/lists.ts";
import type { FileDiff } from "../git/diff.ts";
import { issuePath } from "../queries/issues.ts";
import { canRebase, mergeState, reviewDecision } from "../queries/protection.ts";
import {
  commitsOfPull,
  filesOfPull,
  requestedTeams,
  reviewCommentsOf,
  reviewsOf,
  visibleReviews,
} from "../queries/pulls.ts";
import { closedByPull } from "../queries/references.ts";
import { branchRef } from "../queries/refs.ts";
import type { Pull, Review } from "../records/index.ts";
import { defaultMessage } from "../rules/pull-merges.ts";
import { fileView } from "../views/git.ts";
import { rollupNode } from "./checks.ts";
import { type Listed, listed, listThreads, type ThreadArgs } from "./connections.ts";
import { type Fields, linksIn, type Node, type RepoGraph } from "./context.ts";
import { objectNode, refNode } from "./git.ts";
import { actorNode, optionalActor, teamNode } from "./people.ts";
import { pullCommitNode } from "./timeline.ts";
import { isShown, reviewNode, reviewThreadNode } from "./writings.ts";

function reviewFields(context: RepoGraph, pull: Pull): Fields<GitHub.PullRequest> {
  const view = (review: Review): Fields<GitHub.PullRequestReview> => reviewNode(context, review);
  const latest = (wanted: (review: Review) => boolean): Listed<Review> =>
    listed(
      lastOfEach(
        reviewsOf(context, pull).filter((review) => review.submitted_at && wanted(review)),
        ({ user }) => user.id,
      ),
      view,
    );
  const reviewers = (): Node[] => [
    ...pull.requested_reviewers.map((user) => actorNode(context, user)),
    ...requestedTeams(context, pull).map((team) => teamNode(context, team)),
  ];
  return {
    reviewDecision: () => reviewDecision(context, pull),
    reviews: ({ states, author }: { states?: string[]; author?: string }) =>
      listed(
        visibleReviews(context, pull).filter(
          ({ state, user }) => (states?.includes(state) ?? true) && passes(author, user.login),
        ),
        view,
      ),
    latestReviews: () => latest(() => true),
    latestOpinionatedReviews: ({ writersOnly }: { writersOnly: boolean }) =>
      latest(
        ({ state, user }) =>
          state !== "COMMENTED" && (!writersOnly || atLeast(grantedRole(context, context.repo, user), "write")),
      ),
    viewerLatestReview: () =>
      visibleReviews(context, pull)
        .filter(({ user }) => user.id === context.actor.id)
        .map(view)
        .at(-1),
    reviewRequests: () => listed(reviewers(), (requestedReviewer) => ({ requestedReviewer })),
    reviewThreads: () =>
      listed(
        reviewCommentsOf(context, pull).filter((comment) => !comment.in_reply_to_id && isShown(context, comment)),
        (first) => reviewThreadNode(context, first),
      ),
  };
}

function mergeFields(context: RepoGraph, pull: Pull): Fields<GitHub.PullRequest> {
  const { merged, mergeable, auto_merge } = pull;
  const mergeCommit = (): Fields<GitHub.GitObject> | undefined =>
    objectNode(context, pull.merge_commit_sha ?? undefined);
  const message =
    (part: 0 | 1) =>
    ({ mergeType = "MERGE" }: { mergeType?: string }) =>
      defaultMessage(context, pull, mergeType.toLowerCase())[part];
  return {
    mergeable: mergeable === null ? "UNKNOWN" : mergeable ? "MERGEABLE" : "CONFLICTING",
    mergeStateStatus: () => mergeState(context, pull).toUpperCase(),
    canBeRebased: () => Boolean(mergeable) && canRebase(context, pull),
    merged,
    mergedAt: pull.merged_at,
    mergedBy: () => optionalActor(context, pull.merged_by),
    mergeCommit: merged ? mergeCommit : null,
    potentialMergeCommit: merged ? null : mergeCommit,
    autoMergeRequest: auto_merge
      ? {
          authorEmail: null,
          commitHeadline: auto_merge.commit_title,
          commitBody: auto_merge.commit_message,
          mergeMethod: auto_merge.merge_method.toUpperCase(),
          enabledAt: auto_merge.enabled_at,
          enabledBy: () => actorNode(context, auto_merge.enabled_by),
        }
      : null,
    isInMergeQueue: false,
    isMergeQueueEnabled: false,
    mergeQueue: null,
    mergeQueueEntry: null,
    viewerMergeHeadlineText: message(0),
    viewerMergeBodyText: message(1),
  };
}

export function pullFields(context: RepoGraph, pull: Pull): Fields<GitHub.PullRequest> {
  const { head, base, additions, deletions } = pull;
  const source = repoById(context, head.repo_id);
  const fileNode = (file: FileDiff): Fields<GitHub.PullRequestChangedFile> => ({
    ...pick(file, "path", "additions", "deletions"),
    changeType: fileView(context, head.sha, file).status.replace("removed", "deleted").toUpperCase(),
  });
  return {
    __typename: "PullRequest",
    permalink: linksIn(context, issuePath(pull)).url,
    isDraft: pull.draft,
    isCrossRepository: head.repo_id !== base.repo_id,
    maintainerCanModify: pull.maintainer_can_modify,
    additions,
    deletions,
    changedFiles: pull.changed_files,
    totalCommentsCount: () => pull.comments + reviewCommentsOf(context, pull).length,
    baseRefName: base.ref,
    baseRefOid: base.sha,
    baseRef: () => refNode(context, branchRef(base.ref)),
    baseRepository: () => context.repositoryNode(context, context.repo),
    headRefName: head.ref,
    headRefOid: head.sha,
    headRef: () => source && refNode(enter(context, source), branchRef(head.ref)),
    headRepository: () => context.repositoryNode(context, source),
    headRepositoryOwner: () => actorNode(context, head.user),
    statusCheckRollup: () => rollupNode(context, head.sha),
    commits: () => listed(commitsOfPull(context, pull), (commit) => pullCommitNode(context, pull, commit)),
    files: () => listed(filesOfPull(context, pull), fileNode, { keyOf: ({ path }) => path }),
    closingIssuesReferences: (args: ThreadArgs) => listThreads(context, closedByPull(context, pull), args),
    ...reviewFields(context, pull),
    ...mergeFields(context, pull),
  };
}
