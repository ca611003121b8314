import { SECOND } from "../../../../world/index.ts";
import { billingTime, DAY_SECONDS, HOUR_SECONDS, type StripeContext } from "../../api/context.ts";
import { emit } from "../../api/events.ts";
import { billingJob } from "../../api/resource.ts";
import { type InvoiceOutcome, periodEnding, subscriptionEnded } from "../../hooks.ts";
import type { Customer, Invoice, PaymentIntent, PaymentMethod, SetupIntent, Subscription } from "../../objects.ts";
import { invoiceItems, invoices, paymentIntents, setupIntents, subscriptions } from "../../records.ts";
import { settingsOf } from "../../settings.ts";
import type { EventType } from "../../webhooks.ts";
import { onTestClock } from "../core/clocks.ts";
import { reusableFor } from "../payments/mandates.ts";
import { cancelSetupIntent } from "../payments/setup-flow.ts";
import { pendingItems, subscriptionOf } from "./invoice-drafts.ts";
import { autoAdvance, change, defaultMethod, isBeingPaid, voidInvoice } from "./invoice-flow.ts";
import { prorate } from "./prorations.ts";
import { type Billed, bill, billNextPeriod, usageLines } from "./subscription-billing.ts";
import { inTrial, isMetered, periodOf } from "./subscription-periods.ts";

/* What happens to a subscription as time passes and its invoices are paid, or are not. */

export const PAYMENT_WINDOW = 23 * HOUR_SECONDS;
const TRIAL_NOTICE = 3 * DAY_SECONDS;

export const hasEnded = ({ status }: Subscription): boolean => status === "canceled" || status === "incomplete_expired";

/** A call that is editing a subscription announces all of its changes once, at the end. */
export function update(
  context: StripeContext,
  before: Subscription,
  changes: Partial<Subscription>,
  ...types: EventType[]
): Subscription {
  const after = subscriptions.put(context, { ...before, ...changes });
  if (context.editing !== after.id) emit(context, "customer.subscription.updated", after, before);
  for (const type of types) emit(context, type, after);
  return after;
}

/** Leaves a draft to be finalized and collected in an hour, unless collection has stopped. */
export function issueLater(context: StripeContext, { subscription, draft }: Billed): void {
  if (!draft) return;
  const collects = subscription.status !== "unpaid" && subscription.pause_collection?.behavior !== "keep_as_draft";
  emit(context, "invoice.created", invoices.put(context, { ...draft, ...autoAdvance(context, draft, collects) }));
}

/** A stored subscription, once its schedule has had its say on the period that is ending. */
function atPeriodEnd(context: StripeContext, stored: Subscription): Subscription {
  if (!stored.schedule) return stored;
  periodEnding.run(context, stored);
  return subscriptions.require(context, stored.id);
}

/** The invoice that would come next, were nothing to change. It must be made in a dry run. */
export function upcomingInvoice(base: StripeContext, current: Subscription): Invoice | undefined {
  const { end } = periodOf(current);
  const context = { ...base, now: end * SECOND };
  const subscription = atPeriodEnd(context, subscriptions.put(context, current));
  if (subscription.latest_invoice !== current.latest_invoice)
    return asPreview(invoices.require(context, subscription.latest_invoice));
  if (hasEnded(subscription)) return undefined;
  const draft =
    (subscription.cancel_at ?? Infinity) <= end
      ? finalBill(context, subscription).draft
      : billNextPeriod(context, subscription).draft;
  return draft && asPreview({ ...draft, next_payment_attempt: draft.due_date ? null : end + HOUR_SECONDS });
}

export function asPreview(draft: Invoice): Invoice {
  if (draft.id.startsWith("upcoming_")) return draft;
  const id = `upcoming_${draft.id}`;
  const data = draft.lines.data.map((line) => ({ ...line, id: line.id.replace("il_", "il_tmp_"), invoice: id }));
  const ending_balance = Math.min(0, draft.total + draft.starting_balance);
  return {
    ...draft,
    id,
    billing_reason: "upcoming",
    ending_balance,
    lines: { ...draft.lines, data, url: `/v1/invoices/${id}/lines` },
  };
}

const announceRenewal = billingJob("announce_renewal", (context, id) => {
  const invoice = context.tx.rehearse(() => upcomingInvoice(context, subscriptions.require(context, id)));
  if (invoice) emit(context, "invoice.upcoming", invoice);
});

const announceTrialEnd = billingJob("announce_trial_end", (context, id) =>
  emit(context, "customer.subscription.trial_will_end", subscriptions.require(context, id)),
);

const resumeCollection = billingJob("resume_collection", (context, id) => {
  update(context, subscriptions.require(context, id), { pause_collection: null });
});

