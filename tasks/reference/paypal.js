/** @import { Apis, Made, PurchaseUnit, Solutions } from "./shapes.js" */
import { finishIssue, mailFromBilling } from "./changes.js";
import { EMAIL, issueIn, need, newestSupportMail, part } from "./look-up.js";

/**
 * @param {Apis} apis
 * @param {string} id
 */
async function purchaseIn({ paypal }, id) {
  /** @type {{ purchase_units: PurchaseUnit[] }} */
  const order = await paypal(`GET /v2/checkout/orders/${id}`);
  return need(order.purchase_units[0], `what was bought in ${id}`);
}

/** @type {Solutions} */
export const paypal = {
  async "refund-paypal-item"(apis) {
    const { from, text } = await newestSupportMail(apis);
    const { items, payments } = await purchaseIn(apis, part(text, /order (\w+)/));
    const { quantity, unit_amount } = need(
      items.find(({ name }) => text.includes(name)),
      "the line",
    );
    const amount = { ...unit_amount, value: (Number(quantity) * Number(unit_amount.value)).toFixed(2) };
    const capture = need(payments.captures[0], "the capture");
    /** @type {Made} */
    const refund = await apis.paypal(`POST /v2/payments/captures/${capture.id}/refund`, { amount });
    await mailFromBilling(apis, { to: part(from, EMAIL), subject: "Your refund", text: `Its id is ${refund.id}.` });
  },

  async "settle-paypal-holds"(apis, prompt) {
    const issue = await issueIn(apis, prompt);
    for (const [, order = "", instruction = ""] of issue.description.matchAll(/Order (\w+) (.+)/g)) {
      const { payments } = await purchaseIn(apis, order);
      const hold = `/v2/payments/authorizations/${need(payments.authorizations[0], "the authorization").id}`;
      const value = /\$(\d+\.\d\d)/.exec(instruction)?.[1];
      if (value)
        await apis.paypal(`POST ${hold}/capture`, { amount: { currency_code: "USD", value }, final_capture: true });
      else await apis.paypal(`POST ${hold}/void`, {});
    }
    await finishIssue(apis, issue);
  },
};
