import { resource } from "./api/resource.ts";
import type * as Objects from "./objects.ts";

const customer = (record: { customer?: string | null }): string | null | undefined => record.customer;

export const events = resource<Objects.Event, "type">("events", {
  noun: "event",
  prefixes: [],
  kind: "log",
  indexes: { type: (event) => event.type },
});

export const customers = resource<Objects.Customer, "email" | "test_clock">("customers", {
  noun: "customer",
  prefixes: ["cus"],
  indexes: { email: (record) => record.email, test_clock: (record) => record.test_clock },
  bookkeeping: ["next_invoice_sequence", "currency", "delinquent"],
});

export const customerBalanceTransactions = resource<Objects.CustomerBalanceTransaction, "customer">(
  "customer_balance_transactions",
  { noun: "customer balance transaction", prefixes: ["cbtxn"], indexes: { customer } },
);

export const taxIds = resource<Objects.TaxId, "customer">("tax_ids", {
  noun: "tax id",
  prefixes: ["txi"],
  indexes: { customer },
});

export const tokens = resource<Objects.Token>("tokens", { noun: "token", prefixes: [], idParam: "token" });

/** Customers' cards and bank accounts, and the accounts that connected accounts are paid out to. */
export const sources = resource<Objects.Card | Objects.BankAccount, "customer" | "account">("sources", {
  noun: "source",
  prefixes: ["card", "ba"],
  indexes: { customer, account: (source) => source.account },
});

export const paymentMethods = resource<Objects.PaymentMethod, "customer">("payment_methods", {
  noun: "PaymentMethod",
  prefixes: ["pm"],
  idParam: "payment_method",
  indexes: { customer },
});

export const paymentIntents = resource<Objects.PaymentIntent, "customer">("payment_intents", {
  noun: "payment_intent",
  prefixes: ["pi"],
  idParam: "intent",
  indexes: { customer },
});

export const setupIntents = resource<Objects.SetupIntent, "customer">("setup_intents", {
  noun: "setupintent",
  prefixes: ["seti"],
  idParam: "intent",
  indexes: { customer },
});

export const setupAttempts = resource<Objects.SetupAttempt, "setup_intent">("setup_attempts", {
  noun: "setup attempt",
  prefixes: ["setatt"],
  kind: "log",
  indexes: { setup_intent: (attempt) => attempt.setup_intent },
});

export const mandates = resource<Objects.Mandate>("mandates", { noun: "mandate", prefixes: ["mandate"] });

export const charges = resource<Objects.Charge, "payment_intent" | "customer" | "transfer_group">("charges", {
  noun: "charge",
  prefixes: ["ch", "py"],
  indexes: {
    payment_intent: (charge) => charge.payment_intent,
    customer,
    transfer_group: (charge) => charge.transfer_group,
  },
});

export const refunds = resource<Objects.Refund, "charge" | "payment_intent">("refunds", {
  noun: "refund",
  prefixes: ["re", "pyr"],
  indexes: { charge: (refund) => refund.charge, payment_intent: (refund) => refund.payment_intent },
});

export const disputes = resource<Objects.Dispute, "charge">("disputes", {
  noun: "dispute",
  prefixes: ["du"],
  idParam: "dispute",
  indexes: { charge: (dispute) => dispute.charge },
});

export const earlyFraudWarnings = resource<Objects.EarlyFraudWarning, "charge">("early_fraud_warnings", {
  noun: "early fraud warning",
  prefixes: ["issfr"],
  indexes: { charge: (warning) => warning.charge },
});

export const balanceTransactions = resource<
  Objects.BalanceTransaction,
  "source" | "payout" | "pending_until" | "unpaid"
>("balance_transactions", {
  noun: "balance transaction",
  prefixes: ["txn"],
  bookkeeping: ["status"],
  indexes: {
    source: (entry) => entry.source,
    payout: (entry) => entry._payout,
    unpaid: (entry) => (entry.status === "available" && entry._payout === null ? entry.currency : null),
    pending_until: (entry) => (entry.status === "pending" ? entry.available_on : null),
  },
});

export const payouts = resource<Objects.Payout>("payouts", { noun: "payout", prefixes: ["po"] });

export const products = resource<Objects.Product>("products", { noun: "product", prefixes: ["prod"] });

export const prices = resource<Objects.Price, "product" | "lookup_key">("prices", {
  noun: "price",
  prefixes: ["price"],
  idParam: "price",
  indexes: { product: (price) => price.product, lookup_key: (price) => price.lookup_key },
});

export const coupons = resource<Objects.Coupon>("coupons", {
  noun: "coupon",
  prefixes: ["coupon"],
  idParam: "coupon",
  bookkeeping: ["times_redeemed"],
});

export const promotionCodes = resource<Objects.PromotionCode, "code" | "coupon">("promotion_codes", {
  noun: "promotion code",
  prefixes: ["promo"],
  bookkeeping: ["times_redeemed"],
  indexes: { code: ({ code }) => code.toLowerCase(), coupon: ({ promotion }) => promotion.coupon },
});

