import { LIMITS, LimitExceeded } from "../limits.ts";

/** Whether a value is an object, and not a list or null. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's fields, or none for anything else. */
export const fieldsOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** Reads back what this program itself stored. Never use it on a caller's input. */
export function decodeStored<T>(text: string): T {
  return JSON.parse(text);
}

/** Thrown for JSON that cannot be parsed, or is past a limit. */
export class JsonError extends Error {}

/** About how many values JSON text holds: the commas and opening brackets outside its strings. */
function countValues(text: string): number {
  let count = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString && char === "\\") at++;
    else if (!inString && (char === "," || char === "[" || char === "{")) count++;
  }
  return count;
}

/**
 * Parses a caller's JSON, ignoring a byte order mark and dropping `__proto__` keys. Values are counted first, since
 * small ones take some thirty times their size once parsed.
 */
export function parseJson(text: string, maxValues: number = LIMITS.jsonValues): unknown {
  if (text.length > maxValues && countValues(text) > maxValues) {
    throw new LimitExceeded(`JSON may hold ${maxValues} values at most.`);
  }
  let value: unknown;
  try {
    value = JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  } catch (error) {
    throw new JsonError(messageOf(error));
  }
  sanitize(value, 0);
  return value;
}

function sanitize(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.jsonDepth) throw new JsonError(`JSON is nested deeper than ${LIMITS.jsonDepth} levels`);
  if (Object.hasOwn(value, "__proto__")) Reflect.deleteProperty(value, "__proto__");
  for (const child of Object.values(value)) sanitize(child, depth + 1);
}

/** A property of a lookup table, never one that it inherits, such as `constructor`. */
export function own<T>(table: Readonly<Record<string, T>>, key: string | null | undefined): T | undefined {
  return key !== null && key !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** The value at a dotted path, such as `items.data.0.id`. */
export function valueAt(root: unknown, path: string): unknown {
  let value = root;
  for (const key of path.split(".")) {
    if (Array.isArray(value)) value = key === "length" ? value.length : value[Number(key)];
    else value = isRecord(value) ? own(value, key) : undefined;
  }
  return value;
}

/** JSON text with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, child: unknown) =>
    isRecord(child) ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1))) : child,
  );
}

/** Whether two values are equal as JSON, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || canonicalJson(a) === canonicalJson(b);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function parsedOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
