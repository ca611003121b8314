import { GraphQLError, type GraphQLFormattedError } from "graphql";
import { LimitExceeded, own, Unsupported } from "../../../world/index.ts";
import { GitHubError } from "../api/errors.ts";
import { GitError } from "../git/objects.ts";
import { TypedError } from "./context.ts";

/** An entry of an answer's `errors`. */
export interface ErrorEntry extends GraphQLFormattedError {
  type?: string;
}

export function errorView(error: GraphQLError): ErrorEntry {
  const cause = error.originalError;
  const { message, path, locations } = error;
  if (cause instanceof GitHubError) {
    const type = own({ 403: "FORBIDDEN", 404: "NOT_FOUND" }, String(cause.reply.status)) ?? "UNPROCESSABLE";
    return { type, path, locations, message: cause.detail };
  }
  if (cause instanceof TypedError) return { type: cause.type, path, locations, message };
  if (cause instanceof Unsupported || cause instanceof LimitExceeded || cause instanceof GitError)
    return { type: "UNPROCESSABLE", path, locations, message: cause instanceof GitError ? cause.reason : message };
  // A scalar that refuses a variable throws a plain error too, before anything has a path.
  if (cause && !(cause instanceof GraphQLError) && path) throw cause;
  return invalidView(error);
}

/** What graphql-js says, what GitHub says in its place, and GitHub's code. */
const WORDINGS: [RegExp, string, string][] = [
  [
    /^Cannot query field "(?<fieldName>\w+)" on type "(?<typeName>\w+)".*/s,
    "Field '$1' doesn't exist on type '$2'",
    "undefinedField",
  ],
  [
    /^Unknown argument "(?<argumentName>\w+)" on field "\w+\.(?<name>\w+)".*/s,
    "Field '$2' doesn't accept argument '$1'",
    "argumentNotAccepted",
  ],
  [
    /^Field "(?<name>\w+)" argument "(?<arguments>\w+)" of type .* is required.*/s,
    "Field '$1' is missing required arguments: $2",
    "missingRequiredArguments",
  ],
  [
    /^Field "(?<argumentName>\w+)" is not defined by type "(?<name>\w+)".*/s,
    "InputObject '$2' doesn't accept argument '$1'",
    "argumentNotAccepted",
  ],
  [
    /^Variable "\$(?<variableName>\w+)" is never used(?: in operation "(\w+)")?.*/s,
    "Variable $$$1 is declared by $2 but not used",
    "variableNotUsed",
  ],
  [
    /^Variable "\$(?<variableName>\w+)" is not defined(?: by operation "(\w+)")?.*/s,
    "Variable $$$1 is used by $2 but not declared",
    "variableNotDefined",
  ],
  [
    /^Variable "\$(\w+)" of (?:required|non-null) type "([^"]+)".*/s,
    "Variable $$$1 of type $2 was provided invalid value",
    "invalidVariable",
  ],
  [
    /^Fragment "(?<fragmentName>\w+)" is never used.*/s,
    "Fragment $1 was defined, but not used",
    "useAndDefineFragment",
  ],
  [
    /^Field "(\w+)" of type "\W*(\w+)\W*" must have a selection.*/s,
    "Field must have selections (field '$1' returns $2 but has no selections. Did you mean '$1 { ... }'?)",
    "selectionMismatch",
  ],
];

export function invalidView({ message, locations, path }: GraphQLError): ErrorEntry {
  const [pattern, wording = "", code] = WORDINGS.find(([each]) => each.test(message)) ?? [];
  if (!pattern) return { path, locations, message };
  const worded = message.replace(pattern, wording).replace("by  but", "by anonymous query but");
  return { extensions: { code, ...pattern.exec(message)?.groups }, locations, message: worded };
}
