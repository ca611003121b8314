import type Stripe from "stripe";
import { derive, UPPER_ALPHANUMERIC, unixSeconds } from "../../../world/index.ts";
import { newId } from "../api/context.ts";
import { missing } from "../api/errors.ts";
import { listOf, listParams } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { mergeMetadata, metadata, text, unsettable } from "../api/params.ts";
import { customers, deletedCustomers } from "../records.ts";
import { emit } from "./events.ts";

const fields = {
  description: unsettable(text()).optional(),
  email: unsettable(text(512)).optional(),
  metadata: metadata.optional(),
  name: unsettable(text(256)).optional(),
  phone: unsettable(text(20)).optional(),
};

export const customerOperations = [
  operation("customers.create", "POST /v1/customers", fields, (context, params) => {
    const id = newId(context, "cus", 14);
    const customer: Stripe.Customer = {
      id,
      object: "customer",
      address: null,
      balance: 0,
      created: unixSeconds(context.now),
      currency: null,
      customer_account: null,
      default_source: null,
      delinquent: false,
      description: params.description ?? null,
      discount: null,
      email: params.email ?? null,
      invoice_prefix: derive(context, id).text(8, UPPER_ALPHANUMERIC),
      invoice_settings: { custom_fields: null, default_payment_method: null, footer: null, rendering_options: null },
      livemode: false,
      metadata: mergeMetadata({}, params.metadata),
      name: params.name ?? null,
      next_invoice_sequence: 1,
      phone: params.phone ?? null,
      preferred_locales: [],
      shipping: null,
      tax_exempt: "none",
      test_clock: null,
    };
    emit(context, "customer.created", customers.put(context, customer));
    return customer;
  }),

  operation("customers.retrieve", "GET /v1/customers/{id}", {}, (context, _, id) => {
    return customers.get(context, id) ?? deletedCustomers.get(context, id) ?? missing("customer", id);
  }),

  operation("customers.update", "POST /v1/customers/{id}", fields, (context, params, id) => {
    const before = customers.get(context, id) ?? missing("customer", id);
    const customer = customers.put(context, {
      ...before,
      ...params,
      metadata: mergeMetadata(before.metadata, params.metadata),
    });
    emit(context, "customer.updated", customer, before);
    return customer;
  }),

  operation("customers.del", "DELETE /v1/customers/{id}", {}, (context, _, id) => {
    emit(context, "customer.deleted", customers.get(context, id) ?? missing("customer", id));
    customers.delete(context, id);
    return deletedCustomers.put(context, { id, object: "customer", deleted: true });
  }),

  operation("customers.list", "GET /v1/customers", { ...listParams, email: text(512).optional() }, (context, params) =>
    listOf(context, customers, params, {
      url: "/v1/customers",
      where: params.email === undefined ? undefined : ["email", params.email],
    }),
  ),
];
