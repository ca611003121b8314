import { type Context, iso, unixSeconds } from "../../../world/index.ts";
import { addCount, addMoney, Cash, Count, Money, PAR, share } from "../decimal.ts";
import {
  balances,
  isOutside,
  type Market,
  outsideBalances,
  outsidePositions,
  type Position,
  positions,
  type Side,
  USER_ID,
} from "../records.ts";
import { broadcast } from "../stream/broadcast.ts";

/** What one contract costs its buyer. An ask on Yes is a bid on No, at the rest of the dollar. */
export const costOf = (side: Side, price: number): number => (side === "bid" ? price : PAR - price);

export const balanceOf = (context: Context, account: number): number =>
  Money.read((isOutside(account) ? outsideBalances : balances).get(context, account)?.balance ?? "0");

export function credit(context: Context, account: number, amount: number): void {
  const [collection, scale] = isOutside(account) ? [outsideBalances, Money] : [balances, Cash];
  collection.put(context, {
    id: account,
    subaccount_number: account,
    exchange_index: 0,
    balance: scale.write(balanceOf(context, account) + amount),
    updated_ts: unixSeconds(context.now),
  });
}

export function positionOf(context: Context, account: number, market: Market): Position {
  const id = account === 0 ? market.ticker : `${market.ticker}/${account}`;
  return (
    (isOutside(account) ? outsidePositions : positions).get(context, id) ?? {
      id,
      ticker: market.ticker,
      exchange_index: 0,
      position_fp: Count.write(0),
      total_traded_dollars: Money.write(0),
      market_exposure_dollars: Money.write(0),
      realized_pnl_dollars: Money.write(0),
      fees_paid_dollars: Money.write(0),
      last_updated_ts: iso(context.now),
      _account: account,
      _event: market.event_ticker,
      _settled: false,
      _bought: { bid: { count: 0, cost: 0 }, ask: { count: 0, cost: 0 } },
      _heldFees: 0,
    }
  );
}

export function savePosition(context: Context, position: Position): void {
  const { _account: account, ticker, _bought: bought } = position;
  position.last_updated_ts = iso(context.now);
  (isOutside(account) ? outsidePositions : positions).put(context, position);
  broadcast(context, { channel: "market_positions", type: "market_position", ticker, account }, () => ({
    user_id: USER_ID,
    market_ticker: ticker,
    position_fp: position.position_fp,
    position_cost_dollars: position.market_exposure_dollars,
    realized_pnl_dollars: position.realized_pnl_dollars,
    fees_paid_dollars: position.fees_paid_dollars,
    position_fee_cost_dollars: Money.write(position._heldFees),
    volume_fp: Count.write(bought.bid.count + bought.ask.count),
    subaccount: account,
  }));
}

/** How many contracts a position holds that buying on this side would close. */
export function closable(position: Position, side: Side): number {
  const held = Count.read(position.position_fp);
  return Math.max(0, side === "bid" ? -held : held);
}

/** Adds a purchase to a position, and gives its revenue before fees. A Yes and a No together pay out a dollar at once. */
export function buy(position: Position, side: Side, price: number, count: number): number {
  const [cost, opposite] = [costOf(side, price), closable(position, side)];
  const closed = Math.min(count, opposite);
  const closedPart = (amount: number): number => (closed === 0 ? 0 : share(amount, closed, opposite));
  const basis = closedPart(Money.read(position.market_exposure_dollars));
  position.position_fp = addCount(position.position_fp, side === "bid" ? count : -count);
  position.total_traded_dollars = addMoney(position.total_traded_dollars, count * cost);
  position.market_exposure_dollars = addMoney(position.market_exposure_dollars, (count - closed) * cost - basis);
  position.realized_pnl_dollars = addMoney(position.realized_pnl_dollars, closed * (PAR - cost) - basis);
  position._bought[side].count += count;
  position._bought[side].cost += count * cost;
  position._heldFees -= closedPart(position._heldFees);
  return closed * PAR - count * cost;
}

/** Books the fee of the purchase of `count` contracts that has just been added. */
export function chargeFee(position: Position, side: Side, count: number, fee: number): void {
  const opened = Math.min(count, closable(position, side === "bid" ? "ask" : "bid"));
  position.fees_paid_dollars = addMoney(position.fees_paid_dollars, fee);
  position._heldFees += share(fee, opened, count);
}
