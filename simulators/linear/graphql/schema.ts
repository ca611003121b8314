import { buildSchema, type GraphQLSchema, isScalarType, valueFromASTUntyped } from "graphql";
import definitions from "../../../specs/linear/schema.json" with { type: "json" };
import { SCALAR_PARSERS } from "./scalars.ts";

let built: GraphQLSchema | undefined;

/** Linear's whole schema. It is built on first use, and shared by an isolate's sessions. */
export function linearSchema(): GraphQLSchema {
  if (built) return built;
  built = buildSchema(definitions.join("\n"), { assumeValid: true, noLocation: true });
  for (const [name, parse] of Object.entries(SCALAR_PARSERS)) {
    const scalar = built.getType(name);
    if (!isScalarType(scalar)) continue;
    scalar.parseValue = parse;
    scalar.parseLiteral = (node, variables) => parse(valueFromASTUntyped(node, variables));
  }
  return built;
}
