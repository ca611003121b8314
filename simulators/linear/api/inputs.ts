import { z } from "zod";
import { isAbsoluteUrl, isRecord, unsupported, valueAt } from "../../../world/index.ts";
import { isTimezone } from "./calendar.ts";
import type { Call } from "./call.ts";
import type { Args } from "./entity.ts";
import { malformed } from "./errors.ts";
import { UUID } from "./kind.ts";

export const uuid = z.string().regex(UUID, "must be a UUID").toLowerCase();
export const uuids = z
  .array(uuid)
  .max(250)
  .transform((ids) => [...new Set(ids)]);
/** A UUID, or a name for the record such as `ENG-1`. */
export const reference = z.string().max(500);
export const color = z.string().regex(/^#([0-9a-f]{3}){1,2}$/i, "must be a hexadecimal color");
export const markdown = z.string().max(250_000);
/** The scalar has already put it in ISO form. */
export const moment = z.string();
export const timezone = z.string().max(100).refine(isTimezone, "must be an IANA timezone");
export const link = z.string().max(2048).refine(isAbsoluteUrl, "must be a URL address");
export const priority = z.int().min(0).max(4);
export const label = (max: number): z.ZodString => z.string().trim().min(1, "should not be empty").max(max);
export const byId = { id: reference };

export function validated<Shape extends z.ZodType>(shape: Shape, input: unknown): z.output<Shape> {
  const result = shape.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map(({ path, message }) => {
    const field = path.findLast((part) => typeof part === "string") ?? "input";
    return `${field}${/^[a-z]/.test(message) ? "" : ":"} ${message}`;
  });
  return malformed(`${problems.join(", ")}.`);
}

/**
 * Reads a mutation's arguments. They are all in Linear's schema, so one that the strict `shape` lacks is one that is
 * not simulated. Null means "not given" wherever there is nothing to clear.
 */
export function mutationArgs<Shape extends z.ZodType>(
  call: Call,
  name: string,
  shape: Shape,
  args: Args,
): z.output<Shape> {
  const first = shape.safeParse(args);
  if (first.success) return first.data;
  const at = (path: PropertyKey[]): unknown => (path.length === 0 ? args : valueAt(args, path.join(".")));
  for (const issue of first.error.issues) {
    const { path } = issue;
    const [value, owner] = [at(path), at(path.slice(0, -1))];
    if (issue.code === "unrecognized_keys" && isRecord(value)) {
      for (const key of issue.keys) {
        if (value[key] !== null) unsupported(call, `${name}'s ${key}`);
        delete value[key];
      }
    } else if (value === null && isRecord(owner) && (path.length === 1 || name.endsWith("Create"))) {
      delete owner[String(path.at(-1))];
    }
  }
  return validated(shape, args);
}
