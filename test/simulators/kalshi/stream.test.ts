import fc from "fast-check";
import { expect, test } from "vitest";
import { newKalshi, TICKER, terms } from "../../support/kalshi.ts";

const subscription = (...channels: string[]) => ({ channels, market_ticker: TICKER });

test("a fill reaches each channel, and a market's end is announced", async () => {
  const { act, order, other, connect } = await newKalshi({}, { auth: "strict" });
  await other("ask", "0.60", "10");
  const { send, received } = await connect();
  const channels = [
    "orderbook_delta",
    "ticker",
    "trade",
    "fill",
    "market_positions",
    "user_orders",
    "market_lifecycle_v2",
  ];
  const opening = await send("subscribe", subscription(...channels));
  expect(opening[1]).toMatchObject({
    type: "orderbook_snapshot",
    seq: 1,
    msg: { no_dollars_fp: [["0.4000", "10.00"]] },
  });
  await order("bid", "0.60", "12", { client_order_id: "mine" });
  expect(await received()).toMatchObject([
    { type: "fill", msg: { count_fp: "10.00", post_position_fp: "10.00", client_order_id: "mine" } },
    { type: "market_position", msg: { position_cost_dollars: "6.000000", position_fee_cost_dollars: "0.170000" } },
    { type: "trade", msg: { taker_book_side: "bid", no_price_dollars: "0.4000" } },
    { type: "orderbook_delta", seq: 2, msg: { side: "no", price_dollars: "0.4000", delta_fp: "-10.00" } },
    { type: "orderbook_delta", seq: 3, msg: { side: "yes", delta_fp: "2.00", client_order_id: "mine" } },
    { type: "user_order", msg: { status: "resting", remaining_count_fp: "2.00" } },
    { type: "ticker", msg: { price_dollars: "0.6000", yes_bid_size_fp: "2.00", volume_fp: "10.00" } },
  ]);
  await send("unsubscribe", { sids: [1, 2, 3, 4, 5, 6] });
  await act("settle_market", { ticker: TICKER, result: "yes" });
  expect((await received()).map(({ msg }) => msg.event_type)).toEqual(["close_date_updated", "determined", "settled"]);
});

test("commands change a subscription, and wrong ones get Kalshi's codes", async () => {
  const { act, other, connect } = await newKalshi();
  await act("create_market", { ticker: "KXRAIN-JUL", price: "0.20" });
  const { socket, send, received } = await connect();
  const code = async (cmd, params?) => (await send(cmd, params))[0].msg.code;
  expect(await code("subscribe")).toBe(2);
  expect(await code("subscribe", {})).toBe(3);
  expect(await code("dance", {})).toBe(5);
  expect(await code("unsubscribe", { sids: [9] })).toBe(7);
  expect(await code("subscribe", { channels: ["news"] })).toBe(8);
  expect(await code("subscribe", { channels: ["orderbook_delta"] })).toBe(14);
  expect(await code("subscribe", { channels: ["trade"], market_ticker: "KXNONE-A" })).toBe(16);
  socket.send("{");
  expect(await received()).toMatchObject([{ type: "error", msg: { code: 1 } }]);

  await send("subscribe", { ...subscription("orderbook_delta"), use_yes_price: true });
  const update = (action, market_ticker) => send("update_subscription", { sid: 1, action, market_ticker });
  const [ok, snapshot] = await update("add_markets", "KXRAIN-JUL");
  expect(ok).toMatchObject({ type: "ok", seq: 2, msg: { market_tickers: [TICKER, "KXRAIN-JUL"] } });
  expect(snapshot.msg.no_dollars_fp.at(-1)).toEqual(["0.2100", "100.00"]);
  await update("delete_markets", TICKER);
  await other("bid", "0.10", "1");
  expect(await received()).toEqual([]);
});

const units = (text: string, places: number) => Math.round(Number(text) * 10 ** places);
const total = (values: number[]) => values.reduce((a, b) => a + b, 0);
const price = fc.integer({ min: 44, max: 56 }).map((cents) => `0.${cents}`);
const step = fc.record({
  kind: fc.constantFrom("order", "order", "order", "other", "other", "amend", "decrease", "cancel", "move"),
  side: fc.constantFrom("bid", "ask"),
  price,
  count: fc.integer({ min: 1, max: 3000 }).map((hundredths) => (hundredths / 100).toFixed(2)),
  subaccount: fc.nat(1),
  time_in_force: fc.constantFrom("good_till_canceled", "good_till_canceled", "immediate_or_cancel", "fill_or_kill"),
  self_trade_prevention_type: fc.constantFrom("taker_at_cross", "maker"),
  pick: fc.nat(),
});

