import { type Context, iso, SELF } from "../../../world/index.ts";
import { link } from "../api/operation.ts";
import { type Money, minor, money, total } from "../money.ts";
import { type Refund, schema, stamp } from "../records.ts";
import { emit } from "../webhooks.ts";
import type { InvoiceFields } from "./totals.ts";

export const INVOICES = "/v2/invoicing/invoices";
export const STATUSES = [
  ...["DRAFT", "SCHEDULED", "SENT", "UNPAID", "CANCELLED", "PAYMENT_PENDING"],
  ...["PAID", "MARKED_AS_PAID", "PARTIALLY_PAID", "REFUNDED", "MARKED_AS_REFUNDED", "PARTIALLY_REFUNDED"],
] as const;

interface Entry {
  type: "PAYPAL" | "EXTERNAL";
  method: string;
  amount: Money;
}

export interface Invoice extends Omit<InvoiceFields, "items" | "amount"> {
  id: string;
  status: (typeof STATUSES)[number];
  detail: InvoiceFields["detail"] & {
    invoice_number: string;
    invoice_date: string;
    metadata: {
      create_time: string;
      last_update_time?: string;
      first_sent_time?: string;
      last_sent_time?: string;
      cancel_time?: string;
    };
  };
  items: object[];
  amount: Money;
  due_amount: Money;
  payments: {
    paid_amount?: Money;
    transactions: (Entry & { payment_id: string; payment_date: string; note?: string })[];
  };
  refunds: { refund_amount?: Money; transactions: (Entry & { refund_id: string; refund_date: string })[] };
  /** Its status while nothing is paid. */
  _stage: "DRAFT" | "SCHEDULED" | "SENT" | "UNPAID" | "CANCELLED";
}

export const invoices = schema.collection<Invoice, "number">("invoices", {
  indexes: { number: (invoice) => invoice.detail.invoice_number },
});

export const today = ({ now }: Context): string => iso(now).slice(0, 10);
export const payerPath = (id: string): string => `/invoice/p?id=${id}`;
export const sumOf = ({ transactions }: { transactions: Entry[] }): bigint =>
  total(transactions.map(({ amount }) => amount));
export const isPayable = ({ status }: Invoice): boolean => ["SENT", "UNPAID", "PARTIALLY_PAID"].includes(status);

export function invoiceView({ _stage, ...invoice }: Invoice): object {
  const { id, detail, payments, refunds, status } = invoice;
  const path = `${INVOICES}/${id}`;
  const isDraft = status === "DRAFT" || status === "SCHEDULED";
  const steps = isDraft ? ["send"] : status === "SENT" || status === "UNPAID" ? ["remind", "cancel"] : [];
  return {
    ...invoice,
    detail: { ...detail, metadata: { ...detail.metadata, recipient_view_url: SELF + payerPath(id) } },
    payments: payments.transactions.length > 0 ? payments : undefined,
    refunds: refunds.transactions.length > 0 ? refunds : undefined,
    links: [
      link("self", path),
      ...steps.map((step) => link(step, `${path}/${step}`, "POST")),
      ...(steps.length > 0 ? [link("replace", path, "PUT"), link("record-payment", `${path}/payments`, "POST")] : []),
      ...(isDraft ? [link("delete", path, "DELETE")] : []),
    ],
  };
}

function statusOf({ amount, payments, refunds, _stage }: Invoice): Invoice["status"] {
  const [paid, refunded] = [sumOf(payments), sumOf(refunds)];
  const isExternal = ({ type }: Entry): boolean => type === "EXTERNAL";
  if (paid === 0n) return _stage;
  if (refunded >= paid) return refunds.transactions.some(isExternal) ? "MARKED_AS_REFUNDED" : "REFUNDED";
  if (refunded > 0n) return "PARTIALLY_REFUNDED";
  if (paid < minor(amount)) return "PARTIALLY_PAID";
  return payments.transactions.some(isExternal) ? "MARKED_AS_PAID" : "PAID";
}

/** Stores an invoice with the status and sums that follow from its payments and refunds. */
export function saveInvoice(context: Context, invoice: Invoice, event?: string): Invoice {
  const { amount, payments, refunds, detail } = invoice;
  const inCurrency = (units: bigint): Money => money(units, amount.currency_code);
  const saved = invoices.put(context, {
    ...invoice,
    status: statusOf(invoice),
    detail: { ...detail, metadata: { ...detail.metadata, last_update_time: stamp(context.now) } },
    due_amount: inCurrency(minor(amount) - sumOf(payments)),
    payments: { ...payments, paid_amount: inCurrency(sumOf(payments)) },
    refunds: { ...refunds, refund_amount: inCurrency(sumOf(refunds)) },
  });
  if (event) emit(context, "INVOICING.INVOICE", event, { invoice: invoiceView(saved) });
  return saved;
}

/** Shows on an invoice that one of its PayPal payments was refunded. */
export function noteRefund(context: Context, invoiceId: string, { id, amount }: Refund): void {
  const invoice = invoices.require(context, invoiceId);
  invoice.refunds.transactions.push({
    type: "PAYPAL",
    method: "PAYPAL",
    refund_id: id,
    refund_date: today(context),
    amount,
  });
  saveInvoice(context, invoice, "REFUNDED");
}
