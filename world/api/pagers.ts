import { fromBase64, fromUtf8, toBase64Url } from "../util/bytes.ts";
import { asListing, type Listing, type Ordered } from "./listing.ts";

/* Each pager takes a `listing` or an array, and reads only its page. The envelope around it is the provider's. */

/** One page of a list. */
export interface PageOf<T> {
  /** In the list's order, also when paging backwards. */
  records: T[];
  /** Whether more lie in the direction of paging. */
  hasMore: boolean;
}

/** With `before`, the page is the one that ends there. `after` then counts only if the list has `precedes`. */
export interface PageRequest {
  limit: number;
  after?: string | undefined;
  before?: string | undefined;
  /** Whether the page is taken from the end, as with Relay's `last`. By default it is if there is a `before`. */
  backwards?: boolean;
}

function take<T>(items: Iterable<T>, offset: number, limit: number): PageOf<T> {
  const records: T[] = [];
  let skipped = 0;
  for (const item of items) {
    if (skipped++ < offset) continue;
    if (records.length === limit) return { records, hasMore: true };
    records.push(item);
  }
  return { records, hasMore: false };
}

/** Entries up to the far cursor, which is left out. */
function* until<T>(entries: Iterable<[string, T]>, isShortOf: (position: string) => boolean): Iterable<[string, T]> {
  for (const entry of entries) {
    if (!isShortOf(entry[0])) return;
    yield entry;
  }
}

function pageFrom<T>(
  source: Ordered<T>,
  request: PageRequest,
  positionOf: (mark: string) => string,
): PageOf<T> & { first: string | undefined; last: string | undefined } {
  const { precedes } = source;
  const { limit, backwards = request.before !== undefined } = request;
  const after = request.after === undefined || (backwards && !precedes) ? undefined : positionOf(request.after);
  const before = request.before === undefined ? undefined : positionOf(request.before);
  const [near, far] = backwards ? [before, after] : [after, before];
  let all = source.entries(near, backwards);
  if (precedes && far !== undefined) all = until(all, (at) => (backwards ? precedes(far, at) : precedes(at, far)));
  const read = take(all, 0, limit);
  const entries = backwards ? read.records.reverse() : read.records;
  const records = entries.map(([, record]) => record);
  return { records, hasMore: read.hasMore, first: entries[0]?.[0], last: entries.at(-1)?.[0] };
}

/** Pages by the id of a record, as with `starting_after`. */
export function pageById<T>(
  source: Listing<T> | readonly T[],
  request: PageRequest,
  unknownId: (id: string) => never,
): PageOf<T> {
  const list = asListing(source);
  const { records, hasMore } = pageFrom(list, request, (id) => list.positionOf(id) ?? unknownId(id));
  return { records, hasMore };
}

/** How a place in a list is written as a cursor, and read back. */
export interface CursorFormat {
  encode(position: string): string;
  /** Refuses the call if the cursor is none of this format's. */
  decode(cursor: string): string;
}

/** Cursors that are a prefix and a position in base64. */
export function opaqueCursors(
  invalid: () => never,
  { prefix = "at:", encode = toBase64Url }: { prefix?: string; encode?: (text: string) => string } = {},
): CursorFormat {
  return {
    encode: (position) => encode(prefix + position),
    decode(cursor) {
      const text = fromUtf8(fromBase64(cursor) ?? invalid());
      const position = text.slice(prefix.length);
      return text.startsWith(prefix) && /^[\w-]{1,64}$/.test(position) ? position : invalid();
    },
  };
}

/** Pages by cursors. One is a position and not an id, so a caller may delete records as it reads them. */
export function pageByCursor<T>(
  source: Ordered<T> | readonly T[],
  request: PageRequest,
  cursors: CursorFormat = { encode: (position) => position, decode: (cursor) => cursor },
): PageOf<T> & { next: string | undefined; previous: string | undefined } {
  const { after, before, backwards = before !== undefined } = request;
  const ordered = "slice" in source ? asListing(source) : source;
  const { records, hasMore, first, last } = pageFrom(ordered, request, cursors.decode);
  const [hasPrevious, hasNext] = backwards ? [hasMore, before !== undefined] : [after !== undefined, hasMore];
  return {
    records,
    hasMore,
    next: hasNext && last !== undefined ? cursors.encode(last) : undefined,
    previous: hasPrevious && first !== undefined ? cursors.encode(first) : undefined,
  };
}

/** Pages by a page's number, from 1, or by an offset. The total is the source's `length`. */
export function pageByNumber<T>(
  source: Iterable<T>,
  { limit, page = 1, offset = (page - 1) * limit }: { limit: number; page?: number; offset?: number },
): PageOf<T> {
  return take(source, offset, limit);
}
