import routes from "../../specs/paypal/routes.json" with { type: "json" };
import type { Service } from "../../world/index.ts";
import { actions } from "./actions.ts";
import { failure } from "./api/errors.ts";
import { pageOperations } from "./pages.ts";
import { empty } from "./preset.ts";
import { schema } from "./records.ts";
import { agreementOperations } from "./resources/agreements.ts";
import { notificationOperations } from "./resources/notifications.ts";
import { oauthOperations } from "./resources/oauth.ts";
import { orderOperations } from "./resources/orders.ts";
import { paymentOperations } from "./resources/payments.ts";
import { trackerOperations } from "./resources/trackers.ts";
import { vaultOperations } from "./resources/vault.ts";
import { webhooks } from "./webhooks.ts";

export const paypal: Service = {
  schema,
  routes,
  operations: [
    ...oauthOperations,
    ...orderOperations,
    ...trackerOperations,
    ...paymentOperations,
    ...vaultOperations,
    ...agreementOperations,
    ...notificationOperations,
    ...pageOperations,
  ],
  actions,
  presets: { empty },
  webhooks,
  failure,
};
