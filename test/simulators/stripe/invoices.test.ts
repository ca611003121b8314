import { expect, test } from "vitest";
import { newReceiver } from "../../support/receiver.ts";
import { newStripe, refusal } from "../../support/stripe.ts";

async function drafted(amounts = [1500, 500], card = "pm_card_visa") {
  const setup = await newStripe();
  const { id: customer } = await setup.payer(card, { email: "ada@example.com" });
  const draft = async (params = {}, lines = amounts) => {
    const { id } = await setup.stripe.invoices.create({ customer, ...params });
    return setup.stripe.invoices.addLines(id, { lines: lines.map((amount) => ({ amount })) });
  };
  return { ...setup, customer, draft };
}

test("a draft follows its items and lines, and is fixed once it is finalized", async () => {
  const { stripe, customer, draft } = await drafted();
  const { id, lines } = await draft();
  const item = await stripe.invoiceItems.create({ customer, invoice: id, unit_amount_decimal: "12.5", quantity: 4 });
  await stripe.invoiceItems.update(item.id, { quantity: 8 });
  await stripe.invoices.updateLineItem(id, lines.data[0].id, { amount: 1000 });
  await stripe.invoices.updateLines(id, { lines: [{ id: lines.data[1].id, description: "Cake" }] });
  expect((await stripe.invoices.update(id, { footer: "Thanks" })).total).toBe(1600);
  expect(
    (await stripe.invoices.removeLines(id, { lines: [{ id: lines.data[1].id, behavior: "unassign" }] })).total,
  ).toBe(1100);
  expect((await stripe.invoiceItems.list({ pending: true })).data).toMatchObject([{ description: "Cake" }]);
  expect((await stripe.invoiceItems.retrieve(item.id)).amount).toBe(100);
  await stripe.invoiceItems.del(item.id);

  const open = await stripe.invoices.finalizeInvoice(id);
  expect(open).toMatchObject({ status: "open", amount_due: 1000, number: expect.stringMatching(/^\w{8}-0001$/) });
  expect((await refusal(stripe.invoiceItems.create({ customer, invoice: id, amount: 1 }))).code).toBe(
    "invoice_not_editable",
  );
  expect((await refusal(stripe.invoices.del(id))).message).toContain("only delete draft");
  expect(await (await fetch(open.invoice_pdf)).text()).toMatch(/^%PDF.*\$10\.00/s);
  expect(await stripe.invoices.pay(id)).toMatchObject({ status: "paid", amount_paid: 1000, amount_remaining: 0 });
  expect((await refusal(stripe.invoices.pay(id))).message).toBe("Invoice is already paid");
  const [payment] = (await stripe.invoicePayments.list({ invoice: id })).data;
  expect(await stripe.invoicePayments.retrieve(payment.id, { expand: ["payment.payment_intent"] })).toMatchObject({
    status: "paid",
    payment: { payment_intent: { amount_received: 1000 } },
  });
  expect((await stripe.invoices.search({ query: `total>999 AND customer:"${customer}"` })).data).toMatchObject([
    { id },
  ]);
});

test("an invoice shows ten lines, and lists them all", async () => {
  const { stripe, draft } = await drafted(Array(12).fill(100));
  const { id, lines, total } = await draft();
  expect([lines.data.length, lines.has_more, total]).toEqual([10, true, 1200]);
  expect(await stripe.invoices.listLineItems(id, { limit: 5 }).autoPagingToArray({ limit: 99 })).toHaveLength(12);
  await stripe.invoices.del(id);
  expect((await stripe.invoiceItems.list()).data).toEqual([]);
});

test("an open invoice is voided, written off, paid outside Stripe, or collected an hour after it is made", async () => {
  const { stripe, world, customer, draft } = await drafted();
  const open = async () => (await stripe.invoices.finalizeInvoice((await draft()).id)).id;
  await stripe.customers.update(customer, { balance: -300 });
  const voided = await stripe.invoices.voidInvoice(await open(), { expand: ["payments"] });
  expect(voided).toMatchObject({ status: "void", amount_due: 1700, payments: { data: [{ status: "canceled" }] } });
  expect((await stripe.customers.retrieve(customer)).balance).toBe(-300);
  expect((await stripe.invoices.markUncollectible(await open())).status).toBe("uncollectible");
  expect((await stripe.invoices.pay(await open(), { paid_out_of_band: true })).status).toBe("paid");
  expect((await stripe.charges.list()).data).toEqual([]);
  expect(
    (await stripe.invoices.sendInvoice((await draft({ collection_method: "send_invoice", days_until_due: 5 })).id))
      .status,
  ).toBe("open");

  const { id } = await draft({ auto_advance: true });
  await world.clock.advance("1h");
  expect((await stripe.invoices.retrieve(id)).status).toBe("paid");
});

