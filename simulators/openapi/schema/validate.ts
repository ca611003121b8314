import { z } from "zod";
import { canonicalJson, isRecord, LimitExceeded, own, sameJson } from "../../../world/index.ts";
import { matchesPattern } from "../../../world/util/patterns.ts";
import type { JsonSchema, TypeName } from "./json-schema.ts";
import type { Shape, Shapes } from "./shapes.ts";

export interface Violation {
  path: (string | number)[];
  message: string;
}

const FORMATS: Record<string, z.ZodType> = {
  "date-time": z.iso.datetime({ offset: true }),
  date: z.iso.date(),
  email: z.string().regex(/^[^\s@]+@[^\s@]+$/),
  uuid: z.guid(),
  uri: z.string().regex(/^[a-z][a-z0-9+.-]*:\S*$/i),
  ipv4: z.ipv4(),
  ipv6: z.ipv6(),
};

/** Held only against our own answers: real servers take looser values for these. */
const ANSWER_FORMATS: Record<string, z.ZodType> = {
  ...FORMATS,
  "date-time": z.iso.datetime({ offset: true }).regex(/T\d\d:\d\d:\d\d/),
  email: z.email(),
  uri: z.string().regex(/^[a-z][a-z0-9+.-]*:[\w.~:/?#@!$&'()*+,;=%-]*$/i),
  url: z.string().regex(/^https?:\/\/[\w-]+\.\S+$/),
  hostname: z.hostname(),
  time: z.string().regex(/^\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/),
  byte: z.base64(),
};

const MAX_STEPS = 1_000_000;
const MAX_CHOICE_DEPTH = 16;

function hasType(value: unknown, type: TypeName): boolean {
  if (type === "integer") return Number.isInteger(value);
  if (type === "array") return Array.isArray(value);
  if (type === "object") return isRecord(value);
  return type === "null" ? value === null : typeof value === type;
}

const fail = (message: string): Violation => ({ path: [], message });
const inside = (key: string | number, violation: Violation | undefined): Violation | undefined =>
  violation && { ...violation, path: [key, ...violation.path] };

function checkCount(
  count: number,
  min: number | undefined,
  max: number | undefined,
  unit: string,
): Violation | undefined {
  if (min !== undefined && count < min) return fail(`must have at least ${min} ${unit}`);
  return max !== undefined && count > max ? fail(`must have at most ${max} ${unit}`) : undefined;
}

function checkNumber(
  value: number,
  { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, format }: Shape,
): Violation | undefined {
  if (minimum !== undefined && value < minimum) return fail(`must be at least ${minimum}`);
  if (maximum !== undefined && value > maximum) return fail(`must be at most ${maximum}`);
  if (exclusiveMinimum !== undefined && value <= exclusiveMinimum) return fail(`must be more than ${exclusiveMinimum}`);
  if (exclusiveMaximum !== undefined && value >= exclusiveMaximum) return fail(`must be less than ${exclusiveMaximum}`);
  if (format === "int32" && (value < -(2 ** 31) || value >= 2 ** 31)) return fail("must fit 32 bits");
  const steps = multipleOf ? value / multipleOf : 0;
  return Math.abs(steps - Math.round(steps)) > 1e-9 ? fail(`must be a multiple of ${multipleOf}`) : undefined;
}

/**
 * Checks values within a budget of steps. A request need not have `readOnly` fields, and passes a `oneOf` whose
 * branches overlap, as they do in many real files. An answer need not have `writeOnly` ones, and is held to the letter.
 */
export class Validator {
  #steps = 0;

  constructor(
    readonly shapes: Shapes,
    readonly direction: "request" | "response",
  ) {}

  accepts(value: unknown, schema: JsonSchema | undefined): boolean {
    return this.check(value, this.shapes.of(schema)) === undefined;
  }

  /** Whether a field does not travel in this direction. */
  omits(field: JsonSchema | undefined): boolean {
    return this.shapes.of(field)[this.direction === "request" ? "readOnly" : "writeOnly"] === true;
  }

  check(value: unknown, shape: Shape, choiceDepth = 0): Violation | undefined {
    if (this.#steps++ > MAX_STEPS)
      throw new LimitExceeded(`Checking this value against its schema takes over ${MAX_STEPS} steps.`);
    if (
      value === null &&
      shape.nullable &&
      (this.direction === "request" || (!shape.nullDisputed && (shape.enum?.includes(null) ?? true)))
    )
      return undefined;
    if (choiceDepth > MAX_CHOICE_DEPTH) return fail("has a schema that refers only to itself");
    if (shape.choices.length > 0) return this.#checkChoice(value, shape, choiceDepth);
    if (shape.type && !shape.type.some((type) => hasType(value, type)))
      return fail(`must be of type ${shape.type.join(" or ")}`);
    if (
      shape.enum &&
      !shape.enum.some((allowed) => allowed === value || (typeof value === "object" && sameJson(allowed, value)))
    ) {
      return fail(`must be one of ${JSON.stringify(shape.enum.slice(0, 20)).slice(1, -1)}`);
    }
    if (shape.not && !this.check(value, this.shapes.of(shape.not), choiceDepth + 1))
      return fail("matches a schema that it must not");
    if (typeof value === "number") return checkNumber(value, shape);
    if (typeof value === "string") return this.#checkString(value, shape);
    if (Array.isArray(value)) return this.#checkArray(value, shape);
    return isRecord(value) ? this.#checkObject(value, shape) : undefined;
  }

  #checkChoice(value: unknown, shape: Shape, choiceDepth: number): Violation | undefined {
    const exactlyOne = shape.choices[0]?.exactlyOne && this.direction === "response";
    let nearest: Violation | undefined;
    let matches = 0;
    for (const variant of this.shapes.variants(shape)) {
      const violation = this.check(value, variant, choiceDepth + 1);
      if (!violation && !exactlyOne) return undefined;
      if (!violation) matches++;
      else if (!nearest || violation.path.length > nearest.path.length) nearest = violation;
    }
    return matches > 1 ? fail("matches more than one of its alternatives") : matches === 1 ? undefined : nearest;
  }

  #checkString(value: string, { minLength, maxLength, format, pattern }: Shape): Violation | undefined {
    const formatted = own(this.direction === "request" ? FORMATS : ANSWER_FORMATS, format);
    if (formatted && !formatted.safeParse(value).success) return fail(`must be in the format ${format}`);
    const length = value.length < 10_000 ? [...value].length : value.length;
    const wrongLength = checkCount(length, minLength, maxLength, "characters");
    return wrongLength ?? (pattern && !matchesPattern(pattern, value) ? fail(`must match ${pattern}`) : undefined);
  }

  #checkArray(value: unknown[], shape: Shape): Violation | undefined {
    for (const [at, item] of value.entries()) {
      const violation = inside(at, this.check(item, this.shapes.of(shape.prefixItems?.[at] ?? shape.items)));
      if (violation) return violation;
    }
    if (shape.uniqueItems && new Set(value.map(canonicalJson)).size < value.length)
      return fail("must not repeat an item");
    return checkCount(value.length, shape.minItems, shape.maxItems, "items");
  }

  #checkObject(value: Record<string, unknown>, shape: Shape): Violation | undefined {
    const { properties = {}, required = [], additionalProperties, closedTo } = shape;
    const absent = required.find((name) => own(value, name) === undefined && !this.omits(own(properties, name)));
    if (absent !== undefined) return inside(absent, fail("is required"));
    for (const [name, field] of Object.entries(value)) {
      const declared = own(properties, name);
      if (closedTo && !closedTo.includes(name) && (!declared || this.direction === "response"))
        return inside(name, fail("is not a known field"));
      if (declared && this.direction === "request" && this.omits(declared)) continue;
      const violation = inside(
        name,
        this.check(field, this.shapes.of(declared ?? (additionalProperties || undefined))),
      );
      if (violation) return violation;
    }
    return checkCount(Object.keys(value).length, shape.minProperties, shape.maxProperties, "fields");
  }
}
