import type { z } from "zod";
import { billingTime, newId, type StripeContext } from "../../api/context.ts";
import { atMostOne, invalid, missingParam } from "../../api/errors.ts";
import { emit, revise, save } from "../../api/events.ts";
import { clearable, clearableList, optional, options, type ParamsOf, text } from "../../api/params.ts";
import type { Coupon, Discount, Invoice, PromotionCode } from "../../objects.ts";
import { charges, coupons, customers, discounts, promotionCodes } from "../../records.ts";
import { invalidateCoupon } from "../catalog/coupons.ts";
import { addIntervals } from "./calendar.ts";

const discountChoice = options({ coupon: text, discount: text, promotion_code: text });
export const discountList = clearableList(discountChoice, 20);
export type DiscountChoice = z.output<typeof discountChoice>;

/** How API versions before 2025-03-31 name a single discount. */
export const legacyDiscountFields = optional({ coupon: clearable, promotion_code: clearable });

export function discountChoices({
  coupon,
  promotion_code,
  discounts,
}: ParamsOf<typeof legacyDiscountFields> & { discounts?: DiscountChoice[] }): DiscountChoice[] | undefined {
  if (coupon) return [{ coupon }];
  if (promotion_code) return [{ promotion_code }];
  return coupon === null || promotion_code === null ? [] : discounts;
}

export type DiscountOwner = Pick<Discount, "customer"> &
  Partial<Pick<Discount, "checkout_session" | "invoice" | "invoice_item" | "subscription" | "subscription_item">>;

/** What is being bought, for the restrictions of a coupon or a code. */
export interface Purchase {
  currency?: string;
  amount?: number;
}

function checkCode(
  context: StripeContext,
  code: PromotionCode,
  customer: string | null,
  { amount, currency }: Purchase,
): void {
  const refuse = (reason: string, errorCode?: string): never =>
    invalid(`This promotion code cannot be redeemed because ${reason}.`, { code: errorCode, param: "promotion_code" });
  const { first_time_transaction, minimum_amount, minimum_amount_currency } = code.restrictions;
  if (!code.active) refuse("it is not active");
  if (code.customer && code.customer !== customer) refuse("it belongs to another customer");
  if (
    first_time_transaction &&
    customer &&
    charges.all(context, { where: ["customer", customer] }).some(({ paid }) => paid)
  ) {
    refuse("the associated customer has prior transactions", "promotion_code_customer_not_first_time");
  }
  if (minimum_amount && ((amount ?? 0) < minimum_amount || currency !== minimum_amount_currency)) {
    refuse(
      "the associated purchase does not meet the minimum amount requirement",
      "promotion_code_amount_insufficient",
    );
  }
}

/** The coupon behind a choice, if the customer may use it for this purchase. */
export function couponFor(
  context: StripeContext,
  choice: DiscountChoice,
  customer: string | null,
  purchase: Purchase,
): Coupon {
  atMostOne(choice, "coupon", "discount", "promotion_code");
  const code = choice.promotion_code
    ? promotionCodes.need(context, choice.promotion_code, "promotion_code")
    : undefined;
  if (code) checkCode(context, code, customer, purchase);
  const coupon = coupons.need(
    context,
    code?.promotion.coupon ?? choice.coupon ?? missingParam("discounts[0][coupon]"),
    "coupon",
  );
  if (!coupon.valid || (coupon.redeem_by ?? Infinity) <= billingTime(context)) {
    invalid(`Coupon expired: ${coupon.id}`, { code: "coupon_expired", param: "coupon" });
  }
  if (coupon.amount_off && purchase.currency && coupon.currency !== purchase.currency) {
    invalid(
      `The coupon's currency (${coupon.currency}) does not match the currency of the purchase (${purchase.currency}).`,
      { param: "coupon" },
    );
  }
  return coupon;
}

