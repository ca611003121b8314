import { isRecord, pageByNumber, valueAt } from "../../world/index.ts";
import type { StripeContext } from "./api/context.ts";
import type { ApiObject, Resource } from "./api/resource.ts";
import { type Sublist, sublist } from "./objects.ts";
import {
  checkoutSessions,
  customers,
  fileLinks,
  invoicePayments,
  invoices,
  paymentIntents,
  paymentLinks,
  prices,
  refunds,
  sources,
  subscriptions,
  taxIds,
} from "./records.ts";
import { planOf } from "./resources/catalog/plan-view.ts";
import { customerTax } from "./resources/tax/locations.ts";

type Fields = Record<string, unknown>;
type Include = (context: StripeContext, id: string, stored: unknown) => unknown;

/** The ten newest records that belong to an object. */
export function newest<T extends ApiObject, Index extends string>(
  context: StripeContext,
  resource: Resource<T, Index>,
  where: [Index, string],
  url: string,
): Sublist<T> {
  const { records, next } = resource.page(context, { where, reverse: true, limit: 10 });
  return { ...sublist(url, records), has_more: next !== undefined, total_count: resource.count(context, { where }) };
}

function firstPage(list: unknown): unknown {
  if (!isRecord(list) || !Array.isArray(list.data)) return list;
  const { records, hasMore } = pageByNumber(list.data, { limit: 10 });
  return { ...list, data: records, has_more: hasMore };
}

const stored: Include = (_context, _id, value) => value;
const storedList: Include = (_context, _id, value) => value ?? [];

/** Fields that appear only when they are expanded. */
export const INCLUDABLE: Record<string, Record<string, Include | "unsupported">> = {
  customer: {
    cash_balance: "unsupported",
    invoice_credit_balance(context, id) {
      const { currency, balance } = customers.require(context, id);
      return currency ? { [currency]: -balance } : {};
    },
    sources: (context, id) => newest(context, sources, ["customer", id], `/v1/customers/${id}/sources`),
    subscriptions(context, id) {
      const running = subscriptions
        .all(context, { where: ["customer", id], reverse: true })
        .filter(({ ended_at }) => !ended_at);
      return firstPage(sublist(`/v1/customers/${id}/subscriptions`, running));
    },
    tax(context, id, kept) {
      const customer = customers.get(context, id);
      return customer ? customerTax(context, customer) : kept;
    },
    tax_ids: (context, id) => newest(context, taxIds, ["customer", id], `/v1/customers/${id}/tax_ids`),
  },
  charge: { refunds: (context, id) => newest(context, refunds, ["charge", id], `/v1/charges/${id}/refunds`) },
  invoice: {
    confirmation_secret(context, id) {
      const intent = paymentIntents.get(context, invoices.get(context, id)?._intent);
      return intent ? { client_secret: intent.client_secret, type: "payment_intent" } : null;
    },
    payments: (context, id) => newest(context, invoicePayments, ["invoice", id], "/v1/invoices/payments"),
  },
  "checkout.session": {
    line_items: (context, id) =>
      firstPage(sublist(`/v1/checkout/sessions/${id}/line_items`, checkoutSessions.require(context, id)._items)),
  },
  payment_link: {
    line_items: (context, id) =>
      firstPage(sublist(`/v1/payment_links/${id}/line_items`, paymentLinks.require(context, id)._items)),
  },
  item: { discounts: storedList, taxes: storedList },
  quote: { line_items: (_context, _id, items) => firstPage(items) },
  "tax.calculation": { line_items: (_context, _id, items) => firstPage(items) },
  "tax.calculation_line_item": { tax_breakdown: stored },
  "tax.transaction": { line_items: (_context, _id, items) => firstPage(items) },
  "issuing.card": { cvc: stored, number: stored },
  "issuing.transaction": { purchase_details: stored },
  "identity.verification_session": { verified_outputs: stored },
  price: { currency_options: stored, tiers: stored },
  plan: { tiers: stored },
  search_result: { total_count: (_context, _id, count) => (typeof count === "function" ? count() : count) },
  coupon: { applies_to: stored, currency_options: stored },
};

/** Fields that are read from other records, and so are brought up to date on the way out. */
const LIVE: Record<string, (context: StripeContext, id: string, fields: Fields) => Fields> = {
  subscription_item(context, _, item) {
    const price = prices.get(context, String(valueAt(item, "price.id")));
    return price ? { plan: planOf(price), price } : {};
  },
  file: (context, id) => ({ links: newest(context, fileLinks, ["file", id], `/v1/file_links?file=${id}`) }),
};

/** Fields that follow from an object's others. Most are ones that Stripe sends and its SDK does not declare. */
const DERIVED: Record<string, (fields: Fields) => Fields> = {
  card: () => ({ email: null, phone: null, wallet: null }),
  charge: (charge) => ({
    ...(typeof charge._sender === "string" && { source: { id: charge._sender, object: "account" } }),
    destination: valueAt(charge, "transfer_data.destination") ?? null,
    dispute: charge._dispute ?? null,
    order: null,
  }),
  credit_note: (note) => ({ lines: firstPage(note.lines) }),
  line_item: ({ parent }) => ({
    parent: isRecord(parent) ? { ...parent, license_fee_subscription_details: null } : parent,
  }),
  invoice: (invoice) => ({ lines: firstPage(invoice.lines) }),
  payment_intent: () => ({ shared_payment_granted_token: null }),
  payment_method: () => ({ shared_payment_granted_token: null }),
  product: () => ({ attributes: [] }),
  dispute: (dispute) => ({ balance_transaction: valueAt(dispute, "balance_transactions.0.id") ?? null }),
  subscription(subscription) {
    const only = valueAt(subscription, "items.data.length") === 1 ? valueAt(subscription, "items.data.0") : undefined;
    return { plan: valueAt(only, "plan") ?? null, quantity: only ? (valueAt(only, "quantity") ?? 1) : null };
  },
};

/** Hashes that appear only when they are expanded within another, by type and then by the path to them. */
const INCLUDABLE_WITHIN: Record<string, [parent: string, name: string]> = {
  "checkout.session": ["total_details", "breakdown"],
  quote: ["total_details", "breakdown"],
  "tax.calculation": ["shipping_cost", "tax_breakdown"],
};

/** All that showing an object of one type adds to its stored fields, or takes from them. */
export interface View {
  live: (typeof LIVE)[string] | undefined;
  derived: (typeof DERIVED)[string] | undefined;
  includable: [name: string, include: Include | "unsupported"][];
  includableWithin: [parent: string, name: string] | undefined;
}

/** A type that is not here is shown as it is stored. */
export const VIEWS = new Map(
  Object.keys({ ...LIVE, ...DERIVED, ...INCLUDABLE, ...INCLUDABLE_WITHIN }).map((type): [string, View] => [
    type,
    {
      live: LIVE[type],
      derived: DERIVED[type],
      includable: Object.entries(INCLUDABLE[type] ?? {}),
      includableWithin: INCLUDABLE_WITHIN[type],
    },
  ]),
);
