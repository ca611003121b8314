import { derive, own, UPPER_ALPHANUMERIC } from "../../../../world/index.ts";
import type { StripeContext } from "../../api/context.ts";
import { invalid, missingParam } from "../../api/errors.ts";
import type { ParamsOf } from "../../api/params.ts";
import { hash, integerIn, optional, options, text } from "../../api/params.ts";
import type { Charge, PaymentMethod, SetupAttempt } from "../../objects.ts";
import { paymentMethods } from "../../records.ts";
import { sepaOutcome } from "./test-debits.ts";
import { fingerprintOf } from "./tokens.ts";

/* What payment methods other than cards and US bank accounts hold, and what their charges and setups show of them. */

const empty = options({});
const bank = options({ bank: text });

export const methodDetailFields = optional({
  affirm: empty,
  afterpay_clearpay: empty,
  amazon_pay: empty,
  bancontact: empty,
  blik: empty,
  cashapp: empty,
  customer_balance: empty,
  eps: bank,
  ideal: bank,
  klarna: options({ dob: hash({ day: integerIn(1, 31), month: integerIn(1, 12), year: integerIn(1900, 9999) }) }),
  link: empty,
  p24: bank,
  paypal: empty,
  revolut_pay: empty,
  sepa_debit: hash({ iban: text }),
});

/** Where an IBAN holds its bank's code and its branch's, as their lengths after the check digits. */
const IBAN_LAYOUTS: Record<string, [bank: number, branch: number]> = {
  AT: [5, 0],
  BE: [3, 0],
  DE: [8, 0],
  ES: [4, 4],
  FR: [5, 5],
  GB: [4, 6],
  IE: [4, 6],
};

function isIban(iban: string): boolean {
  if (!/^[A-Z]{2}\d\d[A-Z0-9]{11,30}$/.test(iban)) return false;
  const digits = (iban.slice(4) + iban.slice(0, 4)).replace(/[A-Z]/g, (letter) => String(Number.parseInt(letter, 36)));
  return BigInt(digits) % 97n === 1n;
}

export function sepaAccount(context: StripeContext, typed: string): Pick<PaymentMethod, "sepa_debit" | "_test"> {
  const iban = typed.replaceAll(" ", "").toUpperCase();
  const param = "sepa_debit[iban]";
  if (!isIban(iban)) invalid("The IBAN you entered is invalid.", { code: "invalid_bank_account_iban", param });
  if (iban.endsWith("0066666"))
    invalid("This bank account cannot be debited.", { code: "bank_account_unusable", param });
  const country = iban.slice(0, 2);
  const [bankLength, branchLength] = own(IBAN_LAYOUTS, country) ?? [4, 0];
  const sepa_debit = {
    bank_code: iban.slice(4, 4 + bankLength),
    branch_code: iban.slice(4 + bankLength, 4 + bankLength + branchLength),
    country,
    fingerprint: fingerprintOf(context, iban),
    generated_from: { charge: null, setup_attempt: null },
    last4: iban.slice(-4),
  };
  return { sepa_debit, _test: sepaOutcome(iban) };
}

const DUTCH_BICS: Record<string, string> = {
  abn_amro: "ABNANL2A",
  asn_bank: "ASNBNL21",
  bunq: "BUNQNL2A",
  ing: "INGBNL2A",
  knab: "KNABNL2H",
  rabobank: "RABONL2U",
};

/** A new method's own hash, such as `ideal`, and how it behaves. */
export function ownDetails(
  context: StripeContext,
  type: string,
  params: ParamsOf<typeof methodDetailFields>,
  email: string | null,
): Partial<PaymentMethod> {
  if (type === "sepa_debit") return sepaAccount(context, (params.sepa_debit ?? missingParam("sepa_debit")).iban);
  const details: Record<string, object> = {
    cashapp: { buyer_id: null, cashtag: null },
    eps: { bank: params.eps?.bank ?? null },
    ideal: { bank: params.ideal?.bank ?? null, bic: own(DUTCH_BICS, params.ideal?.bank) ?? null },
    link: { email },
    p24: { bank: params.p24?.bank ?? null },
    paypal: { country: null, payer_email: null, payer_id: null },
  };
  return { [type]: own(details, type) ?? {}, _test: "success" };
}

