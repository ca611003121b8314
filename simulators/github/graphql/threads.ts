import type * as GitHub from "@octokit/graphql-schema";
import { keyIn, nodeId } from "../api/context.ts";
import { lastOfEach } from "../api/lists.ts";
import { commentsOf, homeOf, issuePath, parentOf, subIssuesOf, subIssuesSummary } from "../queries/issues.ts";
import { reviewsOf } from "../queries/pulls.ts";
import { closersOf } from "../queries/references.ts";
import { branchRef, branchTip } from "../queries/refs.ts";
import { type Issue, isPull, labels, milestones, type Who } from "../records/index.ts";
import { BY_DATE, type Listed, listed, listThreads, none, type Ordered, ordered } from "./connections.ts";
import { type Fields, type RepoGraph, readable, stateOf } from "./context.ts";
import { refNode } from "./git.ts";
import { listLabels, milestoneNode } from "./labels.ts";
import { listActors } from "./people.ts";
import { pullFields } from "./pulls.ts";
import { listTimeline } from "./timeline.ts";
import { commentNode, writingFields } from "./writings.ts";
export const linkedBranchNode = (context: RepoGraph, branch: string): Fields<GitHub.LinkedBranch> => ({
  id: nodeId("LB", keyIn(context, branch)),
  ref: () => refNode(context, branchRef(branch)),
});

function issueFields(context: RepoGraph, issue: Issue): Fields<GitHub.Issue> {
  const related = (all: Issue[]): Listed<Issue> => listThreads(context, all, {});
  return {
    __typename: "Issue",
    stateReason: ({ enableDuplicate: _ }: { enableDuplicate: boolean }) => issue.state_reason?.toUpperCase(),
    isPinned: issue.pinned ?? false,
    closedByPullRequestsReferences: ({ includeClosedPrs, orderByState }: Record<string, boolean>) => {
      const closers = closersOf(context, issue).filter((pull) => includeClosedPrs || stateOf(pull) !== "CLOSED");
      const rank = (pull: Issue): number => ["OPEN", "MERGED", "CLOSED"].indexOf(stateOf(pull));
      return related(orderByState ? closers.toSorted((a, b) => rank(a) - rank(b)) : closers);
    },
    linkedBranches: () =>
      listed(
        issue.linked_branches?.filter((branch) => branchTip(context, branch)) ?? [],
        (branch) => linkedBranchNode(context, branch),
        { keyOf: String },
      ),
    parent: () =>
      [parentOf(context, issue) ?? []].flat().map((parent) => threadNode(homeOf(context, parent), parent))[0],
    subIssues: () => related(subIssuesOf(context, issue)),
    subIssuesSummary() {
      const { total, completed, percent_completed } = subIssuesSummary(context, issue);
      return { total, completed, percentCompleted: percent_completed };
    },
    issueType: null,
    issueFieldValues: none,
    blockedBy: none,
    blocking: none,
    trackedIssues: none,
    trackedInIssues: none,
  };
}

export function threadNode(context: RepoGraph, issue: Issue): Fields<GitHub.Issue> | Fields<GitHub.PullRequest> {
  const { number, title, locked, milestone } = issue;
  readable(context, isPull(issue) ? "pull_requests" : "issues");
  const assignees = (): Listed<Who> => listActors(context, issue.assignees);
  const writers = (): Who[] =>
    [issue, ...commentsOf(context, issue), ...reviewsOf(context, issue)].map(({ user }) => user);
  return {
    ...writingFields(context, issue, isPull(issue) ? "PR" : "I", issuePath(issue), `issues/${number}`),
    number,
    title,
    locked,
    activeLockReason: issue.active_lock_reason?.toUpperCase().replace(/\W/, "_"),
    state: stateOf(issue),
    closed: issue.state === "closed",
    closedAt: issue.closed_at,
    milestone: () => milestone && milestoneNode(context, milestones.require(context, milestone.id)),
    labels: (args: Ordered) =>
      listLabels(
        context,
        issue.labels.map(({ id }) => labels.require(context, id)),
        args,
      ),
    assignees,
    assignedActors: assignees,
    participants: () =>
      listActors(
        context,
        lastOfEach([...writers(), ...issue.assignees], ({ id }) => id).filter(({ type }) => type === "User"),
      ),
    comments: ({ orderBy }: Ordered) =>
      listed(ordered(commentsOf(context, issue), orderBy, BY_DATE), (comment) => commentNode(context, comment)),
    timelineItems: (args: Parameters<typeof listTimeline>[2]) => listTimeline(context, issue, args),
    projectCards: none,
    projectItems: none,
    projectsV2: none,
    ...(isPull(issue) ? pullFields(context, issue) : issueFields(context, issue)),
  };
}
