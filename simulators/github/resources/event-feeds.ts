import { DAY, type Operation, type Result } from "../../../world/index.ts";
import { pick } from "../../kit/fields.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { canSee, enter, visibleRepos } from "../api/access.ts";
import { apiUrl, type Call, type RepoContext, type Schemas } from "../api/context.ts";
import { listOf, sorted } from "../api/lists.ts";
import { operation, orgOperations, repoOperations } from "../api/operation.ts";
import { paging } from "../api/params.ts";
import { issueOf, threadsOf } from "../queries/issues.ts";
import { tieKey, userAt } from "../queries/people.ts";
import { findPull, isSubmitted } from "../queries/pulls.ts";
import { branchOf, shortRef } from "../queries/refs.ts";
import {
  follows,
  type Issue,
  isPull,
  issueComments,
  issueEvents,
  type RefChange,
  type Repository,
  refChanges,
  releases,
  repositories,
  reviewComments,
  reviews,
  stars,
  subscriptions,
  type Who,
} from "../records/index.ts";
import { issueCommentView, issueView } from "../views/issues.ts";
import { userView } from "../views/people.ts";
import { pullStub, reviewCommentView, reviewView } from "../views/pulls.ts";
import { releaseView } from "../views/releases.ts";
import { repoView } from "../views/repositories.ts";

/* The feeds are worked out from the records, so a payload shows its objects as they are now. */

type Payload = Schemas["event"]["payload"];

interface FeedEvent {
  id: number | string;
  type: string;
  user: Who;
  created_at: string;
  payload(): Payload;
}

const KEPT_FOR = 30 * DAY;
const MOST_EVENTS = 300;

function refEvent({ repo }: RepoContext, { id, ref, before, after, user, created_at }: RefChange): FeedEvent {
  const named = { ref: shortRef(ref), ref_type: branchOf(ref) ? "branch" : "tag", full_ref: ref, pusher_type: "user" };
  const [type, payload] = !after
    ? ["DeleteEvent", named]
    : before
      ? ["PushEvent", { repository_id: repo.id, push_id: id, ref, head: after, before }]
      : ["CreateEvent", { ...named, master_branch: repo.default_branch, description: repo.description }];
  return { id, type, user, created_at, payload: () => payload };
}

const minimalPull = (context: RepoContext, number: number): Schemas["pull-request-minimal"] | undefined => {
  const pull = findPull(context, number);
  return pull && pullStub(context, pull);
};

function threadEvent(
  context: RepoContext,
  issue: Issue,
  action: string,
  cause: Pick<FeedEvent, "id" | "user" | "created_at">,
): FeedEvent {
  const payload = (): Payload =>
    isPull(issue)
      ? { action, number: issue.number, pull_request: pullStub(context, issue) }
      : { action, issue: issueView(context, issue) };
  return {
    ...pick(cause, "id", "user", "created_at"),
    type: isPull(issue) ? "PullRequestEvent" : "IssuesEvent",
    payload,
  };
}

function eventsIn(context: RepoContext): FeedEvent[] {
  const query = { where: ["repo", context.repo.id] } as const;
  const event = (
    type: string,
    cause: Pick<FeedEvent, "id" | "user" | "created_at">,
    payload: () => Payload,
  ): FeedEvent => ({ ...pick(cause, "id", "user", "created_at"), type, payload });
  return [
    ...refChanges.all(context, query).map((change) => refEvent(context, change)),
    ...threadsOf(context).map((issue) => threadEvent(context, issue, "opened", issue)),
    ...issueEvents
      .all(context, query)
      .filter((each) => ["closed", "reopened"].includes(each.event))
      .map((each) => threadEvent(context, issueOf(context, each), each.event, { ...each, user: each.actor })),
    ...issueComments.all(context, query).map((comment) =>
      event("IssueCommentEvent", comment, () => ({
        action: "created",
        issue: issueView(context, issueOf(context, comment)),
        comment: issueCommentView(context, comment),
      })),
    ),
    ...reviews.all(context, query).map((review) =>
      event("PullRequestReviewEvent", { ...review, created_at: review.submitted_at ?? "" }, () => ({
        action: "created",
        review: { ...reviewView(context, review), state: review.state.toLowerCase() },
        pull_request: minimalPull(context, review.pull_number),
      })),
    ),
    ...reviewComments
      .all(context, query)
      .filter((comment) => isSubmitted(context, comment))
      .map((comment) =>
        event("PullRequestReviewCommentEvent", comment, () => ({
          action: "created",
          comment: reviewCommentView(context, comment),
          pull_request: minimalPull(context, comment.pull_number),
        })),
      ),
    ...releases.all(context, query).map((release) =>
      event("ReleaseEvent", { id: release.id, user: release.author, created_at: release.published_at ?? "" }, () => ({
        action: "published",
        release: releaseView(context, release),
      })),
    ),
    ...stars
      .all(context, query)
      .map((star) => event("WatchEvent", { ...star, id: star.id.replace("/", "") }, () => ({ action: "started" }))),
    ...repositories
      .all(context, { where: ["parent", context.repo.id] })
      .filter((fork) => canSee(context, fork))
      .map((fork) =>
        event("ForkEvent", { ...fork, user: fork.owner }, () => ({
          action: "forked",
          forkee: repoView(context, fork),
        })),
      ),
  ];
}