/** A first invoice, or that of a pending update, is voided if it is not paid in time. */
export const stopWaiting = billingJob("stop_waiting_for_payment", (context, id) => {
  const invoice = invoices.require(context, id);
  if (invoice.status === "open" && !isBeingPaid(context, invoice)) voidInvoice(context, invoice);
});

/** A paused subscription has no renewal at which to meet its `cancel_at`. */
const cancelPaused = billingJob("cancel_paused_subscription", (context, id) => {
  endSubscription(context, subscriptions.require(context, id), {});
});

/** Pauses or cancels a trial that is ending with no way to pay, if its settings say so. `ending` is how it ends. */
export function stopUnpayableTrial(
  context: StripeContext,
  before: Subscription,
  ending = before,
): Subscription | undefined {
  const unpayable =
    before.status === "trialing" &&
    ending.collection_method === "charge_automatically" &&
    !defaultMethod(context, ending.customer, ending);
  const behavior = unpayable && ending.trial_settings?.end_behavior.missing_payment_method;
  if (behavior === "cancel") return endSubscription(context, ending, {});
  if (behavior !== "pause") return undefined;
  const paused = update(context, before, { ...ending, status: "paused" }, "customer.subscription.paused");
  planAhead(context, paused, before);
  return paused;
}

const renew = billingJob("renew_subscription", (context, id) => {
  const before = atPeriodEnd(context, subscriptions.require(context, id));
  const now = billingTime(context);
  if (hasEnded(before) || periodOf(before).end > now) return;
  if ((before.cancel_at ?? Infinity) <= now) return void endSubscription(context, before, { invoiceNow: true });

  if (stopUnpayableTrial(context, before)) return;

  const billed = billNextPeriod(context, before.status === "trialing" ? { ...before, status: "active" } : before);
  issueLater(context, billed);
  planAhead(context, update(context, before, billed.subscription), before);
});

/** Schedules what lies ahead of a subscription. Notices that it has already had are not repeated. */
export function planAhead(context: StripeContext, subscription: Subscription, before?: Subscription): void {
  const { id, cancel_at, pause_collection: pause, status, trial_end } = subscription;
  const now = billingTime(context);
  const { end } = periodOf(subscription);
  const runs = !hasEnded(subscription) && status !== "paused" && status !== "incomplete";
  const plan = (task: typeof renew, at: number | false | null | undefined): void =>
    runs && at ? task.schedule(context, id, at) : task.cancel(context, id);
  const notice = end - settingsOf(context).upcoming_invoice_days * DAY_SECONDS;
  plan(renew, end);
  plan(announceRenewal, notice > now && (cancel_at ?? Infinity) > end && notice);
  plan(resumeCollection, pause?.resumes_at);
  if (status === "paused" && cancel_at) cancelPaused.schedule(context, id, Math.max(now, cancel_at));
  else if (!runs || before?.status === "paused") cancelPaused.cancel(context, id);
  if (!runs || trial_end !== before?.trial_end)
    plan(announceTrialEnd, inTrial(subscription, now) && Math.max(now, (trial_end ?? 0) - TRIAL_NOTICE));
}

function finalBill(context: StripeContext, subscription: Subscription): Billed {
  const lines = usageLines(context, subscription, billingTime(context) < periodOf(subscription).end);
  const owes =
    subscription.items.data.some(isMetered) ||
    pendingItems(context, subscription.customer, subscription.currency, subscription.id).some((item) => item.parent);
  return owes
    ? bill(context, subscription, "subscription_cycle", lines, periodOf(subscription).start)
    : { subscription };
}

export interface Ending {
  invoiceNow?: boolean;
  prorate?: boolean;
  details?: Partial<Subscription["cancellation_details"]>;
}

export function endSubscription(context: StripeContext, before: Subscription, ending: Ending): Subscription {
  const now = billingTime(context);
  const unsettled = invoices
    .all(context, { where: ["open", before.customer] })
    .filter((invoice) => subscriptionOf(invoice) === before.id);
  for (const invoice of unsettled) change(context, invoice, autoAdvance(context, invoice, false));
  if (ending.prorate)
    prorate(context, before, before.items.data, "Unused time", { start: now, end: periodOf(before).end });
  else if (!ending.invoiceNow) {
    const items = pendingItems(context, before.customer, before.currency, before.id);
    for (const item of items) if (item.proration) invoiceItems.delete(context, item.id);
  }
  const billed = ending.invoiceNow ? finalBill(context, before) : { subscription: before };
  issueLater(context, billed);
  const setup = setupIntents.get(context, before.pending_setup_intent);
  if (setup?.status.startsWith("requires_")) cancelSetupIntent(context, setup, null);

  const onTime = before.cancel_at !== null && before.cancel_at <= now;
  const details = { comment: null, feedback: null, feedback_option: null, ...before.cancellation_details };
  const incomplete = before.status === "incomplete";
  const after = subscriptions.put(context, {
    ...billed.subscription,
    ...(!onTime && { cancel_at: null, cancel_at_period_end: false, canceled_at: now }),
    cancellation_details: { ...details, reason: "cancellation_requested", ...ending.details },
    ended_at: now,
    pending_setup_intent: null,
    pending_update: null,
    status: incomplete ? "incomplete_expired" : "canceled",
    _pending: undefined,
  });
  planAhead(context, after);
  if (incomplete) for (const { id } of unsettled) stopWaiting.schedule(context, id);
  emit(context, "customer.subscription.deleted", after);
  subscriptionEnded.run(context, after);
  return subscriptions.require(context, after.id);
}

