import { z } from "zod";
import { type ApiRequest, valueAt } from "../../../world/index.ts";
import { decodeForm, FormError, type FormObject, indexedToList } from "../../kit/form.ts";
import { invalid } from "./errors.ts";

/* A form holds only text, so these schemas convert as they check. An empty value asks to unset a field. */

export const text = (maxLength = 5000): z.ZodString => z.string().max(maxLength);

export const integer = z
  .string()
  .regex(/^-?\d{1,15}$/, "integer")
  .transform(Number);

export const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess(indexedToList, z.array(item));

export const unsettable = <Value extends z.ZodType>(value: Value): z.ZodType<z.output<Value> | null> =>
  z.preprocess((given) => (given === "" ? null : given), value.nullable());

export const metadata = unsettable(z.record(z.string().max(40), z.string().max(500)));

export function mergeMetadata(
  current: Record<string, string>,
  changes: Record<string, string> | null | undefined,
): Record<string, string> {
  if (changes === null) return {};
  return Object.fromEntries(Object.entries({ ...current, ...changes }).filter(([, value]) => value !== ""));
}

export function formOf(request: ApiRequest): FormObject {
  try {
    return decodeForm(`${request.query}&${request.text}`);
  } catch (error) {
    if (error instanceof FormError) invalid(`Invalid request: ${error.message}.`);
    throw error;
  }
}

const paramName = ([head, ...rest]: PropertyKey[]): string =>
  String(head) + rest.map((key) => `[${String(key)}]`).join("");

export function checkParams<Schema extends z.ZodType>(schema: Schema, form: FormObject): z.output<Schema> {
  const result = schema.safeParse(form);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue?.code === "unrecognized_keys") {
    const param = paramName([...issue.path, ...issue.keys.slice(0, 1)]);
    invalid(`Received unknown parameter: ${param}`, { code: "parameter_unknown", param });
  }
  const param = paramName(issue?.path ?? []);
  const given = valueAt(form, issue?.path.join(".") ?? "");
  if (given === undefined) invalid(`Missing required param: ${param}.`, { code: "parameter_missing", param });
  if (issue?.message === "integer") invalid(`Invalid integer: ${given}`, { code: "parameter_invalid_integer", param });
  return invalid(`Invalid ${param}: ${issue?.message}`, { param });
}
