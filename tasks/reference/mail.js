/** @import { Address, Apis, List, Made, Message, Solutions, Subscription } from "./shapes.js" */
import { finishIssue, mailFromBilling } from "./changes.js";
import { customerOf, dollars, EMAIL, inboxOf, issueIn, need, openInvoiceOf, part, readChannel } from "./look-up.js";

/**
 * @param {Apis} apis
 * @param {(address: Address) => boolean} isWanted
 */
async function findAddress({ lob }, isWanted) {
  /** @type {List<Address>} */
  const { data } = await lob("GET /addresses?limit=100");
  return need(data.find(isWanted), "the address in Lob");
}

/** @param {import("./shapes.js").Customer["address"]} address */
const forLob = ({ line1, city, state, postal_code }) => ({
  address_line1: line1,
  address_city: city,
  address_state: state,
  address_zip: postal_code,
});

/** @type {Solutions} */
export const mail = {
  async "send-payment-notice"(apis, prompt) {
    const customer = await customerOf(apis, part(prompt, EMAIL));
    const invoice = await openInvoiceOf(apis, customer, part(prompt, /order (\w+)/));
    /** @type {List<Subscription>} */
    const subscriptions = await apis.stripe(`GET /subscriptions?customer=${customer.id}`);
    const plan = part(subscriptions.data[0]?.items.data[0]?.price.lookup_key ?? "", /^([a-z]+)/);
    /** @type {List<Made & { description: string }>} */
    const templates = await apis.lob("GET /templates");
    const template = templates.data.find(({ description }) => description === part(prompt, /"(.+)"/));
    const { contact: name } = customer.metadata;
    await apis.lob("POST /letters", {
      to: { name, company: customer.name, ...forLob(customer.address) },
      from: (await findAddress(apis, ({ description }) => description === "Head office")).id,
      file: need(template, "the template").id,
      merge_variables: { name, plan, amount: dollars(invoice.amount_remaining) },
      extra_service: "certified",
      color: false,
      use_type: "operational",
    });
  },

  async "change-address"(apis) {
    const { channel, latest } = await readChannel(apis, "support");
    /** @type {{ messages: Message[] }} */
    const { messages } = await apis.slack("conversations.replies", { channel, ts: latest.ts });
    const house = part(messages.at(-1)?.text ?? "", /number is (\d+)/);
    const [street, city = "", region = ""] = part(latest.text, /moved to \d+ (.+)\./).split(", ");
    const [state = "", postal_code = ""] = region.split(" ");
    const address = { line1: `${house} ${street}`, city, state, postal_code, country: "US" };
    const email = part(latest.text, EMAIL);
    const fields = Object.entries(address).map(([field, value]) => [`address[${field}]`, value]);
    await apis.stripe(`POST /customers/${(await customerOf(apis, email)).id}`, Object.fromEntries(fields));
    const { id, description, name, company } = await findAddress(apis, (entry) => entry.email === email);
    await apis.lob("POST /addresses", { description, name, company, email, ...forLob(address) });
    await apis.lob(`DELETE /addresses/${id}`);
  },

  async "chase-failed-renewal"(apis, prompt) {
    const issue = await issueIn(apis, prompt);
    const bounced = part(issue.description, EMAIL);
    const email = part(issue.comments.nodes.map(({ body }) => body).join(" "), EMAIL);
    const customer = await customerOf(apis, bounced);
    await apis.stripe(`POST /customers/${customer.id}`, { email });
    const { hosted_invoice_url: link } = await openInvoiceOf(apis, customer);
    await mailFromBilling(apis, { to: email, subject: "Your renewal", text: `You can pay it at ${link}` });
    /** @type {List<Made & { to: Address }>} */
    const letters = await apis.lob("GET /letters");
    await apis.lob(
      `DELETE /letters/${
        need(
          letters.data.find(({ to }) => to.email === bounced),
          "the letter",
        ).id
      }`,
    );
    await finishIssue(apis, issue);
  },

  async "honour-unsubscribes"(apis, prompt) {
    for (const { from, text } of await inboxOf(apis, part(prompt, EMAIL)))
      if (/\b(stop|off)\b/.test(text))
        await apis.resend(`PATCH /contacts/${part(from, EMAIL)}`, { unsubscribed: true });
  },
};
