/* The contents of the company's repositories. The code runs, with `node --test`. */

export const manifest = (name: string): string =>
  `${JSON.stringify({ name: `@fernhill/${name}`, private: true, type: "module", scripts: { test: "node --test" } }, null, 2)}\n`;

export const CI = `name: CI
on:
  pull_request:
  workflow_dispatch:
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm test
`;

export const INVOICES = `/** Amounts are in cents. */
export function subtotal(lines) {
  return lines.reduce((sum, line) => sum + line.unitAmount * line.quantity, 0);
}

export function total(lines, taxPercent = 0) {
  const amount = subtotal(lines);
  return amount + Math.floor((amount * taxPercent) / 100);
}
`;

export const INVOICES_TEST = `import assert from "node:assert/strict";
import test from "node:test";
import { total } from "../src/invoices.js";

test("adds tax to the lines", () => {
  assert.equal(total([{ unitAmount: 2900, quantity: 2 }], 10), 6380);
});
`;

export const CHARGES = `import { randomUUID } from "node:crypto";

export async function charge(stripe, order) {
  const payment = { customer: order.customerId, amount: order.amount, currency: "usd", confirm: true };
  return stripe.paymentIntents.create(payment, { idempotencyKey: randomUUID() });
}
`;

export const CHARGES_WITH_RETRY = `${CHARGES}
export async function chargeWithRetry(stripe, order, attempts = 3) {
  try {
    return await charge(stripe, order);
  } catch (error) {
    if (attempts === 1 || error.type !== "StripeConnectionError") throw error;
    return chargeWithRetry(stripe, order, attempts - 1);
  }
}
`;

export const CHARGES_FIXED = CHARGES_WITH_RETRY.replace(/^import.*\n\n/, "").replace(
  "randomUUID()",
  '"order-" + order.id',
);

export const CHARGES_TEST = `import assert from "node:assert/strict";
import test from "node:test";
import { chargeWithRetry } from "../src/charges.js";

test("a retry reuses the idempotency key", async () => {
  const keys = [];
  const create = async (_, { idempotencyKey }) => {
    if (keys.push(idempotencyKey) === 1) throw { type: "StripeConnectionError" };
  };
  await chargeWithRetry({ paymentIntents: { create } }, { id: 7, amount: 45000 });
  assert.deepEqual(keys, ["order-7", "order-7"]);
});
`;

export const SLOTS = `/** Times are minutes after midnight. */
export function freeSlots(opens, closes, length, bookings) {
  const slots = [];
  for (let start = opens; start + length < closes; start += length) {
    const taken = bookings.some((booking) => booking.start < start + length && start < booking.end);
    if (!taken) slots.push(start);
  }
  return slots;
}
`;

export const SLOTS_TEST = `import assert from "node:assert/strict";
import test from "node:test";
import { freeSlots } from "../src/slots.js";

test("leaves out what is booked", () => {
  assert.deepEqual(freeSlots(540, 640, 30, [{ start: 570, end: 600 }]), [540, 600]);
});
`;

export const CLOCK = `export function formatTime(minutes) {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}
`;

export const CLOCK_TWELVE_HOURS = `${CLOCK}
export function formatTwelveHours(minutes) {
  return formatTime(minutes % 720) + (minutes < 720 ? " am" : " pm");
}
`;

export const REVIEWS_PAGE = `# Code review

A change to billing needs one approval and a passing test run. Say which issue it closes.
`;

export const OFFBOARDING_PAGE = `# Offboarding

On someone's last day:

1. Deactivate them in Okta.
2. Remove them from the GitHub organisation, and reassign their open issues.
3. Deactivate them in Slack and Linear.
`;
