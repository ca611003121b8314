import routes from "../../specs/stripe/routes.json" with { type: "json" };
import type { Service } from "../../world/index.ts";
import { encodeForm } from "../kit/form.ts";
import { failure } from "./api/errors.ts";
import { schema } from "./records.ts";
import { customerOperations } from "./resources/customers.ts";
import { eventOperations } from "./resources/events.ts";
import { webhooks } from "./webhooks.ts";

export const stripe: Service = {
  schema,
  routes,
  operations: [...customerOperations, ...eventOperations],
  webhooks,
  failure,
  encode: ({ method }, params) =>
    method === "POST"
      ? { body: encodeForm(params), contentType: "application/x-www-form-urlencoded" }
      : { query: encodeForm(params) },
};
