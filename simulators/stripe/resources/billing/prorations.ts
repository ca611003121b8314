import { sum } from "../../../kit/numbers.ts";
import { billingTime, type StripeContext } from "../../api/context.ts";
import { save } from "../../api/events.ts";
import { formatMoney, share } from "../../api/money.ts";
import type { InvoiceItem, Subscription, SubscriptionItem } from "../../objects.ts";
import { customers, invoiceItems, invoices } from "../../records.ts";
import { formatDay, type Period } from "./calendar.ts";
import { reductionsOf } from "./invoice-drafts.ts";
import { blankItem } from "./invoice-items.ts";
import { costOf, pricingOf, productName } from "./pricing.ts";
import { inTrial, isMetered, partsOf } from "./subscription-periods.ts";
import { price } from "./totals.ts";

/** A subscription without discounts of its own has its customer's. */
export function discountsOf(context: StripeContext, { customer, discounts }: Subscription): string[] {
  const inherited = discounts.length === 0 ? customers.view(context, customer)?.discount : undefined;
  return inherited && (inherited.end ?? Infinity) > billingTime(context) ? [inherited.id] : discounts;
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
  const lines = invoices.get(context, latest_invoice)?.lines.data ?? [];
  const charged = lines.filter(
    (line) => line.amount > 0 && line.parent?.subscription_item_details?.subscription_item === item.id,
  );
  return latest_invoice && charged.length > 0
    ? { invoice: latest_invoice, invoice_line_items: charged.map(({ id }) => id) }
    : undefined;
}

/** Leaves a charge or a credit for one of a subscription's items to its next invoice. */
export function addPendingItem(
  context: StripeContext,
  subscription: Subscription,
  item: SubscriptionItem,
  terms: Pick<InvoiceItem, "amount" | "quantity"> & Partial<InvoiceItem>,
): void {
  const { id, currency, customer, default_tax_rates, test_clock } = subscription;
  const pending: InvoiceItem = {
    ...blankItem(context, { id: customer, test_clock }, currency),
    parent: { subscription_details: { subscription: id, subscription_item: item.id }, type: "subscription_details" },
    quantity_decimal: String(terms.quantity),
    tax_rates: item.tax_rates?.length ? item.tax_rates : (default_tax_rates ?? []),
    ...terms,
  };
  save(context, invoiceItems, pending, "invoiceitem.created");
}

/** Makes pending invoice items that credit or charge some items for a span of time, to the second. */
export function prorate(
  context: StripeContext,
  subscription: Subscription,
  items: SubscriptionItem[],
  kind: "Unused time" | "Remaining time" | "Time",
  period: Period,
): void {
  if (period.end <= period.start || inTrial(subscription, period.start)) return;
  const parts = partsOf(subscription, period);
  const rates = ratesOf(context, subscription);
  const isCredit = kind === "Unused time";
  for (const item of items.filter((candidate) => !isMetered(candidate))) {
    // Flexible billing credits what was really charged. Classic billing credits the current price, charged or not.
    const rate =
      (isCredit && subscription.billing_mode.type === "flexible" ? item._billed : undefined) ?? rates.get(item.id) ?? 0;
    const amount = sum(parts, ({ part, cycle }) =>
      share(isCredit ? -rate : rate, part.end - part.start, cycle.end - cycle.start),
    );
    const { quantity = 1 } = item;
    const what = `${quantity === 1 ? "" : `${quantity} × `}${productName(context, item.price)}${discountNote(context, subscription, item)}`;
    const when =
      kind === "Time"
        ? `from ${formatDay(period.start)} until ${formatDay(period.end)}`
        : `after ${formatDay(period.start)}`;
    addPendingItem(context, subscription, item, {
      amount,
      period,
      quantity,
      description: `${kind} on ${what} ${when}`,
      discountable: false,
      pricing: pricingOf(item.price, null),
      proration: true,
      _credited: isCredit ? creditedLines(context, subscription, item) : undefined,
    });
  }
}
