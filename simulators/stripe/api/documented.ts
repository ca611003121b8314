import documented from "../../../specs/stripe/documented.json" with { type: "json" };
import { own } from "../../../world/index.ts";

/** Whether Stripe's SDK has a parameter that the operation's schema lacks. scripts/stripe-parameters.ts makes the table. */
export function isDocumented(operation: string, path: PropertyKey[]): boolean {
  const names = path.filter((key) => typeof key === "string");
  const wanted = names.map((name, at) => (names[at - 1] === "currency_options" ? "*" : name)).join(".");
  return own<string>(documented.unsimulated, operation)?.split(" ").includes(wanted) ?? false;
}

/** Whether an endpoint may listen to an event type: Stripe has many that are never sent here. */
export const isDocumentedEvent = (type: string): boolean => documented.events.split(" ").includes(type);

/** Every type of payment method that Stripe has, simulated or not. */
export const METHOD_TYPE_NAMES = documented.methodTypes.split(" ");

/** An invoice can also be paid in the ways that came before payment methods. */
export const INVOICE_METHOD_TYPE_NAMES = [
  ...METHOD_TYPE_NAMES,
  "ach_credit_transfer",
  "ach_debit",
  "jp_credit_transfer",
  "sepa_credit_transfer",
];

const CHOICES = new Map(
  documented.choices.flatMap(({ values, parameters }) => parameters.split(" ").map((name) => [name, values] as const)),
);

const WITH_CHOICES = new Set(Array.from(CHOICES.keys(), (name) => name.slice(0, name.indexOf(":"))));

export const hasDocumentedValues = (operation: string): boolean => WITH_CHOICES.has(operation);

/** The values that Stripe's SDK allows for a parameter which the operation's schema takes as any text. */
export function documentedValues(operation: string, path: string[]): string[] | undefined {
  return CHOICES.get(`${operation}:${path.filter((key) => !/^\d+$/.test(key)).join(".")}`)?.split(" ");
}
