import type * as Kalshi from "kalshi-typescript";
import { z } from "zod";
import { type Context, draw, iso, SECOND, unixSeconds } from "../../../world/index.ts";
import { checkRestriction, type Member, subaccountFor } from "../api/auth.ts";
import { batch } from "../api/batch.ts";
import { fail, notFound } from "../api/errors.ts";
import { operation } from "../api/operation.ts";
import { exchange_index, positiveCount, price, side } from "../api/params.ts";
import { Count, Money, PAR, Price } from "../decimal.ts";
import { outcomeOf, setResting } from "../engine/book.ts";
import { freeBalance } from "../engine/collateral.ts";
import { closable, positionOf } from "../engine/ledger.ts";
import { firstMatch, isValidPrice, match } from "../engine/matching.ts";
import { expiry, reportOrder } from "../engine/orders.ts";
import { quoting } from "../engine/quotes.ts";
import {
  exchange,
  isTrading,
  LAST_SUBACCOUNT,
  type Market,
  markets,
  type Order,
  orderGroups,
  orders,
  type Resting,
  USER_ID,
} from "../records.ts";

export const TRADE = { scope: "write::trade" } as const;

export const CLIENT_ORDER_ID = /^[\w:+=/-]{0,64}$/;

const newOrder = z.object({
  ticker: z.string(),
  client_order_id: z.string().optional().describe("Up to 64 letters, digits, and _ - : + = /"),
  side,
  count: positiveCount,
  price,
  time_in_force: z.enum(["fill_or_kill", "good_till_canceled", "immediate_or_cancel"]),
  self_trade_prevention_type: z.enum(["taker_at_cross", "maker"]),
  expiration_time: z.int().min(0).max(253_402_300_799, "must be in seconds if provided").optional(),
  post_only: z.boolean().default(false),
  cancel_order_on_pause: z.boolean().default(false),
  reduce_only: z.boolean().default(false),
  order_group_id: z.string().optional(),
  subaccount: z.int().min(0).max(LAST_SUBACCOUNT).optional(),
  exchange_index,
});

const codes = Object.fromEntries(
  ["orders", "side", "count", "price", "expiration_time"].map((field) => [field, "invalid_order"]),
);
type NewOrder = z.output<typeof newOrder>;

const invalidOrder = (details: string): never => fail(400, "invalid_order", details);

/** A pause of the whole exchange stops cancellations too, as a pause in trading does not. */
export function requireExchange(context: Context): void {
  if (!exchange.require(context, "status").exchange_active) fail(409, "exchange_is_paused");
}

export function tradable(context: Context, ticker: string, limit: number): Market {
  const market = markets.get(context, ticker) ?? fail(404, "market_not_found");
  if (!isTrading(context)) fail(409, "trading_is_paused");
  if (market.status !== "active") fail(409, "market_inactive");
  return isValidPrice(market, limit)
    ? market
    : fail(400, "invalid_price", `It is not on the ${market.price_level_structure} grid`);
}

export function checkUnused(context: Context, account: number, clientId: string | undefined): void {
  const namesakes = clientId ? orders.all(context, { where: ["client", clientId] }) : [];
  if (namesakes.some((order) => order.subaccount_number === account)) fail(409, "order_already_exists");
}

/** What Kalshi checks before an order reaches the exchange. Failing here refuses a whole batch. */
function checkForm(context: Member, { reduce_only, time_in_force, subaccount }: NewOrder): void {
  checkRestriction(context, subaccount);
  if (reduce_only && time_in_force !== "immediate_or_cancel")
    invalidOrder("reduce_only can only be used with IoC orders");
}

/** The odd spellings are the matching engine's own. */
function checkTerms(context: Context, terms: NewOrder, account: number): void {
  const { time_in_force: lasts, expiration_time: expires, order_group_id: groupId } = terms;
  if (expires && lasts === "immediate_or_cancel") fail(400, "Cannot_specify_both_IoC_and_expiration_timestamp");
  if (expires && lasts === "fill_or_kill") invalidOrder("expiration_time cannot be combined with fill_or_kill");
  if (expires && expires <= unixSeconds(context.now)) fail(400, "EXPIRED_TIMESTAMP", `It is now ${iso(context.now)}`);
  if (terms.post_only && lasts !== "good_till_canceled") fail(400, "Post_only_but_execution_type_can't_rest");
  checkUnused(context, account, terms.client_order_id);
  if (!groupId) return;
  const group = orderGroups.get(context, groupId) ?? fail(404, "order_group_not_found");
  if (group.subaccount !== account) notFound();
  if (group.is_auto_cancel_enabled) fail(400, "exceeded_order_group_contracts_limit");
}

export type Execution = Omit<Kalshi.CreateOrderV2Response, "order_id" | "client_order_id" | "ts_ms">;

/** Matches an order whose record is stored, and rests or cancels what is left. */
export function execute(
  context: Context,
  incoming: Resting,
  lasts: NewOrder["time_in_force"],
  postOnly: boolean,
): Execution {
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

export const receipt = (
  context: Context,
  { id, client_order_id }: Order,
): Omit<Kalshi.CancelOrderV2Response, "reduced_by"> => ({
  order_id: id,
  ...(client_order_id && { client_order_id }),
  ts_ms: context.now,
});

function create(context: Member, terms: NewOrder): Kalshi.CreateOrderV2Response {
  const { ticker, side, price } = terms;
  checkForm(context, terms);
  // Kalshi shows an empty one on an order that was given none.
  const { client_order_id = "" } = terms;
  if (!CLIENT_ORDER_ID.test(client_order_id)) fail(400, "invalid_parameters");
  requireExchange(context);
  const account = subaccountFor(context, terms.subaccount) ?? 0;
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
    client_order_id,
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
    taker_fill_cost_dollars: nothing,
    maker_fill_cost_dollars: nothing,
    taker_fees_dollars: nothing,
    maker_fees_dollars: nothing,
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

export const orderEntryOperations = [
  operation(
    "createOrderV2",
    "POST /portfolio/events/orders",
    { params: newOrder, codes, ...TRADE, status: 201 },
    create,
  ),
  operation(
    "batchCreateOrdersV2",
    "POST /portfolio/events/orders/batched",
    { params: { orders: z.array(newOrder).min(1) }, codes, ...TRADE, status: 201 },
    (context, params) =>
      batch(context, params.orders, {
        check: (terms) => checkForm(context, terms),
        run: (terms) => create(context, terms),
        failed: ({ client_order_id }) => ({ client_order_id, ts_ms: null }),
      }),
  ),
];
