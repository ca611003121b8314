import { clockTime, DAY_SECONDS, predates, type StripeContext } from "../../api/context.ts";
import { save } from "../../api/events.ts";
import { formatMoney, share } from "../../api/money.ts";
import { type Invoice, type InvoiceLine, type Subscription, type SubscriptionItem, sublist } from "../../objects.ts";
import { customers, invoiceItems, invoices } from "../../records.ts";
import { cycleAround, formatDay, type Interval, type Period } from "./calendar.ts";
import { remainingDiscounts } from "./discounts.ts";
import { createDraft, newLine, pendingItems, reductionsOf } from "./invoice-drafts.ts";
import { blankItem } from "./invoice-items.ts";
import { usageOf } from "./meters.ts";
import { type Cost, costOf, costsOf, describeCost, pricingOf, productName, quantityOf } from "./pricing.ts";
import { price } from "./totals.ts";

/* What a subscription owes: the lines of its periods, its usage and its prorations. */

export const isMetered = (item: SubscriptionItem): boolean => item.price.recurring?.usage_type === "metered";

/** All of a subscription's items have one interval and one period. */
export const intervalOf = ({ items }: Subscription): Interval =>
  items.data[0]?.price.recurring ?? { interval: "month", interval_count: 1 };

export const periodOf = ({ items }: Subscription): Period => ({
  start: items.data[0]?.current_period_start ?? 0,
  end: items.data[0]?.current_period_end ?? 0,
});

export const withItems = (subscription: Subscription, items: SubscriptionItem[]): Subscription => ({
  ...subscription,
  items: sublist(subscription.items.url, items),
});

const cycleOf = (subscription: Subscription, time: number): Period =>
  cycleAround(
    time,
    subscription.billing_cycle_anchor,
    intervalOf(subscription),
    subscription.billing_cycle_anchor_config?.day_of_month,
  );

export const inTrial = ({ trial_end }: Subscription, time: number): boolean => (trial_end ?? 0) > time;

/** A period lasts to the end of the trial or of the billing cycle, unless the subscription is set to end sooner. */
export function withPeriodFrom(subscription: Subscription, start: number, time = start): Subscription {
  const natural = inTrial(subscription, time) ? (subscription.trial_end ?? 0) : cycleOf(subscription, time).end;
  const end = subscription.cancel_at_period_end ? natural : Math.min(natural, subscription.cancel_at ?? Infinity);
  const items = subscription.items.data.map((item) => ({
    ...item,
    current_period_start: start,
    current_period_end: end,
  }));
  return withItems(subscription, items);
}

/** A subscription without discounts of its own has its customer's. */
function discountsOf(context: StripeContext, { customer, discounts }: Subscription): string[] {
  const inherited = discounts.length === 0 ? customers.get(context, customer)?.discount : undefined;
  return inherited && (inherited.end ?? Infinity) > clockTime(context) ? [inherited.id] : discounts;
}

/** What a whole cycle of each item costs after discounts. Prorations are parts of that, and take no further discount. */
export function ratesOf(context: StripeContext, subscription: Subscription): Map<string, number> {
  const lasting = (ids: string[]): ReturnType<typeof reductionsOf> =>
    reductionsOf(context, ids).filter(({ coupon }) => coupon.duration !== "once");
  const billables = subscription.items.data.map((item) => ({
    id: item.id,
    amount: isMetered(item) ? 0 : costOf(item.price, item.quantity ?? 1, subscription.currency),
    discountable: true,
    product: item.price.product,
    reductions: lasting(item.discounts),
    taxRates: [],
  }));
  return new Map(price(billables, lasting(discountsOf(context, subscription))).map(({ id, net }) => [id, net]));
}

function discountNote(context: StripeContext, subscription: Subscription, item: SubscriptionItem): string {
  const parts = reductionsOf(context, [...item.discounts, ...discountsOf(context, subscription)])
    .filter(({ coupon }) => coupon.duration !== "once")
    .map(({ coupon }) =>
      coupon.percent_off
        ? `${coupon.percent_off.toFixed(1)}%`
        : formatMoney(coupon.amount_off ?? 0, subscription.currency),
    );
  return parts.length > 0 ? ` (with ${parts.join(" and ")} off)` : "";
}

