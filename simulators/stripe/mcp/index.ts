import type { McpSupport } from "../../../world/index.ts";

export const mcp: McpSupport = {
  everyday: `customers.create customers.retrieve customers.update customers.del customers.list* customers.search
    customers.createBalanceTransaction balance.* balanceTransactions.list charges.* disputes.*
    paymentIntents.* paymentMethods.* payouts.* refunds.* coupons.* promotionCodes.* prices.*
    products.create products.update products.list creditNotes.create invoiceItems.create invoices.*
    subscriptions.* subscriptionItems.update paymentLinks.create checkout.sessions.create`,
  vendor: async () => (await import("./server.ts")).server,
};