/** The test account that pays through a bank's own page. */
export const PAYER_IBANS: Record<string, string> = { bancontact: "BE62510007547061", ideal: "NL39RABO0300065264" };

/** What a wallet or a bank tells of its customer once they have approved. */
export function withPayer(context: StripeContext, method: PaymentMethod): PaymentMethod {
  const { billing_details: billing, cashapp, ideal, paypal } = method;
  const payer_id = derive(context, method.id).text(13, UPPER_ALPHANUMERIC);
  return {
    ...method,
    ...(cashapp && { cashapp: { buyer_id: "test_buyer_id", cashtag: "$test_cashtag" } }),
    ...(ideal && !ideal.bank && { ideal: { bank: "rabobank", bic: "RABONL2U" } }),
    ...(paypal && { paypal: { country: billing.address?.country ?? "FR", payer_email: billing.email, payer_id } }),
  };
}

type Details = NonNullable<Charge["payment_method_details"]>;

function bankPayer(context: StripeContext, method: PaymentMethod): Partial<Details["ideal" | "bancontact"]> {
  const generated = paymentMethods.get(context, method._generated);
  return {
    ...(method.ideal ?? { bank_code: "VAPE", bank_name: "VAN DE PUT & CO", bic: "VAPEBE22", preferred_language: "en" }),
    generated_sepa_debit: generated?.id ?? null,
    generated_sepa_debit_mandate: generated?._mandate ?? null,
    iban_last4: own(PAYER_IBANS, method.type)?.slice(-4) ?? null,
    verified_name: method.billing_details.name,
  };
}

export const setupDetails = (
  context: StripeContext,
  method: PaymentMethod,
): SetupAttempt["payment_method_details"] => ({
  [method.type]: own(PAYER_IBANS, method.type) ? bankPayer(context, method) : {},
  type: method.type,
});

export function chargeDetails(
  context: StripeContext,
  chargeId: string,
  method: PaymentMethod,
  mandate: string | undefined,
): Charge["payment_method_details"] {
  const { type, billing_details: billing } = method;
  const transaction_id = derive(context, chargeId).uuid();
  const country = billing.address?.country ?? "US";
  const { generated_from: _, ...sepa } = method.sepa_debit ?? {};
  const details: { [Type in keyof Details]?: () => Partial<Details[Type]> } = {
    affirm: () => ({ transaction_id }),
    afterpay_clearpay: () => ({ order_id: transaction_id, reference: null }),
    amazon_pay: () => ({ transaction_id }),
    bancontact: () => bankPayer(context, method),
    blik: () => ({ buyer_id: null }),
    cashapp: () => ({ ...method.cashapp, transaction_id }),
    eps: () => ({ ...method.eps, verified_name: billing.name }),
    ideal: () => ({ ...bankPayer(context, method), transaction_id }),
    klarna: () => ({
      payer_details: { address: { country } },
      payment_method_category: "pay_in_installments",
      preferred_locale: "en-US",
    }),
    link: () => ({ country }),
    p24: () => ({ ...method.p24, reference: transaction_id, verified_name: billing.name }),
    paypal: () => ({
      ...method.paypal,
      payer_name: billing.name,
      seller_protection: { dispute_categories: ["product_not_received", "fraudulent"], status: "eligible" },
      transaction_id,
    }),
    revolut_pay: () => ({ transaction_id }),
    sepa_debit: () => ({ ...sepa, mandate: mandate ?? null }),
  };
  return { [type]: own(details, type)?.() ?? {}, type };
}
