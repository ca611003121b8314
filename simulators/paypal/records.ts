import { type Context, DIGITS, draw, iso, Schema, UPPER_ALPHANUMERIC } from "../../world/index.ts";
import type { Address, Name, Payee, PlatformFee } from "./api/params.ts";
import type { Experience, Instrument, VaultRequest } from "./checkout/payment-sources.ts";
import type { PurchaseUnit } from "./checkout/purchase-units.ts";
import type { Money } from "./money.ts";

export const schema = new Schema();

export const newId = (context: Context, stream: string, prefix = "", length = 17): string =>
  prefix + draw(context, stream).text(length, UPPER_ALPHANUMERIC);

/** The form of an order's or a payment's id, such as 5RX55415GL5517636. */
export function newTransactionId(context: Context, stream: string): string {
  const random = draw(context, stream);
  return [1, 2, 5, 2, 6, 1].map((length, at) => random.text(length, at % 2 ? UPPER_ALPHANUMERIC : DIGITS)).join("");
}

/** PayPal's times are in whole seconds. */
export const stamp = (instant: number): string => `${iso(instant).slice(0, -5)}Z`;

export interface Stamped {
  id: string;
  create_time: string;
  update_time: string;
}

export const stamps = ({ now }: Context): Omit<Stamped, "id"> => ({ create_time: stamp(now), update_time: stamp(now) });

/** A buyer's PayPal account. `funding` decides what becomes of their payments. */
export interface Payer {
  id: string;
  email_address: string;
  name: Name;
  address: Address;
  funding: "good" | "declined" | "pending";
}

export const payers = schema.collection<Payer, "email">("payers", {
  indexes: { email: (payer) => payer.email_address.toLowerCase() },
});

export interface Order extends Stamped {
  intent: "CAPTURE" | "AUTHORIZE";
  status: "CREATED" | "PAYER_ACTION_REQUIRED" | "APPROVED" | "COMPLETED";
  purchase_units: PurchaseUnit[];
  _experience: Experience;
  _instrument?: Instrument;
  /** Set if the payment source is to be saved, and then its token's id once it is. */
  _vault?: VaultRequest;
  _tokenId?: string;
}

export const orders = schema.collection<Order>("orders");

/** What authorizations and captures share. */
export interface Payment extends Stamped {
  amount: Money;
  invoice_id?: string;
  custom_id?: string;
  payee: Payee;
  supplementary_data?: { related_ids: { order_id: string; authorization_id?: string } };
  _instrument: Instrument;
  /** The purchase unit's reference id. */
  _unit?: string;
}

export interface Authorization extends Payment {
  status: "CREATED" | "PARTIALLY_CAPTURED" | "CAPTURED" | "VOIDED" | "DENIED" | "EXPIRED";
  expiration_time: string;
  _platformFees?: PlatformFee[];
  /** The authorization that this one renews. */
  _original?: string;
}

export const authorizations = schema.collection<Authorization, "order" | "original" | "invoice">("authorizations", {
  indexes: {
    order: (payment) => payment.supplementary_data?.related_ids.order_id,
    original: (payment) => payment._original ?? payment.id,
    invoice: (payment) => (payment.status === "DENIED" || payment.status === "VOIDED" ? undefined : payment.invoice_id),
  },
});

interface Breakdown {
  gross_amount: Money;
  paypal_fee: Money;
  platform_fees?: PlatformFee[];
  net_amount: Money;
}

export interface Capture extends Payment {
  status: "COMPLETED" | "PENDING" | "DECLINED" | "PARTIALLY_REFUNDED" | "REFUNDED";
  status_details?: { reason: string };
  final_capture: boolean;
  disbursement_mode?: "INSTANT";
  seller_receivable_breakdown?: Breakdown;
  _platformFees?: PlatformFee[];
  /** The subscription or the PayPal invoice that it pays. */
  _subscription?: string;
  _invoice?: string;
}

export const captures = schema.collection<Capture, "order" | "authorization" | "invoice" | "subscription">("captures", {
  order: (capture) => Date.parse(capture.create_time),
  indexes: {
    order: (capture) => capture.supplementary_data?.related_ids.order_id,
    authorization: (capture) => capture.supplementary_data?.related_ids.authorization_id,
    invoice: (capture) => (capture.status === "DECLINED" || capture._invoice ? undefined : capture.invoice_id),
    subscription: (capture) => capture._subscription,
  },
});

export interface Refund extends Stamped {
  capture_id: string;
  status: "COMPLETED";
  amount: Money;
  invoice_id?: string;
  custom_id?: string;
  note_to_payer?: string;
  seller_payable_breakdown: Breakdown & { total_refunded_amount: Money };
}

export const refunds = schema.collection<Refund, "capture">("refunds", {
  indexes: { capture: (refund) => refund.capture_id },
});

export interface Tracker extends Stamped {
  order_id: string;
  capture_id: string;
  tracking_number: string;
  carrier: string;
  status: "SHIPPED" | "CANCELLED";
  items?: { name?: string; quantity?: string; sku?: string }[];
}

export const trackers = schema.collection<Tracker, "capture">("trackers", {
  indexes: { capture: (tracker) => tracker.capture_id },
});

export interface PaymentToken {
  id: string;
  customer: { id: string; merchant_customer_id?: string };
  _instrument: Instrument;
}

export const paymentTokens = schema.collection<PaymentToken, "customer">("payment_tokens", {
  indexes: { customer: (token) => token.customer.id },
});

export interface SetupToken {
  id: string;
  customer: PaymentToken["customer"];
  status: "PAYER_ACTION_REQUIRED" | "APPROVED" | "VAULTED";
  _experience: Experience;
  _instrument?: Instrument;
}

export const setupTokens = schema.collection<SetupToken>("setup_tokens");

export interface Agreement extends Stamped {
  state: "ACTIVE" | "CANCELLED";
  description?: string;
  plan: { type: string; merchant_preferences: Experience };
  payer_id: string;
}

export const agreements = schema.collection<Agreement>("billing_agreements");

/** A line of the merchant's statement. */
export interface Transaction {
  id: string;
  transaction_event_code: string;
  transaction_initiation_date: string;
  transaction_amount: Money;
  fee_amount?: Money;
  ending_balance: Money;
  paypal_account_id?: string;
  paypal_reference_id?: string;
  paypal_reference_id_type?: "TXN" | "RP";
  invoice_id?: string;
  custom_field?: string;
}

const initiated = (entry: Transaction): number => Date.parse(entry.transaction_initiation_date);

export const transactions = schema.collection<Transaction, "currency">("transactions", {
  kind: "log",
  order: initiated,
  indexes: { currency: { by: (entry) => entry.transaction_amount.currency_code, order: initiated } },
});

export interface WebhookEvent {
  id: string;
  event_version: "1.0";
  create_time: string;
  resource_type: string;
  resource_version?: string;
  event_type: string;
  summary: string;
  resource: object;
}

export const events = schema.collection<WebhookEvent, "type">("events", {
  kind: "log",
  order: (event) => Date.parse(event.create_time),
  indexes: { type: (event) => event.event_type },
});
