import { own, sameJson } from "../../../world/index.ts";
import { ANYTHING, type JsonSchema, LOWER_BOUNDS, type TypeName, UPPER_BOUNDS } from "./json-schema.ts";

export interface Choice {
  exactlyOne: boolean;
  branches: JsonSchema[];
}

/** A schema with its `$ref` and `allOf` folded in, so that `required` and `readOnly` are seen together. */
export interface Shape extends Omit<JsonSchema, "$ref" | "allOf" | "anyOf" | "oneOf"> {
  /** Its `anyOf` and `oneOf`, still to be decided. */
  choices: Choice[];
  /** The only fields allowed by every part that forbids others. */
  closedTo?: string[];
  /** One part of an `allOf` allows null and another does not. A request may be null, and an answer is never. */
  nullDisputed?: boolean;
  /** The named schemas that were folded in. */
  refs: string[];
}

const both = (a: JsonSchema | undefined, b: JsonSchema | undefined): JsonSchema | undefined =>
  a && b && a !== b ? { allOf: [a, b] } : (a ?? b);

function commonTypes(a: TypeName[], b: TypeName[]): TypeName[] {
  const within = (types: TypeName[]) => (type: TypeName) =>
    types.includes(type) || (type === "integer" && types.includes("number"));
  return [...new Set([...a.filter(within(b)), ...b.filter(within(a))])];
}

/** Where the two disagree on a note such as an example, `b` wins. */
function merge(a: Shape, b: Shape): Shape {
  const merged: Shape = { ...a, ...b, choices: [...a.choices, ...b.choices], refs: [...a.refs, ...b.refs] };
  if (a.type && b.type) merged.type = commonTypes(a.type, b.type);
  if (a.enum && b.enum) merged.enum = a.enum.filter((value) => b.enum?.some((other) => sameJson(value, other)));
  if (a.required && b.required) merged.required = [...new Set([...a.required, ...b.required])];
  if (a.closedTo && b.closedTo) merged.closedTo = a.closedTo.filter((name) => b.closedTo?.includes(name));
  if (a.examples && b.examples) merged.examples = [...b.examples, ...a.examples];
  if (a.not && b.not) merged.not = { anyOf: [a.not, b.not] };
  if (a.items && b.items) merged.items = both(a.items, b.items);
  if (a.properties && b.properties) {
    const fields = Object.entries({ ...a.properties, ...b.properties });
    merged.properties = Object.fromEntries(
      fields.map(([name, schema]) => [name, both(own(a.properties ?? {}, name), schema) ?? schema]),
    );
  }
  for (const [bounds, tighter] of [
    [LOWER_BOUNDS, Math.max],
    [UPPER_BOUNDS, Math.min],
  ] as const) {
    for (const bound of bounds)
      if (a[bound] !== undefined && b[bound] !== undefined) merged[bound] = tighter(a[bound], b[bound]);
  }
  return merged;
}

const MAX_LEAVES = 64;
const MAX_CHAIN = 64;

/** Flattens the schemas of one spec, and remembers the results for as long as the schemas are held. */
export class Shapes {
  readonly #flat = new WeakMap<JsonSchema, Shape>();
  readonly #variants = new WeakMap<Shape, Shape[]>();

  constructor(private readonly resolve: (ref: string) => JsonSchema) {}

  of(schema: JsonSchema = ANYTHING, visiting: string[] = []): Shape {
    const known = this.#flat.get(schema);
    if (known) return known;
    const { $ref, allOf = [], anyOf, oneOf, ...fields } = schema;
    const choices = [
      ...(oneOf ? [{ exactlyOne: true, branches: oneOf }] : []),
      ...(anyOf ? [{ exactlyOne: false, branches: anyOf }] : []),
    ];
    const itself: Shape = { ...fields, choices, refs: $ref === undefined ? [] : [$ref] };
    if (fields.additionalProperties === false) itself.closedTo = Object.keys(fields.properties ?? {});
    const parts = allOf.map((part) => this.of(part, visiting));
    if ($ref !== undefined && !visiting.includes($ref) && visiting.length < MAX_CHAIN)
      parts.unshift(this.of(this.resolve($ref), [...visiting, $ref]));
    const shape = [...parts, itself].reduce(merge);
    if (shape.nullable)
      shape.nullDisputed = !fields.nullable && parts.some((part) => part.nullDisputed || (part.type && !part.nullable));
    shape.refs = [...new Set(shape.refs)];
    shape.choices = shape.choices.filter(
      (choice, at, all) => all.findIndex(({ branches }) => branches === choice.branches) === at,
    );
    this.#flat.set(schema, shape);
    return shape;
  }

  /** One shape for each branch of the first choice, with all else that the shape says. */
  variants(shape: Shape): Shape[] {
    const known = this.#variants.get(shape);
    if (known) return known;
    const [choice, ...choices] = shape.choices;
    const variants = (choice?.branches ?? []).map((branch) => {
      // A subtype that extends the parent which lists it would bring the same choice back.
      const inner = this.of(branch);
      const fresh = inner.choices.filter(({ branches }) => !shape.choices.some((other) => other.branches === branches));
      return merge({ ...shape, choices }, { ...inner, choices: fresh });
    });
    this.#variants.set(shape, variants);
    return variants;
  }

  /** The shapes without choices that a value could take. */
  leaves(shape: Shape): Shape[] {
    const leaves: Shape[] = [];
    let steps = 0;
    const visit = (candidate: Shape, depth: number): void => {
      if (leaves.length >= MAX_LEAVES || depth > 8 || steps++ > 10 * MAX_LEAVES) return;
      if (candidate.choices.length === 0) leaves.push(candidate);
      for (const variant of this.variants(candidate)) visit(variant, depth + 1);
    };
    visit(shape, 0);
    return leaves;
  }

  /** The fields of any of its variants. */
  fields(schema: JsonSchema | undefined): Record<string, JsonSchema> {
    const entries = this.leaves(this.of(schema)).flatMap(({ properties = {} }) => Object.entries(properties));
    return { ...Object.fromEntries(entries), ...Object.fromEntries(entries.toReversed()) };
  }

  types(schema: JsonSchema | undefined): TypeName[] {
    return [...new Set(this.leaves(this.of(schema)).map(typeOf))];
  }
}

/** The type that a shape asks for, or that its keywords imply. */
export function typeOf(shape: Shape): TypeName {
  const declared = shape.type?.find((type) => type !== "null") ?? shape.type?.[0];
  if (declared) return declared;
  if (shape.items || shape.prefixItems) return "array";
  if (shape.minimum !== undefined || shape.maximum !== undefined) return "number";
  return shape.format || shape.pattern || shape.minLength || shape.maxLength || shape.enum ? "string" : "object";
}
