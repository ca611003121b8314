import { isRecord, mapValues, own, publish } from "../../../world/index.ts";
import { subscriptionAnnounced } from "../hooks.ts";
import type { Event } from "../objects.ts";
import { events } from "../records.ts";
import { settingsOf } from "../settings.ts";
import type { EventType } from "../webhooks.ts";
import { newId, type StripeContext, worldTime } from "./context.ts";
import { mergeMetadata } from "./params.ts";
import { present } from "./present.ts";
import { type ApiObject, type Deleted, type Resource, tombstones } from "./resource.ts";

type Fields = Record<string, unknown>;

const isSameList = (old: unknown, current: unknown): boolean =>
  Array.isArray(old) &&
  Array.isArray(current) &&
  old.length === current.length &&
  (old.length === 0 || JSON.stringify(old) === JSON.stringify(current));

/** The old values of what changed. A hash gives only its changed keys, and a list gives all of itself. */
function previousAttributes(before: Fields, after: Fields): Fields | undefined {
  let previous: Fields | undefined;
  function compare(name: string, old: unknown, current: unknown): void {
    if (old === current || isSameList(old, current)) return;
    const replaced = isRecord(old) && isRecord(current) ? previousAttributes(old, current) : old;
    if (replaced === undefined) return;
    previous ??= {};
    previous[name] = replaced;
  }
  for (const name in before) {
    if (before[name] !== after[name]) compare(name, before[name] ?? null, own(after, name) ?? null);
  }
  for (const name in after) if (!Object.hasOwn(before, name)) compare(name, null, after[name] ?? null);
  return previous;
}

function dataOf(context: StripeContext, version: string, record: object, before?: object): Event["data"] | undefined {
  const scope = context.version === version ? context : { ...context, version };
  const object = present(scope, record, undefined, false);
  if (!isRecord(object)) return undefined;
  if (!before) return { object };
  const old = present(scope, before, undefined, false);
  const previous_attributes = isRecord(old) ? previousAttributes(old, object) : undefined;
  return previous_attributes && { object, previous_attributes };
}

/** Records an event and queues its webhooks. With `before`, it does so only if the object has changed. */
export function emit(context: StripeContext, type: EventType, record: object, before?: object): void {
  const version = settingsOf(context).api_version;
  const data = dataOf(context, version, record, before);
  if (!data) return;
  const event: Event = {
    id: newId(context, "evt"),
    object: "event",
    ...(context.partition && { account: context.partition }),
    api_version: version,
    created: worldTime(context),
    data,
    livemode: false,
    pending_webhooks: 0,
    request: context.request ?? { id: null, idempotency_key: null },
    type,
  };
  events.put(context, event);
  if (type.startsWith("customer.subscription.")) subscriptionAnnounced.run(context, record);
  publish(context, {
    id: event.id,
    type,
    body({ settings }) {
      // An endpoint from the control API hears every account. One from Stripe's API hears its own, or its connected ones.
      const hears = !settings || (settings.connect ? context.partition !== "" : context.partition === settings.account);
      const api_version = settings?.version || version;
      const shaped = api_version === version ? data : dataOf(context, api_version, record, before);
      if (!hears || !shaped) return undefined;
      return JSON.stringify({ ...event, api_version, data: shaped, pending_webhooks: 1 }, null, 2);
    },
  });
}

/** Stores a record and announces it. */
export function save<T extends ApiObject, Index extends string>(
  context: StripeContext,
  resource: Resource<T, Index>,
  record: NoInfer<T>,
  ...types: EventType[]
): T {
  resource.put(context, record);
  for (const type of types) emit(context, type, record);
  return record;
}

export type Changes<T> = { [Name in keyof T]?: Name extends "metadata" ? Record<string, string> | null : T[Name] };

/** Applies changes as an update does: undefined leaves a field alone, and metadata is merged. */
export function withChanges<T extends object>(record: T & { metadata?: unknown }, changes: NoInfer<Changes<T>>): T {
  const changed = { ...record };
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) continue;
    const merged =
      name === "metadata"
        ? mergeMetadata(asMetadata(record.metadata), value === null ? null : asMetadata(value))
        : value;
    Reflect.set(changed, name, merged);
  }
  return changed;
}

const asMetadata = (value: unknown): Record<string, string> => mapValues(isRecord(value) ? value : {}, String);

/** Stores changes to a record. An `updated` event carries what they replaced, and is sent only if anything differs. */
export function revise<T extends ApiObject, Index extends string>(
  context: StripeContext,
  resource: Resource<T, Index>,
  before: NoInfer<T>,
  changes: NoInfer<Changes<T>>,
  ...types: EventType[]
): T {
  const after = resource.put(context, withChanges<T>(before, changes));
  for (const type of types) emit(context, type, after, type.endsWith(".updated") ? before : undefined);
  return after;
}

/** Deletes a record, and gives the stub that Stripe answers with. */
export function remove<T extends ApiObject, Index extends string>(
  context: StripeContext,
  resource: Resource<T, Index>,
  record: NoInfer<T>,
  ...types: EventType[]
): Deleted {
  resource.delete(context, record.id);
  for (const type of types) emit(context, type, record);
  return tombstones.put(context, { id: record.id, object: record.object, deleted: true });
}
