import { type Collection, type Id, own, Unsupported } from "../../../world/index.ts";
import { enter, findRepo, repoById } from "../api/access.ts";
import { notFound } from "../api/errors.ts";
import { findIssue } from "../queries/issues.ts";
import { protectionsOf } from "../queries/protection.ts";
import { isReleaseVisible } from "../queries/repositories.ts";
import {
  checkRuns,
  checkSuites,
  gists,
  type InRepo,
  type Issue,
  isPull,
  issueComments,
  issues,
  labels,
  milestones,
  organizations,
  type Protection,
  pulls,
  releases,
  reviewComments,
  reviews,
  type Team,
  teams,
  type User,
  users,
  type Who,
} from "../records/index.ts";
import { checkRunNode, suiteNode } from "./checks.ts";
import { type Graph, idOfNode, type Node, type RepoGraph } from "./context.ts";
import { objectNode, refNode } from "./git.ts";
import { labelNode, milestoneNode } from "./labels.ts";
import { actorNode, canSeeTeam, gistNode, teamNode } from "./people.ts";
import { protectionNode, ruleNodeId } from "./protection.ts";
import { releaseNode } from "./releases.ts";
import { repositoryNode } from "./repository.ts";
import { threadNode } from "./threads.ts";
import { commentNode, isShown, reviewCommentNode, reviewNode, reviewThreadNode } from "./writings.ts";
export const unresolved = (id: string): never => notFound(`Could not resolve to a node with the global id of '${id}'`);

/** A record that the caller may see, with its repository's context. */
export function lookUp<T extends InRepo & { id: Id }, Index extends string>(
  context: Graph,
  collection: Collection<T, Index>,
  prefix: string,
  id: string,
): [RepoGraph, T] {
  const record = collection.get(context, idOfNode(id, prefix));
  const repo = record && repoById(context, record._repo);
  return repo ? [enter(context, repo), record] : unresolved(id);
}

/** The path of a page's address, on this session or on github.com. */
export const segmentsOfPage = ({ web }: Graph, url: string): string[] =>
  url
    .replace(web, "")
    .replace(/^https?:\/\/github\.com/, "")
    .replace(/[?#].*/, "")
    .replace(/\/$/, "")
    .split("/")
    .slice(1);

export function lookUpIssueAt(context: Graph, url: string): [RepoGraph, Issue] {
  const [owner, name, kind, number] = segmentsOfPage(context, url);
  const repo = kind === "issues" ? findRepo(context, `${owner}/${name}`) : undefined;
  const home = repo && enter(context, repo);
  const issue = home && number !== undefined ? findIssue(home, number) : undefined;
  return home && issue && !isPull(issue)
    ? [home, issue]
    : notFound(`Could not resolve to an Issue with the URL '${url}'.`);
}

export const lookUpThread = (context: Graph, id: string): [RepoGraph, Issue] =>
  id.startsWith("PR_") ? lookUp(context, pulls, "PR", id) : lookUp(context, issues, "I", id);
export const lookUpRepo = (context: Graph, id: string): RepoGraph =>
  enter(context, repoById(context, idOfNode(id, "R")) ?? unresolved(id));
export const lookUpUser = (context: Graph, id: string): User => users.get(context, idOfNode(id, "U")) ?? unresolved(id);
export const lookUpOwner = (context: Graph, id: string): Who =>
  organizations.get(context, idOfNode(id, "O")) ?? lookUpUser(context, id);

export function lookUpTeam(context: Graph, id: string): Team {
  const team = teams.get(context, idOfNode(id, "T"));
  return team && canSeeTeam(context, team) ? team : unresolved(id);
}

/** For an id that is a repository's, a slash, and a name within it. */
function homeAndRest(context: Graph, prefix: string, id: string): [RepoGraph, string] {
  const [repo, ...rest] = idOfNode(id, prefix)?.split("/") ?? [];
  return [enter(context, repoById(context, repo) ?? unresolved(id)), rest.join("/")];
}

export function lookUpRule(base: Graph, id: string): [RepoGraph, Protection] {
  const [context] = homeAndRest(base, "BPR", id);
  return [context, protectionsOf(context).find((each) => ruleNodeId(each) === id) ?? unresolved(id)];
}

export function nodeWith(context: Graph, id: string): Node {
  const finders: Record<string, () => Node | undefined> = {
    R: () => repositoryNode(context, lookUpRepo(context, id).repo),
    U: () => actorNode(context, lookUpOwner(context, id)),
    O: () => actorNode(context, lookUpOwner(context, id)),
    T: () => teamNode(context, lookUpTeam(context, id)),
    G: () => gistNode(context, gists.get(context, idOfNode(id, "G")) ?? unresolved(id)),
    I: () => threadNode(...lookUpThread(context, id)),
    PR: () => threadNode(...lookUpThread(context, id)),
    IC: () => commentNode(...lookUp(context, issueComments, "IC", id)),
    PRR() {
      const [home, review] = lookUp(context, reviews, "PRR", id);
      return review.state !== "PENDING" || review.user.id === context.actor.id ? reviewNode(home, review) : undefined;
    },
    PRRC() {
      const [home, comment] = lookUp(context, reviewComments, "PRRC", id);
      return isShown(home, comment) ? reviewCommentNode(home, comment) : undefined;
    },
    PRRT: () => reviewThreadNode(...lookUp(context, reviewComments, "PRRT", id)),
    LA: () => labelNode(...lookUp(context, labels, "LA", id)),
    MI: () => milestoneNode(...lookUp(context, milestones, "MI", id)),
    RE() {
      const [home, release] = lookUp(context, releases, "RE", id);
      return isReleaseVisible(home, release) ? releaseNode(home, release) : undefined;
    },
    CR: () => checkRunNode(...lookUp(context, checkRuns, "CR", id)),
    CS: () => suiteNode(...lookUp(context, checkSuites, "CS", id)),
    C: () => objectNode(...homeAndRest(context, "C", id)),
    REF: () => refNode(...homeAndRest(context, "REF", id)),
    BPR: () => protectionNode(...lookUpRule(context, id)),
  };
  const [, prefix = ""] = /^([A-Z]{1,5})_kwDO/.exec(id) ?? unresolved(id);
  const find = own(finders, prefix);
  if (!find) throw new Unsupported(`Query.node for an id that begins with ${prefix}_`);
  return find() ?? unresolved(id);
}
