import { SECOND, unixSeconds } from "../../../../world/index.ts";
import { billingTime, DAY_SECONDS, newId, predates, type StripeContext } from "../../api/context.ts";
import { atMostOne, invalid, missingParam } from "../../api/errors.ts";
import { emit } from "../../api/events.ts";
import { currency, hash, integerIn, optional, type ParamsOf, timestamp } from "../../api/params.ts";
import { type Customer, type Invoice, type Subscription, sublist } from "../../objects.ts";
import { invoices, paymentIntents, prices, subscriptions } from "../../records.ts";
import { APPLICATION_ID } from "../../settings.ts";
import { invoiceTypes } from "../payments/method-configurations.ts";
import { declineIn } from "../payments/payment-flow.ts";
import { confirmSetupIntent, createSetupIntent, needsSetUp } from "../payments/setup-flow.ts";
import { addIntervals, cycleAround } from "./calendar.ts";
import { collect, defaultMethod, finalize, methodFor } from "./invoice-flow.ts";
import { type Billed, backdatedLines, bill, periodLines, usageLines, withBilledRates } from "./subscription-billing.ts";
import { issueLater, PAYMENT_WINDOW, planAhead, stopWaiting } from "./subscription-flow.ts";
import { amended, billingMode, subscriptionFields, withCancellation } from "./subscription-params.ts";
import { inTrial, intervalOf, isMetered, periodOf, withPeriodFrom, withUsageFrom } from "./subscription-periods.ts";
import { checkTrialEnd, needsAction } from "./terms.ts";

export const startFields = {
  ...subscriptionFields,
  ...optional({
    backdate_start_date: timestamp,
    billing_cycle_anchor: timestamp,
    billing_cycle_anchor_config: hash({
      day_of_month: integerIn(1, 31),
      ...optional({
        hour: integerIn(0, 23),
        minute: integerIn(0, 59),
        month: integerIn(1, 12),
        second: integerIn(0, 59),
      }),
    }),
    billing_mode: billingMode,
    currency,
    trial_period_days: integerIn(0, 730),
  }),
};
export type StartParams = ParamsOf<typeof startFields>;

export function billingModeOf(
  context: StripeContext,
  given?: { type: "classic" | "flexible" },
): Subscription["billing_mode"] {
  const type = given?.type ?? (predates(context, "2025-09-30") ? "classic" : "flexible");
  return type === "classic"
    ? { flexible: null, type }
    : { flexible: { proration_discounts: "included" }, type, updated_at: billingTime(context) };
}

function blankSubscription(context: StripeContext, customer: Customer, params: StartParams): Subscription {
  const id = newId(context, "sub");
  const now = billingTime(context);
  const [first = missingParam("items")] = params.items ?? [];
  return {
    id,
    object: "subscription",
    application: context.partition ? APPLICATION_ID : null,
    application_fee_percent: null,
    automatic_tax: { disabled_reason: null, enabled: false, liability: null },
    billing_cycle_anchor: now,
    billing_cycle_anchor_config: null,
    billing_mode: billingModeOf(context, params.billing_mode),
    billing_schedules: [],
    billing_thresholds: null,
    cancel_at: null,
    cancel_at_period_end: false,
    canceled_at: null,
    cancellation_details: { comment: null, feedback: null, feedback_option: null, reason: null },
    collection_method: "charge_automatically",
    created: now,
    currency:
      params.currency ?? (first.price_data ?? prices.get(context, first.price ?? first.plan))?.currency ?? "usd",
    customer: customer.id,
    customer_account: null,
    days_until_due: null,
    default_payment_method: null,
    default_source: null,
    default_tax_rates: [],
    description: null,
    discounts: [],
    ended_at: null,
    invoice_settings: {
      account_tax_ids: null,
      custom_fields: null,
      description: null,
      footer: null,
      issuer: { type: "self" },
    },
    items: sublist(`/v1/subscription_items?subscription=${id}`, []),
    latest_invoice: null,
    livemode: false,
    managed_payments: { enabled: false },
    metadata: {},
    next_pending_invoice_item_invoice: null,
    on_behalf_of: null,
    pause_collection: null,
    payment_settings: { payment_method_options: null, payment_method_types: null, save_default_payment_method: "off" },
    pending_invoice_item_interval: null,
    pending_setup_intent: null,
    pending_update: null,
    schedule: null,
    start_date: params.backdate_start_date ?? now,
    status: "active",
    test_clock: customer.test_clock ?? null,
    transfer_data: null,
    trial_end: null,
    trial_settings: { end_behavior: { billing_cycle_anchor: null, missing_payment_method: "create_invoice" } },
    trial_start: null,
  };
}

