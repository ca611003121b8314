import unsimulated from "../../../specs/stripe/unsimulated.json" with { type: "json" };
import { own } from "../../../world/index.ts";

/** Whether Stripe's SDK has a parameter that the operation's schema lacks. scripts/stripe-parameters.ts makes the table. */
export function isDocumented(operation: string, path: PropertyKey[]): boolean {
  const names = path.filter((key) => typeof key === "string");
  const wanted = names.map((name, at) => (names[at - 1] === "currency_options" ? "*" : name)).join(".");
  return own<string>(unsimulated, operation)?.split(" ").includes(wanted) ?? false;
}
