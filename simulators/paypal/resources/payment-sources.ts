import { z } from "zod";
import { type Context, iso, own, unsupported } from "../../../world/index.ts";
import { passesLuhn } from "../../kit/luhn.ts";
import { invalid, notFound } from "../api/errors.ts";
import { reject } from "../api/issues.ts";
import { address, buyerDetails, language, optionalText, text, webUrl } from "../api/params.ts";
import { agreements, type Payer, payers, paymentTokens } from "../records/index.ts";

const payeePreference = z.enum(["UNRESTRICTED", "IMMEDIATE_PAYMENT_REQUIRED"]).optional();

export const experience = z.object({
  brand_name: text(127).optional(),
  locale: language.optional(),
  landing_page: z.enum(["LOGIN", "BILLING", "GUEST_CHECKOUT", "NO_PREFERENCE"]).optional(),
  shipping_preference: z.enum(["GET_FROM_FILE", "NO_SHIPPING", "SET_PROVIDED_ADDRESS"]).optional(),
  user_action: z.enum(["CONTINUE", "PAY_NOW", "SUBSCRIBE_NOW", "SETUP_NOW"]).optional(),
  payment_method_preference: payeePreference,
  payment_method: z.object({ payee_preferred: payeePreference }).optional(),
  return_url: z.url().max(4000).optional(),
  cancel_url: z.url().max(4000).optional(),
});

export const customer = z.object({
  id: z
    .string()
    .regex(/^[\w-]{1,22}$/)
    .optional(),
  merchant_customer_id: text(64).optional(),
});

const attributes = z.object({
  customer: customer.optional(),
  vault: z
    .object({
      store_in_vault: z.literal("ON_SUCCESS").optional(),
      usage_type: z.enum(["MERCHANT", "PLATFORM"]).optional(),
      customer_type: z.enum(["CONSUMER", "BUSINESS"]).optional(),
    })
    .optional(),
  verification: z.object({ method: z.string().optional() }).optional(),
});

export const card = z.object({
  name: optionalText(300),
  number: z
    .string()
    .regex(/^\d{13,19}$/)
    .optional(),
  expiry: z
    .string()
    .regex(/^\d{4}-(0[1-9]|1[0-2])$/)
    .optional(),
  security_code: z
    .string()
    .regex(/^\d{3,4}$/)
    .optional(),
  billing_address: address.optional(),
  vault_id: text(255).optional(),
  attributes: attributes.optional(),
  verification_method: z.string().optional(),
  stored_credential: z
    .object({
      payment_initiator: z.enum(["CUSTOMER", "MERCHANT"]),
      payment_type: z.enum(["ONE_TIME", "RECURRING", "UNSCHEDULED"]),
      usage: z.enum(["FIRST", "SUBSEQUENT", "DERIVED"]).optional(),
      previous_network_transaction_reference: z.object({ id: text(36) }).optional(),
    })
    .optional(),
});

export const paymentSource = z.looseObject({
  card: card.optional(),
  token: z.object({ id: text(255), type: z.enum(["BILLING_AGREEMENT", "PAYMENT_METHOD_TOKEN"]) }).optional(),
  paypal: z
    .object({
      ...buyerDetails.shape,
      vault_id: text(255).optional(),
      billing_agreement_id: text(128).optional(),
      attributes: attributes.optional(),
      experience_context: experience
        .extend({ order_update_callback_config: z.object({ callback_url: webUrl }).optional() })
        .optional(),
    })
    .optional(),
});

export type Experience = z.output<typeof experience>;
export type VaultRequest = z.output<typeof customer>;
export type PaymentSource = z.output<typeof paymentSource>;

/** What pays: a PayPal account, or a card. A card's number is never kept. */
export type Instrument =
  | { payer: string; card?: never }
  | { payer?: never; card: { name?: string; last_digits: string; expiry: string; brand: string; type: "CREDIT" } };

const BRANDS: [RegExp, string][] = [
  [/^4/, "VISA"],
  [/^(5[1-5]|2[2-7])/, "MASTERCARD"],
  [/^3[47]/, "AMEX"],
  [/^35/, "JCB"],
  [/^3[068]/, "DINERS"],
  [/^6(011|[45])/, "DISCOVER"],
];

