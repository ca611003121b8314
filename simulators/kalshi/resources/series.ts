import { z } from "zod";
import type { Operation } from "../../../world/index.ts";
import { notFound } from "../api/errors.ts";
import { publicOperation } from "../api/operation.ts";
import { commaList, flag, integer, isWithin, noParams, passes } from "../api/params.ts";
import { feeChanges, type Series, schema, secondsOf, series, shown } from "../records.ts";

export const feeChange = schema.job("change_fees", (context, id) => {
  const { series_ticker, fee_type, fee_multiplier, scheduled_ts } = feeChanges.require(context, id);
  const changed = { fee_type, fee_multiplier, last_updated_ts: scheduled_ts };
  series.put(context, { ...series.require(context, series_ticker), ...changed });
});

const present = (record: Series, withVolume: boolean): object => ({
  ...shown(record),
  volume_fp: withVolume ? record.volume_fp : undefined,
});

export const seriesOperations: Operation[] = [
  publicOperation(
    "getSeries",
    "GET /series/{series_ticker}",
    z.object({ include_volume: flag }),
    (context, params, { id }) => ({
      series: present(series.get(context, id) ?? notFound(), params.include_volume),
    }),
  ),
  publicOperation(
    "getSeriesList",
    "GET /series",
    z.object({
      category: z.string().optional(),
      tags: commaList.optional(),
      include_product_metadata: flag,
      include_volume: flag,
      min_updated_ts: integer.optional(),
    }),
    (context, { category, tags, include_volume, min_updated_ts }) => ({
      series: series
        .all(context)
        .filter((record) => passes(category, record.category))
        .filter((record) => !tags || record.tags?.some((tag) => tags.includes(tag)))
        .filter((record) => isWithin(secondsOf(record.last_updated_ts), min_updated_ts, undefined))
        .map((record) => present(record, include_volume)),
    }),
  ),
  publicOperation(
    "getSeriesFeeChanges",
    "GET /series/fee_changes",
    z.object({ series_ticker: z.string().optional(), show_historical: flag }),
    (context, { series_ticker, show_historical }) => ({
      series_fee_change_arr: feeChanges
        .all(context)
        .filter((change) => passes(series_ticker, change.series_ticker))
        .filter((change) => show_historical || Date.parse(change.scheduled_ts) > context.now),
    }),
  ),
  publicOperation("getTagsForSeriesCategories", "GET /search/tags_by_categories", noParams, (context) => {
    const tags = new Map<string, string[]>();
    for (const record of series.scan(context)) {
      tags.set(record.category, [...new Set([...(tags.get(record.category) ?? []), ...(record.tags ?? [])])]);
    }
    return { tags_by_categories: Object.fromEntries(tags) };
  }),
];
