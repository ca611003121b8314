import type Stripe from "stripe";
import { type Context, draw } from "../../../world/index.ts";

export const API_VERSION = "2026-12-16.endive";

export interface StripeContext extends Context {
  /** The call that is being served. A job has none. */
  request?: Stripe.Event.Request;
}

export const newId = (context: Context, prefix: string, length = 24): string =>
  `${prefix}_${draw(context, prefix).text(length)}`;