/** The first time after `from` that falls on the configured day. */
function configuredAnchor(
  subscription: Subscription,
  from: number,
  config: NonNullable<StartParams["billing_cycle_anchor_config"]>,
): number {
  const interval = intervalOf(subscription);
  if (interval.interval !== "month" && interval.interval !== "year") {
    invalid("`billing_cycle_anchor_config` can only be used with monthly and yearly prices.", {
      param: "billing_cycle_anchor_config",
    });
  }
  const date = new Date(from * SECOND);
  const {
    month = date.getUTCMonth() + 1,
    hour = date.getUTCHours(),
    minute = date.getUTCMinutes(),
    second = date.getUTCSeconds(),
  } = config;
  const base = unixSeconds(Date.UTC(date.getUTCFullYear(), month - 1, 1, hour, minute, second));
  return cycleAround(from - 1, base, interval, config.day_of_month).end;
}

function withTrialAndAnchor(context: StripeContext, subscription: Subscription, params: StartParams): Subscription {
  atMostOne(params, "trial_end", "trial_period_days");
  atMostOne(params, "billing_cycle_anchor", "billing_cycle_anchor_config");
  const now = billingTime(context);
  const { billing_cycle_anchor: anchor, billing_cycle_anchor_config: config } = params;
  const days =
    params.trial_period_days ??
    (params.trial_from_plan ? subscription.items.data[0]?.price.recurring?.trial_period_days : 0);
  const trial_end = params.trial_end === "now" ? null : (params.trial_end ?? (days ? now + days * DAY_SECONDS : null));
  checkTrialEnd(context, trial_end ?? undefined);
  if (subscription.start_date > now)
    invalid("`backdate_start_date` must be in the past.", { param: "backdate_start_date" });
  const from = trial_end ?? now;
  if (anchor !== undefined && (anchor < from || anchor > addIntervals(from, intervalOf(subscription)))) {
    invalid(
      anchor < from
        ? "billing_cycle_anchor cannot be in the past, or before the end of the trial."
        : `billing_cycle_anchor cannot be later than next natural billing date (${addIntervals(from, intervalOf(subscription))}) for plan`,
      { param: "billing_cycle_anchor" },
    );
  }
  return {
    ...subscription,
    billing_cycle_anchor: anchor ?? (config ? configuredAnchor(subscription, from, config) : from),
    billing_cycle_anchor_config: config ? { hour: null, minute: null, month: null, second: null, ...config } : null,
    ...(trial_end && { status: "trialing", trial_end, trial_start: now }),
  };
}

/** A new subscription and its first draft. Neither is announced, and only the draft is stored. */
export function draftSubscription(context: StripeContext, customer: Customer, params: StartParams): Billed {
  const now = billingTime(context);
  const anchored = withTrialAndAnchor(
    context,
    amended(context, blankSubscription(context, customer, params), params),
    params,
  );
  const ending = withCancellation(context, anchored, params, periodOf(withPeriodFrom(anchored, now)).end);
  const subscription = withBilledRates(context, withPeriodFrom(ending, now));
  if (
    customer.currency &&
    customer.currency !== subscription.currency &&
    subscriptions.find(context, "customer", customer.id)
  ) {
    invalid(
      `You cannot combine currencies on a single customer. This customer has had a subscription or payment in ${customer.currency}, but you are trying to pay in ${subscription.currency}.`,
    );
  }
  const prorating = params.proration_behavior !== "none";
  const isBackdated = subscription.start_date < now && !inTrial(subscription, now);
  const lines =
    isBackdated && prorating ? backdatedLines(context, subscription) : periodLines(context, subscription, prorating);
  const counting = isBackdated ? withUsageFrom(subscription, subscription.start_date) : subscription;
  // Classic billing shows metered items on the first invoice at nothing, and bills backdated usage on the next.
  const isClassic = subscription.billing_mode.type === "classic";
  const usage = isClassic ? usageLines(context, subscription) : isBackdated ? usageLines(context, counting) : [];
  return bill(context, isClassic ? counting : subscription, "subscription_create", [...lines, ...usage]);
}

