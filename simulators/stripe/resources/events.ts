import type Stripe from "stripe";
import { publish, sameJson, unixSeconds, valueAt } from "../../../world/index.ts";
import { API_VERSION, newId, type StripeContext } from "../api/context.ts";
import { missing } from "../api/errors.ts";
import { listOf, listParams } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { events } from "../records.ts";
import type { EventType } from "../webhooks.ts";

/** Records an event and queues its webhooks. With `before`, it does so only if the object has changed. */
export function emit(context: StripeContext, type: EventType, object: object, before?: object): void {
  const changed = Object.entries(before ?? {}).filter(([name, value]) => !sameJson(value, valueAt(object, name)));
  if (before && changed.length === 0) return;
  const event: Stripe.EventBase = {
    id: newId(context, "evt"),
    object: "event",
    api_version: API_VERSION,
    created: unixSeconds(context.now),
    data: { object, ...(before && { previous_attributes: Object.fromEntries(changed) }) },
    livemode: false,
    pending_webhooks: 0,
    request: context.request ?? { id: null, idempotency_key: null },
    type,
  };
  events.put(context, event);
  publish(context, { id: event.id, type, body: () => JSON.stringify(event, null, 2) });
}

export const eventOperations = [
  operation(
    "events.retrieve",
    "GET /v1/events/{id}",
    {},
    (context, _, id) => events.get(context, id) ?? missing("event", id),
  ),

  operation("events.list", "GET /v1/events", listParams, (context, params) =>
    listOf(context, events, params, { url: "/v1/events" }),
  ),
];
