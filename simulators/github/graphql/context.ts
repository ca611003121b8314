import type * as GitHub from "@octokit/graphql-schema";
import { fromBase64, fromUtf8 } from "../../../world/index.ts";
import { authorize } from "../api/access.ts";
import { type Call, nodeId, type RepoContext } from "../api/context.ts";
import type { Commit } from "../git/objects.ts";
import { type Issue, isPull, type Repository, type Stamped } from "../records/index.ts";

type Scalar<T> = T extends string ? string : T extends number ? number : T extends boolean ? boolean : unknown;
type Field<T> = Scalar<NonNullable<T>> | null | undefined;

/** Fields of one of GitHub's published types. Each is a value, or a function that is called only if it is selected. */
export type Fields<T> = { [Name in keyof T]?: Field<T[Name]> | ((args: never) => Field<T[Name]>) };

/** Whatever has a global id. */
export type Node = Fields<GitHub.Node>;
export type Thread = Fields<GitHub.Issue> | Fields<GitHub.PullRequest>;

export interface Graph extends Call {
  /** Where web links begin. */
  web: string;
  /* Nodes lead to each other, so these are reached through here and not imported. */
  threadNode(context: RepoGraph, issue: Issue): Thread;
  commitNode(context: RepoGraph, commit: Commit): Fields<GitHub.Commit>;
  repositoryNode(context: Graph, repo: Repository | undefined): Fields<GitHub.Repository> | undefined;
}

export type RepoGraph = Graph & RepoContext;

/** An error with a `type` that no REST status stands for. */
export class TypedError extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(message);
  }
}

export const linksAt = ({ web }: Graph, resourcePath: string): { url: string; resourcePath: string } => ({
  url: web + resourcePath,
  resourcePath,
});

export const linksIn = (context: RepoGraph, rest = ""): { url: string; resourcePath: string } =>
  linksAt(context, `/${context.repo.full_name}${rest}`);

export const idsOf = (prefix: string, id: number): { id: string; databaseId: number; fullDatabaseId: string } => ({
  id: nodeId(prefix, id),
  databaseId: id,
  fullDatabaseId: String(id),
});

export const datesOf = ({ created_at, updated_at }: Stamped): { createdAt: string; updatedAt: string } => ({
  createdAt: created_at,
  updatedAt: updated_at,
});

/** The fields of whatever lies in a repository. */
export const within = (context: RepoGraph): Fields<GitHub.RepositoryNode> => ({
  repository: () => context.repositoryNode(context, context.repo),
});

/** An App sees only what its permissions allow here too. */
export function readable<Scope extends RepoContext>(context: Scope, permissions: string): Scope {
  authorize(context, "read", permissions, false);
  return context;
}

/** The record's own id, if the node's has that prefix. */
export function idOfNode(id: string, prefix: string): string | undefined {
  const bytes = id.startsWith(`${prefix}_kwDO`) ? fromBase64(id.slice(prefix.length + 5)) : undefined;
  return bytes && fromUtf8(bytes);
}

export const stateOf = (issue: Issue): string => (isPull(issue) && issue.merged ? "MERGED" : issue.state.toUpperCase());

/** Whether any of the texts holds what a `query` argument seeks. */
export const holds = (query: string | undefined, ...texts: (string | null | undefined)[]): boolean =>
  !query || texts.some((each) => each?.toLowerCase().includes(query.toLowerCase()));
