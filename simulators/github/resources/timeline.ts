import { type Context, listing, type Operation } from "../../../world/index.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { apiUrl, nodeId, type RepoContext, type Schemas } from "../api/context.ts";
import { listOf, sorted } from "../api/lists.ts";
import { recordAt, repoOperations } from "../api/operation.ts";
import { paging, refuseParams } from "../api/params.ts";
import { commentsOf, eventsOf, homeOf, issueAt, issueOf } from "../queries/issues.ts";
import { commitsOfPull, reviewsOf } from "../queries/pulls.ts";
import { type Issue, type IssueEvent, isPull, issueEvents, issues, pulls } from "../records/index.ts";
import { gitCommitView } from "../views/git.ts";
import { issueCommentView, issueView } from "../views/issues.ts";
import { userView } from "../views/people.ts";
import { reviewView } from "../views/pulls.ts";
import { repoView } from "../views/repositories.ts";

/** A cross-reference shows in the timeline alone. */
const isListed = ({ _source }: IssueEvent): boolean => _source === undefined;

function eventView(_: Context, record: IssueEvent): Schemas["issue-event"] {
  const { id, event, commit_id, created_at, details } = record;
  return {
    id,
    node_id: nodeId("E", id),
    url: apiUrl(record, `/issues/events/${id}`),
    actor: userView(record.actor),
    event,
    commit_id,
    commit_url: commit_id && apiUrl(record, `/commits/${commit_id}`),
    created_at,
    ...details,
    performed_via_github_app: null,
  };
}

const eventWithIssue = (context: RepoContext, event: IssueEvent): Schemas["issue-event"] => ({
  ...eventView(context, event),
  issue: issueView(context, issueOf(context, event)),
});

function crossReferenceView(
  context: RepoContext,
  { event, actor, created_at, _source = 0 }: IssueEvent,
): Schemas["timeline-cross-referenced-event"] | undefined {
  const source = issues.get(context, _source) ?? pulls.get(context, _source);
  const home = source && homeOf(context, source);
  if (!home || home.role === "none") return undefined;
  return {
    event,
    actor: userView(actor),
    created_at,
    updated_at: created_at,
    source: { type: "issue", issue: { ...issueView(home, source), repository: repoView(home, home.repo) } },
  };
}

function timelineOf(context: RepoContext, issue: Issue): Schemas["timeline-issue-events"][] {
  const entries = [
    ...(isPull(issue) ? commitsOfPull(context, issue) : []).map((commit) => ({
      at: timestamp(commit.committer.time * 1000),
      view: { ...gitCommitView(context, commit), event: "committed" },
    })),
    ...commentsOf(context, issue).map((comment) => ({
      at: comment.created_at,
      view: { ...issueCommentView(context, comment), event: "commented", actor: userView(comment.user) },
    })),
    ...reviewsOf(context, issue).map((review) => ({
      at: review.submitted_at,
      view: { ...reviewView(context, review), state: review.state.toLowerCase(), event: "reviewed" },
    })),
    ...eventsOf(context, issue).map((event) => ({
      at: event.created_at,
      view: isListed(event)
        ? { ...eventView(context, event), assigner: undefined }
        : crossReferenceView(context, event),
    })),
  ];
  return sorted(entries, ({ at = "" }) => at).flatMap(({ at, view }) => (at && view ? [view] : []));
}

const operation = repoOperations("issues pull_requests");

export const timelineOperations: Operation[] = [
  operation(
    "issues.listEvents",
    "GET /issues/{issue_number}/events",
    { params: paging },
    (context, _, { issue_number }) =>
      listOf(context, eventsOf(context, issueAt(context, issue_number)).filter(isListed), eventView),
  ),
  operation("issues.listEventsForRepo", "GET /issues/events", { params: paging }, (context) =>
    listOf(
      context,
      listing(context, issueEvents, { where: ["listed", context.repo.id], reverse: true }),
      eventWithIssue,
    ),
  ),
  operation("issues.getEvent", "GET /issues/events/{event_id}", {}, (context, _, { event_id }) =>
    eventWithIssue(context, recordAt(context, issueEvents, event_id)),
  ),
  operation(
    "issues.listEventsForTimeline",
    "GET /issues/{issue_number}/timeline",
    { params: paging },
    (context, _, { issue_number }) => {
      refuseParams(context, "exclude");
      return listOf(context, timelineOf(context, issueAt(context, issue_number)), (_, view) => view);
    },
  ),
];
