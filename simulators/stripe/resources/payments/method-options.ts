import type { z } from "zod";
import { isRecord, own, valueAt } from "../../../../world/index.ts";
import type { MethodType } from "../../api/method-types.ts";
import { METHOD_TYPES, methodType } from "../../api/method-types.ts";
import {
  boolean,
  currency,
  hash,
  list,
  natural,
  oneOf,
  optional,
  options,
  type Shape,
  text,
  textUpTo,
  timestamp,
  unsettable,
} from "../../api/params.ts";

/* The `payment_method_options` of intents and Checkout sessions. */

const cardMandateFields = {
  amount: natural,
  amount_type: oneOf(["fixed", "maximum"]),
  interval: oneOf(["day", "month", "sporadic", "week", "year"]),
  reference: textUpTo(80),
  start_date: timestamp,
  ...optional({
    description: textUpTo(200),
    end_date: timestamp,
    interval_count: natural,
    supported_types: list(oneOf(["india"])),
  }),
};
const CARD_MANDATE = { description: null, end_date: null, interval_count: null, supported_types: null };

export const request_three_d_secure = oneOf(["any", "automatic", "challenge"]);
const cardFields = optional({ moto: boolean, network: text, request_three_d_secure });

/** No feature that is asked for in this way is available, as on standard pricing. The charge says so. */
const ifAvailable = oneOf(["if_available", "never"]);

export const bankOptionFields = optional({
  financial_connections: options({
    permissions: list(oneOf(["balances", "ownership", "payment_method", "transactions"])),
    prefetch: list(oneOf(["balances", "ownership", "transactions"])),
  }).transform((given) => ({ prefetch: [], ...given })),
  verification_method: oneOf(["automatic", "instant", "microdeposits"]),
});

const FURTHER_FIELDS: Record<string, Shape> = {
  affirm: optional({ preferred_locale: textUpTo(30) }),
  afterpay_clearpay: optional({ reference: textUpTo(128) }),
  blik: optional({ code: text.regex(/^\d{6}$/) }),
  card: {
    ...cardFields,
    ...optional({
      installments: hash({ enabled: boolean }).transform((given) => ({ available_plans: [], plan: null, ...given })),
      mandate_options: hash(cardMandateFields).transform((given) => ({ ...CARD_MANDATE, ...given })),
      request_extended_authorization: ifAvailable,
      request_incremental_authorization: ifAvailable,
      request_multicapture: ifAvailable,
      request_overcapture: ifAvailable,
      statement_descriptor_suffix_kana: textUpTo(22),
      statement_descriptor_suffix_kanji: textUpTo(17),
    }),
  },
  customer_balance: optional({
    bank_transfer: hash({
      type: oneOf([
        "eu_bank_transfer",
        "gb_bank_transfer",
        "jp_bank_account",
        "jp_bank_transfer",
        "mx_bank_transfer",
        "us_bank_transfer",
      ]).transform((type) => type.replace("_account", "_transfer")),
      ...optional({ eu_bank_transfer: hash({ country: text }), requested_address_types: list(text) }),
    }),
  }),
  konbini: optional({ confirmation_number: textUpTo(11), product_description: textUpTo(22) }),
  p24: optional({ tos_shown_and_accepted: boolean }),
  paypal: optional({ reference: textUpTo(127) }),
  us_bank_account: bankOptionFields,
};

function fieldsOf(type: string, { manualCapture, saves, options: defaults = {} }: MethodType): Shape {
  const plain = Object.entries(defaults).filter(([, value]) => !isRecord(value));
  return {
    ...Object.fromEntries(plain.map(([name]) => [name, (name.startsWith("expires_") ? natural : text).optional()])),
    setup_future_usage: unsettable(oneOf(saves ? ["none", "off_session", "on_session"] : ["none"])).optional(),
    ...(manualCapture && optional({ capture_method: unsettable(oneOf(["manual"])) })),
    ...own(FURTHER_FIELDS, type),
  };
}

export type GivenOptions = Record<string, Record<string, unknown> | null | undefined>;

export const paymentOptions: z.ZodType<GivenOptions> = hash(
  Object.fromEntries(
    Object.entries(METHOD_TYPES).map(([name, type]) => [name, unsettable(hash(fieldsOf(name, type))).optional()]),
  ),
);

export const setupOptions: z.ZodType<GivenOptions> = options({
  amazon_pay: options({}),
  card: hash({
    ...cardFields,
    mandate_options: hash({ ...cardMandateFields, currency })
      .transform((given) => ({ ...CARD_MANDATE, ...given }))
      .optional(),
  }),
  sepa_debit: options({}),
  us_bank_account: hash(bankOptionFields),
});

/** Stripe acts on these, and does not show them. */
const UNSHOWN = ["code", "moto", "tos_shown_and_accepted"];

/** One type's entry in `payment_method_options`. */
type Options = Record<string, unknown>;

/** Each type's options: its defaults, then what it had, then what is given. A type with no defaults has only those. */
export function mergedOptions(
  types: string[],
  defaultsOf: (type: string) => Options | undefined,
  current: object | null = null,
  given: GivenOptions = {},
): Record<string, Options> {
  const named = Object.keys(given).filter((type) => given[type]);
  const entries = [...new Set([...types, ...named])].sort().flatMap((type): [string, Options][] => {
    const defaults = defaultsOf(type);
    const changes = own(given, type);
    if (!defaults && !changes) return [];
    const merged = Object.entries(Object.assign({}, changes !== null && valueAt(current, type), changes));
    return [
      [
        type,
        {
          ...defaults,
          ...Object.fromEntries(merged.filter(([name, value]) => value !== null && !UNSHOWN.includes(name))),
        },
      ],
    ];
  });
  return Object.fromEntries(entries);
}

export const paymentDefaults = (type: string): Options => methodType(type).options ?? {};

const SETUP_DEFAULTS: Record<string, Options> = {
  card: { mandate_options: null, network: null, request_three_d_secure: "automatic" },
  us_bank_account: paymentDefaults("us_bank_account"),
};
export const setupDefaults = (type: string): Options | undefined => own(SETUP_DEFAULTS, type);

const CHECKOUT_DEFAULTS: Record<string, Options> = {
  card: { request_three_d_secure: "automatic" },
  us_bank_account: {
    financial_connections: { permissions: ["payment_method"], prefetch: [] },
    verification_method: "automatic",
  },
};
export const checkoutDefaults = (type: string): Options | undefined => own(CHECKOUT_DEFAULTS, type);
