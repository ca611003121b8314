import { GraphQLError } from "graphql";
import { z } from "zod";
import { jsonOr, type Operation, type Result, respond, SELF, Unsupported } from "../../../world/index.ts";
import { executeGraphql, graphqlRequest, parseGraphql, validateGraphql } from "../../kit/graphql.ts";
import type { Call } from "../api/context.ts";
import { operation } from "../api/operation.ts";
import type { Params } from "../api/params.ts";
import { spend } from "../api/rate-limits.ts";
import { type Graph, TypedError } from "./context.ts";
import { costOf } from "./cost.ts";
import { errorView, invalidView } from "./errors.ts";
import { commitNode } from "./git.ts";
import { mutationRoot } from "./mutations/index.ts";
import { queryRoot } from "./query.ts";
import { repositoryNode } from "./repository.ts";
import { resolverFor } from "./resolver.ts";
import { GitHubSchema } from "./schema.ts";
import { threadNode } from "./threads.ts";

let shared: GitHubSchema | undefined;

/** Introspection parses every type, which the shared schema would then keep. */
function schemaFor(query: string): GitHubSchema {
  if (query.includes("__schema")) return new GitHubSchema();
  shared ??= new GitHubSchema();
  return shared;
}

function run(call: Call, request: Params<typeof graphqlRequest.shape>): Result {
  const refuse = (errors: object[]): Result => respond(200, { errors });
  if (!request.query.trim()) return refuse([{ message: "A query attribute must be specified and must be a string." }]);
  const [schema, document] = [schemaFor(request.query), parseGraphql(request.query)];
  if (document instanceof GraphQLError) return refuse([invalidView(document)]);
  const invalid = validateGraphql(schema, document).errors;
  if (invalid.length > 0) return refuse(invalid.map(invalidView));
  // Through the proxy, gh knows a link for its own only on the bare host.
  const web = call.request.headers.host === "api.github.localhost" ? "http://github.localhost" : SELF;
  const context: Graph = { ...call, web, threadNode, commitNode, repositoryNode };
  const cost = costOf(document, request);
  // The call itself has been counted as one point.
  spend(call, cost.cost - 1);
  const root = { ...queryRoot(context, cost), ...mutationRoot(context) };
  const { data, errors } = executeGraphql(context, schema, document, request, root, resolverFor(context));
  const missing = [
    ...new Set(errors.flatMap(({ originalError }) => (originalError instanceof Unsupported ? originalError.what : []))),
  ];
  for (const what of missing) context.tx.effects.push({ type: "unsupported", what });
  return respond(
    200,
    { errors: errors.length > 0 ? errors.map(errorView) : undefined, data },
    missing.length > 0 ? { "worldlet-unsupported": encodeURI(missing.join(",")).replaceAll("%20", " ") } : {},
  );
}

/** Some clients send the variables as JSON text. */
const variables = z.preprocess(
  (given) => (typeof given === "string" ? jsonOr(given || "{}", () => given) : given),
  graphqlRequest.shape.variables,
);

export const graphqlOperation: Operation = operation(
  "graphql",
  "POST /graphql",
  {
    auxiliary: true,
    summary: "Runs a GraphQL query or mutation",
    params: { ...graphqlRequest.shape, query: graphqlRequest.shape.query.default(""), variables },
  },
  (context, request) => {
    try {
      return run(context, request);
    } catch (error) {
      if (error instanceof TypedError) return respond(200, { errors: [{ type: error.type, message: error.message }] });
      throw error;
    }
  },
);
