import { z } from "zod";
import { invalid } from "../api/errors.ts";
import {
  currenciesIn,
  divide,
  isCurrency,
  type Money,
  minor,
  money,
  percentOf,
  sum,
  taxWithin,
  times,
} from "../api/money.ts";
import {
  address,
  amount,
  date,
  email,
  language,
  name,
  nationalNumber,
  numeral,
  optionalText,
  percentage,
  phoneType,
  signedAmount,
  text,
} from "../api/params.ts";

const tax = z.object({ name: text(100), percent: percentage });
const discount = z.object({ percent: percentage.optional(), amount: signedAmount.optional() });
const contact = z.object({
  business_name: optionalText(300),
  name: name.extend({ full_name: optionalText(300) }).optional(),
  address: address.optional(),
});
const party = contact.extend({
  email_address: email.optional(),
  phones: z
    .array(
      z.object({
        country_code: z.string().regex(/^\d{1,3}$/),
        national_number: nationalNumber,
        phone_type: phoneType.optional(),
      }),
    )
    .max(10)
    .optional(),
});

const item = z.object({
  name: text(200),
  description: optionalText(1000),
  quantity: numeral(/^-?\d{1,7}(\.\d{1,5})?$/),
  unit_amount: signedAmount,
  tax: tax.optional(),
  discount: discount.optional(),
  item_date: date.optional(),
  unit_of_measure: z.enum(["QUANTITY", "HOURS", "AMOUNT"]).optional(),
});

export const invoiceFields = z.object({
  detail: z.object({
    currency_code: z.string().refine(isCurrency, "PayPal does not take this currency."),
    invoice_number: text(25).optional(),
    invoice_date: date.optional(),
    reference: optionalText(120),
    note: optionalText(4000),
    terms_and_conditions: optionalText(4000),
    memo: optionalText(500),
    payment_term: z
      .object({
        term_type: z.enum([
          "DUE_ON_RECEIPT",
          "DUE_ON_DATE_SPECIFIED",
          "NO_DUE_DATE",
          "NET_10",
          "NET_15",
          "NET_30",
          "NET_45",
          "NET_60",
          "NET_90",
        ]),
        due_date: date,
      })
      .partial()
      .optional(),
  }),
  invoicer: party
    .extend({
      website: optionalText(2048),
      tax_id: optionalText(100),
      logo_url: optionalText(2000),
      additional_notes: optionalText(400),
    })
    .optional(),
  primary_recipients: z
    .array(
      z.object({
        billing_info: party.extend({ additional_info: optionalText(40), language: language.optional() }).optional(),
        shipping_info: contact.optional(),
      }),
    )
    .max(100)
    .optional(),
  additional_recipients: z
    .array(z.union([email, z.object({ email_address: email })]))
    .max(100)
    .optional(),
  items: z.array(item).max(100).default([]),
  configuration: z
    .object({
      tax_calculated_after_discount: z.boolean().default(true),
      tax_inclusive: z.boolean().default(false),
      template_id: text(30).optional(),
      allow_tip: z.boolean().default(false),
      partial_payment: z
        .object({ allow_partial_payment: z.boolean().default(false), minimum_amount_due: amount.optional() })
        .optional(),
    })
    .prefault({}),
  amount: z
    .object({
      breakdown: z
        .object({
          discount: z.object({ invoice_discount: discount.optional() }),
          shipping: z.object({ amount, tax: tax.optional() }),
          custom: z.object({ label: text(50), amount: signedAmount.optional() }),
        })
        .partial()
        .optional(),
    })
    .optional(),
});

export type InvoiceFields = z.output<typeof invoiceFields>;

interface InvoiceTotals {
  items: InvoiceFields["items"];
  amount: Money & { breakdown: Breakdown };
}

interface Breakdown {
  item_total: Money;
  discount: { invoice_discount: z.output<typeof discount>; item_discount: Money };
  tax_total: Money;
  shipping?: { amount: Money; tax?: z.output<typeof tax> & { amount: Money } };
  custom?: { label: string; amount?: Money };
}

/** PayPal shows a discount as a negative amount, and takes it back with either sign. */
function discountOn(base: bigint, given: z.output<typeof discount> | undefined): bigint {
  const fixed = minor(given?.amount);
  return given?.percent ? percentOf(base, given.percent) : fixed < 0n ? -fixed : fixed;
}

/** Works out each line's discount and tax, and the invoice's amount. The invoice's discount is shared among the lines for tax. */
export function totalsOf(fields: InvoiceFields): InvoiceTotals {
  const currency = fields.detail.currency_code;
  if (currenciesIn(fields).some((code) => code !== currency))
    invalid("/detail/currency_code", `Every amount must be in ${currency}.`, "CURRENCY_MISMATCH");
  const inCurrency = (units: bigint): Money => money(units, currency);
  const { tax_inclusive, tax_calculated_after_discount } = fields.configuration;
  const { discount: discounts, shipping, custom } = fields.amount?.breakdown ?? {};
  const taxOn = (base: bigint, rate: { percent: string } | undefined): bigint =>
    (tax_inclusive ? taxWithin : percentOf)(base, rate?.percent ?? "0");

  const lines = fields.items.map((line) => {
    const gross = times(minor(line.unit_amount), line.quantity);
    return { line, gross, net: gross - discountOn(gross, line.discount) };
  });
  const [itemTotal, subtotal] = [sum(lines.map(({ gross }) => gross)), sum(lines.map(({ net }) => net))];
  const overall = discountOn(subtotal, discounts?.invoice_discount);
  const taxes = lines.map(({ line, gross, net }) => {
    const discounted = subtotal > 0n ? net - divide(overall * net, subtotal) : net;
    return taxOn(tax_calculated_after_discount ? discounted : gross, line.tax);
  });
  const shippingTax = taxOn(minor(shipping?.amount), shipping?.tax);
  const taxTotal = sum(taxes) + shippingTax;
  const whole = subtotal - overall + minor(shipping?.amount) + minor(custom?.amount) + (tax_inclusive ? 0n : taxTotal);
  if (whole < 0n) invalid("/amount", "An invoice's total may not be negative.");

  return {
    items: lines.map(({ line, gross, net }, at) => ({
      ...line,
      tax: line.tax && { ...line.tax, amount: inCurrency(taxes[at] ?? 0n) },
      discount: line.discount && { ...line.discount, amount: inCurrency(net - gross) },
    })),
    amount: {
      ...inCurrency(whole),
      breakdown: {
        item_total: inCurrency(itemTotal),
        discount: {
          invoice_discount: { ...discounts?.invoice_discount, amount: inCurrency(-overall) },
          item_discount: inCurrency(subtotal - itemTotal),
        },
        tax_total: inCurrency(taxTotal),
        shipping: shipping && {
          ...shipping,
          tax: shipping.tax && { ...shipping.tax, amount: inCurrency(shippingTax) },
        },
        custom,
      },
    },
  };
}
