import type Stripe from "stripe";
import type { Collection, Context } from "../../../world/index.ts";
import { missing } from "./errors.ts";
import { integer, text } from "./params.ts";

export const listParams = {
  limit: integer.optional(),
  starting_after: text().optional(),
  ending_before: text().optional(),
};

/** A page of a list, newest first. */
export function listOf<T extends { id: string }, Index extends string>(
  context: Context,
  collection: Collection<T, Index>,
  params: { limit?: number; starting_after?: string; ending_before?: string },
  { url, where }: { url: string; where?: readonly [NoInfer<Index>, string] | undefined },
): Stripe.ApiList<T> {
  const backwards = params.ending_before !== undefined;
  const cursor = params.ending_before ?? params.starting_after;
  const after =
    cursor &&
    (collection.positionOf(context, cursor) ??
      missing("object", cursor, backwards ? "ending_before" : "starting_after"));
  const limit = Math.min(Math.max(params.limit ?? 10, 1), 100);
  const { records, next } = collection.page(context, { where, after, reverse: !backwards, limit });
  return { object: "list", data: backwards ? records.reverse() : records, has_more: next !== undefined, url };
}