function creditedLines(
  context: StripeContext,
  { latest_invoice }: Subscription,
  item: SubscriptionItem,
): { invoice: string; invoice_line_items: string[] } | undefined {
  const lines = invoices.get(context, latest_invoice ?? "")?.lines.data ?? [];
  const charged = lines.filter(
    (line) => line.amount > 0 && line.parent?.subscription_item_details?.subscription_item === item.id,
  );
  return latest_invoice && charged.length > 0
    ? { invoice: latest_invoice, invoice_line_items: charged.map(({ id }) => id) }
    : undefined;
}

/** Makes pending invoice items that credit or charge some items for part of a cycle, to the second. */
export function prorate(
  context: StripeContext,
  subscription: Subscription,
  items: SubscriptionItem[],
  kind: "Unused time" | "Remaining time" | "Time",
  period: Period,
): void {
  if (period.end <= period.start || inTrial(subscription, period.start)) return;
  const cycle = cycleOf(subscription, period.start);
  const rates = ratesOf(context, subscription);
  const isCredit = kind === "Unused time";
  for (const item of items.filter((candidate) => !isMetered(candidate))) {
    // Flexible billing credits what was really charged. Classic billing credits the current price, charged or not.
    const rate =
      (isCredit && subscription.billing_mode.type === "flexible" ? item._billed : undefined) ?? rates.get(item.id) ?? 0;
    const amount = share(isCredit ? -rate : rate, period.end - period.start, cycle.end - cycle.start) || 0;
    const { quantity = 1 } = item;
    const what = `${quantity === 1 ? "" : `${quantity} × `}${productName(context, item.price)}${discountNote(context, subscription, item)}`;
    const when =
      kind === "Time"
        ? `from ${formatDay(period.start)} until ${formatDay(period.end)}`
        : `after ${formatDay(period.start)}`;
    const blank = blankItem(
      context,
      { id: subscription.customer, test_clock: subscription.test_clock },
      subscription.currency,
    );
    const proration = {
      ...{
        ...blank,
        amount,
        period,
        quantity,
        description: `${kind} on ${what} ${when}`,
        discountable: false,
        proration: true,
      },
      parent: {
        subscription_details: { subscription: subscription.id, subscription_item: item.id },
        type: "subscription_details" as const,
      },
      pricing: pricingOf(item.price, null),
      quantity_decimal: String(quantity),
      tax_rates: item.tax_rates?.length ? item.tax_rates : (subscription.default_tax_rates ?? []),
      _credited: isCredit ? creditedLines(context, subscription, item) : undefined,
    };
    save(context, invoiceItems, proration, "invoiceitem.created");
  }
}

function lineFor(
  context: StripeContext,
  subscription: Subscription,
  item: SubscriptionItem,
  period: Period,
  cost: Cost,
  description?: string,
): InvoiceLine {
  const { id, currency, metadata } = subscription;
  const details = {
    invoice_item: null,
    proration: false,
    proration_details: { credited_items: null },
    subscription: id,
    subscription_item: item.id,
  };
  return newLine(context, {
    ...{ amount: cost.amount, currency, discounts: item.discounts, metadata, period, quantity: cost.quantity },
    description: description ?? describeCost(context, item.price, cost, currency),
    parent: { invoice_item_details: null, subscription_item_details: details, type: "subscription_item_details" },
    pricing: pricingOf(item.price, cost.unitAmount),
    _taxRates: item.tax_rates ?? [],
  });
}

/** Metered items are billed in arrears, for the period up to now. Usage in a trial is free. */
export function usageLines(context: StripeContext, subscription: Subscription, includingNow = false): InvoiceLine[] {
  const period = { start: periodOf(subscription).start, end: clockTime(context) };
  if (inTrial(subscription, period.start)) return [];
  return subscription.items.data.filter(isMetered).flatMap((item) => {
    const quantity = usageOf(context, subscription, item, { ...period, end: period.end + Number(includingNow) });
    return costsOf(item.price, quantity, subscription.currency).map((cost) =>
      lineFor(context, subscription, item, period, cost),
    );
  });
}

