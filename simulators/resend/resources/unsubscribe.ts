import { type Context, type Operation, type Reply, SELF } from "../../../world/index.ts";
import { html, page } from "../../kit/page.ts";
import { contacts, type Email, emails, topics } from "../records.ts";
import { chooseTopics, saveContact } from "./contacts.ts";

export const unsubscribeUrl = (emailId: string): string => `${SELF}/unsubscribe/${emailId}`;

/** Leaves the broadcast's topic, or all broadcasts if it has none. False if the email went to no contact. */
export function unsubscribe(context: Context, email: Email): boolean {
  const contact = contacts.get(context, email._contact ?? "");
  if (!contact) return false;
  const topic = topics.get(context, email.topic_id ?? "");
  if (topic) chooseTopics(context, contact, [{ id: topic.id, subscription: "opt_out" }]);
  else saveContact(context, contact, { unsubscribed: true });
  if (!email._outcomes.includes("unsubscribed")) email._outcomes.push("unsubscribed");
  emails.put(context, email);
  return true;
}

function hostedPage(method: string, show: (context: Context, email: Email) => Reply | false): Operation {
  return {
    id: `unsubscribe.${method.toLowerCase()}`,
    method,
    path: "/unsubscribe/{id}",
    auxiliary: true,
    handle(context, { pathParams }) {
      const email = emails.get(context, pathParams.id ?? "");
      return (
        (email?._contact && show(context, email)) ||
        page("Unsubscribe", html`<p role="alert">This link is not valid.</p>`, 404)
      );
    },
  };
}

export const unsubscribePages = [
  hostedPage("GET", (_, { to }) =>
    page(
      "Unsubscribe",
      html`<form method="post"><p>Stop sending these to ${to}?</p><button>Unsubscribe</button></form>`,
    ),
  ),
  hostedPage(
    "POST",
    (context, email) => unsubscribe(context, email) && page("Unsubscribed", html`<p>${email.to} is unsubscribed.</p>`),
  ),
];
