import type Stripe from "stripe";
import { type Context, isRecord, type Operation, valueAt } from "../../../world/index.ts";
import { customers } from "../records.ts";
import type { StripeContext } from "./context.ts";
import { atMostOne, missing } from "./errors.ts";
import { operation, type Target } from "./operation.ts";
import { integer, optional, type ParamsOf, type Range, range, type Shape, text } from "./params.ts";
import { type ApiObject, type Resource, tombstones } from "./resource.ts";

export const paging = optional({ limit: integer, starting_after: text, ending_before: text });
export const created = optional({ created: range });
type Paging = ParamsOf<typeof paging>;

export const pageSize = (limit = 10): number => Math.min(Math.max(limit, 1), 100);

function bounds(wanted: unknown): { min?: number; max?: number } {
  if (typeof wanted === "number") return { min: wanted, max: wanted };
  if (!isRecord(wanted)) return {};
  const lower = [wanted.gte, typeof wanted.gt === "number" && wanted.gt + 1].filter((at) => typeof at === "number");
  const upper = [wanted.lte, typeof wanted.lt === "number" && wanted.lt - 1].filter((at) => typeof at === "number");
  return {
    min: lower.length > 0 ? Math.max(...lower) : undefined,
    max: upper.length > 0 ? Math.min(...upper) : undefined,
  };
}

/** Whether a value is the wanted one, or lies in the wanted range. Nothing wanted matches everything. */
export function matches(value: unknown, wanted: Range | unknown): boolean {
  if (!isRecord(wanted)) return wanted === undefined || value === wanted;
  const { min = -Infinity, max = Infinity } = bounds(wanted);
  return typeof value === "number" && value >= min && value <= max;
}

export interface Selection<T> {
  /** Fields, by dotted path, and what they must hold. One that names an index is looked up in it. */
  match?: Record<string, unknown>;
  filter?: (record: T) => boolean;
}

/** A page of a collection, newest first. */
export function pageOf<T extends ApiObject, Index extends string>(
  context: Context,
  resource: Resource<T, Index>,
  params: Paging,
  url: string,
  { match = {}, filter }: Selection<T>,
): Stripe.ApiList<T> {
  atMostOne(params, "ending_before", "starting_after");
  if (typeof match.customer === "string" && !tombstones.get(context, match.customer)) {
    customers.need(context, match.customer, "customer");
  }
  const backwards = params.ending_before !== undefined;
  const cursor = params.ending_before ?? params.starting_after;
  if (cursor) resource.need(context, cursor, backwards ? "ending_before" : "starting_after");
  const index = resource.indexNames.find((name) => typeof match[name] === "string");
  const others = Object.entries(match).filter(([name]) => name !== index && name !== "created");
  const { records, next } = resource.page(context, {
    where: index && [index, String(match[index])],
    ...bounds(match.created),
    after: cursor && resource.positionOf(context, cursor),
    reverse: !backwards,
    limit: pageSize(params.limit),
    filter: (record) =>
      others.every(([path, wanted]) => matches(valueAt(record, path), wanted)) && (filter?.(record) ?? true),
  });
  return { object: "list", data: backwards ? records.reverse() : records, has_more: next !== undefined, url };
}

/** A page of a list that one object holds, such as an invoice's lines. */
export function sliceOf<T extends { id: string }>(items: T[], params: Paging, url: string): Stripe.ApiList<T> {
  atMostOne(params, "ending_before", "starting_after");
  const positionOf = (id: string, param: string): number => {
    const at = items.findIndex((item) => item.id === id);
    return at < 0 ? missing("object", id, param) : at;
  };
  const size = pageSize(params.limit);
  if (params.ending_before) {
    const end = positionOf(params.ending_before, "ending_before");
    return { object: "list", data: items.slice(Math.max(0, end - size), end), has_more: end > size, url };
  }
  const start = params.starting_after ? positionOf(params.starting_after, "starting_after") + 1 : 0;
  return { object: "list", data: items.slice(start, start + size), has_more: start + size < items.length, url };
}

/** Declares a list operation. Without `select`, each filter must match the record's field of the same name. */
export function listing<T extends ApiObject, Index extends string, Filters extends Shape>(
  name: string,
  path: `/${string}`,
  resource: Resource<T, Index>,
  filters: Filters,
  select?: (context: StripeContext, filters: ParamsOf<Filters>, target: Target) => Selection<T>,
): Operation {
  return operation<Filters>(name, `GET ${path}`, { ...filters, ...paging }, (context, params, target) => {
    const cursors: Record<string, unknown> = {};
    for (const key of Object.keys(paging)) {
      cursors[key] = Reflect.get(params, key);
      Reflect.deleteProperty(params, key);
    }
    const selection = select?.(context, params, target) ?? { match: { ...params } };
    return pageOf(context, resource, cursors, target.request.path, selection);
  });
}
