import { own } from "../../../../world/index.ts";
import { billingTime, DAY_SECONDS, HOUR_SECONDS, newId, type StripeContext } from "../../api/context.ts";
import { invalid, StripeError } from "../../api/errors.ts";
import { emit, revise } from "../../api/events.ts";
import { formatMoney, MAXIMUM_CHARGE, minimumCharge, percentOf } from "../../api/money.ts";
import { pageUrl } from "../../api/pages.ts";
import { billingJob } from "../../api/resource.ts";
import { invoiceProgressed } from "../../hooks.ts";
import type { Invoice, InvoicePayment, PaymentIntent, PaymentMethod } from "../../objects.ts";
import { customers, invoicePayments, invoices, paymentIntents, paymentMethods, subscriptions } from "../../records.ts";
import { settingsOf } from "../../settings.ts";
import type { EventType } from "../../webhooks.ts";
import { onTestClock } from "../core/clocks.ts";
import { adjustBalance } from "../core/customer-balance.ts";
import { invoiceTypes } from "../payments/method-configurations.ts";
import { mergedOptions, paymentDefaults } from "../payments/method-options.ts";
import {
  type Confirmation,
  cancelPaymentIntent,
  confirmPaymentIntent,
  createPaymentIntent,
} from "../payments/payment-flow.ts";
import { LOCATION_INVALID, locationOf } from "../tax/locations.ts";
import { discountsUsedBy, spendCustomerDiscount } from "./discounts.ts";
import { invoiceTax, subscriptionOf, withLines } from "./invoice-drafts.ts";

/* An invoice's state machine: draft, open, and then paid, void or uncollectible. */

/** An invoice that is made and paid within one change to a subscription has no `updated` events. */
export function change(
  context: StripeContext,
  before: Invoice,
  changes: Partial<Invoice>,
  ...types: EventType[]
): Invoice {
  const after = invoices.put(context, { ...before, ...changes });
  const isPartOfMore =
    context.advancing === before.id || (context.editing && context.editing === subscriptionOf(before));
  if (!isPartOfMore) emit(context, "invoice.updated", after, before);
  for (const type of types) emit(context, type, after);
  return after;
}

function conclude(context: StripeContext, invoice: Invoice, changes: Partial<Invoice>, ...types: EventType[]): Invoice {
  advanceLater.cancel(context, invoice.id);
  const after = change(context, invoice, { auto_advance: false, next_payment_attempt: null, ...changes }, ...types);
  invoiceProgressed.run(context, { invoice: after, outcome: "settled" });
  return after;
}

function setDelinquent(context: StripeContext, invoice: Invoice, delinquent: boolean): void {
  const customer = customers.view(context, invoice.customer);
  if (customer && customer.delinquent !== delinquent)
    revise(context, customers, customers.require(context, customer.id), { delinquent }, "customer.updated");
}

export function recordPayment(
  context: StripeContext,
  invoice: Invoice,
  intent: PaymentIntent,
  is_default: boolean,
): InvoicePayment {
  return invoicePayments.put(context, {
    id: newId(context, "inpay"),
    object: "invoice_payment",
    amount_paid: null,
    amount_requested: intent.amount,
    created: billingTime(context),
    currency: invoice.currency,
    invoice: invoice.id,
    is_default,
    livemode: false,
    payment: { payment_intent: intent.id, type: "payment_intent" },
    status: "open",
    status_transitions: { canceled_at: null, paid_at: null },
  });
}

export function isBeingPaid(context: StripeContext, invoice: Invoice): boolean {
  return invoice._intent !== undefined && paymentIntents.require(context, invoice._intent).status === "processing";
}

