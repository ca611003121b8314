import type * as GitHub from "@octokit/graphql-schema";
import { type Context, Unsupported } from "../../../world/index.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { enter, findAccount, findOrg, findRepo, findUser } from "../api/access.ts";
import { notFound } from "../api/errors.ts";
import { quotaOf } from "../api/rate-limits.ts";
import { findIssue, homeOf } from "../queries/issues.ts";
import { resolve } from "../queries/refs.ts";
import { MOST_RESULTS, searchIssues } from "../queries/search.ts";
import { searchAccounts, searchRepositories } from "../queries/search-owners.ts";
import type { Who } from "../records/index.ts";
import { type Connection, listed } from "./connections.ts";
import { type Fields, type Graph, type Node, TypedError } from "./context.ts";
import type { Cost } from "./cost.ts";
import { objectNode } from "./git.ts";
import { nodeWith, segmentsOfPage } from "./nodes.ts";
import { actorNode, optionalActor } from "./people.ts";
import { repositoryNode } from "./repository.ts";
import { threadNode } from "./threads.ts";

interface SearchArgs {
  query: string;
  type: string;
  first?: number;
  last?: number;
  after?: string;
}

function searchFor(context: Graph, { query, type, first, last, after }: SearchArgs): Connection {
  const found = <T>(hits: T[], count: string, view: (hit: T) => unknown, keyOf: (hit: T) => number): Connection => {
    const more = {
      issueCount: 0,
      repositoryCount: 0,
      userCount: 0,
      codeCount: 0,
      discussionCount: 0,
      wikiCount: 0,
      [count]: hits.length,
    };
    // A search pages forward even when it is asked for the `last`, and gh relies on that.
    return listed(hits.slice(0, MOST_RESULTS), view, { keyOf, more }).page("search", { first: first ?? last, after });
  };
  if (type === "REPOSITORY")
    return found(
      searchRepositories(context, query),
      "repositoryCount",
      ({ home }) => repositoryNode(context, home.repo),
      ({ home }) => home.repo.id,
    );
  if (type === "USER")
    return found(
      searchAccounts(context, query),
      "userCount",
      (account) => actorNode(context, account),
      ({ id }) => id,
    );
  if (type !== "ISSUE" && type !== "ISSUE_ADVANCED") throw new Unsupported(`SearchType.${type}`);
  // Where REST refuses a repository that it cannot find, GraphQL finds nothing.
  const hits = searchIssues({ ...context, skipsUnknownScopes: true }, query);
  return found(
    hits,
    "issueCount",
    ({ issue }) => threadNode(homeOf(context, issue), issue),
    ({ issue }) => issue.id,
  );
}

function resourceAt(context: Graph, url: string): Node | Fields<GitHub.Actor> | undefined {
  const [owner = "", name, kind, id = ""] = segmentsOfPage(context, url);
  if (!name) return optionalActor(context, findAccount(context, owner));
  const repo = findRepo(context, `${owner}/${name}`);
  if (!repo || !kind) return repositoryNode(context, repo);
  const home = enter(context, repo);
  if (kind === "commit") return objectNode(home, resolve(home, id)?.sha);
  if (kind !== "issues" && kind !== "pull") throw new Unsupported(`Query.resource for an address under /${kind}`);
  const issue = findIssue(home, id);
  return issue && threadNode(home, issue);
}

export function queryRoot(context: Graph, cost: Cost): Fields<GitHub.Query> {
  const account =
    (kind: string, find: (base: Context, login: string) => Who | undefined) =>
    ({ login }: { login: string }): Node =>
      actorNode(
        context,
        find(context, login) ?? notFound(`Could not resolve to ${kind} with the login of '${login}'.`),
      );
  const { limit, remaining, resetsAt } = quotaOf(context, "graphql");
  return {
    viewer: () => ({ ...actorNode(context, context.actor, "User"), login: context.actor.login }),
    user: account("a User", findUser),
    organization: account("an Organization", findOrg),
    repositoryOwner: ({ login }: { login: string }) => optionalActor(context, findAccount(context, login)),
    repository: ({ owner, name, followRenames }: { owner: string; name: string; followRenames: boolean }) =>
      repositoryNode(
        context,
        findRepo(context, `${owner}/${name}`) ??
          (followRenames ? findRepo(context, `${owner}/${name}`, "formerName") : undefined) ??
          notFound(`Could not resolve to a Repository with the name '${owner}/${name}'.`),
      ),
    node: ({ id }: { id: string }) => nodeWith(context, id),
    nodes({ ids }: { ids: string[] }) {
      if (ids.length > 100)
        throw new TypedError(
          "ARGUMENT_LIMIT",
          `You may not provide more than 100 node ids; you provided ${ids.length}.`,
        );
      return ids.map((id) => {
        try {
          return nodeWith(context, id);
        } catch (error) {
          // An error in a list stands for that item alone.
          return error;
        }
      });
    },
    resource: ({ url }: { url: string }) => resourceAt(context, url),
    search: (args: SearchArgs) => searchFor(context, args),
    rateLimit: { ...cost, limit, remaining, used: limit - remaining, resetAt: timestamp(resetsAt) },
  };
}
