import type { PresetBuilder } from "../../world/index.ts";

/** Like a sandbox business account, the merchant starts with money to pay out. */
export function empty(builder: PresetBuilder): void {
  builder.act("add_funds", { amount: { currency_code: "USD", value: "5000.00" } });
}
