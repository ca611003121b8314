import type * as GitHub from "@octokit/graphql-schema";
import { own, valueAt } from "../../../world/index.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { findUser } from "../api/access.ts";
import { nodeId } from "../api/context.ts";
import { sorted } from "../api/lists.ts";
import type { Commit } from "../git/objects.ts";
import { commentsOf, eventsOf, findLabel, homeOf } from "../queries/issues.ts";
import { commitsOfPull, reviewsOf } from "../queries/pulls.ts";
import { closersOf } from "../queries/references.ts";
import { type Issue, type IssueEvent, isPull, issues, pulls, teams } from "../records/index.ts";
import { type Listed, listed } from "./connections.ts";
import { type Fields, idsOf, linksIn, type Node, type RepoGraph } from "./context.ts";
import { commitNode, objectNode } from "./git.ts";
import { labelNode } from "./labels.ts";
import { actorNode, optionalActor, teamNode } from "./people.ts";
import { commentNode, reviewNode } from "./writings.ts";

/** The events that REST names otherwise than GraphQL's types do. */
const TYPE_NAMES: Record<string, string> = { renamed: "renamed_title", "cross-referenced": "cross_referenced" };

const pascalCase = (snake: string): string => snake.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

/** One shape serves every kind of event, since a query selects only its own type's fields. */
type EventNode = { __typename: string } & Fields<
  Omit<GitHub.AssignedEvent, "__typename"> &
    Pick<GitHub.ClosedEvent, "closer" | "stateReason"> &
    Pick<GitHub.MergedEvent, "commit"> &
    Pick<GitHub.HeadRefForcePushedEvent, "afterCommit"> &
    Pick<GitHub.LabeledEvent, "label"> &
    Pick<GitHub.ReviewRequestedEvent, "requestedReviewer"> &
    Pick<GitHub.MilestonedEvent, "milestoneTitle"> &
    Omit<GitHub.RenamedTitleEvent, "__typename"> &
    Omit<GitHub.CrossReferencedEvent, "__typename">
>;

function eventNode(context: RepoGraph, issue: Issue, event: IssueEvent): EventNode | undefined {
  const detail = (path: string): string | undefined => valueAt(event.details, path)?.toString();
  const named = (path: string): Fields<GitHub.Actor> | undefined => {
    const login = detail(path);
    return login ? optionalActor(context, findUser(context, login)) : undefined;
  };
  const commit = (): Fields<GitHub.GitObject> | undefined => objectNode(context, event.commit_id ?? undefined);
  const source =
    event._source === undefined ? undefined : (issues.get(context, event._source) ?? pulls.get(context, event._source));
  if (event._source !== undefined && (!source || homeOf(context, source).role === "none")) return undefined;
  const closer = (): Node | undefined => {
    const pull = closersOf(context, issue).find(({ merged_at }) => merged_at === event.created_at);
    return pull ? context.threadNode(context, pull) : commit();
  };
  const team = (): Fields<GitHub.Team> | undefined => {
    const found = teams.get(context, detail("requested_team.id"));
    return found && teamNode(context, found);
  };
  const label = (): Fields<GitHub.Label> | undefined => {
    const name = detail("label.name");
    const found = name ? findLabel(context, name) : undefined;
    return found && labelNode(context, found);
  };
  return {
    __typename: `${pascalCase(own(TYPE_NAMES, event.event) ?? event.event)}Event`,
    ...idsOf("E", event.id),
    createdAt: event.created_at,
    actor: () => actorNode(context, event.actor),
    commit,
    afterCommit: commit,
    closer,
    stateReason: detail("state_reason")?.toUpperCase() || null,
    label,
    assignee: () => named("assignee.login"),
    requestedReviewer: () => named("requested_reviewer.login") ?? team(),
    milestoneTitle: detail("milestone.title"),
    previousTitle: detail("rename.from"),
    currentTitle: detail("rename.to"),
    target: () => context.threadNode(context, issue),
    source: () => source && context.threadNode(homeOf(context, source), source),
    ...(source && {
      isCrossRepository: source._repo !== issue._repo,
      referencedAt: event.created_at,
      willCloseTarget: () => closersOf(context, issue).some(({ id }) => id === source.id),
    }),
  };
}

export const pullCommitNode = (context: RepoGraph, pull: Issue, commit: Commit): Fields<GitHub.PullRequestCommit> => ({
  __typename: "PullRequestCommit",
  id: nodeId("PURC", `${pull.id}/${commit.sha}`),
  ...linksIn(context, `/pull/${pull.number}/commits/${commit.sha}`),
  commit: () => commitNode(context, commit),
});

export function listTimeline(
  context: RepoGraph,
  issue: Issue,
  { itemTypes, since = "", skip = 0 }: { itemTypes?: string[]; since?: string; skip?: number },
): Listed<Node> {
  const entries = [
    ...(isPull(issue) ? commitsOfPull(context, issue) : []).map((commit) => ({
      at: timestamp(commit.committer.time * 1000),
      node: pullCommitNode(context, issue, commit),
    })),
    ...commentsOf(context, issue).map((comment) => ({ at: comment.created_at, node: commentNode(context, comment) })),
    ...reviewsOf(context, issue).map((review) => ({ at: review.submitted_at, node: reviewNode(context, review) })),
    ...eventsOf(context, issue).map((event) => ({ at: event.created_at, node: eventNode(context, issue, event) })),
  ];
  const wanted = itemTypes?.map((type) => pascalCase(type.toLowerCase()));
  const nodes = sorted(entries, ({ at = "" }) => at)
    .flatMap(({ at, node }) => (at && node && at >= since ? [node] : []))
    .filter((node) => wanted?.includes(String(valueAt(node, "__typename"))) ?? true);
  return listed(nodes.slice(skip), (node) => node, { more: { filteredCount: nodes.length } });
}
