import { expect, test } from "vitest";
import { newStripe, refusal } from "../../support/stripe.ts";

test("products keep their prices, and cannot be deleted while they have any", async () => {
  const { stripe, newEvents } = await newStripe();
  const product = await stripe.products.create({
    name: "Tea",
    id: "tea",
    default_price_data: { currency: "usd", unit_amount: 450 },
  });
  expect(await newEvents()).toEqual(["product.created", "price.created", "product.updated"]);
  expect((await stripe.products.retrieve("tea", { expand: ["default_price"] })).default_price.unit_amount).toBe(450);
  expect((await refusal(stripe.products.create({ name: "Tea", id: "tea" }))).code).toBe("resource_already_exists");
  expect((await refusal(stripe.products.del("tea"))).message).toContain("user-created prices");
  expect((await refusal(stripe.prices.update(product.default_price, { active: false }))).message).toContain(
    "default price",
  );

  const spare = await stripe.products.update((await stripe.products.create({ name: "Cake" })).id, { active: false });
  expect((await stripe.products.list({ active: true })).data).toMatchObject([{ id: "tea" }]);
  expect(await stripe.products.del(spare.id)).toMatchObject({ deleted: true });
  expect((await refusal(stripe.products.retrieve(spare.id))).statusCode).toBe(404);
});

test("prices hold decimals, tiers and lookup keys", async () => {
  const { stripe, monthly } = await newStripe();
  const tiny = await monthly(undefined, { unit_amount_decimal: "0.000000000125", lookup_key: "api" });
  expect([tiny.unit_amount, String(tiny.unit_amount_decimal)]).toEqual([null, "0.000000000125"]);
  expect((await refusal(monthly(100, { lookup_key: "api" }))).param).toBe("lookup_key");
  const next = await monthly(100, { lookup_key: "api", transfer_lookup_key: true });
  expect((await stripe.prices.list({ lookup_keys: ["api"] })).data).toMatchObject([{ id: next.id }]);

  expect((await stripe.prices.update(next.id, { active: false })).active).toBe(false);

  const tiers = [
    { up_to: 5, unit_amount: 700 },
    { up_to: "inf", unit_amount: 500 },
  ];
  const tiered = await monthly(undefined, { billing_scheme: "tiered", tiers_mode: "volume", tiers });
  expect(tiered.tiers).toBeUndefined();
  expect((await stripe.prices.retrieve(tiered.id, { expand: ["tiers"] })).tiers).toMatchObject([
    { up_to: 5 },
    { up_to: null },
  ]);
  expect(
    (await refusal(monthly(undefined, { billing_scheme: "tiered", tiers_mode: "volume", tiers: tiers.toReversed() })))
      .param,
  ).toBe("tiers");
});

test("a plan is a recurring price under its older name", async () => {
  const { stripe, newEvents } = await newStripe();
  await stripe.plans.create({ id: "gold", amount: 900, currency: "usd", interval: "year", product: { name: "Gold" } });
  expect(await newEvents()).toEqual(["product.created", "plan.created", "price.created"]);
  await stripe.plans.update("gold", { nickname: "Yearly" });
  expect(await stripe.prices.retrieve("gold")).toMatchObject({
    nickname: "Yearly",
    unit_amount: 900,
    recurring: { interval: "year" },
  });
  expect((await stripe.plans.list()).data).toMatchObject([{ id: "gold", amount: 900 }]);
  expect((await stripe.plans.retrieve("gold")).nickname).toBe("Yearly");
  await stripe.plans.del("gold");
  expect((await refusal(stripe.plans.retrieve("gold"))).message).toBe("No such plan: 'gold'");
});