const actorView = (account: Who): Schemas["actor"] => ({
  ...pick(userView(account), "login", "url", "avatar_url"),
  id: account.id,
  display_login: account.login,
  gravatar_id: "",
});

function feed(
  context: Call,
  repos: Repository[],
  wanted: (event: FeedEvent, repo: Repository) => boolean = () => true,
): Result {
  const since = timestamp(context.now - KEPT_FOR);
  const all = repos.flatMap((repo) =>
    eventsIn(enter(context, repo))
      .filter((event) => event.created_at >= since && wanted(event, repo))
      .map((event) => ({ event, repo })),
  );
  return listOf(
    context,
    sorted(all, ({ event }) => event.created_at, "desc").slice(0, MOST_EVENTS),
    (_, { event, repo }) => ({
      id: String(event.id),
      type: event.type,
      actor: actorView(event.user),
      repo: { id: repo.id, name: repo.full_name, url: apiUrl(repo) },
      payload: event.payload(),
      public: !repo.private,
      created_at: event.created_at,
      org: repo.owner.type === "Organization" ? actorView(repo.owner) : undefined,
    }),
  );
}

/** People see what is private only in their own feeds. */
const reposFor = (context: Call, user: Who): Repository[] =>
  visibleRepos(context).filter((repo) => !repo.private || user.id === context.actor.id);

const [repoOperation, orgOperation] = [repoOperations("metadata"), orgOperations("metadata")];

export const eventFeedOperations: Operation[] = [
  repoOperation(
    "activity.listRepoEvents",
    "GET /events",
    { summary: "Lists what happened in a repository in the last 30 days", params: paging },
    (context) => feed(context, [context.repo]),
  ),
  orgOperation(
    "activity.listPublicOrgEvents",
    "GET /events",
    { summary: "Lists what happened lately in an organisation's public repositories", params: paging },
    (context) =>
      feed(
        context,
        repositories.all(context, { where: ["owner", context.org.id] }).filter((repo) => !repo.private),
      ),
  ),
  operation(
    "activity.listEventsForAuthenticatedUser",
    "GET /users/{username}/events",
    { summary: "Lists what a user did lately", params: paging },
    (context, _, { username }) => {
      const user = userAt(context, username);
      return feed(context, reposFor(context, user), (event) => event.user.id === user.id);
    },
  ),
  operation(
    "activity.listReceivedEventsForUser",
    "GET /users/{username}/received_events",
    {
      summary:
        "Lists what happened lately in the repositories that a user watches, and what those whom they follow did",
      params: paging,
    },
    (context, _, { username }) => {
      const user = userAt(context, username);
      const isHeard = (event: FeedEvent, repo: Repository): boolean =>
        subscriptions.get(context, `${repo.id}/${user.id}`)?.ignored === false ||
        follows.get(context, tieKey(user, event.user)) !== undefined;
      return feed(context, reposFor(context, user), (event, repo) => event.user.id !== user.id && isHeard(event, repo));
    },
  ),
];
