import { expect, test } from "vitest";
import { newReceiver } from "../../support/receiver.ts";
import { newStripe, refusal } from "../../support/stripe.ts";

const PDF = Buffer.from("%PDF-1.4 receipt \xff", "latin1");
const upload = (stripe, data = PDF) =>
  stripe.files.create({
    purpose: "dispute_evidence",
    file: { data, name: "receipt.pdf", type: "application/octet-stream" },
  });

test("a dispute takes the money and a fee, and winning it returns the money", async () => {
  const { stripe, pay, newEvents } = await newStripe();
  const { id: payment_intent } = await pay("pm_card_createDispute");
  expect((await newEvents()).slice(-2)).toEqual(["charge.dispute.created", "charge.dispute.funds_withdrawn"]);
  const [{ id, balance_transactions }] = (await stripe.disputes.list({ payment_intent })).data;
  expect(balance_transactions).toMatchObject([{ net: -3500 }]);
  expect((await refusal(stripe.refunds.create({ payment_intent }))).code).toBe("charge_disputed");

  const staged = await stripe.disputes.update(id, { evidence: { receipt: (await upload(stripe)).id }, submit: false });
  expect(staged).toMatchObject({
    status: "needs_response",
    evidence_details: { has_evidence: true, submission_count: 0 },
  });
  expect((await stripe.disputes.update(id, { evidence: { uncategorized_text: "winning_evidence" } })).status).toBe(
    "under_review",
  );
  expect((await stripe.disputes.retrieve(id)).status).toBe("won");
  expect((await stripe.balance.retrieve()).pending[0].amount).toBe(1912 - 1500);
});

test("a dispute is lost by conceding, by the issuer's decision, or by missing its deadline", async () => {
  const { stripe, world, pay, act } = await newStripe();
  const dispute = async (params = {}) =>
    (await act("open_dispute", { charge: (await pay()).latest_charge, ...params })).id;
  await stripe.disputes.close(await dispute());
  await act("decide_dispute", { dispute: await dispute({ reason: "duplicate" }), outcome: "lost" });
  await dispute();
  await dispute({ inquiry: true });
  await world.clock.advance("11d");
  expect((await stripe.disputes.list()).data.map(({ status }) => status)).toEqual([
    "warning_closed",
    "lost",
    "lost",
    "lost",
  ]);
  expect((await stripe.balance.retrieve()).available[0].amount).toBe(4 * 1912 - 3 * 3500);
});

test("an early fraud warning is actionable until the charge is refunded", async () => {
  const { stripe, pay } = await newStripe();
  const { latest_charge: charge } = await pay("pm_card_createIssuerFraudRecord");
  const [warning] = (await stripe.radar.earlyFraudWarnings.list({ charge })).data;
  await stripe.refunds.create({ charge });
  expect([warning.actionable, (await stripe.radar.earlyFraudWarnings.retrieve(warning.id)).actionable]).toEqual([
    true,
    false,
  ]);
});

test("a file keeps its bytes, behind the key or behind a link until that expires", async () => {
  const { stripe, world } = await newStripe();
  const file = await upload(stripe);
  const bytes = async (url, headers = {}) => Buffer.from(await (await fetch(url, { headers })).arrayBuffer());
  expect(await bytes(file.url, world.services.stripe.headers)).toEqual(PDF);
  expect((await fetch(file.url)).status).toBe(401);
  expect((await refusal(upload(stripe, Buffer.from("<script>")))).param).toBe("file");

  const link = await stripe.fileLinks.create({ file: file.id });
  expect(await bytes(link.url)).toEqual(PDF);
  await stripe.fileLinks.update(link.id, { expires_at: "now" });
  expect((await fetch(link.url)).status).toBe(404);
  expect((await stripe.fileLinks.list({ expired: true })).data).toEqual([await stripe.fileLinks.retrieve(link.id)]);
  expect((await stripe.files.list({ purpose: "dispute_evidence" })).data).toEqual([
    await stripe.files.retrieve(file.id),
  ]);
});

test("a webhook endpoint gets the events that it asked for, signed with its secret, while it is enabled", async () => {
  const { stripe, world } = await newStripe();
  const { url, deliveries } = await newReceiver();
  expect((await refusal(stripe.webhookEndpoints.create({ url, enabled_events: ["customer.made"] }))).param).toBe(
    "enabled_events[0]",
  );
  const { id, secret } = await stripe.webhookEndpoints.create({
    url,
    enabled_events: ["customer.created", "issuing_card.created"],
  });
  const customer = await stripe.customers.create();
  await stripe.customers.del(customer.id);
  await world.settle();
  await stripe.webhookEndpoints.update(id, { disabled: true });
  await stripe.customers.create();
  await world.settle();
  expect(
    deliveries.map(
      ({ body, headers }) => stripe.webhooks.constructEvent(body, headers["stripe-signature"], secret).data.object.id,
    ),
  ).toEqual([customer.id]);
  expect(await stripe.webhookEndpoints.retrieve(id)).not.toHaveProperty("secret");
  await stripe.webhookEndpoints.del(id);
  expect((await stripe.webhookEndpoints.list()).data).toEqual([]);
});

test("Apple Pay domains and ephemeral keys can be made and removed", async () => {
  const { stripe } = await newStripe();
  const { id } = await stripe.applePayDomains.create({ domain_name: "shop.example" });
  expect((await stripe.applePayDomains.list()).data).toEqual([await stripe.applePayDomains.retrieve(id)]);
  await stripe.applePayDomains.del(id);
  expect((await stripe.applePayDomains.list()).data).toEqual([]);
  const key = await stripe.ephemeralKeys.create(
    { customer: (await stripe.customers.create()).id },
    { apiVersion: "2026-12-16.endive" },
  );
  expect(key.secret).toMatch(/^ek_test_/);
  expect(await stripe.ephemeralKeys.del(key.id)).not.toHaveProperty("secret");
});