/** Makes the invoice's own payment ask for what remains, or cancels it if nothing does. */
export function resizePayment(
  context: StripeContext,
  invoice: Invoice,
  amount: number,
  reason: PaymentIntent["cancellation_reason"] = "duplicate",
): void {
  const payment = invoice._intent ? invoicePayments.find(context, "payment_intent", invoice._intent) : undefined;
  if (!invoice._intent || payment?.status !== "open") return;
  if (isBeingPaid(context, invoice)) invalid("This invoice has a payment that is still processing.");
  const intent = paymentIntents.require(context, invoice._intent);
  if (amount > 0) {
    paymentIntents.put(context, { ...intent, amount });
    invoicePayments.put(context, { ...payment, amount_requested: amount });
    return;
  }
  cancelPaymentIntent(context, intent, reason);
  invoicePayments.put(context, {
    ...payment,
    status: "canceled",
    status_transitions: { canceled_at: billingTime(context), paid_at: null },
  });
}

export function markPaid(context: StripeContext, invoice: Invoice, changes: Partial<Invoice> = {}): Invoice {
  resizePayment(context, invoice, 0);
  setDelinquent(context, invoice, false);
  const status_transitions = { ...invoice.status_transitions, paid_at: billingTime(context) };
  const types: EventType[] = changes._paidOutOfBand ? ["invoice.paid"] : ["invoice.paid", "invoice.payment_succeeded"];
  return conclude(
    context,
    invoice,
    { amount_remaining: 0, attempted: true, ...changes, status: "paid", status_transitions },
    ...types,
  );
}

export function voidInvoice(context: StripeContext, invoice: Invoice): Invoice {
  resizePayment(context, invoice, 0, "void_invoice");
  const customer = customers.get(context, invoice.customer);
  const amount = invoice.starting_balance - (invoice.ending_balance ?? 0);
  if (customer && amount !== 0)
    adjustBalance(context, customer, { amount, invoice: invoice.id, type: "unapplied_from_invoice" });
  const status_transitions = { ...invoice.status_transitions, voided_at: billingTime(context) };
  return conclude(context, invoice, { status: "void", status_transitions }, "invoice.voided");
}

export function markUncollectible(context: StripeContext, invoice: Invoice): Invoice {
  const status_transitions = { ...invoice.status_transitions, marked_uncollectible_at: billingTime(context) };
  return conclude(context, invoice, { status: "uncollectible", status_transitions }, "invoice.marked_uncollectible");
}

const DESCRIPTIONS: Record<string, string> = {
  manual: "Payment for Invoice",
  subscription_create: "Subscription creation",
};

function intentFor(context: StripeContext, invoice: Invoice): PaymentIntent {
  const subscription = subscriptions.view(context, subscriptionOf(invoice));
  const { application_fee_percent: feePercent, transfer_data: transfer } = subscription ?? {};
  const { amount_due: amount, _transfer } = invoice;
  const destination = _transfer?.destination ?? transfer?.destination;
  const part = _transfer?.amount ?? (transfer?.amount_percent ? percentOf(amount, transfer.amount_percent) : undefined);
  const payment_method_types = invoiceTypes(context, invoice.payment_settings.payment_method_types, {
    amount,
    currency: invoice.currency,
    saves: Boolean(subscription),
  });
  const settings =
    invoice.payment_settings.payment_method_options ?? subscription?.payment_settings?.payment_method_options;
  const request_three_d_secure = settings?.card?.request_three_d_secure ?? undefined;
  return createPaymentIntent(context, {
    amount,
    application_fee_amount: invoice._applicationFee ?? (feePercent ? percentOf(amount, feePercent) : null),
    capture_method: "automatic",
    currency: invoice.currency,
    customer: invoice.customer,
    description: own(DESCRIPTIONS, invoice.billing_reason) ?? "Subscription update",
    on_behalf_of: invoice.on_behalf_of,

    payment_method_options: mergedOptions(payment_method_types, paymentDefaults, null, {
      card: request_three_d_secure && { request_three_d_secure },
    }),
    payment_method_types,
    setup_future_usage: invoice.billing_reason === "subscription_create" ? "off_session" : null,
    statement_descriptor: invoice.statement_descriptor,
    transfer_data: destination ? { amount: part, destination } : null,
    _invoice: invoice.id,
  });
}

