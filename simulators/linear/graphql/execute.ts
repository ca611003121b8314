import { GraphQLError, getOperationAST, OperationTypeNode } from "graphql";
import type { z } from "zod";
import {
  type ApiRequest,
  type Context,
  jsonOr,
  LimitExceeded,
  noteOperation,
  plainWording,
  type Reply,
  type Result,
  respond,
  Unsupported,
} from "../../../world/index.ts";
import { executeGraphql, graphqlRequest } from "../../kit/graphql.ts";
import { authenticate } from "../api/auth.ts";
import { type ErrorEntry, errorEntry, LinearError, tooComplex } from "../api/errors.ts";
import { complexityOf, MAX_COMPLEXITY } from "./complexity.ts";
import { fieldsIn, prepare } from "./documents.ts";
import { type Roots, resolverFor } from "./resolver.ts";
import { linearSchema } from "./schema.ts";

const MAX_ERRORS = 100;

type Body = z.output<typeof graphqlRequest>;

export function bodyOf(request: ApiRequest): Body | LinearError {
  const body = jsonOr(request.text, (reason) => new LinearError("BAD_REQUEST", `The body is not JSON. ${reason}`));
  if (body instanceof LinearError) return body;
  const { data, error } = graphqlRequest.safeParse(body, { error: plainWording });
  const problems = error?.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  return data ?? new LinearError("BAD_REQUEST", `The body is not a GraphQL request. ${problems?.join(". ")}.`);
}

/** The request's first root field, apart from introspection. */
export function rootFieldOf(request: ApiRequest): { root: string; name: string } | undefined {
  const body = bodyOf(request);
  if (body instanceof LinearError) return undefined;
  const { document } = prepare(body.query);
  const operation = document && getOperationAST(document, body.operationName);
  if (!document || !operation) return undefined;
  const names = fieldsIn(document, operation.selectionSet).map(({ node }) => node.name.value);
  const name = names.find((each) => !each.startsWith("__"));
  const root = operation.operation === OperationTypeNode.MUTATION ? "Mutation" : "Query";
  return name === undefined ? undefined : { root, name };
}

function entryOf({ originalError: cause, message, path, locations }: GraphQLError): ErrorEntry {
  const place = { path, locations };
  if (cause instanceof LinearError) return cause.entryAt(place);
  if (cause instanceof Unsupported) return errorEntry("UNSUPPORTED", message, place);
  if (cause instanceof LimitExceeded) return errorEntry("INPUT_ERROR", message, place);
  // Anything else that a resolver throws is the simulator's own fault.
  if (cause && path && !(cause instanceof GraphQLError)) throw cause;
  return errorEntry("BAD_USER_INPUT", message, place);
}

export function execute(context: Context, body: Body, request: ApiRequest, roots: Roots): Result {
  const { document, errors: problems } = prepare(body.query);
  if (!document || problems.length > 0) {
    const code = document ? "GRAPHQL_VALIDATION_FAILED" : "GRAPHQL_PARSE_FAILED";
    const errors = problems.map(({ message, locations }) => errorEntry(code, message, { locations }));
    return respond(400, { errors });
  }
  const operation = getOperationAST(document, body.operationName);
  if (!operation) throw new LinearError("BAD_REQUEST", "operationName must name one of the query's operations.");
  if (operation.operation === OperationTypeNode.SUBSCRIPTION) throw new Unsupported("GraphQL subscriptions");

  // Linear answers introspection without a key.
  const isPublic = fieldsIn(document, operation.selectionSet).every(({ node }) => node.name.value.startsWith("__"));
  const resolver = isPublic
    ? undefined
    : resolverFor({ ...context, viewer: authenticate(context, request), work: { steps: 0 } }, roots);
  const complexity = complexityOf(document, operation, body.variables ?? {});
  if (complexity > MAX_COMPLEXITY) {
    throw tooComplex(
      `The query is too complex. Complexity: ${complexity}. Maximum allowed complexity: ${MAX_COMPLEXITY}.`,
    );
  }

  const { data, errors } = executeGraphql(context, linearSchema(), document, body, {}, resolver);
  if (operation.operation === OperationTypeNode.MUTATION)
    for (const { node } of fieldsIn(document, operation.selectionSet)) noteOperation(context, node.name.value);
  const missing = errors.map(({ originalError }) => originalError).find((cause) => cause instanceof Unsupported);
  if (missing) context.tx.effects.push({ type: "unsupported", what: missing.what });
  return respond(
    data === undefined ? 400 : 200,
    { errors: errors.length > 0 ? errors.map(entryOf).slice(0, MAX_ERRORS) : undefined, data },
    { "x-complexity": String(complexity), ...(missing && { "worldlet-unsupported": missing.what }) },
  );
}

/** `errors` comes first in an answer that has any. */
export const isError = ({ body }: Reply): boolean => typeof body === "string" && body.startsWith('{"errors"');
