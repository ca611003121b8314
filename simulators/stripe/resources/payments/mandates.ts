import { certain, derive, html, own, page, UPPER_ALPHANUMERIC } from "../../../../world/index.ts";
import type { StripeContext } from "../../api/context.ts";
import { newId, worldTime } from "../../api/context.ts";
import { invalid } from "../../api/errors.ts";
import { revise } from "../../api/events.ts";
import { methodType } from "../../api/method-types.ts";
import { retrieveOperation } from "../../api/operation.ts";
import { accountPage, pageUrl } from "../../api/pages.ts";
import type { ParamsOf } from "../../api/params.ts";
import type { Mandate, PaymentMethod } from "../../objects.ts";
import { mandates, paymentMethods } from "../../records.ts";
import { merchantOf } from "../../settings.ts";
import type { confirmFields } from "./intents.ts";
import { PAYER_IBANS, sepaAccount } from "./method-details.ts";
import { attach } from "./payment-methods.ts";
import type { Decline } from "./test-cards.ts";

type Acceptance = ParamsOf<typeof confirmFields>;

function mandateDetails(
  context: StripeContext,
  id: string,
  { type, paypal }: PaymentMethod,
): Partial<Mandate["payment_method_details"]["sepa_debit" | "paypal"]> {
  const reference = derive(context, id).text(16, UPPER_ALPHANUMERIC);
  if (type === "sepa_debit") return { reference, url: pageUrl(context, "mandates", id) };
  return paypal ? { billing_agreement_id: `B-${reference}`, payer_id: paypal.payer_id } : {};
}

export function createMandate(
  context: StripeContext,
  method: PaymentMethod,
  { mandate_data }: Acceptance,
  singleUse?: { amount: number; currency: string },
): Mandate {
  if (methodType(method.type).flow === "debit" && !mandate_data) {
    invalid(`When confirming with a \`${method.type}\` PaymentMethod, \`mandate_data\` is required.`, {
      param: "mandate_data",
    });
  }
  const { type = "online", accepted_at = worldTime(context), online } = mandate_data?.customer_acceptance ?? {};
  const id = newId(context, "mandate");
  return mandates.put(context, {
    id,
    object: "mandate",
    customer_acceptance: {
      accepted_at,
      ...(type === "online"
        ? { online: { ip_address: online?.ip_address ?? null, user_agent: online?.user_agent ?? null } }
        : { offline: {} }),
      type,
    },
    livemode: false,
    ...(singleUse ? { single_use: singleUse, type: "single_use" } : { multi_use: {}, type: "multi_use" }),
    payment_method: method.id,
    payment_method_details: { [method.type]: mandateDetails(context, id, method), type: method.type },
    status: "active",
  });
}

/** A debit that the customer disowns, or whose account is gone, ends its mandate. */
export function revokeMandate(context: StripeContext, id: string | undefined, { code }: Decline): void {
  const mandate = mandates.get(context, id);
  if (mandate && ["account_closed", "debit_not_authorized", "no_account"].includes(code))
    revise(context, mandates, mandate, { status: "inactive" }, "mandate.updated");
}

/** iDEAL and Bancontact pay once. Saving one makes a SEPA debit of the account that paid, and saves that. */
export function saveAsSepaDebit(context: StripeContext, method: PaymentMethod, customer: string | null): PaymentMethod {
  const sepa = {
    ...method,
    [method.type]: undefined,
    ...sepaAccount(context, certain(own(PAYER_IBANS, method.type), `IBAN for ${method.type}`)),
    id: newId(context, "pm"),
    type: "sepa_debit",
  };
  const _mandate = createMandate(context, sepa, { mandate_data: { customer_acceptance: { type: "online" } } }).id;
  const saved = paymentMethods.put(context, { ...sepa, _mandate, _setUp: true });
  if (customer) attach(context, saved, customer);
  return paymentMethods.put(context, { ...method, _generated: saved.id, _spent: true });
}

/** The id of what pays later in place of a method that has paid or been set up. */
export const reusableFor = (context: StripeContext, id: string | null | undefined): string | undefined =>
  paymentMethods.get(context, id)?._generated ?? id ?? undefined;

export const mandateOperations = [
  retrieveOperation("mandates.retrieve", "GET /v1/mandates/{id}", mandates),

  ...accountPage("mandates", (context, id) => {
    const { payment_method_details: details, status } = mandates.need(context, id);
    return page(
      "SEPA Direct Debit mandate",
      html`<p>${merchantOf(context).name} may debit your account under ${details.sepa_debit?.reference}. The mandate is ${status}.</p>`,
    );
  }),
];