function afterSettling(context: StripeContext, before: Subscription, invoice: Invoice): void {
  const { status, _pending } = before;
  const voided = invoice.status === "void";
  const saves = before.payment_settings?.save_default_payment_method === "on_subscription" && invoice.amount_paid > 0;
  const method = saves ? reusableFor(context, paymentIntents.get(context, invoice._intent)?.payment_method) : undefined;
  const changes: Partial<Subscription> = { default_payment_method: method ?? before.default_payment_method };
  const types: EventType[] = [];
  if (status === "incomplete" && voided)
    Object.assign(changes, { ended_at: billingTime(context), status: "incomplete_expired" });
  else if (status === "incomplete" || status === "past_due" || status === "unpaid")
    changes.status = inTrial(before, billingTime(context)) ? "trialing" : "active";
  if (_pending) {
    Object.assign(changes, voided ? {} : _pending, { pending_update: null, _pending: undefined });
    if (status !== "paused")
      types.push(
        voided ? "customer.subscription.pending_update_expired" : "customer.subscription.pending_update_applied",
      );
    else if (!voided) types.push("customer.subscription.resumed");
  }
  const isRoutine = !_pending && !changes.status && changes.default_payment_method === before.default_payment_method;
  if (isRoutine) return;
  const after = update(context, before, changes, ...types);
  if (after.status !== status || _pending) planAhead(context, after, before);
}

/** A subscription's status follows its latest invoice, except that any invoice's last failed retry is final. */
export function updateSubscriptionOfInvoice(context: StripeContext, { invoice, outcome }: InvoiceOutcome): void {
  const subscription = subscriptions.get(context, subscriptionOf(invoice));
  if (!subscription || hasEnded(subscription) || invoice.billing_reason === "manual") return;
  const isLatest = subscription.latest_invoice === invoice.id;
  if (outcome === "settled" && isLatest) afterSettling(context, subscription, invoice);
  if (outcome === "settled" || subscription.status === "incomplete" || subscription._pending) return;
  const { after_retries } = settingsOf(context);
  if (outcome === "given_up" && after_retries === "cancel")
    endSubscription(context, subscription, { details: { reason: "payment_failed" } });
  else if (outcome === "given_up" && after_retries === "unpaid") update(context, subscription, { status: "unpaid" });
  else if (isLatest && subscription.status !== "unpaid") update(context, subscription, { status: "past_due" });
}

export function useMethodForSubscription(context: StripeContext, { payment_method, _subscription }: SetupIntent): void {
  const subscription = subscriptions.get(context, _subscription);
  if (subscription)
    update(context, subscription, {
      default_payment_method: reusableFor(context, payment_method),
      pending_setup_intent: null,
    });
}

const runningFor = (context: StripeContext, customer: string): Subscription[] =>
  subscriptions.all(context, { where: ["customer", customer] }).filter((subscription) => !hasEnded(subscription));

export function dropSubscriptionDefaults(context: StripeContext, { id, customer }: PaymentMethod): void {
  for (const subscription of customer ? runningFor(context, customer) : []) {
    if (subscription.default_payment_method === id) update(context, subscription, { default_payment_method: null });
    else if (subscription.default_source === id) update(context, subscription, { default_source: null });
  }
}

export function stopBillingCustomer(context: StripeContext, { id }: Customer): void {
  for (const subscription of runningFor(context, id)) endSubscription(context, subscription, {});
  for (const invoice of invoices.all(context, { where: ["open", id] }))
    change(context, invoice, autoAdvance(context, invoice, false));
}

/** A bank debit takes days, and a new subscription does not wait for it. */
export function activateWhileDebiting(base: StripeContext, { status, _invoice }: PaymentIntent): void {
  const invoice = status === "processing" && !base.editing ? invoices.get(base, _invoice) : undefined;
  const subscription = invoice && subscriptions.get(base, subscriptionOf(invoice));
  if (subscription?.status !== "incomplete") return;
  const context = onTestClock(base, subscription.test_clock);
  planAhead(context, update(context, subscription, { status: "active" }), subscription);
}
