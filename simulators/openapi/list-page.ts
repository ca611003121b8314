import { note, pageByNumber, SELF } from "../../world/index.ts";
import { fieldsOf } from "../../world/util/json.ts";
import { type Envelope, wrap } from "./api/envelope.ts";
import { isLimitName, isPageName, listRequestOf, nextQuery, pageFacts, passesFilters } from "./api/lists.ts";
import { type Exchange, refuseWith } from "./exchange.ts";
import { belongsTo, type Parent } from "./parents.ts";
import { type Fields, mergeFields, type Records } from "./records.ts";
import { conform, type Filler, leastFor } from "./schema/conform.ts";
import { isContinuation } from "./schema/generate.ts";
import type { JsonSchema } from "./schema/json-schema.ts";
import type { Media } from "./spec.ts";

type Entry = [id: string, fields: Fields, tie: string | undefined];
type Filter = (entry: Entry) => boolean;

function* listed(records: Records, isListed: Filter, after?: string): Iterable<Entry> {
  for (const entry of records.scan(after)) if (isListed(entry)) yield entry;
}

function countOf(entries: Iterable<Entry>): number {
  let count = 0;
  for (const _ of entries) count++;
  return count;
}

/** One page of a collection, or of the part of it that belongs to a parent, in the list's envelope. */
export function listPage(
  exchange: Exchange,
  records: Records,
  parent: Parent | undefined,
  media: Media,
  list: Envelope,
): unknown {
  const { generator, detail, input, request, context } = exchange;
  const { shapes } = generator;
  const parameter = (named: (name: string) => boolean): JsonSchema | undefined =>
    detail.parameters.find(({ name }) => named(name))?.schema;
  const firstPage = shapes.of(parameter(isPageName)).minimum === 0 ? 0 : 1;
  const limit = shapes.of(parameter(isLimitName)).default;
  const holder = records.plan.idWithin ?? "attributes";
  const wanted = listRequestOf(
    { ...(limit !== undefined && { max_items: limit }), ...input.query },
    [list.schema, shapes.fields(list.schema)[holder]].flatMap((schema) => Object.keys(shapes.fields(schema))),
    firstPage,
  );
  if (wanted.ignored.length > 0)
    note(context, `The list was not filtered or sorted by ${wanted.ignored.join(", ")}; a handler can do that.`);
  if (wanted.after !== undefined && !records.get(wanted.after))
    refuseWith(exchange, 400, `There is no ${wanted.after} to list from.`);

  const isListed: Filter = ([, record, tie]) =>
    (!parent || belongsTo(parent, record, tie)) &&
    passesFilters({ ...record, ...fieldsOf(record[holder]) }, wanted.filters);
  const { records: page, hasMore: more } = pageByNumber(listed(records, isListed, wanted.after), wanted);
  const items = page.map(([, record]) => conform(generator, record, list.schema) ?? record);
  if (list.keys.length === 0) return items;

  const ids = page.map(([id]) => id);
  const query = nextQuery(
    request.query,
    detail.parameters.map(({ name }) => name),
    wanted,
    ids.at(-1),
    firstPage,
  );
  const total = parent || wanted.filters.size > 0 ? countOf(listed(records, isListed)) : records.count();
  const facts = {
    url: request.path,
    ...pageFacts({ ids, more, total, nextUrl: `${SELF}${request.originalPath}?${query}` }, wanted, firstPage),
  };
  const least = leastFor(generator);
  const fill =
    (depth: number): Filler =>
    (name, schema, required) => {
      const isPaging =
        depth < 2 &&
        /^(meta|_?metadata|pagination|paging|pages|page_?info|_?links)$/i.test(name) &&
        Object.keys(shapes.fields(schema)).length > 0;
      const paging = isPaging ? conform(generator, facts, schema, fill(depth + 1), 1) : undefined;
      if (shapes.of(schema).enum?.length === 1) return shapes.of(schema).enum?.[0];
      return (
        paging ??
        (isContinuation(name) && generator.validator.accepts(null, schema) ? null : least(name, schema, required))
      );
    };
  const body = fieldsOf(conform(generator, { ...facts, ...fieldsOf(wrap(list.keys, [])) }, media.schema, fill(0)));
  return mergeFields(body, fieldsOf(wrap(list.keys, items)));
}
