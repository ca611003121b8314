import type * as GitHub from "@octokit/graphql-schema";
import { GraphQLError } from "graphql";
import { fromBase64, fromUtf8, own, pageByNumber, toBase64, Unsupported, valueAt } from "../../../world/index.ts";
import { passes, sorted } from "../api/lists.ts";
import { hasLabel, homeOf, passesFilters } from "../queries/issues.ts";
import { type Issue, isPull, type Stamped } from "../records/index.ts";
import { type Fields, type Graph, stateOf, TypedError } from "./context.ts";

export type PageArgs = Partial<Record<"first" | "last", number | null> & Record<"after" | "before", string | null>>;

/** Every connection has the fields of this one. */
export type Connection = Fields<GitHub.IssueConnection>;

interface ListOptions<T> {
  /** What a cursor remembers of an item. By default, its `id` or `sha`. */
  keyOf?(item: T): unknown;
  /** Fields of an item's edge, and of the connection. */
  edge?(item: T): Record<string, unknown>;
  more?: Record<string, unknown>;
}

/** What a connection's field gives. The resolver cuts the page that was asked for. */
export class Listed<T> {
  constructor(
    readonly items: readonly T[],
    private readonly view: (item: T) => unknown,
    private readonly options: ListOptions<T> = {},
  ) {}

  #keyOf(item: T): string {
    return String(this.options.keyOf ? this.options.keyOf(item) : (valueAt(item, "id") ?? valueAt(item, "sha")));
  }

  /** A cursor holds its item's key and offset, so a page follows on from the last even if items have come or gone. */
  #offsetOf(cursor: string, step: number): number {
    const [, offset, key] = /^cursor:(\d+):(.*)$/s.exec(fromUtf8(fromBase64(cursor) ?? new Uint8Array())) ?? [];
    if (offset === undefined) throw new GraphQLError(`\`${cursor}\` does not appear to be a valid cursor.`);
    const found = this.items.findIndex((item) => this.#keyOf(item) === key);
    return found < 0 ? Number(offset) : found + step;
  }

  /** A page must be asked for, except to count. */
  page(field: string, { first, last, after, before }: PageArgs): Connection {
    const { edge, more } = this.options;
    const totalCount = this.items.length;
    const refuse = (): never => {
      throw new TypedError(
        "MISSING_PAGINATION_BOUNDARIES",
        `You must provide a \`first\` or \`last\` value to properly paginate the \`${field}\` connection.`,
      );
    };
    if (typeof (first ?? last) !== "number")
      return { totalCount, nodes: refuse, edges: refuse, pageInfo: refuse, ...more };
    if ((first ?? 0) < 0 || (last ?? 0) < 0) throw new GraphQLError("A page's size cannot be less than zero.");

    const start = after ? this.#offsetOf(after, 1) : 0;
    const end = Math.min(before ? this.#offsetOf(before, 0) : totalCount, start + (first ?? totalCount), totalCount);
    const offset = Math.max(start, end - (last ?? totalCount));
    const edges = pageByNumber(this.items, { offset, limit: Math.max(0, end - offset) }).records.map((item, at) => ({
      ...edge?.(item),
      node: () => this.view(item),
      cursor: toBase64(`cursor:${offset + at}:${this.#keyOf(item)}`),
    }));
    const pageInfo = {
      hasNextPage: end < totalCount,
      hasPreviousPage: offset > 0,
      startCursor: edges[0]?.cursor,
      endCursor: edges.at(-1)?.cursor,
    };
    return { edges, nodes: () => edges.map(({ node }) => node()), pageInfo, totalCount, ...more };
  }
}

export const listed = <T>(items: readonly T[], view: (item: T) => unknown, options?: ListOptions<T>): Listed<T> =>
  new Listed(items, view, options);

/** For what nothing here can make, so that there truly is none. */
export const none = listed<unknown>([], String);

export interface Order {
  field: string;
  direction: "ASC" | "DESC";
}

export interface Ordered {
  orderBy?: Order;
}

/** Sorts by an `orderBy` argument. `keys` has the fields that are simulated. */
export function ordered<T>(
  items: readonly T[],
  order: Order | undefined,
  keys: Record<string, (item: T) => string | number>,
): readonly T[] {
  if (!order) return items;
  const key = own(keys, order.field);
  if (!key) throw new Unsupported(`ordering by ${order.field}`);
  return sorted(items, key, order.direction === "DESC" ? "desc" : "asc");
}

export const BY_DATE = {
  CREATED_AT: ({ created_at }: Stamped): string => created_at,
  UPDATED_AT: ({ updated_at }: Stamped): string => updated_at,
};

export interface ThreadArgs extends Ordered {
  states?: string[];
  labels?: string[];
  headRefName?: string;
  baseRefName?: string;
  filterBy?: Partial<
    Record<"assignee" | "createdBy" | "mentioned" | "milestone" | "milestoneNumber" | "since", string>
  > &
    Pick<ThreadArgs, "states" | "labels">;
}

/** Issues or pull requests, by the arguments that all their connections take. */
export function listThreads(
  context: Graph,
  all: Issue[],
  { filterBy = {}, orderBy, headRefName, baseRefName, states, labels }: ThreadArgs,
): Listed<Issue> {
  const { assignee, createdBy, mentioned, milestone, milestoneNumber, since } = filterBy;
  const [wanted, labelled] = [filterBy.states ?? states, filterBy.labels ?? labels];
  const filters = { assignee, creator: createdBy, mentioned, milestone: milestoneNumber, since };
  const matching = all.filter(
    (issue) =>
      (!wanted || wanted.includes(stateOf(issue))) &&
      (!labelled?.length || labelled.some((label) => hasLabel(issue, label))) &&
      (!milestone || (issue.milestone !== null && ["*", String(issue.milestone.id)].includes(milestone))) &&
      passesFilters(context, issue, filters) &&
      (!isPull(issue) ||
        (passes(headRefName || undefined, issue.head.ref) && passes(baseRefName || undefined, issue.base.ref))),
  );
  return listed(ordered(matching, orderBy, { ...BY_DATE, COMMENTS: ({ comments }) => comments }), (issue) =>
    context.threadNode(homeOf(context, issue), issue),
  );
}
