import { isRecord, type McpSupport } from "../../../world/index.ts";

/** `up` names what a record belongs to, `next` a page, and a link outside the API is for a person to open. */
const leadsToAnOperation = (link: unknown): boolean =>
  isRecord(link) && /\/v\d\//.test(String(link.href)) && link.rel !== "up" && link.rel !== "next";

export const mcp: McpSupport = {
  everyday: `orders.* payments.* invoices.* payouts.* disputes.* subscriptions.*Subscription transactionSearch.*`,

  // An answer without an id has only its link to say what was made.
  isClutter: (name, value, parent) =>
    name === "links" && "id" in parent && Array.isArray(value) && value.every(leadsToAnOperation),
};
