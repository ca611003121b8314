import { type Context, draw, iso, unixSeconds } from "../../../world/index.ts";
import { addCount, addMoney, Count, Money, PAR, Price } from "../decimal.ts";
import { fills, isOutside, type Market, markets, orders, type Resting, series, trades } from "../records.ts";
import { broadcast } from "../stream/broadcast.ts";
import { outcomeOf } from "./book.ts";
import { tradeFee, withRounding } from "./fees.ts";
import { buy, chargeFee, closable, costOf, credit, positionOf, savePosition } from "./ledger.ts";
import { recordMinute } from "./quotes.ts";

interface Match {
  id: string;
  market: Market;
  price: number;
  count: number;
}

const pricesOf = (price: number): { yes_price_dollars: string; no_price_dollars: string } => ({
  yes_price_dollars: Price.write(price),
  no_price_dollars: Price.write(PAR - price),
});

/** Adds a fill to the member's order, and gives its fee. */
function fillOrder(context: Context, match: Match, party: Resting, isTaker: boolean, revenue: number): number {
  const { market, price, count } = match;
  const order = orders.require(context, party.id);
  const { fee, carried } = withRounding(revenue, tradeFee(context, market, price, count, isTaker), order._rounding);
  const role = isTaker ? "taker" : "maker";
  order.fill_count_fp = addCount(order.fill_count_fp, count);
  order[`${role}_fill_cost_dollars`] = addMoney(order[`${role}_fill_cost_dollars`], count * costOf(party.side, price));
  order[`${role}_fees_dollars`] = addMoney(order[`${role}_fees_dollars`], fee);
  orders.put(context, { ...order, _rounding: carried });
  return fee;
}

function reportFill(context: Context, match: Match, party: Resting, isTaker: boolean, fee: number, held: string): void {
  const { ticker, account } = party;
  const facts = {
    trade_id: match.id,
    order_id: party.id,
    market_ticker: ticker,
    exchange_index: 0,
    is_taker: isTaker,
    side: "yes",
    action: party.side === "bid" ? "buy" : "sell",
    outcome_side: outcomeOf(party.side),
    book_side: party.side,
    count_fp: Count.write(match.count),
    fee_cost: Money.write(fee),
    ts: unixSeconds(context.now),
  } as const;
  const id = `${match.id}/${party.side}`;
  const stamps = { created_time: iso(context.now), subaccount_number: account };
  fills.put(context, { id, fill_id: match.id, ticker, ...facts, ...pricesOf(match.price), ...stamps });
  broadcast(context, { channel: "fill", type: "fill", ticker, account }, () => ({
    ...facts,
    yes_price_dollars: Price.write(match.price),
    purchased_side: facts.outcome_side,
    client_order_id: orders.require(context, party.id).client_order_id || undefined,
    post_position_fp: held,
    subaccount: account,
    ts_ms: context.now,
  }));
}

/** Books one side of a trade, and gives the change in the Yes contracts that it holds. */
function clear(context: Context, match: Match, party: Resting, isTaker: boolean): number {
  const position = positionOf(context, party.account, match.market);
  const yesBefore = closable(position, "ask");
  const revenue = buy(position, party.side, match.price, match.count);
  const fee = isOutside(party.account) ? 0 : fillOrder(context, match, party, isTaker, revenue);
  chargeFee(position, party.side, match.count, fee);
  if (!isOutside(party.account)) reportFill(context, match, party, isTaker, fee, position.position_fp);
  credit(context, party.account, revenue - fee);
  savePosition(context, position);
  return closable(position, "ask") - yesBefore;
}

/** Trades contracts between two orders, at the resting one's price. */
export function trade(context: Context, taker: Resting, maker: Resting, count: number): void {
  const { ticker, price } = maker;
  const match = { id: draw(context, "trades").uuid(), market: markets.require(context, ticker), price, count };
  const opened = clear(context, match, taker, true) + clear(context, match, maker, false);
  const market = markets.put(context, {
    ...match.market,
    last_price_dollars: Price.write(price),
    volume_fp: addCount(match.market.volume_fp, count),
    open_interest_fp: addCount(match.market.open_interest_fp, opened),
    _lastCount: count,
  });
  series.update(context, market._series, (stored) => {
    stored.volume_fp = addCount(stored.volume_fp, count);
  });
  recordMinute(context, market, match);
  const facts = {
    trade_id: match.id,
    ...pricesOf(price),
    count_fp: Count.write(count),
    taker_side: outcomeOf(taker.side),
    taker_outcome_side: outcomeOf(taker.side),
    taker_book_side: taker.side,
    is_block_trade: false,
  };
  trades.put(context, { id: match.id, ticker, ...facts, created_time: iso(context.now) });
  broadcast(context, { channel: "trade", type: "trade", ticker }, () => ({
    ...facts,
    market_ticker: ticker,
    ts: unixSeconds(context.now),
    ts_ms: context.now,
  }));
}
