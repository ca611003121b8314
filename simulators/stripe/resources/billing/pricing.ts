import { own } from "../../../../world/index.ts";
import { sum } from "../../../kit/numbers.ts";
import type { StripeContext } from "../../api/context.ts";
import { invalid } from "../../api/errors.ts";
import { CENT, divide, formatMoney, parseDecimal } from "../../api/money.ts";
import type { InvoiceLine, Price } from "../../objects.ts";
import { products } from "../../records.ts";

/** One part of what a quantity of a price costs. Only tiers make more than one. */
export interface Cost {
  amount: number;
  quantity: number;
  unitAmount: string | null;
  tier?: number;
  flat?: boolean;
}

const LARGEST_AMOUNT = 999_999_999_999;

export function times(unitAmount: string, quantity: number): number {
  const amount = divide(parseDecimal(unitAmount) * BigInt(quantity), CENT);
  return Math.abs(amount) > LARGEST_AMOUNT
    ? invalid("The amount of this line is too large.", { code: "amount_too_large" })
    : amount;
}

export function unitAmountIn(price: Price, currency: string): string | null {
  if (currency === price.currency) return price.unit_amount_decimal;
  const option = price.tiers ? undefined : own(price.currency_options ?? {}, currency);
  if (!option)
    invalid(
      `The price specified only supports \`${price.currency}\`. This doesn't match the expected currency: \`${currency}\`.`,
    );
  return option.unit_amount_decimal;
}

function tierCosts({ tiers = [], tiers_mode }: Price, quantity: number): Cost[] {
  const reached = tiers.findIndex(({ up_to }) => up_to === null || quantity <= up_to);
  return tiers.flatMap(({ up_to, unit_amount_decimal: unit, flat_amount_decimal: flat }, at) => {
    if (tiers_mode === "volume" ? at !== reached : at > reached) return [];
    const units =
      tiers_mode === "volume" ? quantity : Math.min(quantity, up_to ?? quantity) - (tiers[at - 1]?.up_to ?? 0);
    const perUnit = { amount: times(unit ?? "0", units), quantity: units, unitAmount: unit ?? "0", tier: at + 1 };
    return flat
      ? [perUnit, { amount: times(flat, 1), quantity: 0, unitAmount: flat, tier: at + 1, flat: true }]
      : [perUnit];
  });
}

export function costsOf(price: Price, quantity: number, currency: string): Cost[] {
  const unitAmount = unitAmountIn(price, currency);
  if (price.tiers) return tierCosts(price, quantity);
  const { divide_by = 1, round = "up" } = price.transform_quantity ?? {};
  const units = (round === "up" ? Math.ceil : Math.floor)(quantity / divide_by);
  return [{ amount: times(unitAmount ?? String(price.custom_unit_amount?.preset ?? 0), units), quantity, unitAmount }];
}

export const costOf = (price: Price, quantity: number, currency: string): number =>
  sum(costsOf(price, quantity, currency), ({ amount }) => amount);

export const productName = (context: StripeContext, price: Price): string =>
  products.view(context, price.product)?.name ?? price.product;

/** A line's description, such as "3 seats × Team". */
export function quantityOf(context: StripeContext, price: Price, quantity: number): string {
  const { name = price.product, unit_label } = products.view(context, price.product) ?? {};
  return `${quantity}${unit_label ? ` ${unit_label}` : ""} × ${name}`;
}

export function describeCost(context: StripeContext, price: Price, cost: Cost, currency: string): string {
  const { interval = "", interval_count = 1 } = price.recurring ?? {};
  const every = interval_count === 1 ? interval : `every ${interval_count} ${interval}s`;
  const per = price.transform_quantity ? ` per ${price.transform_quantity.divide_by} units` : "";
  const rate = `${cost.tier ? `Tier ${cost.tier} ` : ""}at ${formatMoney(Number(cost.unitAmount), currency)}${per} / ${every}`;
  return `${cost.flat ? productName(context, price) : quantityOf(context, price, cost.quantity)} (${rate})`;
}

export const pricingOf = (price: Price, unit_amount_decimal: string | null): InvoiceLine["pricing"] => ({
  price_details: { price: price.id, product: price.product },
  type: "price_details",
  unit_amount_decimal,
});
