import { isRecord, own, valueAt } from "../../world/index.ts";
import { predates, type StripeContext } from "./api/context.ts";
import { sublist } from "./objects.ts";
import { charges, coupons, discounts, prices, refunds } from "./records.ts";
import { planOf } from "./resources/catalog/plan-view.ts";
import { newest } from "./views.ts";

type Fields = Record<string, unknown>;

interface VersionChange {
  /** The version that made the change. */
  version: string;
  object: string;
  /** The fields that it added. */
  added?: string[];
  /** The fields that it removed or changed, as they were. */
  before?: (fields: Fields, context: StripeContext) => Fields;
}

const at = (fields: unknown, path: string): unknown => valueAt(fields, path) ?? null;
const listAt = (fields: unknown, path: string): unknown[] => [valueAt(fields, path) ?? []].flat();
const totalOf = (parts: unknown[]): number =>
  parts.reduce((total: number, part) => total + Number(at(part, "amount")), 0);

const taxAmounts = (taxes: unknown[]): Fields[] =>
  taxes.map((tax) => ({
    amount: at(tax, "amount"),
    inclusive: at(tax, "tax_behavior") === "inclusive",
    tax_rate: at(tax, "tax_rate_details.tax_rate"),
    taxability_reason: at(tax, "taxability_reason") === "not_available" ? null : at(tax, "taxability_reason"),
    taxable_amount: at(tax, "taxable_amount"),
  }));

function lineTaxes(line: Fields): Fields {
  const tax_amounts = taxAmounts(listAt(line, "taxes"));
  const amount_excluding_tax = Number(line.amount) - totalOf(tax_amounts.filter(({ inclusive }) => inclusive));
  const unit_amount_excluding_tax = line.quantity
    ? String(Math.round((amount_excluding_tax / Number(line.quantity)) * 1e6) / 1e6)
    : null;
  return { amount_excluding_tax, tax_amounts, unit_amount_excluding_tax };
}

function priceAndPlan(fields: Fields, context: StripeContext): Fields {
  const price = prices.get(context, String(at(fields, "pricing.price_details.price"))) ?? null;
  return { plan: price?.recurring ? planOf(price) : null, price };
}

const onlyDiscount = (fields: Fields, context: StripeContext): unknown =>
  discounts.get(context, String(at(fields, "discounts.0"))) ?? null;

const UI_MODES = { elements: "custom", embedded_page: "embedded", hosted_page: "hosted" };

