import type { components } from "@octokit/openapi-types";
import { type ApiRequest, type Context, derive, nextNumber, Random, SELF, toBase64Url } from "../../../world/index.ts";
import { timestamp } from "../../kit/timestamp.ts";
import type { Git } from "../git/store.ts";
import type { InRepo, InstallationToken, Repository, Role, Stamped, Who } from "../records/index.ts";

export type Schemas = components["schemas"];

/** GitHub's type for an object, with the fields of `Actual` where its real answers depart from that. */
export type Amended<Name extends keyof Schemas, Actual> = Omit<Schemas[Name], keyof Actual> & Actual;

export interface GitHubContext extends Context {
  actor: Who;
  /** Set when the actor is an App's bot. */
  grant?: InstallationToken | undefined;
  /** Set for an OAuth app's token, which is held to them. */
  scopes?: string[] | undefined;
  /** Set for a token with which the App acts for a user. */
  throughApp?: boolean;
  /** Set when the credential is the App's own JWT. */
  asApp?: boolean;
}

export interface RepoContext extends GitHubContext {
  repo: Repository;
  git: Git;
  /** The actor's, in this repository. */
  role: Role;
}

/** A REST call that is being served. */
export interface Call extends GitHubContext {
  request: ApiRequest;
  query: URLSearchParams;
}

export type RepoCall = Call & RepoContext;

export const ANONYMOUS: Who = { id: 0, login: "ghost", type: "User" };

export const who = ({ id, login, type }: Who): Who => ({ id, login, type });

/** As many as keep every id within 32 bits. */
const FIRST_SERIALS = 10_000_000;

/** Ids rise, as GitHub's do. The seed sets their steps and where they start, so that two sessions share none. */
export function newId(context: Context, kind: string): number {
  const serial = nextNumber(context, `ids/${kind}`, Math.abs(Number(context.seed) % FIRST_SERIALS) || 1);
  return (
    new Random(kind).integer(1, 999) * 1_000_000 + serial * 100 + derive(context, `${kind}/${serial}`).integer(0, 99)
  );
}

export const nodeId = (prefix: string, id: number | string): string => `${prefix}_kwDO${toBase64Url(String(id))}`;

export const now = (context: Context): string => timestamp(context.now);
export const stamps = (context: Context): Stamped => ({ created_at: now(context), updated_at: now(context) });

export const inRepo = ({ repo }: RepoContext): InRepo => ({ repository: repo.full_name, _repo: repo.id });

/** The key of an index that is scoped to a repository. */
export const keyIn = ({ repo }: RepoContext, value: number | string): string => `${repo.id}/${value}`;

type Named = Pick<InRepo, "repository"> | Pick<Repository, "full_name">;
const fullName = (named: Named): string => ("full_name" in named ? named.full_name : named.repository);

export const apiUrl = (named: Named, rest = ""): string => `${SELF}/repos/${fullName(named)}${rest}`;
export const webUrl = (named: Named, rest = ""): string => `${SELF}/${fullName(named)}${rest}`;

export const encodeName = (name: string): string => encodeURIComponent(name.toWellFormed());
export const encodePath = (path: string): string => encodeName(path).replaceAll("%2F", "/");

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** A webhook's `changes`: the earlier value of each named field that differs. Undefined if none does. */
export function changesOf<T>(
  before: T,
  after: T,
  ...fields: (keyof T)[]
): Record<string, { from: unknown }> | undefined {
  const changed = fields.filter((field) => before[field] !== after[field]);
  return changed.length > 0
    ? Object.fromEntries(changed.map((field) => [field, { from: before[field] ?? "" }]))
    : undefined;
}
