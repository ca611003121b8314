import { predates, type StripeContext } from "./api/context.ts";

type Fields = Record<string, unknown>;

/** How to turn an object back into what it was before a version. Newest first, since each builds on the last. */
const CHANGES: [version: string, object: string, undo: (fields: Fields, context: StripeContext) => void][] = [
  ["2025-03-31", "payment_intent", (intent) => Object.assign(intent, { invoice: intent._invoice ?? null })],
  ["2025-03-31", "charge", (charge) => Object.assign(charge, { invoice: charge._invoice ?? null })],
];

export function reshape(context: StripeContext, fields: Fields): void {
  for (const [version, object, undo] of CHANGES) {
    if (!predates(context, version)) return;
    if (fields.object === object) undo(fields, context);
  }
}
