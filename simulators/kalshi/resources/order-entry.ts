import type * as Kalshi from "kalshi-typescript";
import { z } from "zod";
import { type Context, draw, iso, type Operation, SECOND, unixSeconds } from "../../../world/index.ts";
import { type Member, subaccountFor, withinSubaccount } from "../api/auth.ts";
import { fail, invalid, KalshiError, notFound } from "../api/errors.ts";
import { operation } from "../api/operation.ts";
import { count, exchange_index, positiveCount, price, side, subaccount } from "../api/params.ts";
import { addCount, Count, Money, PAR, Price } from "../decimal.ts";
import { outcomeOf, setResting } from "../engine/book.ts";
import { freeBalance, restingOrders } from "../engine/collateral.ts";
import { closable, positionOf } from "../engine/ledger.ts";
import { firstMatch, isValidPrice, match } from "../engine/matching.ts";
import { cancel, expiry, reduceTo, reportOrder } from "../engine/orders.ts";
import { quoting } from "../engine/quotes.ts";
import {
  balances,
  book,
  isTrading,
  type Market,
  markets,
  type Order,
  orderGroups,
  orders,
  type Resting,
  USER_ID,
} from "../records.ts";

const BATCH = 20;
const TRADE = { scope: "write::trade" } as const;

const newOrder = z.object({
  ticker: z.string(),
  client_order_id: z.string().max(64).optional(),
  side,
  count: positiveCount,
  price,
  time_in_force: z.enum(["fill_or_kill", "good_till_canceled", "immediate_or_cancel"]),
  self_trade_prevention_type: z.enum(["taker_at_cross", "maker"]),
  expiration_time: z.int().min(0).max(253_402_300_799, "expected Unix seconds").optional(),
  post_only: z.boolean().default(false),
  cancel_order_on_pause: z.boolean().default(false),
  reduce_only: z.boolean().default(false),
  order_group_id: z.string().optional(),
  subaccount,
  exchange_index,
});
type NewOrder = z.output<typeof newOrder>;

const invalidOrder = (details: string): never => fail(400, "invalid_order", details);

function tradable(context: Context, ticker: string, limit: number): Market {
  const market = markets.get(context, ticker) ?? fail(404, "market_not_found");
  if (!isTrading(context)) fail(409, "trading_is_paused");
  if (market.status !== "active") fail(409, market.status === "inactive" ? "market_inactive" : "market_closed");
  return isValidPrice(market, limit)
    ? market
    : fail(400, "invalid_price", `It is not on the ${market.price_level_structure} grid`);
}

function checkUnused(context: Context, clientId: string | undefined): void {
  if (clientId && orders.find(context, "client", clientId)) fail(409, "order_already_exists");
}

function checkTerms(context: Context, terms: NewOrder, account: number): void {
  const { time_in_force: lasts, expiration_time: expires, order_group_id: groupId } = terms;
  if (expires && lasts !== "good_till_canceled") invalidOrder(`expiration_time cannot be combined with ${lasts}`);
  if (expires && expires <= unixSeconds(context.now)) invalidOrder(`expiration_time must be after ${iso(context.now)}`);
  if (terms.post_only && lasts !== "good_till_canceled") invalidOrder(`post_only cannot be combined with ${lasts}`);
  if (terms.reduce_only && lasts !== "immediate_or_cancel") invalidOrder("reduce_only needs immediate_or_cancel");
  checkUnused(context, terms.client_order_id);
  if (!groupId) return;
  const group = orderGroups.get(context, groupId);
  if (group?.subaccount !== account) fail(404, "order_group_not_found");
  if (group.is_auto_cancel_enabled) invalidOrder("The order group has been triggered, and must be reset");
}

type Execution = Omit<Kalshi.CreateOrderV2Response, "order_id" | "client_order_id" | "ts_ms">;

