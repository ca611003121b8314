import type { StripeContext } from "../../api/context.ts";
import { Declined, invalid, missingParam } from "../../api/errors.ts";
import { operation } from "../../api/operation.ts";
import { pageUrl } from "../../api/pages.ts";
import { natural, optional, shipping, text } from "../../api/params.ts";
import type { CheckoutSession, PaymentIntent, SetupIntent } from "../../objects.ts";
import { checkoutSessions, paymentIntents, setupIntents } from "../../records.ts";
import { declineIn } from "../payments/payment-flow.ts";
import { resolvePaymentMethod } from "../payments/payment-methods.ts";
import { amountDue, submitCheckout } from "./attempt.ts";

/* What Checkout's own page calls at Stripe. It is in no reference, but the Stripe CLI's `trigger` pays through it. */

type OfSession =
  | "cancel_url"
  | "currency"
  | "mode"
  | "payment_method_types"
  | "payment_status"
  | "redirect_on_completion"
  | "return_url"
  | "status"
  | "success_url"
  | "ui_mode";

interface PaymentPage extends Pick<CheckoutSession, "id" | "livemode" | OfSession> {
  object: "payment_page";
  payment_intent: PaymentIntent | null;
  session_id: string;
  setup_intent: SetupIntent | null;
  stripe_hosted_url: string;
  total_summary: { due: number; subtotal: number | null; total: number | null };
}

function paymentPage(context: StripeContext, session: CheckoutSession): PaymentPage {
  const { id, amount_subtotal, amount_total, status, _held } = session;
  const { currency, mode, payment_method_types, payment_status, redirect_on_completion, return_url, ui_mode } = session;
  return {
    id: id.replace("cs_test", "ppage"),
    object: "payment_page",
    cancel_url: session.cancel_url,
    currency,
    livemode: false,
    mode,
    payment_intent: paymentIntents.get(context, session.payment_intent) ?? null,
    payment_method_types,
    payment_status,
    redirect_on_completion,
    return_url,
    session_id: id,
    setup_intent: setupIntents.get(context, session.setup_intent) ?? null,
    status,
    stripe_hosted_url: pageUrl(context, _held ? "confirm" : "checkout", id),
    success_url: session.success_url,
    total_summary: {
      due: status === "open" ? amountDue(context, session) : 0,
      subtotal: amount_subtotal,
      total: amount_total,
    },
    ui_mode,
  };
}

export const paymentPageOperations = [
  operation(
    "paymentPages.retrieve",
    "GET /v1/payment_pages/{session}",
    { auxiliary: true, params: optional({ session_secret: text }) },
    (context, { session_secret }, target) => {
      const session = checkoutSessions.need(context, target.session);
      if (session_secret && session_secret !== session.client_secret)
        invalid("The client secret does not match the Checkout Session.", { param: "session_secret" });
      return paymentPage(context, session);
    },
  ),

  operation(
    "paymentPages.confirm",
    "POST /v1/payment_pages/{session}/confirm",
    { auxiliary: true, params: optional({ expected_amount: natural, payment_method: text, shipping }) },
    (context, params, { session: id }) => {
      const open = checkoutSessions.need(context, id);
      const method = params.payment_method && resolvePaymentMethod(context, params.payment_method, "payment_method");
      const { address, email, name, phone } = method ? method.billing_details : {};
      const { declined } = submitCheckout(context, open, {
        entries: {
          address: address ?? undefined,
          email: email ?? undefined,
          name: name ?? undefined,
          phone: phone ?? undefined,
          shipping: params.shipping,
        },
        method: () => method || missingParam("payment_method"),
        expected: params.expected_amount,
      });
      const session = checkoutSessions.require(context, id);
      if (!declined) return paymentPage(context, session);
      const intent = paymentIntents.get(context, session.payment_intent);
      return (intent && declineIn(intent)) ?? new Declined({ code: "card_declined", message: declined });
    },
  ),
];
