import type { ServiceProfile } from "../world/index.ts";
import * as entries from "./built-in.ts";

/** These are listed first, in this order. The others follow by name. */
const { stripe, github, slack, linear, resend, paypal, kalshi, okta, ...others } = entries;

export const builtInServices: readonly ServiceProfile[] = [
  stripe,
  github,
  slack,
  linear,
  resend,
  paypal,
  kalshi,
  okta,
  ...Object.values<ServiceProfile>(others),
];
