import { z } from "zod";
import { type Action, action, refuse, refuseField } from "../../world/index.ts";
import { expireTokens } from "./api/auth.ts";
import { PayPalError } from "./api/errors.ts";
import { address, email, name, positiveAmount, text } from "./api/params.ts";
import { agreementApproval, type FindApproval, orderApproval, setupApproval } from "./approvals.ts";
import { captureView, completeCapture } from "./checkout/captures.ts";
import { post } from "./ledger.ts";
import { signIn } from "./payers.ts";
import { captures, payers, stamp } from "./records.ts";
import { emit } from "./webhooks.ts";

const id = text(100);

const approval = (actionName: string, what: string, find: FindApproval): Action =>
  action({
    name: actionName,
    summary: `A buyer does what the hosted page of the ${what} asks. An unknown email gets a new PayPal account`,
    params: z.strictObject({ id, email: email.optional() }),
    run(context, params) {
      const found = find(context, params.id) ?? refuseField("id", `there is no ${what} ${params.id}`);
      return found.approve(signIn(context, params.email ?? found.email));
    },
  });

/** What PayPal would refuse is a conflict in the control API. */
const inControlTerms = (declared: Action): Action => ({
  ...declared,
  run(context, input) {
    try {
      return declared.run(context, input);
    } catch (error) {
      if (error instanceof PayPalError) refuse(409, error.message);
      throw error;
    }
  },
});

export const actions = [
  approval("approve_order", "order", orderApproval),
  approval("approve_setup_token", "setup token", setupApproval),
  approval("approve_agreement", "agreement token", agreementApproval),

  action({
    name: "set_payer",
    summary: "Opens or changes a buyer's PayPal account. Its funding decides whether payments complete, wait or fail",
    params: z.strictObject({
      email: email.optional(),
      name: name.optional(),
      address: address.optional(),
      funding: z.enum(["good", "declined", "pending"]).optional(),
    }),
    run(context, { email, ...changes }) {
      const payer = payers.put(context, { ...signIn(context, email), ...changes });
      return payer;
    },
  }),

  action({
    name: "settle_capture",
    summary: "The bank clears or returns a pending capture",
    params: z.strictObject({ id, outcome: z.enum(["completed", "denied"]).default("completed") }),
    run(context, params) {
      const capture = captures.get(context, params.id) ?? refuseField("id", `there is no capture ${params.id}`);
      if (capture.status !== "PENDING") refuse(409, `${capture.id} is ${capture.status}, not PENDING.`);
      if (params.outcome === "completed") return captureView(completeCapture(context, capture));
      const denied = captures.put(context, {
        ...capture,
        status: "DECLINED",
        status_details: undefined,
        update_time: stamp(context.now),
      });
      emit(context, "PAYMENT.CAPTURE", "DENIED", captureView(denied));
      return captureView(denied);
    },
  }),

  action({
    name: "add_funds",
    summary: "The merchant moves money from its bank to its PayPal balance",
    params: z.strictObject({ amount: positiveAmount }),
    run: (context, { amount }) => post(context, "deposit", amount),
  }),

  action({
    name: "expire_tokens",
    summary: "Every access token from /v1/oauth2/token expires now",
    params: z.strictObject({}),
    run(context) {
      expireTokens(context);
      return { expired: true };
    },
  }),
].map(inControlTerms);
