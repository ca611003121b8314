import { mapValues } from "../../world/index.ts";
import type { JsonSchema } from "./schema/json-schema.ts";
import type { Shapes } from "./schema/shapes.ts";
import { mainMedia, type OperationDetail } from "./spec.ts";

const MAX_DEPTH = 3;
const MAX_ALTERNATIVES = 6;

/** A schema that stands alone, cut off at a depth: in a large API each refers to nearly all of the others. */
function inlined(schema: JsonSchema | undefined, shapes: Shapes, depth: number): Record<string, unknown> {
  const alternatives = shapes
    .leaves(shapes.of(schema))
    .slice(0, MAX_ALTERNATIVES)
    .map(({ type, enum: values, format, minimum, maximum, pattern, items, properties, required }) => ({
      type: type?.length === 1 ? type[0] : type,
      enum: values,
      format,
      minimum,
      maximum,
      pattern,
      ...(depth < MAX_DEPTH && {
        items: items && inlined(items, shapes, depth + 1),
        properties: properties && mapValues(properties, (field) => inlined(field, shapes, depth + 1)),
        required,
      }),
    }));
  return alternatives.length > 1 ? { anyOf: alternatives } : (alternatives[0] ?? {});
}

/** An operation's query parameters and body fields, as one JSON Schema for tools. */
export function inputSchemaOf({ parameters, body }: OperationDetail, shapes: Shapes): Record<string, unknown> {
  const schema = mainMedia(body?.content)?.[1].schema;
  const query = parameters.filter((parameter) => parameter.in === "query");
  const fields = Object.entries(shapes.fields(schema)).filter(([, field]) => !shapes.of(field).readOnly);
  const entries = [...query.map(({ name, schema }) => [name, schema] as const), ...fields];
  const required = (shapes.of(schema).required ?? []).filter((name) => fields.some(([field]) => field === name));
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, field]) => [name, inlined(field, shapes, 1)])),
    required: [...query.filter((parameter) => parameter.required).map(({ name }) => name), ...required],
  };
}
