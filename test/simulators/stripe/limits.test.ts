import { expect, test } from "vitest";
import { newCaller } from "../../support/caller.ts";
import { newStripe, refusal } from "../../support/stripe.ts";
import { newMemoryWorld } from "../../support/worlds.ts";

const long = (length) => "x".repeat(length);
const bank = { object: "bank_account", country: "US", routing_number: "110000000", account_number: "000123456789" };
const payment = { amount: 900, currency: "usd" };
const capabilities = { card_payments: { requested: true }, transfers: { requested: true } };
const company = (fields) => ({
  type: "custom",
  country: "US",
  capabilities,
  business_type: "company",
  company: fields,
});

test.each([
  ["accounts", company({ address: { country: "FR" } }), "company[address][country]", "account_country_invalid_address"],
  ["accounts", company({ address: { postal_code: "9410" } }), "company[address][postal_code]", "postal_code_invalid"],
  ["accounts", company({ name: long(101) }), "company[name]"],
  [
    "billing_portal/configurations",
    { features: { invoice_history: { enabled: true } }, business_profile: { headline: long(61) } },
    "business_profile[headline]",
  ],
  [
    "checkout/sessions",
    { mode: "payment", payment_intent_data: { description: long(1001) } },
    "payment_intent_data[description]",
  ],
  [
    "checkout/sessions",
    { mode: "setup", setup_intent_data: { description: long(1001) } },
    "setup_intent_data[description]",
  ],
  [
    "invoices",
    { customer: "cus_1", payment_settings: { payment_method_types: ["cheque"] } },
    "payment_settings[payment_method_types][0]",
  ],
  ["accounts", company({ structure: "club" }), "company[structure]"],
  ["accounts", company({ address: { city: long(101) } }), "company[address][city]"],
  [
    "accounts",
    { business_profile: { support_address: { line1: long(201) } } },
    "business_profile[support_address][line1]",
  ],
  ["accounts", { individual: { first_name: long(101) } }, "individual[first_name]"],
  [
    "billing_portal/configurations",
    { features: { subscription_cancel: { mode: "immediately" } } },
    "features[subscription_cancel][enabled]",
  ],
  ["billing_portal/sessions", { customer: "cus_1", locale: "en_US" }, "locale"],
  ["issuing/cardholders", { name: "Jo", billing: { address: { line1: "1 Main St" } } }, "billing[address][city]"],
  ["payment_intents", { ...payment, description: long(1001) }, "description"],
  [
    "payment_intents",
    { ...payment, payment_method_options: { card: { network: "VISA" } } },
    "payment_method_options[card][network]",
  ],
  [
    "payment_intents",
    { ...payment, payment_method_options: { paypal: { reference: long(128) } } },
    "payment_method_options[paypal][reference]",
  ],
  ["payment_methods", { type: "ideal", ideal: { bank: "ING" } }, "ideal[bank]"],
  [
    "payment_links",
    {
      line_items: [{ price: "price_1", quantity: 1 }],
      shipping_address_collection: { allowed_countries: ["US", "UK"] },
    },
    "shipping_address_collection[allowed_countries][1]",
  ],
  ["quotes", { subscription_data: { description: long(501) } }, "subscription_data[description]"],
  ["subscription_schedules", { default_settings: { description: long(501) } }, "default_settings[description]"],
  ["tax_rates", { display_name: "VAT", inclusive: false, percentage: 20, tax_type: "VAT" }, "tax_type"],
])("POST /v1/%s refuses a bad value (%#)", async (path, params, param, code = undefined) => {
  const { stripe } = await newStripe({}, newMemoryWorld);
  const refused = await refusal(stripe.rawRequest("POST", `/v1/${path}`, params));
  expect(refused).toMatchObject({ statusCode: 400, param, ...(code && { code }) });
});

test("a customer cannot have one bank account twice", async () => {
  const { stripe } = await newStripe({}, newMemoryWorld);
  const { id } = await stripe.customers.create();
  const add = async () => {
    const { object: _, ...bank_account } = bank;
    const token = await stripe.tokens.create({
      bank_account: { ...bank_account, account_holder_name: "Jo", account_holder_type: "individual" },
    });
    return stripe.customers.createSource(id, { source: token.id });
  };
  await add();
  expect(await refusal(add())).toMatchObject({ code: "bank_account_exists" });
});

test("an instant payout needs a bank that takes one", async () => {
  const { stripe, act } = await newStripe({}, newMemoryWorld);
  const { id } = await stripe.accounts.create({
    type: "custom",
    country: "CA",
    capabilities,
    external_account: { ...bank, country: "CA", currency: "cad", routing_number: "11000-000" },
  });
  await act("complete_onboarding", { account: id });
  const payout = stripe.payouts.create({ amount: 100, currency: "cad", method: "instant" }, { stripeAccount: id });
  expect(await refusal(payout)).toMatchObject({ code: "instant_payouts_unsupported" });
});