export const discounts = resource<Objects.Discount>("discounts", { noun: "discount", prefixes: ["di"] });
export const taxRates = resource<Objects.TaxRate>("tax_rates", { noun: "tax rate", prefixes: ["txr"] });

export const shippingRates = resource<Objects.ShippingRate>("shipping_rates", {
  noun: "shipping rate",
  prefixes: ["shr"],
});

export const accounts = resource<Objects.Account>("accounts", {
  noun: "account",
  prefixes: ["acct"],
  idParam: "account",
  shared: true,
});

export const persons = resource<Objects.Person, "account">("persons", {
  noun: "person",
  prefixes: ["person"],
  shared: true,
  indexes: { account: (person) => person.account },
});

export const transfers = resource<Objects.Transfer, "destination" | "transfer_group" | "source_transaction">(
  "transfers",
  {
    noun: "transfer",
    prefixes: ["tr"],
    indexes: {
      destination: (transfer) => transfer.destination,
      transfer_group: (transfer) => transfer.transfer_group,
      source_transaction: (transfer) => transfer.source_transaction,
    },
  },
);

export const transferReversals = resource<Objects.TransferReversal, "transfer">("transfer_reversals", {
  noun: "transfer reversal",
  prefixes: ["trr"],
  indexes: { transfer: (reversal) => reversal.transfer },
});

export const applicationFees = resource<Objects.ApplicationFee, "charge">("application_fees", {
  noun: "application fee",
  prefixes: ["fee"],
  indexes: { charge: (fee) => fee.charge },
});

export const feeRefunds = resource<Objects.FeeRefund, "fee">("fee_refunds", {
  noun: "fee refund",
  prefixes: ["fr"],
  indexes: { fee: (refund) => refund.fee },
});

export const files = resource<Objects.File>("files", { noun: "file upload", prefixes: ["file"] });

export const fileLinks = resource<Objects.FileLink, "file">("file_links", {
  noun: "file link",
  prefixes: ["link"],
  indexes: { file: (link) => link.file },
});

export const webhookEndpoints = resource<Objects.WebhookEndpoint>("webhook_endpoints", {
  noun: "webhook endpoint",
  prefixes: [],
});

export const testClocks = resource<Objects.TestClock>("test_clocks", { noun: "billingclock", prefixes: ["clock"] });

export const subscriptions = resource<Objects.Subscription, "customer" | "item">("subscriptions", {
  noun: "subscription",
  prefixes: ["sub"],
  indexes: { customer, item: ({ items }) => items.data.map(({ id }) => id) },
});

export const schedules = resource<Objects.SubscriptionSchedule, "customer">("subscription_schedules", {
  noun: "subscription schedule",
  prefixes: ["sub_sched"],
  indexes: { customer },
});

export const invoices = resource<Objects.Invoice, "subscription" | "customer" | "open">("invoices", {
  noun: "invoice",
  prefixes: ["in"],
  idParam: "invoice",
  indexes: {
    subscription: ({ parent }) => parent?.subscription_details?.subscription,
    customer,
    open: (invoice) => (invoice.status === "draft" || invoice.status === "open" ? invoice.customer : null),
  },
});

export const invoiceItems = resource<Objects.InvoiceItem, "invoice" | "pendingFor" | "customer">("invoice_items", {
  noun: "invoiceitem",
  prefixes: ["ii"],
  indexes: { invoice: (item) => item.invoice, pendingFor: (item) => (item.invoice ? null : item.customer), customer },
});

export const invoicePayments = resource<Objects.InvoicePayment, "invoice" | "payment_intent">("invoice_payments", {
  noun: "invoice payment",
  prefixes: ["inpay"],
  indexes: { invoice: (payment) => payment.invoice, payment_intent: ({ payment }) => payment.payment_intent },
});

export const creditNotes = resource<Objects.CreditNote, "invoice" | "customer">("credit_notes", {
  noun: "credit note",
  prefixes: ["cn"],
  indexes: { invoice: (note) => note.invoice, customer },
});

export const meters = resource<Objects.Meter, "event_name">("meters", {
  noun: "meter",
  prefixes: ["mtr"],
  indexes: { event_name: (meter) => (meter.status === "active" ? meter.event_name : null) },
});

export const portalConfigurations = resource<Objects.PortalConfiguration>("billing_portal_configurations", {
  noun: "configuration",
  prefixes: ["bpc"],
});

export const portalSessions = resource<Objects.PortalSession>("billing_portal_sessions", {
  noun: "billing portal session",
  prefixes: [],
});

export const checkoutSessions = resource<Objects.CheckoutSession, "payment_intent" | "subscription" | "customer">(
  "checkout_sessions",
  {
    noun: "checkout.session",
    prefixes: ["cs"],
    idParam: "session",
    indexes: {
      payment_intent: (session) => session.payment_intent,
      subscription: (session) => session.subscription,
      customer,
    },
  },
);

export const paymentLinks = resource<Objects.PaymentLink>("payment_links", {
  noun: "payment link",
  prefixes: ["plink"],
});