/** Newest first, since each undoes its change to what the ones above it left. */
const CHANGES: VersionChange[] = [
  {
    version: "2026-03-25",
    object: "checkout.session",
    before: (session) => ({ ui_mode: own(UI_MODES, String(session.ui_mode)) ?? session.ui_mode }),
  },

  {
    version: "2025-09-30",
    object: "discount",
    added: ["source"],
    before: (discount) => ({ coupon: discount._coupon }),
  },
  {
    version: "2025-09-30",
    object: "promotion_code",
    added: ["promotion"],
    before: (code, context) => ({ coupon: coupons.get(context, String(at(code, "promotion.coupon"))) ?? code._coupon }),
  },

  { version: "2025-03-31", object: "payment_intent", before: (intent) => ({ invoice: at(intent, "_invoice") }) },
  { version: "2025-03-31", object: "charge", before: (charge) => ({ invoice: at(charge, "_invoice") }) },
  {
    version: "2025-03-31",
    object: "price",
    before: ({ recurring }) => ({
      recurring: isRecord(recurring)
        ? { aggregate_usage: recurring.usage_type === "metered" && !recurring.meter ? "sum" : null, ...recurring }
        : null,
    }),
  },
  {
    version: "2025-03-31",
    object: "plan",
    before: (plan) => ({ aggregate_usage: plan.usage_type === "metered" && !plan.meter ? "sum" : null }),
  },
  {
    version: "2025-03-31",
    object: "subscription",
    before: (subscription, context) => ({
      current_period_end: at(subscription, "items.data.0.current_period_end"),
      current_period_start: at(subscription, "items.data.0.current_period_start"),
      discount: onlyDiscount(subscription, context),
    }),
  },
  {
    version: "2025-03-31",
    object: "subscription_schedule",
    before: (schedule) => ({
      phases: listAt(schedule, "phases").map((phase) =>
        Object.assign({ coupon: at(phase, "discounts.0.coupon") }, phase),
      ),
    }),
  },
  {
    version: "2025-03-31",
    object: "invoice",
    added: ["parent", "total_taxes"],
    before: (invoice, context) => ({
      application_fee_amount: at(invoice, "_applicationFee"),
      charge: at(invoice, "_charge"),
      discount: onlyDiscount(invoice, context),
      paid: invoice.status === "paid",
      paid_out_of_band: invoice._paidOutOfBand === true,
      payment_intent: at(invoice, "_intent"),
      quote: at(invoice, "parent.quote_details.quote"),
      subscription: at(invoice, "parent.subscription_details.subscription"),
      subscription_details: { metadata: at(invoice, "parent.subscription_details.metadata") },
      tax: listAt(invoice, "total_taxes").length > 0 ? totalOf(listAt(invoice, "total_taxes")) : null,
      total_tax_amounts: taxAmounts(listAt(invoice, "total_taxes")),
      transfer_data: at(invoice, "_transfer"),
    }),
  },
  {
    version: "2025-03-31",
    object: "line_item",
    added: ["parent", "pricing", "taxes"],
    before(line, context) {
      const details = at(line, "parent.invoice_item_details") ?? at(line, "parent.subscription_item_details");
      return {
        ...priceAndPlan(line, context),
        ...lineTaxes(line),
        invoice_item: at(details, "invoice_item") ?? undefined,
        proration: at(details, "proration"),
        proration_details: at(details, "proration_details"),
        subscription: at(details, "subscription"),
        subscription_item: at(details, "subscription_item") ?? undefined,
        tax_rates: line._taxRates,
        type: at(details, "invoice_item") ? "invoiceitem" : "subscription",
      };
    },
  },
  {
    version: "2025-03-31",
    object: "invoiceitem",
    added: ["parent", "pricing"],
    before(item, context) {
      const decimal = at(item, "pricing.unit_amount_decimal");
      return {
        ...priceAndPlan(item, context),
        subscription: at(item, "parent.subscription_details.subscription"),
        subscription_item: at(item, "parent.subscription_details.subscription_item") ?? undefined,
        unit_amount: /^-?\d+$/.test(String(decimal)) ? Number(decimal) : null,
        unit_amount_decimal: decimal,
      };
    },
  },
  {
    version: "2025-03-31",
    object: "credit_note",
    added: ["total_taxes"],
    before: (note) => ({ refund: at(note, "refunds.0.refund"), tax_amounts: taxAmounts(listAt(note, "total_taxes")) }),
  },
  { version: "2025-03-31", object: "credit_note_line_item", added: ["taxes"], before: lineTaxes },
  {
    version: "2025-03-31",
    object: "checkout.session",
    before: (session) => ({ shipping_details: at(session, "collected_information.shipping_details") }),
  },

  { version: "2024-04-10", object: "product", before: (product) => ({ features: product.marketing_features }) },
  { version: "2024-04-10", object: "invoice", before: () => ({ rendering_options: null }) },

  {
    version: "2022-11-15",
    object: "charge",
    before: ({ id }, context) => ({
      refunds: newest(context, refunds, ["charge", String(id)], `/v1/charges/${id}/refunds`),
    }),
  },
  {
    version: "2022-11-15",
    object: "payment_intent",
    before: ({ id, latest_charge }, context) => ({
      charges: sublist(`/v1/charges?payment_intent=${id}`, [charges.get(context, String(latest_charge)) ?? []].flat()),
    }),
  },
];

/** Whether any object had another shape in the caller's API version. */
export const isReshaped = (context: StripeContext): boolean => predates(context, CHANGES[0]?.version ?? "");

/** Turns an object into what it was in the caller's API version. */
export function reshape(context: StripeContext, fields: Fields): void {
  for (const { version, object, added = [], before } of CHANGES) {
    if (!predates(context, version)) return;
    if (object !== fields.object) continue;
    Object.assign(fields, before?.(fields, context));
    for (const name of added) fields[name] = undefined;
  }
}
