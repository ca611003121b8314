import type Stripe from "stripe";
import { type Reply, Schema } from "../../world/index.ts";

export const schema = new Schema();

const byCreation = ({ created }: { created: number }): number => created;

export const customers = schema.collection<Stripe.Customer, "email">("customers", {
  order: byCreation,
  indexes: { email: (customer) => customer.email },
});

/** Stripe goes on answering for a deleted customer, with a stub. */
export const deletedCustomers = schema.collection<Stripe.DeletedCustomer>("deleted_customers", { kind: "private" });

export const events = schema.collection<Stripe.EventBase, "type">("events", {
  kind: "log",
  order: byCreation,
  indexes: { type: (event) => event.type },
});

export interface SavedReply {
  /** The idempotency key. */
  id: string;
  endpoint: string;
  paramsHash: string;
  expiresAt: number;
  reply: Reply;
}

export const savedReplies = schema.collection<SavedReply>("saved_replies", { kind: "private" });