/** The customer's balance goes into the invoice, and what is too small to charge goes back into the balance. */
function applyBalance(
  context: StripeContext,
  invoice: Invoice,
): Pick<Invoice, "amount_due" | "amount_remaining" | "ending_balance"> {
  const owed = invoice.total + invoice.starting_balance;
  const tooSmall = owed > 0 && owed < minimumCharge(invoice.currency);
  const adjust = (amount: number, type: "applied_to_invoice" | "invoice_too_small"): void => {
    if (amount === 0) return;
    const customer = customers.require(context, invoice.customer);
    adjustBalance(context, customer, { amount, currency: invoice.currency, invoice: invoice.id, type });
  };
  adjust(Math.min(owed, 0) - invoice.starting_balance, "applied_to_invoice");
  if (tooSmall) adjust(owed, "invoice_too_small");
  const amount_due = tooSmall ? 0 : Math.max(owed, 0);
  return { amount_due, amount_remaining: amount_due, ending_balance: owed - amount_due };
}

function nextNumber(context: StripeContext, invoice: Invoice): string {
  const customer = customers.require(context, invoice.customer);
  const { invoice_prefix, next_invoice_sequence: sequence = 1, currency } = customer;
  revise(
    context,
    customers,
    customer,
    { currency: currency ?? invoice.currency, next_invoice_sequence: sequence + 1 },
    ...(currency ? [] : (["customer.updated"] as const)),
  );
  return `${invoice_prefix}-${String(sequence).padStart(4, "0")}`;
}

const fallDue = billingJob("invoice_due", (context, id) => {
  const invoice = invoices.require(context, id);
  if (invoice.status !== "open") return;
  setDelinquent(context, invoice, true);
  invoiceProgressed.run(context, { invoice, outcome: "failed" });
});

export function finalize(context: StripeContext, draft: Invoice): Invoice {
  customers.need(context, draft.customer, "customer");
  const now = billingTime(context);
  const totalled = withLines(context, draft);
  if (totalled.automatic_tax.status === "requires_location_inputs") throw new StripeError(400, LOCATION_INVALID);
  if (totalled.amount_due > MAXIMUM_CHARGE) {
    invalid(`An invoice's amount due must be no more than ${formatMoney(MAXIMUM_CHARGE, draft.currency)}.`, {
      code: "amount_too_large",
    });
  }
  const invoice: Invoice = {
    ...totalled,
    number: draft.number ?? nextNumber(context, draft),
    ...applyBalance(context, totalled),
    automatically_finalizes_at: null,
    last_finalization_error: null,
    due_date: draft._daysUntilDue === undefined ? draft.due_date : now + draft._daysUntilDue * DAY_SECONDS,
    effective_at: draft.effective_at ?? now,
    hosted_invoice_url: pageUrl(context, "invoices", draft.id),
    invoice_pdf: pageUrl(context, "pdfs", draft.id),
    rendering: draft.rendering && {
      ...draft.rendering,
      pdf:
        draft.rendering.pdf?.page_size !== "auto"
          ? draft.rendering.pdf
          : { page_size: /US|CA/.test(draft.account_country ?? "") ? "letter" : "a4" },
    },
    status: "open",
    status_transitions: { ...draft.status_transitions, finalized_at: now },
    webhooks_delivered_at: now > draft.created ? draft.created : draft.webhooks_delivered_at,
  };
  if (invoice.billing_reason === "manual") spendCustomerDiscount(context, invoice.customer, discountsUsedBy(invoice));
  if (invoice.amount_due === 0) return markPaid(context, change(context, draft, invoice, "invoice.finalized"));
  if (invoice._prepaid) return change(context, draft, invoice, "invoice.finalized");
  const intent = intentFor(context, invoice);
  recordPayment(context, invoice, intent, true);
  if (invoice.due_date) fallDue.schedule(context, invoice.id, invoice.due_date);
  return change(context, draft, { ...invoice, _intent: intent.id }, "invoice.finalized");
}

