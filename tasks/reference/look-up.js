/** @import { Apis, Customer, Invoice, Issue, List, Mail, Message } from "./shapes.js" */

export const EMAIL = /([\w.]+@[\w.]+\.example)/;

/**
 * @template T
 * @param {T | undefined} value
 * @param {string} what
 */
export function need(value, what) {
  if (value === undefined) throw new Error(`Could not find ${what}.`);
  return value;
}

/**
 * What a pattern's first group matches.
 * @param {string} text
 * @param {RegExp} pattern
 */
export const part = (text, pattern) => need(pattern.exec(text)?.[1], `${pattern} in "${text}"`);

/** @param {number} cents */
export const dollars = (cents) => `$${(cents / 100).toFixed(2)}`;

/**
 * A channel's messages, newest first.
 * @param {Apis} apis
 * @param {string} name
 */
export async function readChannel({ slack }, name) {
  /** @type {{ channels: { id: string, name: string }[] }} */
  const { channels } = await slack("conversations.list");
  const { id: channel } = need(
    channels.find((candidate) => candidate.name === name),
    `#${name}`,
  );
  /** @type {{ messages: Message[] }} */
  const { messages } = await slack("conversations.history", { channel });
  return { channel, messages, latest: need(messages[0], `a message in #${name}`) };
}

/**
 * @param {Apis} apis
 * @param {string} email
 */
export async function slackUserOf({ slack }, email) {
  /** @type {{ user: { id: string, team_id: string } }} */
  const { user } = await slack("users.lookupByEmail", { email });
  return user;
}

/**
 * @param {Apis} apis
 * @param {string} email
 */
export async function customerOf({ stripe }, email) {
  /** @type {List<Customer>} */
  const { data } = await stripe(`GET /customers?email=${encodeURIComponent(email)}`);
  return need(data[0], `the customer ${email}`);
}

/**
 * @param {Apis} apis
 * @param {Customer} customer
 * @param {string} [order] Its purchase order.
 */
export async function openInvoiceOf({ stripe }, { id }, order) {
  /** @type {List<Invoice>} */
  const { data } = await stripe(`GET /invoices?status=open&customer=${id}`);
  return need(
    data.find(({ description }) => !order || description?.endsWith(order)),
    "the open invoice",
  );
}

/**
 * The emails that an address has received, newest first.
 * @param {Apis} apis
 * @param {string} address
 * @returns {Promise<Mail[]>}
 */
export async function inboxOf({ resend }, address) {
  /** @type {List<Mail>} */
  const { data } = await resend("GET /emails/receiving");
  /** @type {(mail: Mail) => Promise<Mail>} */
  const open = ({ id }) => resend(`GET /emails/receiving/${id}`);
  return Promise.all(data.filter(({ to }) => to.includes(address)).map(open));
}

/** @param {Apis} apis */
export const newestSupportMail = async (apis) => need((await inboxOf(apis, "support@fernhill.example"))[0], "an email");

/**
 * @param {Apis} apis
 * @param {string} text Names the issue, as in ENG-1.
 */
export async function issueIn({ linear }, text) {
  /** @type {{ issue: Issue }} */
  const { issue } = await linear(
    `query ($id: String!) {
      issue(id: $id) {
        id identifier description
        team { states { nodes { id name } } }
        comments { nodes { body } }
        attachments { nodes { url } }
      }
    }`,
    { id: part(text, /\b((?:ENG|SUP)-\d+)/) },
  );
  return issue;
}
