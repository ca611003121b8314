import {
  type CursorFormat,
  fromBase64,
  fromUtf8,
  type HeaderMap,
  mapValues,
  orderedByKey,
  pageByCursor,
  pageByNumber,
  type Result,
  respond,
  SELF,
  toBase64,
} from "../../../world/index.ts";
import type { Call } from "./context.ts";
import { keyIn, type RepoContext } from "./context.ts";
import { fail } from "./errors.ts";

/** An array, a `listing`, or another list that can be counted without being held whole. */
export interface Counted<T> extends Iterable<T> {
  readonly length: number;
}

function linkTo({ request, query }: Call, changes: Record<string, number | string>, relation: string): string {
  const params = new URLSearchParams(query);
  for (const cursor of ["after", "before"]) params.delete(cursor);
  for (const [name, value] of Object.entries(changes)) params.set(name, String(value));
  return `<${SELF}${request.originalPath}?${params}>; rel="${relation}"`;
}

const linkHeader = (links: string[]): HeaderMap => (links.length > 0 ? { link: links.join(", ") } : {});

/** GitHub takes a page or a size that makes no sense for the default. */
function positive({ query }: Call, name: string, fallback: number): number {
  const value = Number.parseInt(query.get(name) ?? "", 10);
  return value > 0 ? Math.min(value, 1e12) : fallback;
}

export function pagingOf(context: Call, usualSize = 30): { limit: number; page: number } {
  return {
    limit: Math.min(positive(context, "per_page", usualSize), Math.max(usualSize, 100)),
    page: positive(context, "page", 1),
  };
}

/** Clients take a list's length from the link to its last page, so the length is always counted. */
export function pageOf<T>(
  context: Call,
  list: Counted<T>,
  usualSize = 30,
): { items: T[]; total: number; headers: HeaderMap } {
  const [{ limit, page }, total] = [pagingOf(context, usualSize), list.length];
  const last = Math.ceil(total / limit);
  const items = page > last ? [] : pageByNumber(list, { limit, page }).records;
  const relations = {
    prev: page > 1 && page - 1,
    next: page < last && page + 1,
    last: page !== last && last,
    first: page > 1 && 1,
  };
  const link = Object.entries(relations).flatMap(([relation, to]) =>
    to ? [linkTo(context, { page: to }, relation)] : [],
  );
  return { items, total, headers: linkHeader(link) };
}

/** One page, as a bare array or, with `key`, under that name beside the total. */
export function listOf<T, Scope extends Call>(
  context: Scope,
  list: Counted<T>,
  view: (context: Scope, item: T) => unknown,
  key?: string,
  extra: object = {},
): Result {
  const { items, total, headers } = pageOf(context, list);
  const page = items.map((item) => view(context, item));
  return respond(200, key ? { total_count: total, ...extra, [key]: page } : page, headers);
}

const DEEPEST_OFFSET = 10_000;

const cursors: CursorFormat = {
  encode: (key) => toBase64(`cursor:v2:${key}`),
  decode: (cursor) =>
    /^cursor:v2:(.+)/.exec(fromUtf8(fromBase64(cursor) ?? new Uint8Array()))?.[1] ??
    fail(422, `\`${cursor}\` does not appear to be a valid cursor.`),
};

/**
 * A page that follows on from a cursor, and has no link to a last one. `keyOf` gives the text by which the list is in
 * order, so that a cursor outlasts its item. A `page` without a cursor still counts from the start.
 */
export function listByCursor<T, Scope extends Call>(
  context: Scope,
  list: Iterable<T>,
  keyOf: (item: T) => string,
  direction: "asc" | "desc",
  view: (context: Scope, item: T) => unknown,
): Result {
  const { limit, page } = pagingOf(context);
  const [after, before] = ["after", "before"].map((name) => context.query.get(name) || undefined);
  if (!after && !before && page * limit >= DEEPEST_OFFSET)
    fail(
      422,
      "Pagination with the page parameter is not supported for large datasets, please use cursor based pagination (after/before)",
    );
  const ordered = orderedByKey(list, keyOf, (a, b) => (direction === "asc" ? a < b : a > b));
  const { records, hasMore } =
    after || before ? pageByCursor(ordered, { limit, after, before }, cursors) : pageByNumber(list, { limit, page });
  const [head] = list;
  const [top, first, last] = [head, records[0], records.at(-1)].map((item) => item && cursors.encode(keyOf(item)));
  const hasNext = before ? pageByCursor(ordered, { limit: 0, after: last }, cursors).hasMore : hasMore;
  const link = [
    ...(last && hasNext ? [linkTo(context, { after: last, page: page + 1 }, "next")] : []),
    ...(first && first !== top ? [linkTo(context, { before: first, page: Math.max(page - 1, 1) }, "prev")] : []),
  ];
  return respond(
    200,
    records.map((item) => view(context, item)),
    linkHeader(link),
  );
}

/** The lists of everything, which page by the last id seen. */
export function listSince<T extends { id: number }>(
  context: Call,
  list: T[],
  view: (context: Call, item: T) => unknown,
): Result {
  const ordered = orderedByKey(
    list,
    ({ id }) => `${id}`,
    (a, b) => Number(a) < Number(b),
  );
  const { records, next } = pageByCursor(ordered, { ...pagingOf(context), after: `${positive(context, "since", 0)}` });
  return respond(
    200,
    records.map((item) => view(context, item)),
    next ? { link: linkTo(context, { since: next }, "next") } : {},
  );
}

/** Ties keep the list's order when ascending, and reverse it when descending. */
export function sorted<T>(
  list: readonly T[],
  key: (item: T) => string | number,
  direction: "asc" | "desc" = "asc",
): T[] {
  const ascending = list
    .map((item) => ({ item, key: key(item) }))
    .sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0));
  return (direction === "asc" ? ascending : ascending.reverse()).map(({ item }) => item);
}

export const updatedSince = <T extends { updated_at: string }>(list: T[], since = ""): T[] =>
  list.filter(({ updated_at }) => updated_at >= since);

export const hasAny = (params: object, filters: object): boolean => Object.keys(filters).some((name) => name in params);

/** Whether a value passes a filter that may be absent. */
export const passes = <T>(filter: T | undefined, value: T): boolean => filter === undefined || filter === value;

/** Of the items that share a key, the last, in the place of the first. */
export const lastOfEach = <T>(list: readonly T[], key: (item: T) => unknown): T[] => [
  ...new Map(list.map((item) => [key(item), item])).values(),
];

/** A `match` for indexes whose values begin with their repository's id. With no filter, it takes the whole repository. */
export function matchIn<Index extends string>(
  context: RepoContext,
  filters: Record<Index, string | undefined>,
): Record<Index, string | undefined> & { repo: number | undefined } {
  const match = mapValues(filters, (value) => value && keyIn(context, value));
  return { ...match, repo: Object.values(match).some(Boolean) ? undefined : context.repo.id };
}
