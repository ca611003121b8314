import { own, valueAt } from "../../world/index.ts";
import type { StripeContext } from "./api/context.ts";
import type { ApiObject, Resource } from "./api/resource.ts";
import { type Sublist, sublist } from "./objects.ts";
import { customers, fileLinks, refunds, sources, taxIds } from "./records.ts";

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

const stored: Include = (_context, _id, value) => value;

/** Fields that appear only when they are expanded. */
export const INCLUDABLE: Record<string, Record<string, Include | "unsupported">> = {
  customer: {
    cash_balance: "unsupported",
    invoice_credit_balance(context, id) {
      const { currency, balance } = customers.require(context, id);
      return currency ? { [currency]: -balance } : {};
    },
    sources: (context, id) => newest(context, sources, ["customer", id], `/v1/customers/${id}/sources`),
    tax: stored,
    tax_ids: (context, id) => newest(context, taxIds, ["customer", id], `/v1/customers/${id}/tax_ids`),
  },
  charge: { refunds: (context, id) => newest(context, refunds, ["charge", id], `/v1/charges/${id}/refunds`) },
  price: { currency_options: stored, tiers: stored },
  plan: { tiers: stored },
  search_result: { total_count: (_context, _id, count) => (typeof count === "function" ? count() : count) },
  coupon: { applies_to: stored, currency_options: stored },
};

/** Fields that are read from other records, and so are brought up to date on the way out. */
const LIVE: Record<string, (context: StripeContext, id: string, fields: Fields) => Fields> = {
  file: (context, id) => ({ links: newest(context, fileLinks, ["file", id], `/v1/file_links?file=${id}`) }),
};

export function refresh(context: StripeContext, fields: Fields): void {
  Object.assign(fields, own(LIVE, String(fields.object))?.(context, String(fields.id), fields));
}

/** Fields that Stripe sends and its SDK does not declare. */
const UNDECLARED: Record<string, (fields: Fields) => Fields> = {
  card: () => ({ email: null, phone: null, wallet: null }),
  charge: (charge) => ({
    destination: valueAt(charge, "transfer_data.destination") ?? null,
    dispute: charge._dispute ?? null,
    order: null,
  }),
  product: () => ({ attributes: [] }),
};

export function addUndeclared(fields: Fields): void {
  Object.assign(fields, own(UNDECLARED, String(fields.object))?.(fields));
}
