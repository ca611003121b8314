import { type Context, iso } from "../../../world/index.ts";
import { Count, Price } from "../decimal.ts";
import { book, isOutside, markets, orders, type Resting, type Side } from "../records.ts";
import { broadcast } from "../stream/broadcast.ts";
import { costOf } from "./ledger.ts";

export const opposite = (side: Side): Side => (side === "bid" ? "ask" : "bid");
export const outcomeOf = (side: Side): "yes" | "no" => (side === "bid" ? "yes" : "no");

/** One side's orders, in the order in which they would be filled. */
export const queue = (context: Context, ticker: string, side: Side): Generator<Resting> =>
  book.scan(context, { where: ["side", `${ticker} ${side}`] });

export const wholeBook = (context: Context, ticker: string): Resting[] => [
  ...queue(context, ticker, "bid"),
  ...queue(context, ticker, "ask"),
];

/** The count at each price of Yes, from the best. */
export function levels(context: Context, ticker: string, side: Side, depth: number): [price: number, count: number][] {
  const counts = new Map<number, number>();
  for (const { price, remaining } of queue(context, ticker, side)) {
    if (counts.size === depth && !counts.has(price)) break;
    counts.set(price, (counts.get(price) ?? 0) + remaining);
  }
  return [...counts];
}

/** A side as Kalshi shows it: bids on its outcome, with the best last. */
export function ladder(context: Context, ticker: string, side: Side, depth = Infinity, inYes = false): string[][] {
  return levels(context, ticker, side, depth)
    .map(([price, count]) => [Price.write(inYes ? price : costOf(side, price)), Count.write(count)])
    .reverse();
}

/** The one way that the book changes, so that subscribers hear of everything. `byOwner` is false for a fill. */
export function setResting(context: Context, order: Resting, remaining: number, byOwner: boolean): void {
  const { id, account, ticker, side, price } = order;
  const change = remaining - (book.get(context, id)?.remaining ?? 0);
  if (change === 0) return;
  if (remaining === 0) book.delete(context, id);
  else book.put(context, { ...order, remaining });
  broadcast(context, { channel: "orderbook_delta", type: "orderbook_delta", ticker }, ({ inYes }) => {
    const client_order_id = byOwner && !isOutside(account) && orders.require(context, id).client_order_id;
    return {
      market_ticker: ticker,
      market_id: markets.require(context, ticker)._uuid,
      price_dollars: Price.write(inYes ? price : costOf(side, price)),
      delta_fp: Count.write(change),
      side: outcomeOf(side),
      ...(client_order_id && { client_order_id, subaccount: account }),
      ts: iso(context.now),
      ts_ms: context.now,
    };
  });
}