/** Matches an order whose record is stored, and rests or cancels what is left. */
function execute(context: Context, incoming: Resting, lasts: NewOrder["time_in_force"], postOnly: boolean): Execution {
  const before = orders.require(context, incoming.id);
  if (postOnly && firstMatch(context, incoming)) invalidOrder("post only cross");
  if (freeBalance(context, incoming.account, incoming) < Math.min(0, freeBalance(context, incoming.account))) {
    fail(400, "insufficient_balance");
  }
  const { filled, turnover, isStopped } = match(
    context,
    incoming,
    before.self_trade_prevention_type ?? "taker_at_cross",
  );
  const unfilled = incoming.remaining - filled;
  if (lasts === "fill_or_kill" && unfilled > 0) fail(409, "fill_or_kill_insufficient_resting_volume");
  const remaining = lasts === "good_till_canceled" && !isStopped ? unfilled : 0;
  setResting(context, incoming, remaining, true);
  const order = reportOrder(context, incoming.id, remaining, filled > 0 && unfilled === 0 ? "executed" : "canceled");
  const fees = Money.read(order.taker_fees_dollars) - Money.read(before.taker_fees_dollars);
  const average = (amount: number): string => Price.write(Math.round(amount / filled));
  return {
    fill_count: Count.write(filled),
    remaining_count: Count.write(remaining),
    ...(filled > 0 && { average_fill_price: average(turnover), average_fee_paid: average(fees) }),
  };
}

const receipt = (
  context: Context,
  { id, client_order_id }: Order,
): Omit<Kalshi.CancelOrderV2Response, "reduced_by"> => ({
  order_id: id,
  ...(client_order_id && { client_order_id }),
  ts_ms: context.now,
});

function create(context: Context, terms: NewOrder, member: Member): Kalshi.CreateOrderV2Response {
  const { ticker, side, price } = terms;
  const account = subaccountFor(context, member, terms.subaccount) ?? 0;
  const market = tradable(context, ticker, price);
  checkTerms(context, terms, account);
  const most = terms.reduce_only ? closable(positionOf(context, account, market), side) : terms.count;
  const incoming = {
    id: draw(context, "orders").uuid(),
    account,
    ticker,
    side,
    price,
    remaining: Math.min(terms.count, most),
  };
  const [now, nothing] = [iso(context.now), Money.write(0)];
  const order = orders.put<Order>(context, {
    id: incoming.id,
    order_id: incoming.id,
    user_id: USER_ID,
    client_order_id: terms.client_order_id ?? "",
    ticker,
    side: "yes",
    action: side === "bid" ? "buy" : "sell",
    outcome_side: outcomeOf(side),
    book_side: side,
    type: "limit",
    status: "resting",
    yes_price_dollars: Price.write(price),
    no_price_dollars: Price.write(PAR - price),
    initial_count_fp: Count.write(incoming.remaining),
    fill_count_fp: Count.write(0),
    remaining_count_fp: Count.write(incoming.remaining),
    ...{ taker_fill_cost_dollars: nothing, maker_fill_cost_dollars: nothing },
    ...{ taker_fees_dollars: nothing, maker_fees_dollars: nothing },
    expiration_time: terms.expiration_time ? iso(terms.expiration_time * SECOND) : null,
    created_time: now,
    last_update_time: now,
    self_trade_prevention_type: terms.self_trade_prevention_type,
    order_group_id: terms.order_group_id || null,
    cancel_order_on_pause: terms.cancel_order_on_pause,
    subaccount_number: account,
    exchange_index: 0,
    _rounding: 0,
    _postOnly: terms.post_only,
  });
  if (terms.expiration_time) expiry.schedule(context, order.id, terms.expiration_time * SECOND);
  const execution = quoting(context, ticker, () => execute(context, incoming, terms.time_in_force, terms.post_only));
  return { ...receipt(context, order), ...execution };
}

/** An order that has left the book can no longer be found by the calls that change it. */
function restingOrder(context: Context, id: string, member: Member, named: number | undefined): [Resting, Order] {
  const resting = book.get(context, id);
  const isTheirs = resting?.account === (subaccountFor(context, member, named) ?? 0);
  return isTheirs ? [resting, orders.require(context, id)] : notFound();
}

const amendment = z.object({
  ticker: z.string(),
  side,
  price,
  count: positiveCount.describe("The contracts already filled, and those that should rest"),
  client_order_id: z.string().optional(),
  updated_client_order_id: z.string().max(64).optional(),
  subaccount,
  exchange_index,
});

