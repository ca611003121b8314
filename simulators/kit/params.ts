import { z } from "zod";
import { mapValues } from "../../world/index.ts";

/** Marks every field of a shape as optional. */
export function optional<Fields extends z.ZodRawShape>(
  fields: Fields,
): { -readonly [Name in keyof Fields]: z.ZodOptional<Fields[Name]> };
export function optional(fields: z.ZodRawShape): z.ZodRawShape {
  return mapValues(fields, (field) => z.optional(field));
}

/** Text that is not empty. */
export const textUpTo = (maxLength: number): z.ZodString => z.string().min(1).max(maxLength);
