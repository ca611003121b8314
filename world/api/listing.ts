import type { Context } from "../context.ts";
import type { Collection, Id, Selection } from "../records/collection.ts";

/** Records in an order, read as they are asked for. A position is a short word that marks a place among them. */
export interface Ordered<T> {
  entries(after: string | undefined, backwards: boolean): Iterable<[position: string, record: T]>;
  /** With this, a page may lie between two cursors. */
  precedes?(position: string, other: string): boolean;
}

/** Records that can also be counted, and found by id. */
export interface Listing<T> extends Ordered<T>, Iterable<T> {
  /** Counts them, which reads every record if there is a filter. */
  readonly length: number;
  positionOf(id: Id): string | undefined;
}

/**
 * A part of a collection, for a pager. The first value in `match` that is defined picks the index to read, so put the
 * most selective first.
 *
 * @example
 * listing(context, orders, { match: { customer, status }, reverse: true })
 */
export function listing<T extends { id: Id }, Index extends string>(
  context: Context,
  collection: Collection<T, Index>,
  selection: Omit<Selection<NoInfer<T>, NoInfer<Index>>, "after"> = {},
): Listing<T> {
  return {
    [Symbol.iterator]: () => collection.scan(context, selection),
    get length() {
      return collection.count(context, selection);
    },
    entries: (after, backwards) =>
      collection.entries(context, { ...selection, after, reverse: Boolean(selection.reverse) !== backwards }),
    positionOf: (id) => collection.positionOf(context, id, collection.lookupFor(selection)?.[0]),
  };
}

/** Items that are sorted by a key already. A position is a key, so a cursor outlasts its item. */
export function orderedByKey<T>(
  items: Iterable<T>,
  keyOf: (item: T) => string,
  precedes: (key: string, other: string) => boolean,
): Ordered<T> {
  return {
    precedes,
    *entries(after, backwards) {
      const earlier: [string, T][] = [];
      for (const item of items) {
        const key = keyOf(item);
        if (backwards && after !== undefined && !precedes(key, after)) break;
        if (backwards) earlier.push([key, item]);
        else if (after === undefined || precedes(after, key)) yield [key, item];
      }
      yield* earlier.reverse();
    },
  };
}

/** An item's position in an array is its number, from 1. */
export function asListing<T>(source: Listing<T> | readonly T[]): Listing<T> {
  if ("positionOf" in source) return source;
  const entries = source.map((item, index): [string, T] => [`${index + 1}`, item]);
  const isNamed = (item: T, id: Id): boolean =>
    typeof item === "object" && item !== null && "id" in item && item.id === id;
  return {
    [Symbol.iterator]: () => source.values(),
    length: source.length,
    entries: (after, backwards) =>
      backwards
        ? entries.slice(0, after ? Math.max(0, Number(after) - 1) : undefined).reverse()
        : entries.slice(Number(after ?? 0)),
    positionOf: (id) => entries.find(([, item]) => isNamed(item, id))?.[0],
  };
}
