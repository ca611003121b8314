import type Stripe from "stripe";

/** An SDK type as it is stored: decimals are text, and an expandable field holds the id. */
export type Wire<T> = T extends { toFixed(places: number, direction: never): string; isZero(): boolean }
  ? string
  : T extends string
    ? T
    : T extends readonly (infer Item)[]
      ? Field<Item>[]
      : [keyof T] extends [never]
        ? T
        : { [Name in keyof T]: Field<T[Name]> };

type Field<T> = 0 extends 1 & T
  ? unknown
  : string extends T
    ? [Extract<T, string>] extends [never]
      ? T
      : Extract<T, string | null | undefined>
    : Wire<T>;

/** Names the test card or bank account behind a payment method. Absent when the number was not a test one. */
interface Tested {
  _test?: string;
}

export type Customer = Wire<Stripe.Customer>;
export type CustomerBalanceTransaction = Wire<Stripe.CustomerBalanceTransaction>;
export type TaxId = Wire<Stripe.TaxId>;
export type Card = Wire<Stripe.Card> & Tested;
export type BankAccount = Wire<Stripe.BankAccount> & Tested;
export type Token = Omit<Wire<Stripe.Token>, "card" | "bank_account"> & { card?: Card; bank_account?: BankAccount };

export type PaymentMethod = Wire<Stripe.PaymentMethod> &
  Tested & {
    /** Used without a customer, or detached, and so never usable again. */
    _spent?: boolean;
    /** Authenticated or verified for later payments. */
    _setUp?: boolean;
  };

export type PaymentError = Wire<Stripe.PaymentIntent.LastPaymentError>;

export type PaymentIntent = Wire<Stripe.PaymentIntent> & {
  _invoice?: string;
  _checkout?: string;
  _authenticated?: boolean;
  _mandate?: string;
};

export type SetupIntent = Wire<Stripe.SetupIntent> & {
  _subscription?: string;
  _checkout?: string;
  _singleUse?: { amount: number; currency: string };
};

export type SetupAttempt = Wire<Stripe.SetupAttempt>;
export type Mandate = Wire<Stripe.Mandate>;
export type Charge = Wire<Stripe.Charge> & Tested & { _invoice?: string; _dispute?: string };
export type Refund = Wire<Stripe.Refund>;
export type Dispute = Wire<Stripe.Dispute>;
export type EarlyFraudWarning = Wire<Stripe.Radar.EarlyFraudWarning>;
export type BalanceTransaction = Wire<Stripe.BalanceTransaction> & { _payout?: string };
export type Payout = Wire<Stripe.Payout>;
export type Topup = Wire<Stripe.Topup>;

export type Product = Wire<Stripe.Product>;
export type Price = Wire<Stripe.Price> & { /** Made by `price_data`, and left out of lists. */ _inline?: boolean };
export type Plan = Wire<Stripe.Plan>;
export type Coupon = Wire<Stripe.Coupon>;
export type PromotionCode = Wire<Stripe.PromotionCode>;
export type TaxRate = Wire<Stripe.TaxRate>;
export type ShippingRate = Wire<Stripe.ShippingRate>;

/** A discount outlives its coupon, so it keeps a copy. */
export type Discount = Wire<Stripe.Discount> & { _coupon: Coupon };

export type Account = Wire<Stripe.Account>;
export type Person = Wire<Stripe.Person>;
export type Transfer = Wire<Stripe.Transfer>;
export type TransferReversal = Wire<Stripe.TransferReversal>;
export type ApplicationFee = Wire<Stripe.ApplicationFee>;
export type FeeRefund = Wire<Stripe.FeeRefund>;

export type File = Wire<Stripe.File>;
export type FileLink = Wire<Stripe.FileLink>;
export type WebhookEndpoint = Wire<Stripe.WebhookEndpoint>;
export type TestClock = Wire<Stripe.TestHelpers.TestClock>;

export type Event = Omit<Stripe.EventBase, "data" | "type"> & {
  type: string;
  data: { object: object; previous_attributes?: object };
};

/** The list that an object holds, such as a subscription's items. */
export interface Sublist<T> extends Stripe.ApiList<T> {
  total_count?: number;
}

export const sublist = <T>(url: string, data: T[]): Sublist<T> => ({
  object: "list",
  data,
  has_more: false,
  total_count: data.length,
  url,
});
