import fc from "fast-check";
import { expect, test } from "vitest";
import { newStripe } from "../../support/stripe.ts";
import { newMemoryWorld } from "../../support/worlds.ts";

const CARDS = ["visa", "visa", "gb", "bypassPending", "chargeCustomerFail", "createDispute", "refundFail"].map(
  (name) => `pm_card_${name}`,
);
const total = (items, amountOf) => items.reduce((sum, item) => sum + amountOf(item), 0);

/** Each step picks among what exists by `pick`, and may well be refused. */
const STEPS = {
  pay: ({ pay, seller }, { amount, pick, flag }) =>
    pay(CARDS[pick % CARDS.length], {
      amount,
      currency: pick % 5 === 0 ? "eur" : "usd",
      capture_method: flag ? "manual" : "automatic_async",
      ...(pick % 3 === 0 && { transfer_data: { destination: seller }, application_fee_amount: amount >> 3 }),
    }),
  capture: async ({ stripe, one }, { amount, pick, flag }) =>
    stripe.paymentIntents.capture(
      (await one("payment_intents", pick)).id,
      flag ? { amount_to_capture: amount >> 1 } : {},
    ),
  async refund({ stripe, one }, { amount, pick, flag }) {
    const { id, transfer } = await one("charges", pick);
    return stripe.refunds.create({
      charge: id,
      amount: flag ? amount >> 1 : undefined,
      reverse_transfer: Boolean(transfer),
      refund_application_fee: flag,
    });
  },
  decide: async ({ act, one }, { pick, flag }) =>
    act("decide_dispute", { dispute: (await one("disputes", pick)).id, outcome: flag ? "won" : "lost" }),
  payOut: ({ stripe }, { amount }) => stripe.payouts.create({ amount, currency: "usd" }),
  transfer: ({ stripe, seller }, { amount }) =>
    stripe.transfers.create({ amount: amount >> 2, currency: "usd", destination: seller }),
  async subscribe({ stripe, payer, monthly, coupon, rates }, { amount, pick, flag }) {
    const items = [
      { price: (await monthly(amount)).id, quantity: 1 + (pick % 4) },
      { price: (await monthly(333)).id, tax_rates: rates },
    ];
    const { id: customer } = await payer(CARDS[pick % CARDS.length], { balance: pick % 2 ? -amount : 0 });
    return stripe.subscriptions.create({
      customer,
      items,
      discounts: flag ? [{ coupon }] : [],
      default_tax_rates: rates.slice(pick % 3),
      trial_period_days: pick % 5 === 0 ? 3 : 0,
    });
  },
  async change({ stripe, one }, { amount, pick, flag }) {
    const { id, items } = await one("subscriptions", pick);
    return stripe.subscriptions.update(id, {
      items: [{ id: items.data[0].id, quantity: amount % 7 }],
      proration_behavior: flag ? "always_invoice" : "create_prorations",
    });
  },
  cancel: async ({ stripe, one }, { pick, flag }) =>
    stripe.subscriptions.cancel((await one("subscriptions", pick)).id, { prorate: flag, invoice_now: flag }),
  async credit({ stripe, one }, { amount, pick, flag }) {
    const { id, status } = await one("invoices", pick);
    const part = amount >> 3;
    return stripe.creditNotes.create({
      invoice: id,
      amount: part,
      ...(status === "paid" && (flag ? { refund_amount: part } : { credit_amount: part })),
    });
  },
  void: async ({ stripe, one }, { pick }) => stripe.invoices.voidInvoice((await one("invoices", pick)).id),
  wait: ({ world }, { amount }) => world.clock.advance(amount * 120),
};

async function checkBooks({ stripe, world, seller }) {
  const everything = (resource, options = {}) =>
    resource.list({ limit: 100 }, options).autoPagingToArray({ limit: 9999 });
  for (const options of [{}, { stripeAccount: seller }]) {
    const [balance, entries] = [
      await stripe.balance.retrieve({}, options),
      await everything(stripe.balanceTransactions, options),
    ];
    for (const status of ["available", "pending"]) {
      expect(balance[status][0].amount).toBe(
        total(entries, (entry) =>
          entry.status === status ? entry.amount - total(entry.fee_details, (fee) => fee.amount) : 0,
        ),
      );
    }
  }
  const records = (name) => world.records("stripe", name);
  const refunds = (await records("refunds")).filter(({ status }) => status !== "failed");
  for (const charge of await records("charges")) {
    expect(charge.amount_refunded).toBe(total(refunds, (refund) => (refund.charge === charge.id ? refund.amount : 0)));
    expect(charge.amount_refunded).toBeLessThanOrEqual(charge.amount_captured);
  }
  for (const { amount, amount_reversed } of await records("transfers"))
    expect(amount_reversed).toBeLessThanOrEqual(amount);
  for (const invoice of await records("invoices")) {
    const owed = (line) =>
      line.amount -
      total(line.discount_amounts, (off) => off.amount) +
      total(line.taxes, (tax) => (tax.tax_behavior === "exclusive" ? tax.amount : 0));
    expect(invoice.total).toBe(total(invoice.lines.data, owed));
    expect(invoice.amount_due).toBe(invoice.amount_paid + invoice.amount_remaining);
    if (invoice.status === "draft") continue;
    expect(invoice.amount_due + invoice.pre_payment_credit_notes_amount).toBe(
      invoice.total + invoice.starting_balance - invoice.ending_balance,
    );
  }
  const adjustments = await records("customer_balance_transactions");
  for (const { id, balance } of await records("customers"))
    expect(balance).toBe(total(adjustments, (entry) => (entry.customer === id ? entry.amount : 0)));
}

test("whatever is done, balances equal their transactions, refunds stay within captures, and totals equal their lines", {
  timeout: 120_000,
}, async () => {
  const succeeded = new Set();
  const step = fc.record({
    name: fc.constantFrom(...Object.keys(STEPS)),
    amount: fc.integer({ min: 50, max: 30_000 }),
    pick: fc.nat(104),
    flag: fc.boolean(),
  });
  const run = async (steps) => {
    const setup = await newStripe({}, newMemoryWorld);
    const { stripe, world, act } = setup;
    const { id: seller } = await stripe.accounts.create({ type: "express" });
    await act("complete_onboarding", { account: seller });
    const rates = [];
    for (const inclusive of [true, false])
      rates.push((await stripe.taxRates.create({ display_name: "Tax", inclusive, percentage: 8.875 })).id);
    const { id: coupon } = await stripe.coupons.create({
      percent_off: 33.33,
      duration: "repeating",
      duration_in_months: 2,
    });
    const one = async (name, pick) => {
      const records = await world.records("stripe", name);
      return records[pick % records.length] ?? { id: "none", items: { data: [{}] } };
    };
    for (const { name, ...values } of steps) {
      await STEPS[name]({ ...setup, seller, rates, coupon, one }, values).then(
        () => succeeded.add(name),
        (error) => expect([400, 402, 404], error.stack).toContain(error.statusCode ?? error.status),
      );
    }
    await checkBooks({ stripe, world, seller });
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 50, maxLength: 60 }), run), {
    seed: 5,
    numRuns: 7,
    endOnFailure: true,
  });
  expect([...succeeded].sort()).toEqual(Object.keys(STEPS).sort());
});
