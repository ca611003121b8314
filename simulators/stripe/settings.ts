import { z } from "zod";
import type { Context } from "../../world/index.ts";
import { COMPANY } from "../kit/company.ts";
import { API_VERSION, type StripeContext } from "./api/context.ts";
import { exchangeRate } from "./api/money.ts";
import { schema } from "./api/resource.ts";
import { accounts } from "./records.ts";

export const PLATFORM_ID = "acct_1Worldlet0000000";
export const APPLICATION_ID = "ca_WorldletPlatform0000000000000000";

export const OLDEST_VERSION = "2020-08-27";
export const VERSION_FORMAT = /^20\d\d-[01]\d-[0-3]\d(\.[a-z]+)?$/;

const rates = z.record(z.string().regex(/^[a-z]{3}\/[a-z]{3}$/), z.number().min(1e-6).max(1e4));
const percent = z.number().min(0).max(100);

export const STANDARD_PRICES = [{ percent: 2.9, fixed: 30 }];

/** What a real account sets in the Dashboard, or has in its contract. */
export const settingsSchema = z.strictObject({
  name: z.string().min(1).max(200),
  country: z.string().regex(/^[A-Z]{2}$/),
  currency: z.string().refine((code) => exchangeRate("usd", code), "is not a currency that can be settled in"),
  api_version: z
    .string()
    .regex(VERSION_FORMAT)
    .refine((version) => version >= OLDEST_VERSION, `must be ${OLDEST_VERSION} or later`),
  /** Each card payment costs the least of these. */
  card_prices: z
    .array(z.strictObject({ percent, fixed: z.int().min(0).max(10_000) }))
    .min(1)
    .max(5),
  international_percent: percent,
  conversion_percent: percent,
  /** By pair, such as `usd/cad`. */
  exchange_rates: rates,
  refund_exchange_rates: rates,
  refunds_return_fees: z.boolean(),
  block_failed_checks: z.boolean(),
  availability_days: z.int().min(0).max(30),
  individual_mcc: z
    .string()
    .regex(/^\d{4}$/)
    .nullable(),
  /** The `delay_days` of a new connected account whose payouts are manual. */
  manual_delay_days: z.int().min(0).max(30),
  /** Null holds the checks until `verify_account` ends them. */
  verification_seconds: z.int().min(0).max(31_536_000).nullable(),
  retry_days: z.array(z.int().min(1).max(60)).max(8),
  after_retries: z.enum(["cancel", "unpaid", "past_due"]),
  upcoming_invoice_days: z.int().min(1).max(45),
});

export type Settings = z.output<typeof settingsSchema>;

const DEFAULTS: Settings = {
  name: COMPANY.name,
  country: "US",
  currency: "usd",
  api_version: API_VERSION,
  card_prices: STANDARD_PRICES,
  international_percent: 1.5,
  conversion_percent: 1,
  exchange_rates: {},
  refund_exchange_rates: {},
  refunds_return_fees: false,
  block_failed_checks: false,
  availability_days: 2,
  individual_mcc: null,
  manual_delay_days: 2,
  verification_seconds: 0,
  retry_days: [3, 5, 7],
  after_retries: "cancel",
  upcoming_invoice_days: 7,
};

const stored = schema.collection<{ id: string; settings: Settings }>("settings", { kind: "private", shared: true });

export const settingsOf = (context: Context): Settings => stored.get(context, PLATFORM_ID)?.settings ?? DEFAULTS;

export const changeSettings = (context: Context, changes: Partial<Settings>): Settings =>
  stored.put(context, { id: PLATFORM_ID, settings: { ...settingsOf(context), ...changes } }).settings;

/** Each connected account's records lie in a partition named by its id. */
export const asAccount = (context: StripeContext, id: string): StripeContext => ({
  ...context,
  partition: id === PLATFORM_ID ? "" : id,
});

export const accountId = (context: Context): string => context.partition || PLATFORM_ID;

export interface Merchant {
  name: string;
  country: string;
  currency: string;
}

/** The account that a call acts as. */
export function merchantOf(context: Context): Merchant {
  const platform = settingsOf(context);
  const account = context.partition ? accounts.get(context, context.partition) : undefined;
  return {
    name: account?.business_profile?.name ?? platform.name,
    country: account?.country ?? platform.country,
    currency: account?.default_currency ?? platform.currency,
  };
}