export function defaultMethod(
  context: StripeContext,
  customerId: string | null,
  ...owners: (Pick<Invoice, "default_payment_method" | "default_source"> | undefined)[]
): PaymentMethod | undefined {
  const customer = customers.view(context, customerId);
  const ids = [
    ...owners.flatMap((owner) => [owner?.default_payment_method, owner?.default_source]),
    customer?.invoice_settings.default_payment_method,
    customer?.default_source,
  ];
  return ids
    .map((id) => (id ? paymentMethods.get(context, id) : undefined))
    .find((method) => method?.customer === customerId);
}

export const methodFor = (context: StripeContext, invoice: Invoice): PaymentMethod | undefined =>
  defaultMethod(context, invoice.customer, invoice, subscriptions.view(context, subscriptionOf(invoice)));

/** Tries to pay an open invoice. Its intent's result reaches the invoice through `paymentProgressed`. */
export function attemptPayment(
  context: StripeContext,
  invoice: Invoice,
  method: PaymentMethod,
  confirmation: Confirmation,
): PaymentIntent {
  const intent = paymentIntents.require(context, invoice._intent);
  const payment_method_types = [...new Set([...intent.payment_method_types, method.type])];
  return confirmPaymentIntent(
    context,
    { ...intent, payment_method_types, _authenticated: false },
    method,
    confirmation,
  );
}

/** Only the first attempt and Stripe's own retries count, and only they move the retry schedule on. */
function paymentFailed(context: StripeContext, invoice: Invoice, ...types: EventType[]): void {
  const counts = invoice.attempt_count === 0 || context.retrying === invoice.id;
  const attempt_count = invoice.attempt_count + Number(counts);
  const retries =
    counts &&
    invoice.auto_advance &&
    invoice.collection_method === "charge_automatically" &&
    invoice.next_payment_attempt !== null;
  const days = retries ? settingsOf(context).retry_days[attempt_count - 1] : undefined;
  const next_payment_attempt = days
    ? billingTime(context) + days * DAY_SECONDS
    : retries
      ? null
      : invoice.next_payment_attempt;
  if (days && next_payment_attempt) advanceLater.schedule(context, invoice.id, next_payment_attempt);
  const givenUp = retries && !days;
  const changes = { attempt_count, attempted: true, next_payment_attempt, ...(givenUp && { auto_advance: false }) };
  const after = change(context, invoice, changes, "invoice.payment_failed", ...types);
  if (invoice.billing_reason !== "subscription_create") setDelinquent(context, after, true);
  invoiceProgressed.run(context, { invoice: after, outcome: givenUp ? "given_up" : "failed" });
}

export function paymentReceived(context: StripeContext, invoice: Invoice, intent: PaymentIntent): void {
  const payment = invoicePayments.find(context, "payment_intent", intent.id);
  if (!payment) return;
  const status_transitions = { canceled_at: null, paid_at: billingTime(context) };
  const paid = invoicePayments.put(context, {
    ...payment,
    amount_paid: intent.amount_received,
    status: "paid",
    status_transitions,
  });
  const amount_paid = invoice.amount_paid + intent.amount_received;
  const amount_remaining = Math.max(0, invoice.amount_due - amount_paid);
  const attempt_count = invoice.attempt_count + Number(invoice.attempt_count === 0 || context.retrying === invoice.id);
  const changes = {
    amount_overpaid: Math.max(0, amount_paid - invoice.amount_due),
    amount_paid,
    amount_remaining,
    _charge: intent.latest_charge ?? undefined,
  };
  if (amount_remaining === 0 && invoice.status !== "paid" && invoice.status !== "void")
    markPaid(context, invoice, { ...changes, attempt_count });
  else resizePayment(context, change(context, invoice, changes), amount_remaining);
  emit(context, "invoice_payment.paid", paid);
}

