import { couponOperations } from "./coupons.ts";
import { planOperations } from "./plans.ts";
import { priceOperations } from "./prices.ts";
import { productOperations } from "./products.ts";
import { rateOperations } from "./rates.ts";

export const catalog = [
  ...couponOperations,
  ...planOperations,
  ...priceOperations,
  ...productOperations,
  ...rateOperations,
];
