import { own } from "../../world/index.ts";
import { fieldsOf } from "../../world/util/json.ts";
import { findRecord, unwrap } from "./api/envelope.ts";
import type { Exchange } from "./exchange.ts";
import type { Fields } from "./records.ts";
import { fieldKey, ID_NAME, type JsonSchema } from "./schema/json-schema.ts";
import type { Shapes } from "./schema/shapes.ts";
import { mainMedia } from "./spec.ts";

export type FieldSchemas = Record<string, JsonSchema>;

/** The fields that a caller may send, by `fieldKey`. */
type Writable = Map<string, JsonSchema>;

/** What a caller sent, out of its envelope and laid out as the record is. */
export interface Sent {
  fields: Fields;
  writable: Writable;
  /** Whether the body has required fields, and so describes a whole record. */
  whole: boolean;
  /** An object in the record that mixes the caller's fields with the server's, as `attributes` or `metadata` does. */
  holder: { name: string; schema: JsonSchema | undefined; writable: Writable } | undefined;
}

interface RecordLayout {
  resource: string;
  fields: FieldSchemas;
  idWithin: string | undefined;
}

/** Kubernetes' file does not mark these as its server's. */
const SERVER_METADATA = /^(uid|creationTimestamp)$/;

const keysOf = (fields: FieldSchemas): string[] => Object.keys(fields).map(fieldKey);

function writableAmong(shapes: Shapes, fields: [string, JsonSchema][]): Writable {
  return new Map(
    fields.filter(([, field]) => !shapes.of(field).readOnly).map(([name, field]) => [fieldKey(name), field]),
  );
}

function holderIn(shapes: Shapes, record: RecordLayout, accepted: FieldSchemas): string | undefined {
  if (record.idWithin) return record.idWithin;
  const shared = (fields: FieldSchemas): number =>
    keysOf(fields).filter((key) => keysOf(accepted).includes(key)).length;
  const attributes = shapes.fields(record.fields.attributes);
  if (accepted.attributes ? Object.keys(attributes).length > 0 : shared(attributes) > 0) return "attributes";
  const atTop = shared(record.fields);
  if (2 * atTop >= Object.keys(accepted).length) return undefined;
  return Object.keys(record.fields).find(
    (name) => !Object.hasOwn(accepted, name) && shared(shapes.fields(record.fields[name])) > Math.max(atTop, 1),
  );
}

export function readSent(shapes: Shapes, { detail, input }: Exchange, record: RecordLayout): Sent {
  const schema = mainMedia(detail.body?.content)?.[1].schema;
  const found = findRecord(shapes, schema, record.resource);
  const envelope = found && own(record.fields, found.keys[0]) === undefined ? found : { keys: [], schema };
  const accepted = shapes.fields(envelope.schema);
  const inQuery = detail.parameters.flatMap(({ name, in: place }): [string, unknown][] =>
    place === "query" && !detail.body ? [[name, input.query[name]]] : [],
  );
  const given = [...inQuery, ...Object.entries(fieldsOf(unwrap(envelope.keys, input.body)))].filter(
    ([name, value]) => value !== undefined && !shapes.of(own(accepted, name)).readOnly,
  );
  const whole = (shapes.of(envelope.schema).required?.length ?? 0) > 0;

  const name = holderIn(shapes, record, accepted);
  const isFlat = name !== undefined && !Object.hasOwn(accepted, name) && !given.some(([field]) => field === name);
  const held = isFlat ? keysOf(shapes.fields(record.fields[name])) : [];
  const isHeld = ([field]: [string, unknown]): boolean =>
    held.includes(fieldKey(field)) && (record.idWithin !== undefined || !ID_NAME.test(field));
  const fields = Object.fromEntries(given.filter((field) => !isHeld(field)));
  const writable = writableAmong(
    shapes,
    Object.entries(accepted).filter((field) => !isHeld(field)),
  );
  if (name === undefined) return { fields, writable, whole, holder: undefined };

  if (isFlat) fields[name] = Object.fromEntries(given.filter(isHeld));
  const inner = isFlat
    ? Object.entries(accepted).filter(isHeld)
    : Object.entries(shapes.fields(own(accepted, name) ?? record.fields[name])).filter(
        ([field]) => !SERVER_METADATA.test(field),
      );
  return {
    fields,
    writable,
    whole,
    holder: { name, schema: record.fields[name], writable: writableAmong(shapes, inner) },
  };
}
