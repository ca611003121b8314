import { type Context, MINUTE } from "../../world/index.ts";
import { invalid } from "./api/errors.ts";
import { schema, type UseType } from "./records.ts";

/** What Lob's dashboard sets. */
export interface Settings {
  cancellation_window_minutes: number;
  address_strictness: "strict" | "normal" | "relaxed";
  merge_variable_strictness: "strict" | "relaxed";
  default_use_type: UseType | null;
  microdeposit_type: "amounts" | "descriptor_code";
}

const DEFAULTS: Settings = {
  cancellation_window_minutes: 5,
  address_strictness: "relaxed",
  merge_variable_strictness: "strict",
  default_use_type: null,
  microdeposit_type: "amounts",
};

export const ACCOUNT_ID = "fe7a1b3c5d9e02468ace";

const settings = schema.collection<Settings & { id: string }>("settings", { shared: true });

export const settingsOf = (context: Context): Settings => settings.get(context, ACCOUNT_ID) ?? DEFAULTS;

export const configure = (context: Context, changes: Partial<Settings>): Settings =>
  settings.put(context, { id: ACCOUNT_ID, ...settingsOf(context), ...changes });

/** When mail that is ordered now can no longer be cancelled. */
export const windowEnd = (context: Context, minutes?: number | null): number =>
  context.now + (minutes ?? settingsOf(context).cancellation_window_minutes) * MINUTE;

export const useTypeOf = (context: Context, given: UseType | null | undefined): UseType =>
  given ??
  settingsOf(context).default_use_type ??
  invalid(
    'use_type must be "marketing" or "operational", as the account has no default',
    "mail_use_type_can_not_be_null",
  );
