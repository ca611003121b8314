import { expect, test } from "vitest";
import { newStripe } from "../../support/stripe.ts";
import { newMemoryWorld } from "../../support/worlds.ts";

/* Listeners of one hook run in the order that stripe/listeners.ts gives, which shows as the order of their events. */

async function subscriber() {
  const setup = await newStripe({}, newMemoryWorld);
  const customer = await setup.payer();
  const [card, items] = [customer.invoice_settings.default_payment_method, [{ price: (await setup.monthly(900)).id }]];
  await setup.stripe.subscriptions.create({ customer: customer.id, items, default_payment_method: card });
  return { ...setup, customer: customer.id, card, items };
}

/** The events of these types that a step causes, in their order. */
async function eventsOf({ newEvents }, types, step) {
  await newEvents();
  await step();
  return (await newEvents()).filter((type) => types.includes(type));
}

test("a detached card leaves its customer, and then the subscription", async () => {
  const setup = await subscriber();
  const order = ["customer.updated", "customer.subscription.updated"];
  expect(await eventsOf(setup, order, () => setup.stripe.paymentMethods.detach(setup.card))).toEqual(order);
});

test("a deleted customer's subscription ends, and then their schedule", async () => {
  const setup = await subscriber();
  const { stripe, customer, items, now } = setup;
  await stripe.subscriptionSchedules.create({ customer, start_date: (await now()) + 86_400, phases: [{ items }] });
  const order = ["customer.subscription.deleted", "subscription_schedule.canceled"];
  expect(await eventsOf(setup, order, () => stripe.customers.del(customer))).toEqual(order);
});

test("a Checkout payment pays its invoice, and then completes the session", async () => {
  const setup = await subscriber();
  const { id } = await setup.stripe.checkout.sessions.create({
    mode: "subscription",
    success_url: "https://shop.example/done",
    line_items: [{ ...setup.items[0], quantity: 1 }],
  });
  const order = ["invoice.paid", "checkout.session.completed"];
  expect(await eventsOf(setup, order, () => setup.act("complete_checkout", { session: id }))).toEqual(order);
});

test("a refund closes the charge's inquiry, and then reverses its transfer", async () => {
  const setup = await newStripe({}, newMemoryWorld);
  const { stripe, act, pay } = setup;
  const seller = await stripe.accounts.create({ type: "custom", capabilities: { transfers: { requested: true } } });
  await act("complete_onboarding", { account: seller.id });
  const { latest_charge: charge } = await pay("pm_card_visa", { transfer_data: { destination: seller.id } });
  await act("open_dispute", { charge, inquiry: true });
  const order = ["charge.dispute.closed", "transfer.reversed"];
  expect(await eventsOf(setup, order, () => stripe.refunds.create({ charge, reverse_transfer: true }))).toEqual(order);
});
