import { z } from "zod";
import { type Action, action, refuse } from "../../world/index.ts";
import type { StripeContext } from "./api/context.ts";
import { StripeError } from "./api/errors.ts";
import { actingAs } from "./api/pages.ts";
import type { ParamsOf, Shape } from "./api/params.ts";
import { present } from "./api/present.ts";
import { authenticate } from "./resources/payments/authentication.ts";
import { changeSettings, settingsOf, settingsSchema } from "./settings.ts";

const account = z.string().optional().describe("The connected account that the object belongs to");

/** An action answers with a Stripe object, and is refused in the control API's format. */
function stripeAction<Fields extends Shape>(
  name: string,
  summary: string,
  fields: Fields,
  run: (context: StripeContext, params: ParamsOf<Fields>) => object,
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
    params: settingsSchema.partial(),
    run: changeSettings,
  }),

  stripeAction(
    "authenticate",
    "The customer completes or fails 3-D Secure for a payment intent or a setup intent",
    { intent: z.string(), outcome: z.enum(["complete", "fail"]).default("complete") },
    (context, { intent, outcome }) => authenticate(context, intent, outcome === "complete"),
  ),
];
