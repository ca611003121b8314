import { isRecord } from "../../world/index.ts";

/** For providers that read a null as an absent field. Within the fields in `kept`, it has a meaning of its own. */
export function withoutNulls(value: unknown, kept: readonly string[] = []): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, kept));
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(
    fields.map(([name, field]) => [name, kept.includes(name) ? field : withoutNulls(field, kept)]),
  );
}

/** The fields that were given, to spread over defaults. */
export const defined = <T extends object>(fields: T): Partial<T> =>
  Object.assign({}, ...Object.entries(fields).map(([name, value]) => value !== undefined && { [name]: value }));

/** The named fields of a record, in the order given. */
export function pick<T extends object, Name extends keyof T>(record: T, ...names: Name[]): Pick<T, Name>;
export function pick<T extends object>(record: T, ...names: (keyof T)[]): Partial<T> {
  const picked: Partial<T> = {};
  for (const name of names) picked[name] = record[name];
  return picked;
}
