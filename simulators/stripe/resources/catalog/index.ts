import { planOperations } from "./plans.ts";
import { priceOperations } from "./prices.ts";
import { productOperations } from "./products.ts";

export const catalog = [...planOperations, ...priceOperations, ...productOperations];
