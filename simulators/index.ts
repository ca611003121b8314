import type { ServiceProfile } from "../world/index.ts";
import { githubProfile } from "./github/profile.ts";
import { kalshiProfile } from "./kalshi/profile.ts";
import { linearProfile } from "./linear/profile.ts";
import { lobProfile } from "./lob/profile.ts";
import { oktaProfile } from "./okta/profile.ts";
import { paypalProfile } from "./paypal/profile.ts";
import { resendProfile } from "./resend/profile.ts";
import { slackProfile } from "./slack/profile.ts";
import { stripeProfile } from "./stripe/profile.ts";

/** The built-in services. A new one is a folder and a line here. */
export const builtInServices: readonly ServiceProfile[] = [
  stripeProfile,
  githubProfile,
  slackProfile,
  linearProfile,
  resendProfile,
  paypalProfile,
  kalshiProfile,
  oktaProfile,
  lobProfile,
];
