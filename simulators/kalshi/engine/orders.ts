import { type Context, iso } from "../../../world/index.ts";
import { Count } from "../decimal.ts";
import { book, isOutside, type Order, orders, type Resting, schema, shown } from "../records.ts";
import { broadcast } from "../stream/broadcast.ts";
import { setResting } from "./book.ts";
import { quoting } from "./quotes.ts";

export const expiry = schema.job("expire_order", (context, id) => {
  const resting = book.get(context, id);
  if (resting) cancel(context, [resting]);
});

/** Notes how much of an order is left, and tells the member. `emptied` is its status if nothing is. */
export function reportOrder(context: Context, id: string, remaining: number, emptied: "executed" | "canceled"): Order {
  const order = orders.update(context, id, (stored) => {
    stored.remaining_count_fp = Count.write(remaining);
    stored.status = remaining > 0 ? "resting" : emptied;
    stored.last_update_time = iso(context.now);
  });
  if (remaining === 0) expiry.cancel(context, id);
  const { ticker, subaccount_number: account, expiration_time, order_group_id } = order;
  broadcast(context, { channel: "user_orders", type: "user_order", ticker, account }, () => {
    const { action, type, no_price_dollars, cancel_order_on_pause, exchange_index, ...fields } = order;
    return {
      ...shown(fields),
      is_yes: order.side === "yes",
      order_group_id: order_group_id ?? undefined,
      created_ts_ms: Date.parse(order.created_time),
      last_updated_ts_ms: context.now,
      expiration_time: expiration_time ?? undefined,
      expiration_ts_ms: expiration_time ? Date.parse(expiration_time) : undefined,
    };
  });
  return order;
}

/** Takes contracts off a resting order, which keeps its place. Call it within `quoting`. */
export function reduceTo(context: Context, resting: Resting, remaining: number): void {
  setResting(context, resting, remaining, true);
  if (!isOutside(resting.account)) reportOrder(context, resting.id, remaining, "canceled");
}

export function cancel(context: Context, resting: Resting[]): void {
  for (const ticker of new Set(resting.map((order) => order.ticker))) {
    quoting(context, ticker, () => {
      for (const order of resting) if (order.ticker === ticker) reduceTo(context, order, 0);
    });
  }
}

/** The resting orders that asked not to outlast a pause. */
export const cancelledOnPause = (context: Context, resting: Resting[]): Resting[] =>
  resting.filter(({ id }) => orders.get(context, id)?.cancel_order_on_pause);
