import { type Context, iso, SECOND, unixSeconds } from "../../../world/index.ts";
import { addMoney, Count, inCents, Money, PAR, Price } from "../decimal.ts";
import {
  isOutside,
  type Market,
  markets,
  outsidePositions,
  type Position,
  positions,
  schema,
  settlements,
} from "../records.ts";
import { broadcast } from "../stream/broadcast.ts";
import { wholeBook } from "./book.ts";
import { closable, credit, savePosition } from "./ledger.ts";
import { cancel, cancelledOnPause } from "./orders.ts";

type Result = "yes" | "no";

export function announceMarket(context: Context, ticker: string, event_type: string, fields: object): void {
  // Multivariate markets have a channel of their own.
  if (markets.require(context, ticker).mve_collection_ticker) return;
  const channel = "market_lifecycle_v2";
  broadcast(context, { channel, type: channel, ticker }, () => ({ event_type, market_ticker: ticker, ...fields }));
}

const change = (context: Context, ticker: string, fields: Partial<Market>): Market =>
  markets.put(context, { ...markets.require(context, ticker), ...fields, updated_time: iso(context.now) });

export const closing = schema.job("close_market", (context, ticker) => {
  cancel(context, wholeBook(context, ticker));
  change(context, ticker, { status: "closed" });
});

export function setPaused(context: Context, ticker: string, isPaused: boolean): void {
  change(context, ticker, { status: isPaused ? "inactive" : "active" });
  if (isPaused) cancel(context, cancelledOnPause(context, wholeBook(context, ticker)));
  announceMarket(context, ticker, isPaused ? "deactivated" : "activated", { is_deactivated: isPaused });
}

export function closeEarly(context: Context, ticker: string): void {
  closing.cancel(context, ticker);
  change(context, ticker, { close_time: iso(context.now) });
  announceMarket(context, ticker, "close_date_updated", { close_ts: unixSeconds(context.now) });
  closing.run(context, ticker);
}

function payOut(context: Context, position: Position, result: Result): void {
  const { ticker, _account: account, _bought: bought } = position;
  const payout = closable(position, result === "yes" ? "ask" : "bid") * PAR;
  const gain = payout - Money.read(position.market_exposure_dollars);
  credit(context, account, payout);
  savePosition(context, {
    ...position,
    position_fp: Count.write(0),
    market_exposure_dollars: Money.write(0),
    realized_pnl_dollars: addMoney(position.realized_pnl_dollars, gain),
    _settled: true,
    _heldFees: 0,
  });
  if (isOutside(account)) return;
  settlements.put(context, {
    id: position.id,
    ticker,
    exchange_index: 0,
    event_ticker: position._event,
    market_result: result,
    yes_count_fp: Count.write(bought.bid.count),
    yes_total_cost_dollars: Money.write(bought.bid.cost),
    no_count_fp: Count.write(bought.ask.count),
    no_total_cost_dollars: Money.write(bought.ask.cost),
    revenue: inCents(payout),
    settled_time: iso(context.now),
    fee_cost: position.fees_paid_dollars,
    value: result === "yes" ? 100 : 0,
    _account: account,
  });
}

export const settlement = schema.job("settle_market", (context, ticker) => {
  const result = markets.require(context, ticker).result === "yes" ? "yes" : "no";
  for (const holders of [positions, outsidePositions]) {
    for (const position of holders.all(context, { where: ["ticker", ticker] })) payOut(context, position, result);
  }
  change(context, ticker, { status: "finalized", settlement_ts: iso(context.now), open_interest_fp: Count.write(0) });
  announceMarket(context, ticker, "settled", { settled_ts: unixSeconds(context.now) });
});

/** Gives a market its result. Positions are paid when its settlement timer has run. */
export function determine(context: Context, market: Market, result: Result): void {
  const { ticker } = market;
  if (market.status !== "closed") closeEarly(context, ticker);
  const value = Price.write(result === "yes" ? PAR : 0);
  change(context, ticker, { status: "determined", result, settlement_value_dollars: value });
  const determination_ts = unixSeconds(context.now);
  announceMarket(context, ticker, "determined", { result, settlement_value: value, determination_ts });
  settlement.schedule(context, ticker, context.now + market.settlement_timer_seconds * SECOND);
  for (const combination of markets.all(context, { where: ["leg", ticker] })) followLegs(context, combination);
}

/** A combination is No as soon as one leg is lost, and Yes once all are won. */
function followLegs(context: Context, market: Market): void {
  if (market.result !== "") return;
  const legs = (market.mve_selected_legs ?? []).map(({ market_ticker, side }) => ({
    side,
    result: markets.require(context, market_ticker).result,
  }));
  if (legs.some(({ side, result }) => result !== "" && result !== side)) determine(context, market, "no");
  else if (legs.every(({ side, result }) => result === side)) determine(context, market, "yes");
}
