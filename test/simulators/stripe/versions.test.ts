import Stripe14 from "stripe-14";
import Stripe17 from "stripe-17";
import { describe, expect, test } from "vitest";
import { newReceiver } from "../../support/receiver.ts";
import { newStripe, refusal, stripeFor } from "../../support/stripe.ts";

describe.each([
  ["2023-10-16", Stripe14],
  ["2025-02-24.acacia", Stripe17],
])("the SDK for %s", (version, Sdk) => {
  async function older() {
    const setup = await newStripe();
    const { hostname: host, port } = new URL(setup.world.url);
    return { ...setup, old: new Sdk(setup.world.services.stripe.token, { host, port, protocol: "http" }) };
  }

  test("sees subscriptions and invoices in its own shapes, as the newest sees them in its own", async () => {
    const { old, stripe, payer, monthly } = await older();
    const [{ id: customer }, price] = [await payer(), await monthly(1000)];
    const coupon = await old.coupons.create({ percent_off: 10, duration: "forever" });
    const rate = await old.taxRates.create({ display_name: "Sales", inclusive: false, percentage: 10 });
    const subscription = await old.subscriptions.create({
      customer,
      items: [{ price: price.id }],
      coupon: coupon.id,
      default_tax_rates: [rate.id],
      expand: ["latest_invoice.payment_intent", "latest_invoice.charge"],
    });
    const { id, latest_invoice: invoice } = subscription;
    expect(subscription.lastResponse.apiVersion).toBe(version);
    expect(subscription).toMatchObject({
      current_period_start: subscription.start_date,
      discount: { coupon: { id: coupon.id } },
    });
    expect(invoice).toMatchObject({
      paid: true,
      subscription: id,
      tax: 90,
      payment_intent: { invoice: invoice.id },
      charge: { amount: 990 },
      lines: { data: [{ type: "subscription", price: { id: price.id } }] },
    });
    expect(await stripe.subscriptions.retrieve(id)).not.toHaveProperty("current_period_end");
    expect((await refusal(stripe.invoices.retrieve(invoice.id, { expand: ["payment_intent"] }))).message).toContain(
      "cannot be expanded",
    );
    expect((await refusal(stripe.subscriptions.update(id, { coupon: coupon.id }))).code).toBe("parameter_unknown");

    await old.invoiceItems.create({ customer, unit_amount: 250, quantity: 2, currency: "usd" });
    expect((await old.invoices.retrieveUpcoming({ customer, subscription_proration_behavior: "none" })).subtotal).toBe(
      1500,
    );
    expect((await old.invoices.listUpcomingLines({ subscription: id })).data.map(({ type }) => type)).toEqual([
      "invoiceitem",
      "subscription",
    ]);
    expect((await refusal(stripe.rawRequest("GET", `/v1/invoices/upcoming?customer=${customer}`))).statusCode).toBe(
      404,
    );
    expect((await old.creditNotes.create({ invoice: invoice.id, amount: 100, refund_amount: 100 })).refund).toMatch(
      /^re_/,
    );
    expect((await old.promotionCodes.create({ coupon: coupon.id })).coupon.percent_off).toBe(10);
  });

  test("has customer discounts, usage records, and refunds of what is not captured", async () => {
    const { old, world, payer } = await older();
    const { id: customer } = await payer();
    await old.customers.update(customer, {
      coupon: (await old.coupons.create({ percent_off: 50, duration: "forever" })).id,
    });
    const price = await old.prices.create({
      currency: "usd",
      unit_amount: 10,
      product_data: { name: "Calls" },
      recurring: { interval: "month", usage_type: "metered" },
    });
    const { items } = await old.subscriptions.create({ customer, items: [{ price: price.id }] });
    await old.subscriptionItems.createUsageRecord(items.data[0].id, { quantity: 300 });
    await world.clock.advance("32d");
    expect((await old.invoices.list({ customer })).data.map(({ total }) => total)).toEqual([1500, 0]);
    await old.customers.deleteDiscount(customer);
    expect((await old.customers.retrieve(customer)).discount).toBeNull();

    const hold = await old.paymentIntents.create({
      amount: 1000,
      currency: "usd",
      payment_method: "pm_card_visa",
      payment_method_types: ["card"],
      confirm: true,
      capture_method: "manual",
    });
    const { latest_charge } = await old.paymentIntents.capture(hold.id, {
      amount_to_capture: 600,
      expand: ["latest_charge"],
    });
    expect(latest_charge).toMatchObject({ amount_refunded: 400, refunded: false });
    expect((await old.refunds.create({ payment_intent: hold.id })).amount).toBe(600);
    expect(
      (await old.checkout.sessions.create({ mode: "setup", currency: "usd", success_url: "https://shop.example" }))
        .ui_mode,
    ).toBe("hosted");
  });
});

test("events have the version of their endpoint, or else of the account", async () => {
  const { stripe, world, act, payer, monthly } = await newStripe();
  const [pinned, unpinned] = [await newReceiver(), await newReceiver()];
  const enabled_events = ["customer.subscription.updated"];
  await stripe.webhookEndpoints.create({ url: pinned.url, enabled_events, api_version: "2023-10-16" });
  await stripe.webhookEndpoints.create({ url: unpinned.url, enabled_events });
  const { start_date } = await stripe.subscriptions.create({
    customer: (await payer()).id,
    items: [{ price: (await monthly(1000)).id }],
  });
  await world.clock.advance("32d");
  await act("configure", { api_version: "2024-06-20" });
  await world.clock.advance("31d");
  await world.settle();
  expect(pinned.deliveries[0].json()).toMatchObject({
    api_version: "2023-10-16",
    data: { previous_attributes: { current_period_start: start_date } },
  });
  expect(unpinned.deliveries.map((delivery) => "current_period_end" in delivery.json().data.object)).toEqual([
    false,
    true,
  ]);
  expect((await refusal(stripeFor(world, { apiVersion: "2019-12-03" }).customers.list())).statusCode).toBe(501);
});

test("before 2022-11-15, an intent holds its charge and a charge its refunds", async () => {
  const old = stripeFor((await newStripe()).world, { apiVersion: "2020-08-27" });
  const { id } = await old.paymentIntents.create({
    amount: 900,
    currency: "usd",
    payment_method: "pm_card_visa",
    confirm: true,
  });
  await old.refunds.create({ payment_intent: id, amount: 100 });
  expect((await old.paymentIntents.retrieve(id)).charges.data).toMatchObject([
    { amount: 900, refunds: { data: [{ amount: 100 }] } },
  ]);
  const { id: customer } = await old.customers.create();
  await old.invoiceItems.create({ customer, amount: 700 });
  expect((await old.invoices.create({ customer })).total).toBe(700);
});
