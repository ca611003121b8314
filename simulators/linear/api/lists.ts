import { z } from "zod";
import {
  type CursorFormat,
  decodeStored,
  fromBase64,
  fromUtf8,
  jsonOr,
  type Ordered,
  orderedByKey,
  pageByCursor,
  toBase64,
  Unsupported,
} from "../../../world/index.ts";
import type { Args, Entity, Listing, SortValue } from "../records/entity.ts";
import type { Call } from "./call.ts";
import { malformed } from "./errors.ts";
import { matches } from "./filter.ts";
import { validated } from "./input.ts";

export const DEFAULT_PAGE = 50;
const MAX_PAGE = 250;

const size = z.int().min(0).max(MAX_PAGE).nullish();
const pageArgs = z.object({
  first: size,
  last: size,
  after: z.string().nullish(),
  before: z.string().nullish(),
  orderBy: z.enum(["createdAt", "updatedAt"]).nullish(),
  sort: z
    .array(z.record(z.string(), z.record(z.string(), z.unknown()).nullable()))
    .max(10)
    .nullish(),
});

/** A cursor holds the values that its record is sorted by, so it outlives a change to the record, or its deletion. */
type Key = SortValue[];
const keyShape = z.array(z.union([z.string(), z.number(), z.null()]));

interface Criterion {
  of(entity: Entity): SortValue;
  descending: boolean;
  nullsFirst?: boolean;
}

export interface Connection {
  edges: { node: Entity; cursor: string }[];
  nodes: Entity[];
  pageInfo: { hasNextPage: boolean; hasPreviousPage: boolean; startCursor?: string; endCursor?: string };
}

interface Edge {
  node: Entity;
  key: Key;
}

/** A position is a key as JSON. */
const cursorsOf = ({ length }: Criterion[]): CursorFormat => ({
  encode: toBase64,
  decode(cursor) {
    const key = jsonOr(fromUtf8(fromBase64(cursor) ?? new Uint8Array()), () => undefined);
    const { data } = keyShape.length(length).safeParse(key);
    return JSON.stringify(data ?? malformed(`${JSON.stringify(cursor.slice(0, 100))} is not a cursor of this list.`));
  },
});

function compareKeys(criteria: Criterion[], a: Key, b: Key): number {
  for (const [index, { descending, nullsFirst }] of criteria.entries()) {
    const [left = null, right = null] = [a[index], b[index]];
    if (left === right) continue;
    if (left === null || right === null) return (left === null) === Boolean(nullsFirst) ? -1 : 1;
    return left < right === descending ? 1 : -1;
  }
  return 0;
}

function sortCriterion(name: string, options: Args): Criterion {
  return {
    descending: options.order === "Descending",
    nullsFirst: options.nulls === "first",
    of(entity) {
      const value = entity.sortValue(name, options);
      if (value === undefined) throw new Unsupported(`sorting ${entity.type} by ${name}`);
      return value;
    },
  };
}

/** Whether a list with these arguments shows a record. */
export const isListed = (call: Call, entity: Entity, args: Args): boolean =>
  (args.includeArchived === true || entity.record.archivedAt === null) &&
  (args.includeDisabled === true || entity.type !== "User" || entity.read("active") === true) &&
  matches(call, entity, args.filter);

/** A Relay connection, newest first unless the arguments or a search's `rank` say otherwise. */
export function page(call: Call, whole: Listing, args: Args, rank?: (entity: Entity) => number): Connection {
  const listing = whole.narrowed?.(args.filter) ?? whole;
  const { first, last, orderBy, sort, ...cursors } = validated(pageArgs, args);
  if (typeof first === "number" && typeof last === "number") malformed("first and last cannot be used together.");
  const [after, before] = [cursors.after || undefined, cursors.before || undefined];
  const backwards = typeof last === "number" || (typeof first !== "number" && before !== undefined && !after);
  const limit = first ?? last ?? DEFAULT_PAGE;
  const order = orderBy ?? "createdAt";

  const criteria = (sort ?? []).flatMap((each) =>
    Object.entries(each).flatMap(([name, options]) => (options ? [sortCriterion(name, options)] : [])),
  );
  if (rank && !orderBy) criteria.push({ of: rank, descending: true });
  const streams = criteria.length === 0 && listing.stream?.(order, true, undefined) !== undefined;
  if (!streams && order === "updatedAt") criteria.push({ of: ({ record }) => record.updatedAt, descending: true });
  criteria.push({ of: (entity) => entity.position(streams ? order : undefined), descending: true });

  const keyOf = (node: Entity): Key => criteria.map(({ of }) => of(node));
  const precedes = (a: string, b: string): boolean => compareKeys(criteria, decodeStored(a), decodeStored(b)) < 0;
  const streamed: Ordered<Edge> = {
    precedes,
    *entries(from, backwards) {
      for (const node of listing.stream?.(order, !backwards, from && decodeStored<Key>(from)[0]?.toString()) ?? []) {
        if (!isListed(call, node, args)) continue;
        const key = keyOf(node);
        yield [JSON.stringify(key), { node, key }];
      }
    },
  };
  const sorted = (): Ordered<Edge> => {
    const listed = [...listing.all()].filter((node) => isListed(call, node, args));
    const edges = listed
      .map((node) => ({ node, key: keyOf(node) }))
      .sort((a, b) => compareKeys(criteria, a.key, b.key));
    return orderedByKey(edges, ({ key }) => JSON.stringify(key), precedes);
  };

  const request = { limit, after, before, backwards };
  const { records, hasMore } = pageByCursor(streams ? streamed : sorted(), request, cursorsOf(criteria));
  const edges = records.map(({ node, key }) => ({ node, cursor: toBase64(JSON.stringify(key)) }));
  return {
    edges,
    nodes: edges.map(({ node }) => node),
    pageInfo: {
      hasNextPage: backwards ? before !== undefined : hasMore,
      hasPreviousPage: backwards ? hasMore : after !== undefined,
      startCursor: edges[0]?.cursor,
      endCursor: edges.at(-1)?.cursor,
    },
  };
}
