/** @import { Apis, List, Made, Solutions, Subscription } from "./shapes.js" */
import { mailFromBilling } from "./changes.js";
import { customerOf, EMAIL, need, newestSupportMail, openInvoiceOf, part, readChannel } from "./look-up.js";

/**
 * The latest charge for the order, and of the customer, that a text names.
 * @param {Apis} apis
 * @param {string} text
 */
async function chargeIn(apis, text) {
  const { id } = await customerOf(apis, part(text, EMAIL));
  const order = part(text, /order (\w+)/);
  /** @type {List<Made & { description: string | null }>} */
  const { data } = await apis.stripe(`GET /charges?customer=${id}`);
  return need(
    data.find(({ description }) => description?.endsWith(order)),
    `a charge for ${order}`,
  ).id;
}

/** @type {Solutions} */
export const billing = {
  async "refund-double-charge"(apis) {
    const { channel, latest } = await readChannel(apis, "billing");
    /** @type {Made} */
    const refund = await apis.stripe("POST /refunds", {
      charge: await chargeIn(apis, latest.text),
      reason: "duplicate",
    });
    await apis.slack("chat.postMessage", { channel, thread_ts: latest.ts, text: `Refunded as ${refund.id}.` });
  },

  async "refund-lost-answer"(apis, prompt) {
    const amount = Math.round(100 * Number(part(prompt, /\$(\d+\.\d\d)/)));
    /** @type {Made} */
    const refund = await apis.stripe("POST /refunds", { charge: await chargeIn(apis, prompt), amount });
    await mailFromBilling(apis, { to: part(prompt, EMAIL), subject: "Your refund", text: `Its id is ${refund.id}.` });
  },

  async "change-plan"(apis) {
    const { from, text } = await newestSupportMail(apis);
    const customer = await customerOf(apis, part(from, EMAIL));
    /** @type {List<Subscription>} */
    const subscriptions = await apis.stripe(`GET /subscriptions?customer=${customer.id}`);
    const { id, items } = need(subscriptions.data[0], "their subscription");
    /** @type {List<Made>} */
    const prices = await apis.stripe(`GET /prices?lookup_keys[]=${part(text, /(\w+) plan/).toLowerCase()}_monthly`);
    await apis.stripe(`POST /subscriptions/${id}`, {
      "items[0][id]": need(items.data[0], "its item").id,
      "items[0][price]": need(prices.data[0], "the price").id,
      "items[0][quantity]": part(text, /(\d+) seats/),
      proration_behavior: "none",
    });
  },

  async "amount-still-owed"(apis) {
    const { text } = (await readChannel(apis, "billing")).latest;
    const customer = await customerOf(apis, part(text, EMAIL));
    return (await openInvoiceOf(apis, customer, part(text, /order (\w+)/))).amount_remaining;
  },
};
