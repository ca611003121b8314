import { isRecord, own } from "../../../world/index.ts";
import { fieldKey, type JsonSchema } from "./json-schema.ts";
import { plausibleNumber, plausibleText, type Source } from "./plausible.ts";
import { type Shape, type Shapes, typeOf } from "./shapes.ts";
import { Validator } from "./validate.ts";

/** Optional fields stop at this depth, or after this many values, so that a cyclic API gives a small answer. */
const FULL_DEPTH = 3;
const FULL_VALUES = 400;
/** Past these a schema requires itself, or far too much, and no answer can be valid. */
export const LAST_DEPTH = 14;
const LAST_VALUES = 30_000;
const MAX_EXAMPLE_CHARS = 32_000;
const MAX_ITEMS = 1000;
const VARIANTS_TRIED = 12;
/** Enums are often in alphabetical order, which would make every status "failed" or "canceled". */
const HEALTHY = /^(succeeded|success|active|ok|open|available|created|completed?)$/i;

/** A client follows these until they run out, so a made-up one would send it round for ever. */
export const isContinuation = (name: string): boolean =>
  /^(has(more|next|nextpage|previous|previouspage)|more|(next|prev|previous)(page)?(url|uri|token|cursor|marker|link|offset)?)$/.test(
    fieldKey(name),
  );

const isComposite = (shape: Shape): boolean => typeOf(shape) === "object" || typeOf(shape) === "array";

/** Makes seeded, plausible values that pass their schemas, preferring the schemas' own examples. */
export class Generator {
  readonly validator: Validator;
  #values = 0;

  constructor(
    readonly shapes: Shapes,
    readonly source: Source,
    direction: Validator["direction"] = "response",
  ) {
    this.validator = new Validator(shapes, direction);
  }

  /** The first that is valid and of a bounded size. */
  usableExample(examples: unknown[], shape: Shape): unknown {
    return examples.find(
      (example) => JSON.stringify(example).length <= MAX_EXAMPLE_CHARS && !this.validator.check(example, shape),
    );
  }

  /** The least that a field can hold: null, or an empty array or object. Undefined if it must hold something. */
  emptiest(schema: JsonSchema | undefined): unknown {
    const [type] = this.shapes.types(schema);
    const candidates = type === "array" ? [[], null] : type === "boolean" ? [false] : [null, {}];
    return candidates.find((candidate) => this.validator.accepts(candidate, schema));
  }

  value(schema: JsonSchema | undefined, name = "", depth = 0): unknown {
    return this.from(this.shapes.of(schema), name, depth);
  }

  from(shape: Shape, name: string, depth: number): unknown {
    if (depth > LAST_DEPTH || this.#values++ > LAST_VALUES) return null;
    const example = this.usableExample(
      [...(shape.examples ?? []), ...(shape.default === undefined ? [] : [shape.default])],
      shape,
    );
    return example === undefined ? this.invent(shape, name, depth) : example;
  }

  /** A value that owes nothing to the shape's own examples. */
  invent(shape: Shape, name: string, depth: number): unknown {
    if (shape.choices.length > 0) return this.#choose(shape, name, depth);
    if (shape.enum) {
      const allowed = shape.enum.filter((value) => value !== null && !this.validator.check(value, shape));
      return allowed.find((value) => HEALTHY.test(String(value))) ?? allowed[0] ?? shape.enum[0] ?? null;
    }
    const type = typeOf(shape);
    if (
      type === "null" ||
      (depth > FULL_DEPTH && isComposite(shape) && shape.type && !this.validator.check(null, shape))
    )
      return null;
    if (type === "string") return plausibleText(name, shape, this.source);
    if (type === "boolean") return /^(is)?(active|enabled|ok|success|valid)$/.test(fieldKey(name));
    if (type === "array") return this.#array(shape, name, depth);
    return type === "object"
      ? this.#object(shape, depth)
      : plausibleNumber(name, shape, type === "integer", this.source);
  }

  #choose(shape: Shape, name: string, depth: number): unknown {
    // Within an answer, an id does as well as the whole object that it could be expanded to.
    const rank = (variant: Shape): number =>
      typeOf(variant) === "null" ? 2 : depth > 0 && isComposite(variant) ? 1 : 0;
    const variants = this.shapes.variants(shape).toSorted((a, b) => rank(a) - rank(b));
    let first: unknown;
    // Overlapping branches may be told apart by more fields, or by fewer.
    for (const at of [depth, Math.max(depth, FULL_DEPTH)]) {
      for (const variant of variants.slice(0, VARIANTS_TRIED)) {
        const value = this.from(variant, name, variant.choices.length > 0 ? at + 1 : at);
        if (!this.validator.check(value, shape)) return value;
        first ??= value;
      }
    }
    return this.validator.check(null, shape) ? (first ?? null) : null;
  }

  #isFull(depth: number): boolean {
    return depth < FULL_DEPTH && this.#values < FULL_VALUES;
  }

  #array(shape: Shape, name: string, depth: number): unknown[] {
    const { minItems = 0, maxItems = MAX_ITEMS, prefixItems = [], uniqueItems } = shape;
    const length = Math.min(Math.max(minItems, prefixItems.length, this.#isFull(depth) ? 1 : 0), maxItems, MAX_ITEMS);
    const items = Array.from({ length }, (_, at) => {
      const item = this.shapes.of(prefixItems[at] ?? shape.items);
      // A list is as deep as its items.
      const itemDepth = typeOf(item) === "array" || item.choices.length > 0 || length > 1 ? depth + 1 : depth;
      if (!uniqueItems || at === 0) return this.from(item, name.replace(/s$/, ""), itemDepth);
      return item.enum?.[at] ?? this.invent(item, "id", itemDepth);
    });
    return minItems === 0 && this.validator.check(items, shape) ? [] : items;
  }

  #object(shape: Shape, depth: number): Record<string, unknown> {
    const {
      properties = {},
      required = [],
      additionalProperties,
      closedTo,
      minProperties = 0,
      maxProperties = Infinity,
    } = shape;
    const fields = new Map<string, unknown>();
    for (const name of new Set([...Object.keys(properties), ...required])) {
      const schema = own(properties, name) ?? (additionalProperties || undefined);
      const needed = required.includes(name) || fields.size < minProperties;
      if (
        this.validator.omits(schema) ||
        (!needed && (closedTo?.includes(name) === false || fields.size + required.length >= maxProperties))
      )
        continue;
      if (!needed && !this.#isFull(depth)) continue;
      const ending = isContinuation(name) ? this.emptiest(schema) : undefined;
      if (isContinuation(name) && ending === undefined && !needed) continue;
      const value = ending === undefined || isRecord(ending) ? this.value(schema, name, depth + 1) : ending;
      if (needed || this.validator.accepts(value, schema)) fields.set(name, value);
    }
    while (fields.size < Math.min(minProperties, MAX_ITEMS)) {
      fields.set(`key${fields.size + 1}`, this.value(additionalProperties || undefined, "", depth + 1));
    }
    return Object.fromEntries(fields);
  }
}