test("money and contracts are conserved, and the deltas rebuild the book", async () => {
  const steps = fc.array(step, { minLength: 40, maxLength: 40 });
  const property = fc.asyncProperty(steps, fc.constantFrom("yes", "no"), async (plan, result) => {
    const { world, kalshi, act, other, book, connect } = await newKalshi({
      price: "0.50",
      size: "5",
      maker_fees: true,
    });
    await kalshi.createSubaccount();
    const client_transfer_id = "00000000-0000-4000-8000-000000000001";
    await kalshi.applySubaccountTransfer({
      client_transfer_id,
      from_subaccount: 0,
      to_subaccount: 1,
      amount_cents: 3000,
    });
    const stream = await connect();
    const messages = (await stream.send("subscribe", subscription("orderbook_delta"))).slice(1);

    const placed = [];
    async function take({ kind, side, price, count, pick, ...more }) {
      if (kind === "other") return other(side, price, count, pick % 2 === 0);
      if (kind === "move") return act("move_market", { ticker: TICKER, price, size: count });
      if (kind === "order" || placed.length === 0) {
        return placed.push({ side, ...more, ...(await kalshi.createOrderV2(terms(side, price, count, more))) });
      }
      const { order_id, subaccount, side: itsSide } = placed.at(-1 - (pick % Math.min(3, placed.length)));
      if (kind === "cancel") return kalshi.cancelOrderV2(order_id, subaccount);
      if (kind === "decrease") return kalshi.decreaseOrderV2(order_id, { reduce_by: count }, subaccount);
      return kalshi.amendOrderV2(order_id, { ticker: TICKER, side: itsSide, price, count }, subaccount);
    }
    for (const each of plan)
      await take(each).catch((error) => expect([400, 404, 409]).toContain(error.response?.status));

    async function expectConserved() {
      const both = async (name) => [
        ...(await world.records("kalshi", name)),
        ...(await world.records("kalshi", `outside_${name}`)),
      ];
      const [positions, balances] = [await both("positions"), await both("balances")];
      const held = positions.map(({ position_fp }) => units(position_fp, 2));
      const open = units((await kalshi.getMarket(TICKER)).market.open_interest_fp, 2);
      expect([total(held), total(held.filter((count) => count > 0))]).toEqual([0, open]);
      const money = [...balances.map(({ balance }) => balance), ...positions.map((each) => each.fees_paid_dollars)];
      expect(total(money.map((amount) => units(amount, 6))) + open * 10_000).toBe(10_000 * 1e6);
      expect(balances.filter(({ id, balance }) => id >= 0 && !/^\d+\.\d\d00$/.test(balance))).toEqual([]);
      return positions;
    }
    await expectConserved();

    messages.push(...(await stream.received()));
    expect(messages.map(({ seq }) => seq)).toEqual(messages.map((_, index) => index + 1));
    const rebuilt = (side) => {
      const deltas = messages
        .filter(({ msg }) => msg.side === side)
        .map(({ msg }) => [msg.price_dollars, msg.delta_fp]);
      const counts = new Map();
      for (const [at, count] of [...messages[0].msg[`${side}_dollars_fp`], ...deltas]) {
        counts.set(at, (counts.get(at) ?? 0) + units(count, 2));
      }
      return [...counts]
        .filter(([, count]) => count !== 0)
        .map(([at, count]) => [at, (count / 100).toFixed(2)])
        .sort();
    };
    const { yes_dollars, no_dollars } = await book();
    expect([rebuilt("yes"), rebuilt("no")]).toEqual([yes_dollars, no_dollars]);
    expect(units(yes_dollars.at(-1)?.[0] ?? "0", 4) + units(no_dollars.at(-1)?.[0] ?? "0", 4)).toBeLessThan(10_000);

    await act("settle_market", { ticker: TICKER, result });
    expect(total((await expectConserved()).map((each) => units(each.realized_pnl_dollars, 6)))).toBe(0);
  });
  await fc.assert(property, { seed: 9, numRuns: 8, endOnFailure: true });
});
