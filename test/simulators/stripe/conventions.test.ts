import Stripe from "stripe";
import { expect, test } from "vitest";
import documented from "../../../specs/stripe/documented.json" with { type: "json" };
import { documentedNames } from "../../../specs/stripe/parameters.ts";
import { newStripe, refusal, stripeFor } from "../../support/stripe.ts";

test("bad parameters are refused in Stripe's words, with their name and code", async () => {
  const { stripe } = await newStripe();
  const payment = (params) => refusal(stripe.paymentIntents.create({ amount: 500, currency: "usd", ...params }));
  const cases = [
    [{ colour: "red" }, "colour", "parameter_unknown", "Received unknown parameter: colour"],
    [{ shipping: { name: "A", address: { town: "x" } } }, "shipping[address][town]", "parameter_unknown", "unknown"],
    [{ amount: undefined }, "amount", "parameter_missing", "Missing required param: amount."],
    [{ amount: 10.5 }, "amount", "parameter_invalid_integer", "Invalid integer: 10.5"],
    [{ amount: 49 }, "amount", "amount_too_small", "Amount must be at least $0.50 usd"],
    [{ currency: "" }, "currency", "parameter_invalid_empty", "You passed an empty string for 'currency'"],
    [{ currency: "abc" }, "currency", undefined, "Invalid currency: abc"],
    [{ confirm: "yes" }, "confirm", undefined, "Invalid boolean: yes"],
    [{ capture_method: "x" }, "capture_method", undefined, "must be one of automatic, automatic_async, or manual"],
    [{ metadata: { a: "x".repeat(501) } }, "metadata", undefined, "up to 500 characters"],
    [{ shipping: "home" }, "shipping", undefined, "Invalid object"],
    [{ customer: "cus_none" }, "customer", "resource_missing", "No such customer: 'cus_none'"],
  ];
  for (const [params, param, code, message] of cases) {
    const error = await payment(params);
    expect([error.statusCode, error.type, error.param, error.code]).toEqual([
      400,
      "StripeInvalidRequestError",
      param,
      code,
    ]);
    expect(error.message).toContain(message);
  }
  expect((await stripe.paymentIntents.list()).data).toEqual([]);
  expect(await refusal(stripe.customers.retrieve("cus_none"))).toMatchObject({ statusCode: 404, param: "id" });
});

test("a real parameter that is not simulated is refused as such, or dropped with a warning", async () => {
  const params = { email: "ada@example.com", cash_balance: { settings: { reconciliation_mode: "manual" } } };
  const { stripe } = await newStripe();
  const error = await refusal(stripe.customers.create(params));
  expect([error.statusCode, error.message]).toEqual([
    501,
    "Worldlet does not simulate the parameter cash_balance of customers.create.",
  ]);
  expect((await refusal(stripe.customers.create({ expand: ["cash_balance"] }))).statusCode).toBe(501);
  expect((await stripe.customers.list()).data).toEqual([]);

  const lenient = await newStripe({ unsupported: "warn" });
  expect((await lenient.stripe.customers.create(params)).email).toBe("ada@example.com");
});

test("the table of parameters that are not simulated is up to date", () => {
  expect(documented, "run `npx tsx scripts/stripe-parameters.ts`").toEqual(documentedNames());
});

test("expand follows ids through lists, and refuses what cannot be expanded", async () => {
  const { stripe, pay } = await newStripe();
  const customer = await stripe.customers.create({ name: "Ada" });
  await pay("pm_card_visa", { customer: customer.id });
  const { data } = await stripe.paymentIntents.list({
    expand: ["data.latest_charge.balance_transaction", "data.customer"],
  });
  expect(data[0]).toMatchObject({ customer: { name: "Ada" }, latest_charge: { balance_transaction: { net: 1912 } } });

  await stripe.customers.del(customer.id);
  expect((await stripe.paymentIntents.retrieve(data[0].id, { expand: ["customer"] })).customer).toEqual({
    id: customer.id,
    object: "customer",
    deleted: true,
  });
  for (const path of ["amount", "nothing", "constructor", "__proto__", "metadata"]) {
    expect((await refusal(stripe.paymentIntents.retrieve(data[0].id, { expand: [path] }))).message).toBe(
      `This property cannot be expanded (${path}).`,
    );
  }
  const deep = "latest_charge.payment_intent.latest_charge.payment_intent.customer";
  expect((await refusal(stripe.paymentIntents.retrieve(data[0].id, { expand: [deep] }))).message).toContain("4 levels");
});

test("lists page both ways, newest first, and filter by time", async () => {
  const { stripe } = await newStripe();
  const made = [];
  for (let count = 0; count < 7; count++) made.unshift(await stripe.customers.create());
  const ids = made.map(({ id }) => id);
  const listed = async (params) => (await stripe.customers.list(params)).data.map(({ id }) => id);
  expect((await stripe.customers.list({ limit: 3 }).autoPagingToArray({ limit: 99 })).map(({ id }) => id)).toEqual(ids);
  expect(await listed({ limit: 2, ending_before: ids[5] })).toEqual(ids.slice(3, 5));
  expect(await listed({ created: { gt: made[4].created, lte: made[1].created } })).toEqual(ids.slice(1, 4));
  expect(await refusal(listed({ starting_after: "cus_none" }))).toMatchObject({ param: "starting_after" });
});