/** Licensed items are billed in advance. A period that is not a whole cycle is prorated, or else free. */
export function periodLines(context: StripeContext, subscription: Subscription, prorating = true): InvoiceLine[] {
  const period = periodOf(subscription);
  const licensed = subscription.items.data.filter((item) => !isMetered(item));
  if (inTrial(subscription, period.start)) {
    return subscription.items.data.map((item) => {
      const { price, quantity = 0 } = item;
      const description = predates(context, "2025-09-30")
        ? `Trial period for ${productName(context, price)}`
        : `Free trial for ${quantityOf(context, price, quantity)}`;
      return lineFor(context, subscription, item, period, { amount: 0, quantity, unitAmount: "0" }, description);
    });
  }
  const cycle = cycleOf(subscription, period.start);
  if (cycle.start === period.start && (cycle.end === period.end || !prorating)) {
    return licensed.flatMap((item) =>
      costsOf(item.price, item.quantity ?? 1, subscription.currency).map((cost) =>
        lineFor(context, subscription, item, period, cost),
      ),
    );
  }
  if (prorating) prorate(context, subscription, licensed, "Time", period);
  return [];
}

export function withBilledRates(
  context: StripeContext,
  subscription: Subscription,
  billed = subscription.items.data,
): Subscription {
  const rates = ratesOf(context, subscription);
  const items = subscription.items.data.map((item) =>
    billed.some(({ id }) => id === item.id) ? { ...item, _billed: rates.get(item.id) } : item,
  );
  return withItems(subscription, items);
}

export function withoutSpentDiscounts(
  context: StripeContext,
  subscription: Subscription,
  used?: string[],
): Subscription {
  const items = subscription.items.data.map((item) => ({
    ...item,
    discounts: remainingDiscounts(context, item.discounts, used),
  }));
  return { ...withItems(subscription, items), discounts: remainingDiscounts(context, subscription.discounts, used) };
}

export interface Billed {
  subscription: Subscription;
  /** Stored, but not yet announced. */
  draft?: Invoice;
}

/** Drafts an invoice of some lines and the subscription's pending items, if there are any of either. */
export function bill(
  context: StripeContext,
  subscription: Subscription,
  billing_reason: Invoice["billing_reason"],
  lines: InvoiceLine[],
  period_start = clockTime(context),
): Billed {
  const {
    id,
    collection_method,
    currency,
    days_until_due,
    invoice_settings: settings,
    metadata,
    on_behalf_of,
  } = subscription;
  const items = pendingItems(context, subscription.customer, currency, id);
  if (items.length === 0 && lines.length === 0 && !subscription.items.data.some(isMetered)) return { subscription };
  const customer = customers.require(context, subscription.customer);
  const terms = {
    ...{ billing_reason, collection_method, currency, on_behalf_of, period_start },
    custom_fields: settings.custom_fields ?? undefined,
    default_tax_rates: subscription.default_tax_rates ?? [],
    description: settings.description,
    discounts: discountsOf(context, subscription),
    due_date: days_until_due === null ? null : clockTime(context) + days_until_due * DAY_SECONDS,
    footer: settings.footer ?? undefined,
    parent: {
      quote_details: null,
      subscription_details: { metadata, subscription: id },
      type: "subscription_details" as const,
    },
    payment_settings: {
      default_mandate: null,
      payment_method_options: null,
      payment_method_types: subscription.payment_settings?.payment_method_types ?? null,
    },
  };
  const draft = createDraft(context, customer, terms, items, lines);
  const used = (draft.total_discount_amounts ?? []).filter(({ amount }) => amount > 0).map(({ discount }) => discount);
  if (customer.discount && remainingDiscounts(context, [customer.discount.id], used).length === 0) {
    customers.put(context, { ...customer, discount: null });
  }
  return { subscription: { ...withoutSpentDiscounts(context, subscription, used), latest_invoice: draft.id }, draft };
}

/** Ends the current period at the context's time, and drafts the invoice for the next. */
export function billNextPeriod(context: StripeContext, ending: Subscription): Billed {
  const current = withoutSpentDiscounts(context, ending);
  const next = withBilledRates(context, withPeriodFrom(current, clockTime(context)));
  return bill(
    context,
    next,
    "subscription_cycle",
    [...periodLines(context, next), ...usageLines(context, current)],
    periodOf(ending).start,
  );
}