test("an invoice too large to finalize by itself stays a draft, and says why", async () => {
  const { world, stripe, draft } = await drafted();
  const { id } = await draft({ auto_advance: true }, [90_000_000, 90_000_000]);
  await world.clock.advance("2h");
  const { data } = await stripe.events.list({ type: "invoice.finalization_failed" });
  expect(data).toMatchObject([
    { data: { object: { id, status: "draft", last_finalization_error: { code: "amount_too_large" } } } },
  ]);
});

test("an amount too small to charge moves to the next invoice", async () => {
  const { stripe, draft } = await drafted();
  expect(await stripe.invoices.finalizeInvoice((await draft({}, [30])).id)).toMatchObject({
    status: "paid",
    amount_due: 0,
    ending_balance: 30,
  });
  expect((await stripe.invoices.pay((await draft()).id)).amount_paid).toBe(2030);
});

test("a declined invoice stays open, and other payments can be attached to it", async () => {
  const { stripe, customer, draft, pay } = await drafted([2000], "pm_card_chargeCustomerFail");
  const { id } = await draft();
  expect((await refusal(stripe.invoices.pay(id))).code).toBe("card_declined");
  const attach = async (amount) =>
    stripe.invoices.attachPayment(id, { payment_intent: (await pay("pm_card_visa", { amount, customer })).id });
  expect(await attach(1200)).toMatchObject({ status: "open", attempt_count: 1, amount_remaining: 800 });
  expect(await attach(800)).toMatchObject({ status: "paid", amount_paid: 2000 });
});

test("a credit note lowers an open invoice, and can be voided", async () => {
  const { stripe, draft } = await drafted();
  const { id: invoice } = await stripe.invoices.finalizeInvoice((await draft()).id);
  const note = await stripe.creditNotes.create({ invoice, amount: 600 });
  expect([note.type, (await stripe.invoices.retrieve(invoice)).amount_due]).toEqual(["pre_payment", 1400]);
  await stripe.creditNotes.voidCreditNote(note.id);
  await stripe.creditNotes.create({ invoice, amount: 100 });
  await stripe.invoices.pay(invoice);
  expect((await stripe.charges.list()).data).toMatchObject([{ amount: 1900 }]);
  expect((await stripe.creditNotes.list({ invoice })).data.map(({ status }) => status)).toEqual(["issued", "void"]);
});

test("a credit note on a paid invoice refunds or credits part of a line with its tax", async () => {
  const { stripe, customer, draft } = await drafted();
  const rate = await stripe.taxRates.create({ display_name: "Sales", inclusive: false, percentage: 10 });
  const paid = await stripe.invoices.pay((await draft({ default_tax_rates: [rate.id] })).id);
  const params = {
    invoice: paid.id,
    lines: [{ type: "invoice_line_item", invoice_line_item: paid.lines.data[0].id, amount: 1000 }],
  };
  expect((await stripe.creditNotes.preview(params)).total).toBe(1100);
  expect((await stripe.creditNotes.listPreviewLineItems(params)).data).toMatchObject([{ taxes: [{ amount: 100 }] }]);
  expect((await refusal(stripe.creditNotes.create(params))).message).toContain("must equal");

  const { id } = await stripe.creditNotes.create({ ...params, refund_amount: 800, credit_amount: 300 });
  await stripe.creditNotes.update(id, { memo: "Sorry" });
  expect(await stripe.creditNotes.retrieve(id, { expand: ["refunds.refund"] })).toMatchObject({
    memo: "Sorry",
    type: "post_payment",
    refunds: [{ refund: { amount: 800 } }],
  });
  expect((await stripe.creditNotes.listLineItems(id)).data).toHaveLength(1);
  expect((await stripe.customers.retrieve(customer)).balance).toBe(-300);
  expect((await refusal(stripe.creditNotes.create({ ...params, credit_amount: 1100 }))).message).toContain(
    "what is left",
  );
});

test("an invoice's webhooks count as delivered at once only if there is no endpoint", async () => {
  const { stripe, world, draft } = await drafted();
  const unheard = await draft();
  expect(unheard.webhooks_delivered_at).toBe(unheard.created);
  await stripe.webhookEndpoints.create({ url: (await newReceiver()).url, enabled_events: ["invoice.created"] });
  const { id, created, webhooks_delivered_at } = await draft({ auto_advance: true });
  expect(webhooks_delivered_at).toBeNull();
  await world.clock.advance("2h");
  expect((await stripe.invoices.retrieve(id)).webhooks_delivered_at).toBe(created);
});