/** Only a smaller count at the same price keeps an order's place in the queue. */
function amend(context: Context, terms: z.output<typeof amendment>, resting: Resting, order: Order): object {
  const { ticker, price, updated_client_order_id: renamed } = terms;
  if (ticker !== resting.ticker || terms.side !== resting.side) invalidOrder("The ticker and side must be the order's");
  if (terms.client_order_id && terms.client_order_id !== order.client_order_id) notFound();
  tradable(context, ticker, price);
  if (renamed !== order.client_order_id) checkUnused(context, renamed);
  const remaining = terms.count - Count.read(order.fill_count_fp);
  if (remaining < 0) invalidOrder(`count is below the ${order.fill_count_fp} already filled`);
  const amended = orders.put(context, {
    ...order,
    client_order_id: renamed ?? order.client_order_id,
    yes_price_dollars: Price.write(price),
    no_price_dollars: Price.write(PAR - price),
    initial_count_fp: addCount(order.initial_count_fp, remaining - resting.remaining),
  });
  const execution = quoting(context, ticker, (): Partial<Execution> => {
    if (price === resting.price && remaining <= resting.remaining) {
      reduceTo(context, resting, remaining);
      return { fill_count: Count.write(0), remaining_count: Count.write(remaining) };
    }
    setResting(context, resting, 0, true);
    return execute(context, { ...resting, price, remaining }, "good_till_canceled", order._postOnly);
  });
  return { ...receipt(context, amended), ...execution };
}

const routing = { subaccount, exchange_index, market_ticker: z.string().optional() };

function cancelOne(
  context: Context,
  id: string,
  member: Member,
  named: number | undefined,
): Kalshi.CancelOrderV2Response {
  const [resting, order] = restingOrder(context, id, member, named);
  cancel(context, [resting]);
  return { ...receipt(context, order), reduced_by: Count.write(resting.remaining) };
}

/** Each item of a batch succeeds or fails by itself. */
function batch<Item>(
  context: Context,
  items: Item[],
  run: (item: Item) => object,
  failed: (item: Item) => object,
): object {
  const results = items.map((item) => {
    try {
      return context.tx.attempt(() => run(item));
    } catch (error) {
      if (error instanceof KalshiError) return { ...failed(item), error: error.error };
      throw error;
    }
  });
  return { orders: results };
}

export const orderEntryOperations: Operation[] = [
  operation("createOrderV2", "POST /portfolio/events/orders", newOrder, create, { ...TRADE, status: 201 }),
  operation(
    "batchCreateOrdersV2",
    "POST /portfolio/events/orders/batched",
    z.object({ orders: z.array(newOrder).min(1).max(BATCH) }),
    (context, params, member) =>
      batch(
        context,
        params.orders,
        (terms) => create(context, terms, member),
        ({ client_order_id }) => ({ client_order_id }),
      ),
    { ...TRADE, status: 201 },
  ),
  operation(
    "amendOrderV2",
    "POST /portfolio/events/orders/{order_id}/amend",
    amendment,
    (context, terms, call) => amend(context, terms, ...restingOrder(context, call.id, call, terms.subaccount)),
    TRADE,
  ),
  operation(
    "decreaseOrderV2",
    "POST /portfolio/events/orders/{order_id}/decrease",
    z.object({ reduce_by: positiveCount.optional(), reduce_to: count.optional(), ...routing }),
    (context, { reduce_by, reduce_to, subaccount }, call): Kalshi.DecreaseOrderV2Response => {
      if ((reduce_by === undefined) === (reduce_to === undefined)) invalid("Give one of reduce_by and reduce_to");
      const [resting, order] = restingOrder(context, call.id, call, subaccount);
      const remaining = Math.min(resting.remaining, reduce_to ?? Math.max(0, resting.remaining - (reduce_by ?? 0)));
      quoting(context, resting.ticker, () => reduceTo(context, resting, remaining));
      return { ...receipt(context, order), remaining_count: Count.write(remaining) };
    },
    TRADE,
  ),
  operation(
    "cancelOrderV2",
    "DELETE /portfolio/events/orders/{order_id}",
    z.object(routing),
    (context, params, call) => cancelOne(context, call.id, call, params.subaccount),
    TRADE,
  ),
  operation(
    "batchCancelOrdersV2",
    "DELETE /portfolio/events/orders/batched",
    z.object({
      orders: z
        .array(z.object({ order_id: z.string(), ...routing }))
        .min(1)
        .max(BATCH),
    }),
    (context, params, member) =>
      batch(
        context,
        params.orders,
        (item) => cancelOne(context, item.order_id, member, item.subaccount),
        ({ order_id }) => ({ order_id, reduced_by: Count.write(0) }),
      ),
    TRADE,
  ),
  operation(
    "cancelAllOrders",
    "DELETE /portfolio/events/orders",
    z.object({ subaccount }),
    (context, params, member) => {
      const accounts = balances.all(context).map(({ id }) => id);
      const chosen = accounts.filter(withinSubaccount(context, member, params.subaccount));
      cancel(
        context,
        chosen.flatMap((account) => restingOrders(context, account)),
      );
      return undefined;
    },
    TRADE,
  ),
];
