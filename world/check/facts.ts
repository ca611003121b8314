import { isRecord } from "../util/json.ts";

/** One value somewhere in a record. */
export interface Fact {
  /** The top-level field that it lies in, and its own name. */
  field: string;
  name: string;
  /** Its dotted path, as far as the first list. */
  path: string;
  value: unknown;
}

/**
 * Every value in some fields of a record, keyed by its place and itself. An item's place in a list is its id, or
 * nothing, so that a list which gains an item keeps its other facts.
 */
export function factsOf(record: Record<string, unknown> = {}, fields: readonly string[]): Map<string, Fact> {
  const facts = new Map<string, Fact>();
  const visit = (value: unknown, field: string, name: string, place: string): void => {
    if (Array.isArray(value)) {
      for (const item of value) visit(item, field, name, `${place}[${isRecord(item) ? (item.id ?? "") : ""}]`);
    } else if (isRecord(value)) {
      for (const [key, inner] of Object.entries(value)) visit(inner, field, key, `${place}.${key}`);
    } else if (value !== null && value !== undefined && value !== "") {
      facts.set(`${place}=${JSON.stringify(value)}`, { field, name, path: place.split("[", 1).join(""), value });
    }
  };
  for (const field of fields) visit(record[field], field, field, field);
  return facts;
}

/** The facts of the first version that none of the others has. */
export const onlyIn = (facts: Map<string, Fact>, ...others: Map<string, Fact>[]): Map<string, Fact> =>
  new Map([...facts].filter(([key]) => !others.some((other) => other.has(key))));
