import type { Context } from "../context.ts";
import { own } from "../util/json.ts";

/** A field of a decoded form. */
export type FormValue = string | FormValue[] | FormObject;
/** A decoded form. */
export interface FormObject {
  [name: string]: FormValue;
}

/** Thrown for a form that cannot be decoded. */
export class FormError extends Error {}

const MAX_DEPTH = 12;
const MAX_FIELDS = 10_000;
const BRACKETED = /^([^[\]]+)((?:\[[^[\]]*\])*)$/;

function decodePart(part: string): string {
  if (!part.includes("%") && !part.includes("+")) return part;
  try {
    return decodeURIComponent(part.replaceAll("+", " "));
  } catch {
    throw new FormError(`"${part.slice(0, 100)}" is not valid percent-encoding`);
  }
}

function pathOf(name: string): string[] {
  if (!name.includes("[")) return [name];
  const [, head, brackets] = BRACKETED.exec(name) ?? [];
  if (head === undefined) return [name];
  const path = brackets ? [head, ...brackets.slice(1, -1).split("][")] : [head];
  if (path.length > MAX_DEPTH) throw new FormError(`${name.slice(0, 100)} is nested deeper than ${MAX_DEPTH} levels`);
  return path;
}

const isFormObject = (value: FormValue | undefined): value is FormObject =>
  typeof value === "object" && !Array.isArray(value);

function holds(value: FormValue | undefined, [key, ...rest]: string[]): boolean {
  if (key === undefined) return value !== undefined;
  return key !== "" && isFormObject(value) && holds(own(value, key), rest);
}

function withValue(current: FormValue | undefined, [key, ...rest]: string[], value: string, name: string): FormValue {
  if (key === undefined) return value;
  if (key === "") {
    if (current && !Array.isArray(current))
      throw new FormError(`${name} is given both as a list and as something else`);
    const list = Array.isArray(current) ? current : [];
    // In `items[][a]=1&items[][b]=2`, a field joins the last element unless that already has it.
    const joins = rest.length > 0 && isFormObject(list.at(-1)) && !holds(list.at(-1), rest);
    list.push(withValue(joins ? list.pop() : undefined, rest, value, name));
    return list;
  }
  if (current && !isFormObject(current)) throw new FormError(`${name} is given both with fields and as something else`);
  const object = isFormObject(current) ? current : {};
  object[key] = withValue(own(object, key), rest, value, name);
  return object;
}

/** Nests bracketed names. Indexes stay object keys: only a schema can tell `items[0]` from `metadata[0]`. */
export function nestFields(fields: Iterable<[name: string, value: string]>): FormObject {
  const form: FormObject = {};
  for (const [name, value] of fields) {
    const path = pathOf(name);
    if (name !== "" && !path.includes("__proto__")) withValue(form, path, value, name);
  }
  return form;
}

/** The fields of a form or a query string. Broken percent-encoding is refused, where `URLSearchParams` would guess. */
export function splitForm(text: string): [name: string, value: string][] {
  const pairs = text.split("&", MAX_FIELDS + 1);
  if (pairs.length > MAX_FIELDS) throw new FormError(`a form may have ${MAX_FIELDS} fields at most`);
  return pairs.filter(Boolean).map((pair) => {
    const equals = pair.includes("=") ? pair.indexOf("=") : pair.length;
    return [decodePart(pair.slice(0, equals)), decodePart(pair.slice(equals + 1))];
  });
}

/** A form's fields, with handles in place of the session's URL and id, which percent-encoding hid from the kernel. */
export const formFields = (context: Context, text: string): [name: string, value: string][] =>
  splitForm(text).map(([name, value]) => [name, context.conceal(context.reveal(value))]);

/** Reads a form whose names may hold brackets, such as `items[0][price]`. */
export const decodeForm = (text: string): FormObject => nestFields(splitForm(text));

/** Turns `{ "0": a, "1": b }` into `[a, b]`, and leaves anything else as it is. */
export function indexedToList(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.keys(value).every((key) => /^\d{1,9}$/.test(key)) ? Object.values(value) : value;
}

/** Writes nested parameters as a form with bracketed names. */
export function encodeForm(params: unknown): string {
  const fields = (value: unknown, name: string): [string, string][] => {
    if (value === undefined) return [];
    if (typeof value !== "object" || value === null) return [[name, String(value ?? "")]];
    const entries = Object.entries(value);
    if (entries.length === 0 && name !== "") return [[name, ""]];
    return entries.flatMap(([key, child]) => fields(child, name === "" ? key : `${name}[${key}]`));
  };
  return new URLSearchParams(fields(params, "")).toString();
}
