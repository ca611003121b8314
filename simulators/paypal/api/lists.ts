import { z } from "zod";
import { type Call, type Link, link } from "./operation.ts";
import { flag } from "./params.ts";

export const pageSize = (usual: number, most: number): z.ZodType<number> =>
  z.coerce.number().int().min(1).max(most).default(usual);

export function paging(
  usual: number,
  most: number,
): { page: z.ZodType<number>; page_size: z.ZodType<number>; total_required: typeof flag } {
  return { page: pageSize(1, 100_000), page_size: pageSize(usual, most), total_required: flag };
}

export function* matching<T>(records: Iterable<T>, test: (record: T) => boolean): Generator<T> {
  for (const record of records) if (test(record)) yield record;
}

/** A link to the call's own list, with some of its query changed. */
export function listLink(rel: string, { request, query }: Call, changes: Record<string, string> = {}): Link {
  const search = String(new URLSearchParams({ ...query, ...changes }));
  return link(rel, search ? `${request.path}?${search}` : request.path, request.method);
}

/** One page, and the fields that go beside it. It reads no further than the page unless totals are asked for. */
export function pageOf<T>(
  records: Iterable<T>,
  { page, page_size, total_required }: { page: number; page_size: number; total_required: boolean },
  call: Call,
): [T[], { total_items?: number; total_pages?: number; links: Link[] }] {
  const items: T[] = [];
  const end = page * page_size;
  let count = 0;
  for (const record of records) {
    count++;
    if (count > end && !total_required) break;
    if (count > end - page_size && count <= end) items.push(record);
  }
  const to = (rel: string, number: number): Link =>
    listLink(rel, call, { page_size: `${page_size}`, page: `${number}` });
  const links = [
    to("self", page),
    ...(page > 1 ? [to("prev", page - 1)] : []),
    ...(count > end ? [to("next", page + 1)] : []),
  ];
  return [items, { ...(total_required && { total_items: count, total_pages: Math.ceil(count / page_size) }), links }];
}

export const within = (value: number, from = -Infinity, to = Infinity): boolean => value >= from && value <= to;