function countRedemption(context: StripeContext, coupon: Coupon, codeId: string | undefined): Coupon {
  if (codeId) {
    const code = promotionCodes.require(context, codeId);
    const times_redeemed = code.times_redeemed + 1;
    revise(
      context,
      promotionCodes,
      code,
      { active: times_redeemed !== code.max_redemptions, times_redeemed },
      "promotion_code.updated",
    );
  }
  coupons.put(context, { ...coupon, times_redeemed: coupon.times_redeemed + 1 });
  if (coupon.times_redeemed + 1 === coupon.max_redemptions) invalidateCoupon(context, coupon.id);
  return coupons.require(context, coupon.id);
}

/** Redeems a choice that `couponFor` has already accepted. */
export function grantDiscount(context: StripeContext, choice: DiscountChoice, owner: DiscountOwner): Discount {
  const id =
    promotionCodes.get(context, choice.promotion_code)?.promotion.coupon ?? choice.coupon ?? missingParam("coupon");
  const coupon = countRedemption(context, coupons.need(context, id, "coupon"), choice.promotion_code);
  const discount = discountOf(context, newId(context, "di"), coupon, choice, owner);
  return save(context, discounts, discount, "customer.discount.created");
}

export function discountOf(
  context: StripeContext,
  id: string,
  coupon: Coupon,
  choice: DiscountChoice,
  owner: DiscountOwner,
): Discount {
  const start = billingTime(context);
  return {
    id,
    object: "discount",
    checkout_session: null,
    customer_account: null,
    end:
      coupon.duration_in_months &&
      addIntervals(start, { interval: "month", interval_count: coupon.duration_in_months }),
    invoice: null,
    invoice_item: null,
    promotion_code: choice.promotion_code ?? null,
    source: { coupon: coupon.id, type: "coupon" },
    start,
    subscription: null,
    subscription_item: null,
    ...owner,
    _coupon: coupon,
  };
}

/** The record stays, because invoices refer to it. */
export function endDiscount(
  context: StripeContext,
  id: string,
): Omit<Discount, "deleted" | "end"> & { deleted: true; end: undefined } {
  const discount = discounts.require(context, id);
  emit(context, "customer.discount.deleted", discount);
  return { ...discount, deleted: true, end: undefined };
}

/** Replaces an object's discounts with those chosen, and gives their ids. No choice keeps them. */
export function applyDiscounts(
  context: StripeContext,
  current: string[],
  choices: DiscountChoice[] | undefined,
  owner: DiscountOwner,
  purchase: Purchase,
): string[] {
  if (!choices) return current;
  const sameAs = (choice: DiscountChoice) => (id: string) => {
    const { promotion_code, source } = discounts.require(context, id);
    return choice.promotion_code ? promotion_code === choice.promotion_code : source.coupon === choice.coupon;
  };
  const ids = choices.map((choice) => {
    if (!choice.discount) {
      const kept = current.find(sameAs(choice));
      if (!kept) couponFor(context, choice, owner.customer, purchase);
      return kept ?? grantDiscount(context, choice, owner).id;
    }
    const { id, customer } = discounts.need(context, choice.discount, "discounts");
    return customer === owner.customer
      ? id
      : invalid(`The discount ${id} belongs to another customer.`, { param: "discounts" });
  });
  for (const id of current) if (!ids.includes(id)) endDiscount(context, id);
  return [...new Set(ids)];
}

/** Drops the discounts whose months are over, and those for one invoice that are among the `used`. */
export function remainingDiscounts(context: StripeContext, ids: string[], used: string[] = []): string[] {
  return ids.filter((id) => {
    const { end, _coupon } = discounts.require(context, id);
    const over = (end ?? Infinity) <= billingTime(context) || (_coupon.duration === "once" && used.includes(id));
    if (over) endDiscount(context, id);
    return !over;
  });
}

/** Takes a customer's discount off them if its months are over, or it was for one invoice and that has used it. */
export function spendCustomerDiscount(context: StripeContext, customerId: string, used: string[] = []): void {
  const discount = customers.view(context, customerId)?.discount;
  if (discount && remainingDiscounts(context, [discount.id], used).length === 0)
    customers.put(context, { ...customers.require(context, customerId), discount: null });
}

export const discountsUsedBy = ({ total_discount_amounts: amounts }: Invoice): string[] =>
  (amounts ?? []).filter(({ amount }) => amount > 0).map(({ discount }) => discount);