/** In the sandbox, these cardholder names are declined with these processor codes. */
export const REJECTIONS = {
  "CCREJECT-REFUSED": "0500",
  "CCREJECT-SF": "9500",
  "CCREJECT-EC": "5400",
  "CCREJECT-IRC": "5180",
  "CCREJECT-IF": "5120",
  "CCREJECT-LS": "9520",
  "CCREJECT-IA": "1330",
  "CCREJECT-BANK_ERROR": "5100",
  "CCREJECT-CVV_F": "00N7",
};

const hasExpired = ({ now }: Context, expiry: string): boolean => expiry < iso(now).slice(0, 7);

export function cardInstrument(context: Context, given: z.output<typeof card>): Instrument {
  const { name, number, expiry, security_code } = given;
  const field = "/payment_source/card";
  if ([given.verification_method, given.attributes?.verification?.method].includes("SCA_ALWAYS"))
    unsupported(context, "3-D Secure");
  if (!number || !expiry)
    invalid(`${field}/${number ? "expiry" : "number"}`, "A card needs this.", "MISSING_REQUIRED_PARAMETER");
  if (!passesLuhn(number)) invalid(`${field}/number`, "The card's number is not valid.");
  if (hasExpired(context, expiry)) reject("CARD_EXPIRED", `${field}/expiry`);
  const brand = BRANDS.find(([prefix]) => prefix.test(number))?.[1] ?? "UNKNOWN";
  if (security_code && security_code.length !== (brand === "AMEX" ? 4 : 3))
    reject("INVALID_SECURITY_CODE_LENGTH", `${field}/security_code`);
  return { card: { name, last_digits: number.slice(-4), expiry, brand, type: "CREDIT" } };
}

/** The instrument that a source can be charged through at once. Undefined if the buyer must approve first. */
export function instrumentOf(
  context: Context,
  { card, token, paypal, ...others }: PaymentSource,
): Instrument | undefined {
  const kinds = [card, token, paypal, ...Object.values(others)].filter(Boolean);
  if (kinds.length !== 1) reject(kinds.length > 1 ? "ONLY_ONE_PAYMENT_SOURCE_ALLOWED" : "NO_PAYMENT_SOURCE_PROVIDED");
  for (const kind of Object.keys(others)) unsupported(context, `the payment source ${kind.slice(0, 40)}`);
  if (paypal?.experience_context?.order_update_callback_config) unsupported(context, "shipping callbacks");

  const agreementId = token?.type === "BILLING_AGREEMENT" ? token.id : paypal?.billing_agreement_id;
  if (agreementId) {
    const agreement = agreements.get(context, agreementId) ?? reject("BILLING_AGREEMENT_NOT_FOUND");
    if (agreement.state !== "ACTIVE") reject("AGREEMENT_ALREADY_CANCELLED");
    return { payer: agreement.payer_id };
  }
  const vaultId = token?.id ?? card?.vault_id ?? paypal?.vault_id;
  if (!vaultId) return card && cardInstrument(context, card);
  const saved = (paymentTokens.get(context, vaultId) ?? notFound("vault_id", vaultId, "body"))._instrument;
  if (saved.card ? paypal : card) reject("MISMATCHED_VAULT_ID_TO_PAYMENT_SOURCE");
  if (saved.card && hasExpired(context, saved.card.expiry)) reject("CARD_EXPIRED");
  return saved;
}

export const payerOf = (context: Context, instrument: Instrument | undefined): Payer | undefined =>
  instrument?.payer ? payers.require(context, instrument.payer) : undefined;

const rejectionOf = ({ card }: Instrument): string | undefined => own(REJECTIONS, card?.name);

export function fundingOf(context: Context, instrument: Instrument): Payer["funding"] {
  if (!instrument.card) return payers.require(context, instrument.payer).funding;
  return rejectionOf(instrument) || hasExpired(context, instrument.card.expiry) ? "declined" : "good";
}

/** What an authorization or a capture says of its instrument. */
export interface InstrumentOutcome {
  seller_protection: { status: "ELIGIBLE" | "NOT_ELIGIBLE"; dispute_categories?: string[] };
  processor_response: { response_code: string } | undefined;
}

export function instrumentOutcome(instrument: Instrument): InstrumentOutcome {
  // PayPal protects a seller only in payments from a PayPal account.
  if (instrument.card) {
    return {
      seller_protection: { status: "NOT_ELIGIBLE" },
      processor_response: { response_code: rejectionOf(instrument) ?? "0000" },
    };
  }
  const dispute_categories = ["ITEM_NOT_RECEIVED", "UNAUTHORIZED_TRANSACTION"];
  return { seller_protection: { status: "ELIGIBLE", dispute_categories }, processor_response: undefined };
}
