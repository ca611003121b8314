import { fieldsOf } from "../../../world/util/json.ts";
import { fieldKey } from "../schema/json-schema.ts";

const LIMIT = /^(limit|perpage|pagesize|maxresults|maxitems|size|count|first|top)$/;
const OFFSET = /^(offset|skip|startindex)$/;
const PAGE = /^(page|pagenumber)$/;
const CURSOR = /^(startingafter|after|afterid|cursor|pagetoken|nexttoken|marker|nextcursor)$/;
const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;

export interface ListRequest {
  limit: number;
  offset: number;
  /** The id of the record before the page. */
  after: string | undefined;
  /** Wanted values by `fieldKey`. */
  filters: Map<string, string[]>;
  /** Parameters that mean nothing without knowing the API. */
  ignored: string[];
}

/** Reads paging and filtering from a query by the names that APIs usually give them. */
export function listRequestOf(query: Record<string, unknown>, recordFields: string[], firstPage: number): ListRequest {
  const request: ListRequest = { limit: DEFAULT_LIMIT, offset: 0, after: undefined, filters: new Map(), ignored: [] };
  const fields = recordFields.map(fieldKey);
  const nested = ["filter", "page"].flatMap((name) => Object.entries(fieldsOf(query[name])));
  let page: number | undefined;
  for (const [name, value] of [...Object.entries(query), ...nested]) {
    const key = fieldKey(name.replace(/^filter\[/, ""));
    const count = Number.isInteger(Number(value)) ? Math.max(0, Number(value)) : undefined;
    const isScalars = [value].flat().every((item) => typeof item !== "object");
    if (LIMIT.test(key) && count !== undefined && !fields.includes(key))
      request.limit = Math.min(count || DEFAULT_LIMIT, MAX_LIMIT);
    else if (OFFSET.test(key) && count !== undefined) request.offset = count;
    else if (PAGE.test(key) && count !== undefined) page = count;
    else if (CURSOR.test(key) && isScalars) request.after = String(value) || undefined;
    else if (fields.includes(key) && isScalars) request.filters.set(key, [value].flat().map(String));
    else if (isScalars || (name !== "filter" && name !== "page")) request.ignored.push(name);
  }
  if (page !== undefined && request.after === undefined) request.offset = Math.max(0, page - firstPage) * request.limit;
  return request;
}

export function passesFilters(record: Record<string, unknown>, filters: ListRequest["filters"]): boolean {
  const byKey = new Map(Object.entries(record).map(([name, value]) => [fieldKey(name), value]));
  const labels = (value: unknown): string[] =>
    [value]
      .flat()
      .flatMap((item) =>
        (typeof item === "object" && item ? [fieldsOf(item).id, fieldsOf(item).name] : [item]).map(String),
      );
  return [...filters].every(([key, wanted]) => labels(byKey.get(key)).some((label) => wanted.includes(label)));
}

export const isLimitName = (name: string): boolean => LIMIT.test(fieldKey(name));
export const isPageName = (name: string): boolean => PAGE.test(fieldKey(name));

/** Values for a list's envelope, under the names that APIs usually give them. */
export function pageFacts(
  page: { ids: string[]; more: boolean; total: number; nextUrl: string },
  { limit, offset }: ListRequest,
  firstPage: number,
): Record<string, unknown> {
  const { ids, more, total, nextUrl } = page;
  const number = Math.floor(offset / limit) + firstPage;
  const named = (names: string, value: unknown): [string, unknown][] =>
    value === undefined ? [] : names.split(" ").map((name) => [name, value]);
  return Object.fromEntries([
    ...named("has_more has_next has_next_page more", more),
    ...named("total total_count total_items total_results count", total),
    ...named("total_pages", Math.ceil(total / limit)),
    ...named("limit per_page page_size", limit),
    ...named("offset", offset),
    ...named("size", ids.length),
    ...named("page", number),
    ...named("first_id", ids[0]),
    ...named("last_id", ids.at(-1)),
    ...named("next_cursor next_page_token next_token next_marker", more ? ids.at(-1) : undefined),
    ...named("next next_url next_page_url next_page_uri next_link", more ? nextUrl : undefined),
    ...named("next_page", more ? number + 1 : undefined),
  ]);
}

/** The query for the page after this one, in whichever of its ways of paging the operation declares. */
export function nextQuery(
  query: string,
  declared: string[],
  request: ListRequest,
  lastId: string | undefined,
  firstPage: number,
): string {
  const search = new URLSearchParams(query);
  const named = (names: RegExp): string | undefined => declared.find((name) => names.test(fieldKey(name)));
  const offset = request.offset + request.limit;
  const [cursor, skip, page] = [named(CURSOR), named(OFFSET), named(PAGE)];
  for (const name of [cursor, skip, page]) if (name) search.delete(name);
  if (!cursor && skip) search.set(skip, String(offset));
  else if (!cursor && page) search.set(page, String(Math.floor(offset / request.limit) + firstPage));
  else if (lastId !== undefined) search.set(cursor ?? "after", lastId);
  return search.toString();
}
