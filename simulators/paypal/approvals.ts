import type { Context } from "../../world/index.ts";
import type { Experience } from "./checkout/payment-sources.ts";
import { display } from "./money.ts";
import { orders, type Payer, setupTokens } from "./records.ts";
import { agreementTokens, approveAgreement } from "./resources/agreements.ts";
import { approveOrder } from "./resources/orders.ts";
import { approveSetup } from "./resources/vault.ts";

/** Something that waits for a buyer's consent, on a hosted page or through an action. */
export interface Approval {
  lines: [label: string, value: string][];
  experience: Experience;
  /** Who it was addressed to. */
  email?: string;
  /** What PayPal adds to the merchant's return and cancel URLs. */
  query: Record<string, string>;
  approve(payer: Payer): object;
}

export type FindApproval = (context: Context, id: string) => Approval | undefined;

export const orderApproval: FindApproval = (context, id) => {
  const order = orders.get(context, id);
  return (
    order && {
      lines: order.purchase_units.map((unit) => [
        unit.description ?? unit.items?.[0]?.name ?? "Total",
        display(unit.amount),
      ]),
      experience: order._experience,
      query: { token: id },
      approve: (payer) => approveOrder(context, order, payer),
    }
  );
};

export const setupApproval: FindApproval = (context, id) => {
  const setup = setupTokens.get(context, id);
  return (
    setup && {
      lines: [["Save PayPal for later payments", ""]],
      experience: setup._experience,
      query: { approval_token_id: id, approval_session_id: id },
      approve: (payer) => approveSetup(context, setup, payer),
    }
  );
};

export const agreementApproval: FindApproval = (context, id) => {
  const token = agreementTokens.get(context, id);
  return (
    token && {
      lines: [[token.description ?? "Billing agreement", ""]],
      experience: token.plan.merchant_preferences,
      query: { ba_token: id },
      approve: (payer) => approveAgreement(context, token, payer),
    }
  );
};