export function updateInvoiceOfPayment(base: StripeContext, intent: PaymentIntent): void {
  if (!intent._invoice) return;
  const stored = invoices.require(base, intent._invoice);
  const context = onTestClock(base, stored.test_clock);
  const invoice = { ...stored, _charge: intent.latest_charge ?? undefined };
  if (intent.status === "succeeded") paymentReceived(context, invoice, intent);
  else if (intent.id !== invoice._intent) return;
  else if (intent.status === "requires_payment_method") paymentFailed(context, invoice);
  else if (intent.status === "requires_action") paymentFailed(context, invoice, "invoice.payment_action_required");
}

/** Stripe's own attempt to collect an open invoice, which it will retry if it fails. */
export function collect(base: StripeContext, given: Invoice, offSession = true): void {
  if (given.status !== "open" || isBeingPaid(base, given)) return;
  if (given.collection_method === "send_invoice") return void change(base, given, {}, "invoice.sent");
  const context = { ...base, retrying: given.id };
  const method = methodFor(context, given);
  if (method) attemptPayment(context, given, method, { offSession });
  else paymentFailed(context, given);
}

/** A subscription whose customer can no longer be located goes on without Stripe Tax. */
function withoutLostLocation(context: StripeContext, draft: Invoice): Invoice {
  const subscription = draft.automatic_tax.enabled ? subscriptions.get(context, subscriptionOf(draft)) : undefined;
  if (!subscription || locationOf(context, customers.need(context, draft.customer))) return draft;
  const off = { enabled: false, liability: null };
  const automatic_tax = { ...off, disabled_reason: "requires_location_inputs" as const };
  revise(context, subscriptions, subscription, { automatic_tax }, "customer.subscription.updated");
  return { ...draft, automatic_tax: { ...invoiceTax(off), disabled_reason: "finalization_requires_location_inputs" } };
}

/** With no caller to refuse, a draft that cannot be finalized keeps the reason. */
function finalizeUnattended(context: StripeContext, draft: Invoice): Invoice | undefined {
  try {
    return context.tx.attempt(() => finalize(context, withoutLostLocation(context, draft)));
  } catch (error) {
    const code = error instanceof StripeError && error.error.code;
    if (code !== "amount_too_large" && code !== LOCATION_INVALID.code) throw error;
    const reason = {
      type: "invalid_request_error",
      code,
      message: error instanceof Error ? error.message : "",
    } as const;
    const failed = { ...draft, last_finalization_error: reason, automatically_finalizes_at: null };
    change(context, draft, failed, "invoice.finalization_failed");
    return undefined;
  }
}

function advanceInvoice(context: StripeContext, invoice: Invoice): void {
  const open = invoice.status === "draft" ? finalizeUnattended(context, invoice) : invoice;
  if (!open) return;
  const paused = subscriptions.view(context, subscriptionOf(open))?.pause_collection?.behavior;
  if (open.status === "open" && invoice.status === "draft" && paused === "void") voidInvoice(context, open);
  else if (open.status === "open" && invoice.status === "draft" && paused === "mark_uncollectible")
    markUncollectible(context, open);
  else collect(context, open);
}

const advanceLater = billingJob("advance_invoice", (context, id) => {
  const before = invoices.require(context, id);
  if (before.status !== "draft") return advanceInvoice(context, before);
  advanceInvoice({ ...context, advancing: id }, before);
  emit(context, "invoice.updated", invoices.require(context, id), before);
});

/** Turns Stripe's own finalizing and collecting on or off, and gives the fields that show it. */
export function autoAdvance(
  context: StripeContext,
  invoice: Invoice,
  on: boolean,
  at = billingTime(context) + HOUR_SECONDS,
): Pick<Invoice, "auto_advance" | "automatically_finalizes_at" | "next_payment_attempt"> {
  const isDraft = invoice.status === "draft";
  const charges = invoice.collection_method === "charge_automatically";
  if (on && (isDraft || charges)) advanceLater.schedule(context, invoice.id, at);
  else advanceLater.cancel(context, invoice.id);
  return {
    auto_advance: on,
    automatically_finalizes_at: on && isDraft ? at : null,
    next_payment_attempt: on && charges ? at : null,
  };
}