test.each([
  ["topups?status=paid", "status"],
  ["files?purpose=receipt", "purpose"],
  ["prices?recurring[usage_type]=monthly", "recurring[usage_type]"],
])("GET /v1/%s refuses a filter that is not in its list", async (path, param) => {
  const { call } = await newCaller("stripe");
  expect((await call(`GET /v1/${path}`)).body.error).toMatchObject({
    param,
    message: expect.stringContaining("must be one of"),
  });
});

/** A customer whose source is a bank account that has not been verified. */
async function newAccountHolder() {
  const { world, stripe } = await newStripe({}, newMemoryWorld);
  const { object: _, ...details } = bank;
  const bank_account = { ...details, account_holder_name: "Jo", account_holder_type: "individual" };
  const { id: customer, default_source } = await stripe.customers.create({
    source: (await stripe.tokens.create({ bank_account })).id,
  });
  const verify = (amounts) => stripe.customers.verifySource(customer, default_source, { amounts });
  return { world, stripe, customer, verify };
}

test.each([
  ["bank_account_declined", ({ stripe, customer }) => stripe.charges.create({ ...payment, customer })],
  ["bank_account_verification_failed", ({ verify }) => verify([1, 2])],
  ["payment_method_bank_account_already_verified", ({ verify }) => verify([32, 45]).then(() => verify([32, 45]))],
  [
    "payment_method_microdeposit_verification_amounts_invalid",
    async ({ stripe }) => {
      const us_bank_account = {
        account_holder_type: "individual",
        account_number: bank.account_number,
        routing_number: bank.routing_number,
      };
      const { id } = await stripe.setupIntents.create({
        confirm: true,
        mandate_data: { customer_acceptance: { type: "offline" } },
        payment_method_data: { type: "us_bank_account", billing_details: { name: "Jo" }, us_bank_account },
        payment_method_types: ["us_bank_account"],
      });
      return stripe.setupIntents.verifyMicrodeposits(id, { amounts: [32] });
    },
  ],
  [
    "invalid_canceled_subscription_fields",
    async ({ stripe }) => {
      const { id: customer } = await stripe.customers.create();
      const { id: price } = await stripe.prices.create({
        currency: "usd",
        unit_amount: 900,
        recurring: { interval: "month" },
        product_data: { name: "Seat" },
      });
      const { id } = await stripe.subscriptions.create({ customer, items: [{ price }], trial_period_days: 7 });
      await stripe.subscriptions.cancel(id);
      return stripe.subscriptions.update(id, { cancel_at_period_end: true });
    },
  ],
  [
    "invoice_on_behalf_of_not_editable",
    async ({ stripe, customer }) => {
      const { id } = await stripe.invoices.create({ customer });
      await stripe.invoices.finalizeInvoice(id);
      return stripe.invoices.update(id, { on_behalf_of: "acct_1" });
    },
  ],
])("a mistake is answered with %s", async (code, mistake) => {
  expect(await refusal(mistake(await newAccountHolder()))).toMatchObject({ code });
});

test("the Indian test card whose mandate is canceled cannot be debited", async () => {
  const { stripe, act } = await newStripe({}, newMemoryWorld);
  const { id: customer } = await stripe.customers.create();
  const terms = {
    amount: 900,
    amount_type: "maximum",
    currency: "usd",
    interval: "month",
    reference: "seat",
    start_date: 1_900_000_000,
  };
  const { id } = await stripe.setupIntents.create({
    confirm: true,
    customer,
    payment_method: "pm_card_indiaRecurringPaymentFailureCanceledMandate",
    payment_method_options: { card: { mandate_options: { ...terms, supported_types: ["india"] } } },
    payment_method_types: ["card"],
  });
  await act("authenticate", { intent: id });
  const { mandate, payment_method } = await stripe.setupIntents.retrieve(id);
  const debit = {
    ...payment,
    confirm: true,
    customer,
    mandate,
    off_session: true,
    payment_method,
    payment_method_types: ["card"],
  };
  expect(await refusal(stripe.paymentIntents.create(debit))).toMatchObject({
    statusCode: 402,
    code: "india_recurring_payment_mandate_canceled",
  });
});

test("a trial starts for a customer whose bank account is unverified, and is not paid for at its end", async () => {
  const { world, stripe, customer } = await newAccountHolder();
  const monthly = { currency: "usd", unit_amount: 900, recurring: { interval: "month" }, product_data: { name: "A" } };
  const items = [{ price: (await stripe.prices.create(monthly)).id }];
  const trial = await stripe.subscriptions.create({ customer, items, trial_period_days: 7 });
  await world.clock.advance("8d");
  expect([trial.status, (await stripe.subscriptions.retrieve(trial.id)).status]).toEqual(["trialing", "past_due"]);
});
