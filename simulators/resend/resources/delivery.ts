import { type Context, iso, MINUTE, note, own, SECOND } from "../../../world/index.ts";
import { addressOf, domainOf } from "../api/params.ts";
import {
  contacts,
  domains,
  type Email,
  emails,
  instantOf,
  mailboxes,
  newRecord,
  schema,
  suppressions,
  topics,
} from "../records.ts";
import { emit } from "../webhooks.ts";
import { suppress } from "./suppressions.ts";

/* An email's way to its recipients. Sending and arrival fit in one tick of the manual clock. */
const SENT_AFTER = 200;
const ARRIVES_AFTER = 500;
const COMPLAINS_AFTER = 5 * SECOND;
const DELAYED_BY = 10 * MINUTE;

const TEST_ADDRESS = /^(delivered|bounced|complained|suppressed)(\+[^@]*)?@resend\.dev$/;
const TEST_BEHAVIOURS = { bounced: "bounce", complained: "complain", suppressed: "suppress" };

export const isTestAddress = (address: string): boolean => TEST_ADDRESS.test(address);

function behaviourOf(context: Context, address: string): string {
  const test = own(TEST_BEHAVIOURS, TEST_ADDRESS.exec(address)?.[1]);
  return test ?? mailboxes.get(context, address)?.behaviour ?? "deliver";
}

type Step = Exclude<Email["last_event"], "queued" | "canceled">;

/** Moves an email on, and tells the webhooks. `details` may narrow `to` to the recipient that it is about. */
export function report(context: Context, email: Email, step: Step, details: object = {}): void {
  email.last_event = step;
  if (step !== "scheduled" && step !== "failed" && step !== "delivery_delayed" && !email._outcomes.includes(step)) {
    email._outcomes.push(step);
  }
  const { id, message_id, from, to, subject, tags } = emails.put(context, email);
  emit(context, `email.${step}`, {
    created_at: iso(instantOf(email.created_at)),
    email_id: id,
    message_id,
    from,
    to,
    subject,
    broadcast_id: email._broadcast,
    template_id: email._template,
    tags: tags && Object.fromEntries(tags.map(({ name, value }) => [name, value])),
    ...details,
  });
}

/** A contact's own choice outlasts the topic, for mail that was scheduled before it was deleted. */
export function wantsTopic(context: Context, address: string, topicId: string | null | undefined): boolean {
  if (!topicId) return true;
  const choice = contacts.find(context, "email", address)?.topics[topicId];
  return (choice ?? topics.get(context, topicId)?.default_subscription) !== "opt_out";
}

export function complain(context: Context, email: Email, address: string): void {
  report(context, email, "complained", { to: [address] });
  if (!isTestAddress(address)) suppress(context, address, "complaint", email.id);
}

const complaints = schema.job("complain", (context, id) => {
  const email = emails.require(context, id);
  for (const address of email._delivered) {
    if (behaviourOf(context, address) === "complain") complain(context, email, address);
  }
});

function arrive(context: Context, email: Email, isRetry: boolean): void {
  for (const address of email._pending.splice(0)) {
    const behaviour = behaviourOf(context, address);
    const to = [address];
    if (behaviour === "delay" && !isRetry) {
      email._pending.push(address);
      report(context, email, "delivery_delayed", { to });
      lateArrival.schedule(context, email.id, context.now + DELAYED_BY);
    } else if (behaviour === "bounce") {
      const message = "The recipient's email provider sent a hard bounce message.";
      report(context, email, "bounced", { to, bounce: { message, subType: "General", type: "Permanent" } });
      if (!isTestAddress(address)) suppress(context, address, "bounce", email.id);
    } else {
      email._delivered.push(address);
      report(context, email, "delivered", { to });
      if (behaviour === "complain") complaints.schedule(context, email.id, context.now + COMPLAINS_AFTER);
    }
  }
}

const arrival = schema.job("arrive", (context, id) => arrive(context, emails.require(context, id), false));
const lateArrival = schema.job("arrive_late", (context, id) => arrive(context, emails.require(context, id), true));

const recipientsOf = ({ to, cc, bcc }: Email): string[] => [
  ...new Set([to, cc ?? [], bcc ?? []].flat().map(addressOf)),
];

const isSuppressed = (context: Context, address: string): boolean =>
  behaviourOf(context, address) === "suppress" || suppressions.find(context, "email", address) !== undefined;

export const sending = schema.job("send", (context, id) => {
  const email = emails.require(context, id);
  const willing = recipientsOf(email).filter((address) => wantsTopic(context, address, email.topic_id));
  if (willing.length === 0) {
    report(context, email, "failed", { failed: { reason: "The recipient is not subscribed to the topic." } });
  }
  for (const address of willing) {
    if (isSuppressed(context, address)) {
      const message =
        "Resend has suppressed sending to this address because it is on the account-level suppression list.";
      report(context, email, "suppressed", {
        to: [address],
        suppressed: { message, type: "OnAccountSuppressionList" },
      });
    } else email._pending.push(address);
  }
  if (email._pending.length === 0) return;
  report(context, email, "sent");
  arrival.schedule(context, id, context.now + ARRIVES_AFTER);
});

type Content = Pick<Email, "from" | "to" | "subject" | "html" | "text"> & Partial<Email>;

/** Stores an email and sets it on its way, now or at its `scheduled_at`. */
export function dispatch(context: Context, content: Content, record = newRecord(context, emails)): Email {
  const email = emails.put<Email>(context, {
    ...record,
    message_id: `<${record.id}@email.amazonses.com>`,
    cc: null,
    bcc: null,
    reply_to: null,
    scheduled_at: null,
    last_event: "queued",
    _headers: {},
    _pending: [],
    _delivered: [],
    _outcomes: [],
    _opens: 0,
    _clicks: [],
    ...content,
  });
  for (const address of recipientsOf(email).filter((recipient) => isSuppressed(context, recipient)))
    note(context, `${address} is on the suppression list, so it will not get this mail.`);
  if (email.scheduled_at) report(context, email, "scheduled");
  sending.schedule(context, email.id, email.scheduled_at ? instantOf(email.scheduled_at) : context.now + SENT_AFTER);
  return email;
}

/** Whether the sender's domain tracks opens or clicks. A domain that the session does not have tracks both. */
export function isTracked(context: Context, email: Email, setting: "open_tracking" | "click_tracking"): boolean {
  return domains.find(context, "name", domainOf(email.from))?.[setting] ?? true;
}
