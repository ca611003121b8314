import { z } from "zod";
import type { Context, Operation } from "../../../world/index.ts";
import { type Member, subaccountFor, withinSubaccount } from "../api/auth.ts";
import { invalid, notFound } from "../api/errors.ts";
import { cutoff, firstIndex, page, paging, timeBounds } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { between, commaList, exchange_index, noParams, passes, subaccount } from "../api/params.ts";
import { Count } from "../decimal.ts";
import { queue } from "../engine/book.ts";
import { restingOrders } from "../engine/collateral.ts";
import { book, fills, markets, type Order, orders, type Resting, secondsOf, shown } from "../records.ts";

const listParams = z.object({ ticker: z.string().optional(), ...between, ...paging() });

const orderFilters = listParams.extend({
  event_ticker: commaList.optional(),
  status: z.enum(["resting", "canceled", "executed"]).optional(),
  subaccount,
  exchange_index,
});

const fillFilters = listParams.extend({ order_id: z.string().optional(), subaccount, exchange_index });

const isArchived = (context: Context, order: Order): boolean =>
  order.status !== "resting" && secondsOf(order.last_update_time) < cutoff(context);

const listOrders =
  (archived: boolean) =>
  (context: Context, params: z.output<typeof orderFilters>, member: Member): object => {
    const isTheirs = withinSubaccount(context, member, params.subaccount);
    const { records, cursor } = page(context, orders, params, {
      where: firstIndex([
        ["ticker", params.ticker],
        ["status", params.status],
      ]),
      min: params.min_ts,
      max: params.max_ts,
      filter: (order) =>
        isTheirs(order.subaccount_number) &&
        isArchived(context, order) === archived &&
        passes(params.status, order.status) &&
        (!params.event_ticker || params.event_ticker.includes(markets.require(context, order.ticker).event_ticker)),
    });
    return { orders: records.map(shown), cursor };
  };

const listFills =
  (archived: boolean) =>
  (context: Context, params: z.output<typeof fillFilters>, member: Member): object => {
    const isTheirs = withinSubaccount(context, member, params.subaccount);
    const { records, cursor } = page(context, fills, params, {
      where: firstIndex([
        ["order", params.order_id],
        ["ticker", params.ticker],
      ]),
      ...timeBounds(context, params, archived),
      filter: (fill) => isTheirs(fill.subaccount_number) && passes(params.ticker, fill.ticker),
    });
    return { fills: records.map(shown), cursor };
  };

function ownOrder(context: Context, call: Member & { id: string }): Order {
  const order = orders.get(context, call.id);
  return order && withinSubaccount(context, call)(order.subaccount_number) ? order : notFound();
}

/** The contracts that must be matched before an order is. */
function queuePosition(context: Context, { id, ticker, side }: Resting): string {
  let ahead = 0;
  for (const other of queue(context, ticker, side)) {
    if (other.id === id) break;
    ahead += other.remaining;
  }
  return Count.write(ahead);
}

export const orderOperations: Operation[] = [
  operation("getOrders", "GET /portfolio/orders", orderFilters, listOrders(false)),
  operation("getHistoricalOrders", "GET /historical/orders", listParams, listOrders(true)),
  operation("getFills", "GET /portfolio/fills", fillFilters, listFills(false)),
  operation("getFillsHistorical", "GET /historical/fills", listParams, listFills(true)),
  operation("getOrder", "GET /portfolio/orders/{order_id}", noParams, (context, _, call) => {
    const order = ownOrder(context, call);
    return isArchived(context, order) ? notFound() : { order: shown(order) };
  }),
  operation(
    "getOrderQueuePosition",
    "GET /portfolio/orders/{order_id}/queue_position",
    noParams,
    (context, _, call) => ({
      queue_position_fp: queuePosition(context, book.get(context, ownOrder(context, call).id) ?? notFound()),
    }),
  ),
  operation(
    "getOrderQueuePositions",
    "GET /portfolio/orders/queue_positions",
    z.object({ market_tickers: commaList.optional(), event_ticker: z.string().optional(), subaccount }),
    (context, { market_tickers, event_ticker, subaccount }, member) => {
      if (!market_tickers && !event_ticker) invalid("Give market_tickers or event_ticker");
      const queue_positions = restingOrders(context, subaccountFor(context, member, subaccount) ?? 0)
        .filter(({ ticker }) => passes(market_tickers, ticker))
        .filter(({ ticker }) => passes(event_ticker, markets.require(context, ticker).event_ticker))
        .map((order) => ({
          order_id: order.id,
          market_ticker: order.ticker,
          queue_position_fp: queuePosition(context, order),
        }));
      return { queue_positions };
    },
  ),
];
