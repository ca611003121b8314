import Stripe from "stripe";
import { describe, expect, test } from "vitest";
import { call } from "../support/http.ts";
import { eventually } from "../support/processes.ts";
import { stripeFor } from "../support/stripe.ts";
import { HOSTS } from "../support/worlds.ts";

const list = (world) => call(world, "stripe", "GET", "/v1/customers");
const customerCount = async (world) => (await world.records("stripe", "customers")).length;

async function statuses(world, count) {
  const seen = [];
  while (seen.length < count) seen.push((await list(world)).status);
  return seen;
}

describe.each(HOSTS)("faults (%s)", (_, newWorld) => {
  const faulty = (effect, rule = {}, options = {}) =>
    newWorld({ faults: [{ service: "stripe", effect, ...rule }], ...options });

  test("a 503 twice, and then success through the SDK's own retries", async () => {
    const world = await faulty({ type: "error", status: 503 }, { times: 2 });
    expect(await stripeFor(world).customers.create({ name: "Ada" })).toMatchObject({ name: "Ada" });
    const hit = { id: "fault_1", type: "error" };
    expect((await world.calls()).map(({ response, fault }) => [response.status, fault])).toEqual([
      [503, hit],
      [503, hit],
      [200, null],
    ]);
    expect(await customerCount(world)).toBe(1);
  });

  test("a lost answer double-charges a client that retries with a new key, and not one that reuses it", async () => {
    const lostOnce = () => faulty({ type: "error", after: true }, { times: 1 });
    const payment = { amount: 2000, currency: "usd", payment_method: "pm_card_visa", confirm: true, off_session: true };
    const careless = await lostOnce();
    const pay = () =>
      stripeFor(careless, { maxNetworkRetries: 0 }).paymentIntents.create(payment, {
        idempotencyKey: crypto.randomUUID(),
      });
    await pay().catch(pay);
    expect(await careless.records("stripe", "charges")).toMatchObject([{ paid: true }, { paid: true }]);

    const careful = await lostOnce();
    const { latest_charge: id } = await stripeFor(careful).paymentIntents.create(payment);
    expect(await careful.records("stripe", "charges")).toMatchObject([{ id, paid: true }]);
  });

  test.each([
    [{ type: "rate_limit", retryAfter: "2m" }, Stripe.errors.StripeRateLimitError, { "retry-after": "120" }],
    [{ type: "error" }, Stripe.errors.StripeAPIError, {}],
    [{ type: "invalid_token" }, Stripe.errors.StripeAuthenticationError, {}],
    [
      {
        type: "respond",
        status: 402,
        body: { error: { type: "card_error", message: "No" } },
        headers: { "X-Why": "test" },
      },
      Stripe.errors.StripeCardError,
      { "x-why": "test" },
    ],
  ])("%j raises the SDK's own class, and writes nothing", async (effect, errorClass, headers) => {
    const world = await faulty(effect);
    const error = await stripeFor(world, { maxNetworkRetries: 0 })
      .customers.create()
      .catch((caught) => caught);
    expect(error).toBeInstanceOf(errorClass);
    expect(error.headers).toMatchObject(headers);
    expect(await customerCount(world)).toBe(0);
  });

  test.each([
    [{ type: "disconnect" }, 0],
    [{ type: "disconnect", after: true }, 1],
    [{ type: "timeout", ms: 20 }, 0],
    [{ type: "timeout", ms: 20, after: true }, 1],
  ])("%j closes the connection, and leaves %i records", async (effect, count) => {
    const world = await faulty(effect);
    await expect(call(world, "stripe", "POST", "/v1/customers", "name=Ada")).rejects.toThrow("fetch failed");
    expect(await customerCount(world)).toBe(count);
  });

  test("a timeout outlasts the SDK's own", async () => {
    const world = await faulty({ type: "timeout" });
    await expect(stripeFor(world, { timeout: 200, maxNetworkRetries: 0 }).customers.list()).rejects.toThrow("timeout");
  });

  test("a delayed answer holds up no other call", async () => {
    const world = await faulty({ type: "latency", ms: 1500 }, { times: 1 });
    const order = [];
    const slow = list(world).then(() => order.push("slow"));
    await eventually(async () => expect(await world.calls()).toHaveLength(1));
    await Promise.all([slow, list(world).then(() => order.push("quick"))]);
    expect(order).toEqual(["quick", "slow"]);
  });

  test("throttle sends the whole body in small pieces", async () => {
    const world = await faulty({ type: "throttle", bytesPerSecond: 200 });
    const pieces = [];
    for await (const piece of (await list(world)).body) pieces.push(piece);
    expect(pieces.length).toBeGreaterThan(1);
    expect(JSON.parse(Buffer.concat(pieces))).toMatchObject({ object: "list" });
  });

  test("malformed breaks the JSON, and oversized pads it", async () => {
    await expect(stripeFor(await faulty({ type: "malformed" })).customers.list()).rejects.toThrow("Invalid JSON");
    const text = await (await list(await faulty({ type: "oversized", bytes: 3_000_000 }))).text();
    expect([text.length, JSON.parse(text).object]).toEqual([3_000_000, "list"]);
  });

  test("mutate nulls, removes and retypes fields of the answer only", async () => {
    const effect = {
      type: "mutate",
      set: { "data.*.name": null, has_more: "no", "__proto__.polluted": 1 },
      remove: ["data.0.id"],
    };
    const world = await faulty(effect, { match: { operation: "customers.list" } });
    await stripeFor(world).customers.create({ name: "Ada" });
    const page = await stripeFor(world).customers.list();
    expect(page).toMatchObject({ has_more: "no", data: [{ name: null }] });
    expect(page.data[0]).not.toHaveProperty("id");
    expect({}.polluted).toBeUndefined();
    expect(await world.records("stripe", "customers")).toMatchObject([{ name: "Ada" }]);
  });

  test("a quota is a window on wall time, which a client can sleep out", async () => {
    const world = await faulty({ type: "quota", limit: 2, per: "1h" });
    expect(await statuses(world, 4)).toEqual([200, 200, 429, 429]);
    await world.clock.advance("2h");
    expect(await statuses(world, 1)).toEqual([429]);

    const brief = await faulty({ type: "quota", limit: 1, per: 1 });
    let refused = await list(brief);
    while (refused.status !== 429) refused = await list(brief);
    await new Promise((resolve) => setTimeout(resolve, refused.headers.get("retry-after") * 1000));
    expect(await statuses(brief, 1)).toEqual([200]);
  });

  test("skip and times count matching calls only", async () => {
    const world = await faulty({ type: "error" }, { match: { method: "get", path: "/v1/cust*" }, skip: 1, times: 2 });
    await stripeFor(world).customers.create();
    await stripeFor(world).events.list();
    expect(await statuses(world, 4)).toEqual([200, 500, 500, 200]);
    expect(await world.faults.list()).toMatchObject([{ applied: 2 }]);
  });

  test("the same seed gives the same pattern, after a reset too", async () => {
    const [world, twin, other] = await Promise.all(
      [5, 5, 6].map((seed) => faulty({ type: "error" }, { probability: 0.5 }, { seed })),
    );
    const pattern = await statuses(world, 30);
    expect(new Set(pattern)).toEqual(new Set([200, 500]));
    expect(await statuses(twin, 30)).toEqual(pattern);
    expect(await statuses(other, 30)).not.toEqual(pattern);
    await world.reset();
    expect(await statuses(world, 30)).toEqual(pattern);
  });

  test("faults come and go while a client runs", async () => {
    const world = await newWorld({ services: ["stripe"] });
    const [{ id }] = await world.faults.addProfile("outage");
    expect(await statuses(world, 1)).toEqual([503]);
    await world.faults.remove(id);
    expect(await statuses(world, 1)).toEqual([200]);
    for (const profile of ["flaky", "slow", "webhook-chaos"]) await world.faults.addProfile(profile, "stripe");
    await world.faults.clear();
    expect(await statuses(world, 10)).toEqual(Array(10).fill(200));
  });

  test.each([
    [{ service: "strpe" }, 'service: unknown service "strpe"; did you mean "stripe"?'],
    [{ match: { operation: "customer.create" } }, 'did you mean "customers.create"?'],
    [{ match: { path: "/v1/custmers" } }, 'did you mean "/v1/customers"?'],
    [{ match: { path: "/customers/*" } }, "match.path: unknown path"],
    [{ match: { operation: "customers.create", method: "GET" } }, "never GET"],
    [{ match: { event: "customer.created" } }, "only webhook_* effects"],
    [{ match: { event: "customer.craeted" }, effect: { type: "webhook_drop" } }, 'did you mean "customer.created"?'],
    [{ effect: { type: "latancy" } }, 'did you mean "latency"?'],
    [{ effect: { type: "error", stauts: 500 } }, "effect.stauts: unknown field"],
  ])("%j is refused", async (rule, message) => {
    const world = await newWorld();
    await expect(world.faults.add({ service: "stripe", effect: { type: "error" }, ...rule })).rejects.toThrow(message);
  });
});
