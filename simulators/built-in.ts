/* One line for each service, under its own name. An entry loads its simulator when that is first called. */

export { github } from "./github/entry.ts";
export { kalshi } from "./kalshi/entry.ts";
export { linear } from "./linear/entry.ts";
export { lob } from "./lob/entry.ts";
export { okta } from "./okta/entry.ts";
export { paypal } from "./paypal/entry.ts";
export { resend } from "./resend/entry.ts";
export { slack } from "./slack/entry.ts";
export { stripe } from "./stripe/entry.ts";