test("an idempotency key replays its answer, a decline included, for a day", async () => {
  const { stripe, world, pay } = await newStripe();
  const key = { idempotencyKey: "order-1" };
  const first = await pay("pm_card_visa", {}, key);
  const again = await pay("pm_card_visa", {}, key);
  expect([again.id, again.lastResponse.headers["idempotent-replayed"]]).toEqual([first.id, "true"]);
  expect((await refusal(pay("pm_card_visa", { amount: 2001 }, key))).type).toBe("StripeIdempotencyError");
  expect((await refusal(stripe.customers.create({}, key))).message).toContain("same endpoint");

  const decline = () => refusal(pay("pm_card_chargeDeclined", {}, { idempotencyKey: "order-2" }));
  expect((await decline()).charge).toBe((await decline()).charge);
  expect((await stripe.charges.list()).data).toHaveLength(2);

  await refusal(pay("pm_card_visa", { amount: "x" }, { idempotencyKey: "order-3" }));
  expect((await pay("pm_card_visa", {}, { idempotencyKey: "order-3" })).status).toBe("succeeded");
  await world.clock.advance("25h");
  expect((await pay("pm_card_visa", {}, key)).id).not.toBe(first.id);
});

test("an extra read shifts no id, not even the request's in an event", async () => {
  const run = async (reads: number) => {
    const { stripe } = await newStripe();
    for (let count = 0; count < reads; count++) await stripe.balance.retrieve();
    const customer = await stripe.customers.create({}, { idempotencyKey: "k" });
    const [event] = (await stripe.events.list({ type: "customer.*" })).data;
    expect(event.request).toEqual({ id: customer.lastResponse.requestId, idempotency_key: "k" });
    return JSON.stringify(await stripe.events.retrieve(event.id));
  };
  expect(await run(3)).toBe(await run(0));
});

test("a publishable key can make tokens and confirm with a client secret, and nothing else", async () => {
  const { stripe, world } = await newStripe();
  const { hostname: host, port } = new URL(world.url);
  const browser = new Stripe(world.env.STRIPE_PUBLISHABLE_KEY, { host, port, protocol: "http" });
  const { id, client_secret } = await stripe.paymentIntents.create({ amount: 500, currency: "usd" });
  const confirm = (secret) =>
    browser.paymentIntents.confirm(id, {
      client_secret: secret,
      payment_method: "pm_card_visa",
      return_url: "https://shop.example",
    });
  expect((await refusal(confirm(`${id}_secret_wrong`))).param).toBe("client_secret");
  expect((await confirm(client_secret)).status).toBe("succeeded");
  expect(await refusal(browser.customers.list())).toMatchObject({ statusCode: 403, code: "secret_key_required" });
  expect((await refusal(stripeFor(world, { apiVersion: "yesterday" }).customers.list())).message).toBe(
    "Invalid Stripe API version: yesterday",
  );
});

test("search understands Stripe's query language", async () => {
  const { stripe, pay, monthly } = await newStripe();
  await stripe.customers.create({ name: "Ada Lovelace", email: "ada@example.com", metadata: { tier: "gold" } });
  await stripe.customers.create({ name: 'Grace "Amazing" Hopper', email: "grace@navy.example" });
  const names = async (query) => (await stripe.customers.search({ query })).data.map(({ name }) => name.split(" ")[0]);
  expect(await names("email:'ADA@example.com'")).toEqual(["Ada"]);
  expect(await names('name:"lovelace" AND metadata["tier"]:"gold"')).toEqual(["Ada"]);
  expect(await names('name:"love"')).toEqual([]);
  expect(await names('name~"love" OR email~"navy"')).toEqual(["Grace", "Ada"]);
  expect(await names('metadata["tier"]:null')).toEqual(["Grace"]);
  expect(await names('-name:"\\"Amazing\\""')).toEqual(["Ada"]);
  for (const query of ["ada", 'colour:"red"', 'name~"a"', 'name:"a" OR name:"b" AND name:"c"', 'created>"x"']) {
    expect(await refusal(names(query))).toMatchObject({ statusCode: 400, param: "query" });
  }

  for (const amount of [500, 1000, 1500]) await pay("pm_card_visa", { amount });
  const found = await stripe.paymentIntents
    .search({ query: 'amount>=1000 status:"succeeded"', limit: 1 })
    .autoPagingToArray({ limit: 9 });
  expect(found.map(({ amount }) => amount)).toEqual([1500, 1000]);
  const counted = await stripe.charges.search({
    query: "payment_method_details.card.last4:4242 amount<1500",
    limit: 1,
    expand: ["total_count"],
  });
  expect(counted.total_count).toBe(2);
  const price = await monthly(900, { lookup_key: "team" });
  expect((await stripe.prices.search({ query: 'lookup_key:"team" active:"true"' })).data).toMatchObject([
    { id: price.id },
  ]);
  expect((await stripe.products.search({ query: 'name~"tea"' })).data).toMatchObject([{ id: price.product }]);
});
