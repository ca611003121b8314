import {
  type DocumentNode,
  defaultFieldResolver,
  executeSync,
  FieldsOnCorrectTypeRule,
  GraphQLError,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  Kind,
  KnownArgumentNamesRule,
  KnownTypeNamesRule,
  OverlappingFieldsCanBeMergedRule,
  parse,
  type SelectionSetNode,
  specifiedRules,
  validate,
  visit,
} from "graphql";
import { z } from "zod";
import type { Context } from "../../world/index.ts";

const GRAPHQL_LIMITS = {
  tokens: 20_000,
  nesting: 100,
  depth: 30,
  selections: 20_000,
  resolvedFields: 200_000,
} as const;

export const graphqlRequest = z.object({
  query: z.string().max(200_000),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

export interface GraphqlResult {
  data?: unknown;
  /** What a resolver threw is each one's `originalError`. */
  errors: readonly GraphQLError[];
  /** Set when the errors name fields, arguments or types that the schema lacks, and that the provider may have. */
  unknown?: true;
}

/** Counts what the fragments expand to, which also ends a cycle. */
function checkSize(document: DocumentNode): void {
  const fragments = new Map(
    document.definitions.flatMap((each) =>
      each.kind === Kind.FRAGMENT_DEFINITION ? [[each.name.value, each.selectionSet] as const] : [],
    ),
  );
  let selections = 0;
  const walk = (set: SelectionSetNode | undefined, depth: number, nesting: number): void => {
    for (const node of set?.selections ?? []) {
      if (depth > GRAPHQL_LIMITS.depth || nesting > GRAPHQL_LIMITS.nesting)
        throw new GraphQLError(`A query may be ${GRAPHQL_LIMITS.depth} fields deep at most.`);
      if (++selections > GRAPHQL_LIMITS.selections)
        throw new GraphQLError(`A query may select ${GRAPHQL_LIMITS.selections} fields at most.`);
      walk(
        node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node.selectionSet,
        depth + Number(node.kind === Kind.FIELD),
        nesting + 1,
      );
    }
  };
  for (const each of document.definitions) if (each.kind === Kind.OPERATION_DEFINITION) walk(each.selectionSet, 1, 1);
}

/** Arguments are coerced by recursion, which a deep enough literal would overflow. */
function checkLiterals(document: DocumentNode): void {
  let nesting = 0;
  const counter = {
    enter(): void {
      if (++nesting > GRAPHQL_LIMITS.nesting)
        throw new GraphQLError(`A value may be ${GRAPHQL_LIMITS.nesting} levels deep at most.`);
    },
    leave(): void {
      nesting--;
    },
  };
  visit(document, { ObjectValue: counter, ListValue: counter });
}

const NAME_RULES = [FieldsOnCorrectTypeRule, KnownArgumentNamesRule, KnownTypeNamesRule];
// Providers accept overlaps that this rule refuses, and it takes quadratic time.
const OTHER_RULES = specifiedRules.filter(
  (rule) => rule !== OverlappingFieldsCanBeMergedRule && !NAME_RULES.includes(rule),
);

type GraphqlRequest = z.output<typeof graphqlRequest>;

/** Parses a query that is within the limits, or says why not. */
export function parseGraphql(query: string): DocumentNode | GraphQLError {
  try {
    const document = parse(query, { maxTokens: GRAPHQL_LIMITS.tokens });
    checkSize(document);
    checkLiterals(document);
    return document;
  } catch (error) {
    if (error instanceof RangeError) return new GraphQLError("The query is nested too deeply.");
    if (error instanceof GraphQLError) return error;
    throw error;
  }
}

export function validateGraphql(schema: GraphQLSchema, document: DocumentNode): GraphqlResult {
  const unknown = validate(schema, document, NAME_RULES);
  return unknown.length > 0 ? { errors: unknown, unknown: true } : { errors: validate(schema, document, OTHER_RULES) };
}

/** Runs a valid document synchronously, within the limit on an answer's size. */
export function executeGraphql(
  { tx }: Context,
  schema: GraphQLSchema,
  document: DocumentNode,
  request: GraphqlRequest,
  root: object,
  resolve: GraphQLFieldResolver<unknown, unknown> = defaultFieldResolver,
): GraphqlResult {
  const mutations = schema.getMutationType();
  let resolved = 0;
  const tooLarge = new GraphQLError(
    `An answer may hold ${GRAPHQL_LIMITS.resolvedFields} fields at most. Ask for smaller pages.`,
  );
  const { data, errors = [] } = executeSync({
    schema,
    document,
    rootValue: root,
    variableValues: request.variables,
    operationName: request.operationName,
    fieldResolver(...args) {
      if (++resolved > GRAPHQL_LIMITS.resolvedFields) throw tooLarge;
      if (args[3].parentType === mutations) tx.effects.push({ type: "mutation" });
      return resolve(...args);
    },
  });
  return resolved > GRAPHQL_LIMITS.resolvedFields ? { errors: [tooLarge] } : { data, errors };
}
