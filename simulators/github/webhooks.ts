import type { EmitterWebhookEvent } from "@octokit/webhooks";
import type { HeaderMap, WebhookScheme } from "../../world/index.ts";
import { newId, now } from "./api/context.ts";
import { hookDeliveries, hooks } from "./records/index.ts";

export const EVENT_TYPES = [
  "check_run",
  "check_suite",
  "commit_comment",
  "create",
  "delete",
  "deploy_key",
  "deployment",
  "deployment_status",
  "fork",
  "installation",
  "installation_repositories",
  "issue_comment",
  "issues",
  "label",
  "member",
  "membership",
  "milestone",
  "organization",
  "ping",
  "public",
  "pull_request",
  "pull_request_review",
  "pull_request_review_comment",
  "push",
  "release",
  "repository",
  "repository_dispatch",
  "star",
  "status",
  "team",
  "watch",
  "workflow_dispatch",
  "workflow_job",
  "workflow_run",
] as const;

/** What causes these is simulated, so a hook that waited for one would be misled. */
export const UNSENT_EVENTS = [
  "branch_protection_rule",
  "meta",
  "org_block",
  "pull_request_review_thread",
  "team_add",
  "sub_issues",
  "repository_ruleset",
  "custom_property",
  "custom_property_values",
];

export type EventType = (typeof EVENT_TYPES)[number];

type FieldsOfAny<Payload> = Payload extends unknown ? keyof Payload : never;
type PayloadFields = { [Type in EventType]: FieldsOfAny<EmitterWebhookEvent<Type>["payload"]> };

/** The fields that GitHub publishes for an event. Their values are REST's views, which differ from its types in details. */
export type Payload<Type extends EventType> = Partial<Record<PayloadFields[Type], unknown>>;

export const eventHeaders = (event: { id: string; type: string }): HeaderMap => ({
  "user-agent": "GitHub-Hookshot/worldlet",
  "x-github-event": event.type,
  "x-github-delivery": event.id,
});

export const webhooks: WebhookScheme = {
  events: EVENT_TYPES,
  secretFrom: (randomText) => randomText,
  // GitHub never retries. A failed delivery is sent again only on request.
  retries: [],
  timeoutMs: 10_000,
  sign({ endpoint: { id, secret, settings }, event, body: payload }, { crypto }) {
    const asForm = settings?.contentType === "form";
    const body = asForm ? new URLSearchParams({ payload }).toString() : payload;
    const [targetType = "integration", targetId = id] = settings?.scope?.split("/") ?? [];
    const headers: HeaderMap = {
      ...eventHeaders(event),
      "content-type": asForm ? "application/x-www-form-urlencoded" : "application/json",
      "x-github-hook-id": id,
      "x-github-hook-installation-target-type": targetType,
      "x-github-hook-installation-target-id": targetId,
    };
    if (secret) {
      headers["x-hub-signature"] = `sha1=${crypto.createHmac("sha1", secret).update(body).digest("hex")}`;
      headers["x-hub-signature-256"] = `sha256=${crypto.createHmac("sha256", secret).update(body).digest("hex")}`;
    }
    return { headers, body };
  },
  afterAttempt(context, { endpoint, event, body }, outcome) {
    const hook = endpoint.settings && hooks.get(context, endpoint.id);
    if (!hook) return;
    const answered = "status" in outcome;
    hookDeliveries.put(context, {
      id: newId(context, "hook_delivery"),
      hook_id: hook.id,
      guid: event.id,
      event: event.type,
      url: hook.config.url,
      delivered_at: now(context),
      redelivery: hookDeliveries.find(context, "guid", `${hook.id}/${event.id}`) !== undefined,
      status_code: answered ? outcome.status : 0,
      body: context.conceal(body),
      // The receiver's Date header would make the world unrepeatable.
      response: {
        headers: answered && outcome.headers["content-type"] ? { "Content-Type": outcome.headers["content-type"] } : {},
        payload: answered ? outcome.body : "",
      },
    });
  },
};
