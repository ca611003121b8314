import type { Money } from "../api/money.ts";
import type { InvoiceFields } from "../resources/invoice-totals.ts";
import { schema } from "./schema.ts";

export const INVOICE_STATUSES = [
  "DRAFT",
  "SCHEDULED",
  "SENT",
  "UNPAID",
  "CANCELLED",
  "PAYMENT_PENDING",
  "PAID",
  "MARKED_AS_PAID",
  "PARTIALLY_PAID",
  "REFUNDED",
  "MARKED_AS_REFUNDED",
  "PARTIALLY_REFUNDED",
] as const;

export interface InvoiceEntry {
  type: "PAYPAL" | "EXTERNAL";
  method: string;
  amount: Money;
}

export interface Invoice extends Omit<InvoiceFields, "items" | "amount"> {
  id: string;
  status: (typeof INVOICE_STATUSES)[number];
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
    transactions: (InvoiceEntry & { payment_id: string; payment_date: string; note?: string })[];
  };
  refunds: { refund_amount?: Money; transactions: (InvoiceEntry & { refund_id: string; refund_date: string })[] };
  /** Its status while nothing is paid. */
  _stage: "DRAFT" | "SCHEDULED" | "SENT" | "UNPAID" | "CANCELLED";
}

export const invoices = schema.collection<Invoice, "number">("invoices", {
  indexes: { number: (invoice) => invoice.detail.invoice_number },
  recipients: ["primary_recipients", "additional_recipients"],
});
