import routes from "../../specs/resend/routes.json" with { type: "json" };
import { PAGE, type Service } from "../../world/index.ts";
import { actions } from "./actions.ts";
import { failure, quotaHeaders, usualHeaders } from "./api/errors.ts";
import { company, empty } from "./preset.ts";
import { schema } from "./records.ts";
import { apiKeyOperations } from "./resources/api-keys.ts";
import { attachmentOperations } from "./resources/attachments.ts";
import { broadcastReportOperations } from "./resources/broadcast-reports.ts";
import { broadcastOperations } from "./resources/broadcasts.ts";
import { contactPropertyOperations } from "./resources/contact-properties.ts";
import { contactOperations } from "./resources/contacts.ts";
import { domainOperations } from "./resources/domains.ts";
import { emailOperations } from "./resources/emails.ts";
import { receivingOperations } from "./resources/receiving.ts";
import { segmentOperations } from "./resources/segments.ts";
import { suppressionOperations } from "./resources/suppressions.ts";
import { templateOperations } from "./resources/templates.ts";
import { topicOperations } from "./resources/topics.ts";
import { unsubscribePages } from "./resources/unsubscribe.ts";
import { webhookOperations } from "./resources/webhook-endpoints.ts";
import { webhooks } from "./webhooks.ts";

export const resend: Service = {
  schema,
  summaries: async () => (await import("./summaries.ts")).summaries,
  mcp: async () => ({
    everyday: `emails.* contacts.create contacts.list contacts.update contacts.remove broadcasts.create broadcasts.send
    domains.* suppressions.list`,
  }),
  recordFields: async () => (await import("../../specs/resend/record-fields.json", { with: { type: "json" } })).default,
  realOrigins: [[/^\/(unsubscribe|downloads)\//, PAGE]],
  routes,
  operations: [
    ...emailOperations,
    ...attachmentOperations,
    ...receivingOperations,
    ...domainOperations,
    ...apiKeyOperations,
    ...contactOperations,
    ...contactPropertyOperations,
    ...segmentOperations,
    ...topicOperations,
    ...templateOperations,
    ...broadcastOperations,
    ...broadcastReportOperations,
    ...suppressionOperations,
    ...webhookOperations,
    ...unsubscribePages,
  ],
  actions,
  testValues: {
    "Recipients, which may have a label, as in bounced+signup@resend.dev": {
      "delivered@resend.dev": "Is delivered, as any other address is",
      "bounced@resend.dev": "Bounces, and is not suppressed for it",
      "complained@resend.dev": "Is delivered, and reported as spam five seconds later",
      "suppressed@resend.dev": "Is suppressed",
    },
    Senders: { "onboarding@resend.dev": "Needs no domain. In a strict session it writes only to the account's holder" },
  },
  presets: { empty, company },
  webhooks,
  failure,
  routesEmptyIds: true,
  quotaHeaders,
  usualHeaders,
};
