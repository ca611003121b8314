import { z } from "zod";
import { type Action, action, refuse } from "../../world/index.ts";
import type { StripeContext } from "./api/context.ts";
import { StripeError } from "./api/errors.ts";
import { actingAs } from "./api/pages.ts";
import { addressFields, optional, type ParamsOf, type Shape } from "./api/params.ts";
import { present } from "./api/present.ts";
import type { ApiObject } from "./api/resource.ts";
import { accounts, charges, checkoutSessions, disputes, invoices, paymentLinks, portalSessions } from "./records.ts";
import { resumeHeld, submitCheckout } from "./resources/checkout/attempt.ts";
import { cardNamed } from "./resources/checkout/forms.ts";
import { payInvoice } from "./resources/checkout/invoice-page.ts";
import { openLink } from "./resources/checkout/payment-links.ts";
import { portalStep, usePortal } from "./resources/checkout/portal-steps.ts";
import { verify } from "./resources/connect/account-state.ts";
import { completeOnboarding } from "./resources/connect/onboarding.ts";
import { submitVerification, verifications } from "./resources/identity/verification-sessions.ts";
import { authenticate } from "./resources/payments/authentication.ts";
import { book } from "./resources/payments/balance.ts";
import { decideDispute, openDispute } from "./resources/payments/disputes.ts";
import { changeSettings, merchantOf, settingChanges, settingsOf } from "./settings.ts";

const account = z.string().optional().describe("The connected account that the object belongs to");

const card = z.string().default("pm_card_visa").describe("A test card's number or ready-made id, or a payment method");
const outcome = z
  .enum(["complete", "fail"])
  .default("complete")
  .describe("What the customer does if asked for 3-D Secure");

/** An action answers with a Stripe object, and is refused in the control API's format. */
function stripeAction<Fields extends Shape>(
  name: string,
  summary: string,
  fields: Fields,
  run: (context: StripeContext, params: ParamsOf<Fields>) => ApiObject,
): Action {
  const scope = z.looseObject({ account });
  return action({
    name,
    summary,
    params: z.strictObject<Fields>({ account, ...fields }),
    run(base, params) {
      try {
        const context = { ...actingAs(base, scope.parse(params).account), version: settingsOf(base).api_version };
        return present(context, run(context, params));
      } catch (error) {
        if (!(error instanceof StripeError)) throw error;
        return refuse(error.reply.status === 404 ? 404 : 400, error.error.message);
      }
    },
  });
}

export const actions = [
  action({
    name: "configure",
    summary: "Changes what a real account sets in the Dashboard",
    params: settingChanges,
    run: changeSettings,
  }),

  stripeAction(
    "authenticate",
    "The customer completes or fails 3-D Secure for a payment intent or a setup intent",
    { intent: z.string(), outcome },
    (context, { intent, outcome }) => authenticate(context, intent, outcome === "complete"),
  ),

  stripeAction(
    "complete_checkout",
    "A buyer fills in and submits a Checkout session, or opens a payment link and does so",
    {
      session: z.string().describe("The id of a Checkout session or of a payment link"),
      card,
      authentication: outcome,
      email: z.string().default("buyer@example.com"),
      ...optional({
        name: z.string(),
        phone: z.string(),
        address: addressFields,
        promotion_code: z.string().describe("The code as a buyer types it"),
        shipping_rate: z.string(),
        custom_fields: z.record(z.string(), z.string()),
        amount: z.int().describe("For a price with `custom_unit_amount`. Its preset by default"),
        quantities: z.record(z.string(), z.int()).describe("By price id, for items with `adjustable_quantity`"),
      }),
    },
    (context, { session: id, card, authentication, ...entries }) => {
      const link = paymentLinks.get(context, id);
      const session = link ? openLink(context, link) : checkoutSessions.need(context, id);
      const { waiting } = submitCheckout(context, session, {
        entries,
        method: (details) => cardNamed(context, card, details),
      });
      const passed = authentication === "complete";
      if (waiting === session.id) resumeHeld(context, checkoutSessions.require(context, waiting), passed);
      else if (waiting) authenticate(context, waiting, passed);
      return checkoutSessions.require(context, session.id);
    },
  ),

  stripeAction(
    "pay_invoice",
    "A customer pays on an invoice's hosted page",
    { invoice: z.string(), card, authentication: outcome },
    (context, params) => {
      const intent = payInvoice(context, invoices.need(context, params.invoice), cardNamed(context, params.card));
      if (intent.next_action) authenticate(context, intent.id, params.authentication === "complete");
      return invoices.require(context, params.invoice);
    },
  ),

  stripeAction(
    "use_portal",
    "A customer does one thing in the billing portal",
    { session: z.string(), card, ...portalStep.shape },
    (context, params) =>
      usePortal(context, portalSessions.need(context, params.session), params, () => cardNamed(context, params.card)),
  ),

  stripeAction(
    "verify_identity",
    "A person submits an Identity verification session",
    { session: z.string(), outcome: outcome.describe("Whether the check passes") },
    (context, { session, outcome }) =>
      submitVerification(context, verifications.need(context, session), outcome === "complete"),
  ),

  stripeAction(
    "open_dispute",
    "A cardholder disputes a charge",
    {
      charge: z.string(),
      reason: z
        .string()
        .regex(/^[a-z_]{1,40}$/)
        .default("fraudulent"),
      inquiry: z.boolean().default(false),
    },
    (context, { charge, reason, inquiry }) => openDispute(context, charges.need(context, charge), reason, inquiry),
  ),

  stripeAction(
    "decide_dispute",
    "The card's issuer decides a dispute",
    { dispute: z.string(), outcome: z.enum(["won", "lost"]) },
    (context, { dispute, outcome }) => decideDispute(context, disputes.need(context, dispute), outcome),
  ),

  stripeAction(
    "complete_onboarding",
    "A connected account's holder gives all that is missing, and is verified",
    { account: z.string() },
    (context, { account }) => completeOnboarding(context, accounts.need(context, account)),
  ),

  stripeAction(
    "verify_account",
    "Stripe finishes its checks on a connected account, without waiting for `verification_seconds`",
    { account: z.string() },
    (context, { account }) => verify(context, accounts.need(context, account)),
  ),

  stripeAction(
    "add_funds",
    "A bank transfer tops up the available balance",
    { amount: z.int().min(1).max(99_999_999_999) },
    (context, { amount }) =>
      book(context, {
        amount,
        currency: merchantOf(context).currency,
        description: "Top-up",
        reporting_category: "topup",
        source: null,
        type: "topup",
      }),
  ),
];