export type Payment = Pick<StartParams, "off_session" | "payment_behavior">;

/** Finalizes a subscription's draft and tries to collect it, within the call that made it. */
export function issueNow(
  context: StripeContext,
  draft: Invoice,
  { off_session = false, payment_behavior: behavior }: Payment,
  retries: boolean,
): Invoice {
  emit(context, "invoice.created", draft);
  const open = finalize(context, {
    ...draft,
    auto_advance: retries,
    next_payment_attempt: retries ? billingTime(context) : null,
  });
  if (open.status !== "open") return open;
  if (behavior === "default_incomplete")
    return invoices.put(context, { ...open, auto_advance: false, next_payment_attempt: null });
  if (!methodFor(context, open) && (!retries || behavior === "error_if_incomplete")) {
    invalid(
      "This customer has no attached payment source or default payment method. Please consider adding a default payment method. For more information, visit https://stripe.com/docs/billing/subscriptions/payment-methods-setting#payment-method-priority.",
      { code: "resource_missing" },
    );
  }
  collect(context, open, off_session);
  const invoice = invoices.require(context, open.id);
  const intent = paymentIntents.require(context, invoice._intent);
  const failure = declineIn(intent) ?? needsAction(intent, "subscription");
  if (failure && behavior === "error_if_incomplete") throw failure.undone();
  return invoice;
}

/** A subscription that charges nothing now has its customer set up a card for later, if they need to. */
function pendingSetup(context: StripeContext, subscription: Subscription): string | null {
  const method = defaultMethod(context, subscription.customer, subscription);
  if (method && (method._setUp || !needsSetUp(method))) return null;
  const intent = createSetupIntent(context, {
    customer: subscription.customer,
    payment_method_types: invoiceTypes(context, subscription.payment_settings?.payment_method_types, {
      currency: subscription.currency,
      saves: true,
    }),
    _subscription: subscription.id,
  });
  // A default that the subscription does not take, such as an unverified bank account, leaves the intent waiting for another.
  const isTaken = method && intent.payment_method_types.includes(method.type);
  return (isTaken ? confirmSetupIntent(context, intent, method, {}) : intent).id;
}

/** `later` leaves the first invoice as a draft for an hour, as a schedule does. */
export function startSubscription(
  base: StripeContext,
  customer: Customer,
  params: StartParams,
  own: Partial<Subscription> = {},
  later = params.collection_method === "send_invoice",
): Subscription {
  if (params.payment_behavior === "pending_if_incomplete")
    invalid("`pending_if_incomplete` can only be used when updating a subscription.", { param: "payment_behavior" });
  if (params.collection_method === "send_invoice" && !customer.email) {
    invalid(
      "Missing email. In order to create invoices that are sent to the customer, the customer must have a valid email.",
    );
  }
  const { subscription: drafted, draft } = draftSubscription(base, customer, params);
  const context = { ...base, editing: drafted.id };
  subscriptions.put(context, { ...drafted, ...own, status: draft && !later ? "incomplete" : drafted.status });
  if (later) issueLater(context, { subscription: drafted, draft });
  const invoice = draft && !later ? issueNow(context, draft, params, false) : undefined;

  const subscription = subscriptions.require(context, drafted.id);
  // A bank debit takes days, and the subscription does not wait for it.
  if (paymentIntents.get(context, invoice?._intent)?.status === "processing") subscription.status = drafted.status;
  if (subscription.status === "incomplete" && invoice)
    stopWaiting.schedule(context, invoice.id, billingTime(context) + PAYMENT_WINDOW);
  const chargesLater =
    subscription.status === "trialing" || subscription.items.data.some(isMetered) || (draft?.subtotal ?? 1) > 0;
  if (!later && !invoice?._intent && chargesLater)
    subscription.pending_setup_intent = pendingSetup(context, subscription);
  emit(context, "customer.subscription.created", subscriptions.put(context, subscription));
  planAhead(context, subscription);
  return subscription;
}
