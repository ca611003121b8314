import {
  type GraphQLArgument,
  type GraphQLFieldResolver,
  type GraphQLInputField,
  getNamedType,
  isInputObjectType,
} from "graphql";
import { type Context, isRecord, sameJson, Unsupported, unsupported } from "../../../world/index.ts";
import { Listed, type PageArgs } from "./connections.ts";

/*
 * A node is a plain object, whose fields are values or functions of their arguments. A field that it lacks is not
 * simulated, and neither is an argument that its function does not read.
 */

type Reads = WeakMap<object, Set<string | symbol>>;

/** Notes which properties are read, at any depth. Null reads as absent, and `in` tells the two apart. */
function watched(value: unknown, reads: Reads): unknown {
  if (Array.isArray(value)) return value.map((item) => watched(item, reads));
  if (typeof value !== "object" || value === null) return value ?? undefined;
  return new Proxy(value, {
    get(target, key) {
      reads.set(target, (reads.get(target) ?? new Set()).add(key));
      return watched(Reflect.get(target, key), reads);
    },
  });
}

const ALWAYS_SERVED = ["first", "last", "after", "before", "clientMutationId"];

/** The arguments and input fields that ask for something and were not read. */
function* unread(
  given: unknown,
  declared: readonly (GraphQLArgument | GraphQLInputField)[],
  reads: Reads,
  label: (name: string) => string,
): Generator<string> {
  if (!isRecord(given)) return;
  for (const { name, type, defaultValue = false } of declared) {
    const value = given[name] ?? defaultValue;
    if (ALWAYS_SERVED.includes(name) || [defaultValue, "", []].some((idle) => sameJson(value, idle))) continue;
    const input = getNamedType(type);
    if (!reads.get(given)?.has(name)) yield label(name);
    else if (isInputObjectType(input))
      for (const item of [value].flat())
        yield* unread(item, Object.values(input.getFields()), reads, (field) => `${input.name}.${field}`);
  }
}

export function resolverFor(context: Context): GraphQLFieldResolver<unknown, unknown, PageArgs> {
  return (source, args, _, { parentType, fieldName }) => {
    const address = `${parentType.name}.${fieldName}`;
    if (typeof source !== "object" || source === null || !(fieldName in source)) throw new Unsupported(address);
    const field: unknown = Reflect.get(source, fieldName);
    const declared = parentType.getFields()[fieldName]?.args ?? [];
    const resolve = (): unknown => {
      const reads: Reads = new WeakMap();
      const value: unknown = typeof field === "function" ? field(watched(args, reads)) : field;
      // No argument could make anything of nothing.
      const isNothing = value instanceof Listed ? value.items.length === 0 : field === null;
      if (!isNothing)
        for (const what of unread(args, declared, reads, (name) => `${address}(${name}:)`)) unsupported(context, what);
      return value instanceof Listed ? value.page(fieldName, args) : value;
    };
    // A mutation that is refused leaves nothing, and the others in its request stand.
    return parentType.name === "Mutation" ? context.tx.attempt(resolve) : resolve();
  };
}
