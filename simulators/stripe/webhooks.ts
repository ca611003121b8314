import { HOUR, unixSeconds, type WebhookScheme } from "../../world/index.ts";
import { hmacSha256Hex } from "../kit/hmac.ts";

export const EVENT_TYPES = ["customer.created", "customer.deleted", "customer.updated"] as const;

export type EventType = (typeof EVENT_TYPES)[number];

export const webhooks: WebhookScheme = {
  events: EVENT_TYPES,
  secretFrom: (randomText) => `whsec_${randomText}`,
  // Stripe promises exponential back-off for up to three days in live mode, and does not publish the steps.
  retries: [1, 2, 4, 8, 16, 32].map((hours) => hours * HOUR),
  timeoutMs: 10_000,
  sign({ endpoint, body }, { wallTime }) {
    const time = unixSeconds(wallTime);
    return {
      headers: {
        "content-type": "application/json; charset=utf-8",
        "user-agent": "Stripe/1.0 (+https://stripe.com/docs/webhooks)",
        "stripe-signature": `t=${time},v1=${hmacSha256Hex(endpoint.secret, `${time}.${body}`)}`,
      },
    };
  },
};
