import type { z } from "zod";
import {
  type ApiRequest,
  type Context,
  decodeForm,
  decodeMultipart,
  FormError,
  type FormObject,
  fromUtf8,
  isRecord,
  mediaType,
  nestFields,
  unsupported,
} from "../../../world/index.ts";
import { documentedValues, hasDocumentedValues, isDocumented } from "./documented.ts";
import { invalid, missingParam } from "./errors.ts";
import { WORDED } from "./params.ts";

export function formOf(request: ApiRequest): FormObject {
  if (request.query === "" && request.body.length === 0 && !request.headers["content-type"]) return {};
  const type = mediaType(request.headers);
  if (type === "application/json" && request.body.length > 0) {
    invalid("Invalid request (check that your POST content type is application/x-www-form-urlencoded).");
  }
  try {
    if (type !== "multipart/form-data") return decodeForm(`${request.query}&${request.text}`);
    return nestFields(decodeMultipart(request).map(({ name, filename, bytes }) => [name, filename ?? fromUtf8(bytes)]));
  } catch (error) {
    if (error instanceof FormError) invalid(`Invalid request: ${error.message}.`);
    throw error;
  }
}

const paramName = ([head, ...rest]: PropertyKey[]): string =>
  String(head) + rest.map((key) => `[${String(key)}]`).join("");

const childAt = (root: unknown, path: PropertyKey[]): unknown =>
  path.reduce((value, key) => (typeof value === "object" && value ? Reflect.get(value, key) : undefined), root);

export function unknownParam(param: string): never {
  invalid(`Received unknown parameter: ${param}`, { code: "parameter_unknown", param });
}

function alternatives(values: readonly unknown[]): string {
  if (values.length < 3) return values.join(" or ");
  return `${values.slice(0, -1).join(", ")}, or ${values.at(-1)}`;
}

function refuse(issue: z.core.$ZodIssue, form: FormObject): never {
  const param = paramName(issue.path);
  const given = childAt(form, issue.path);
  const shown = (typeof given === "string" ? given : (JSON.stringify(given) ?? "")).slice(0, 200);
  const reject = (message: string, code?: string): never => invalid(message, { code, param });
  if (given === undefined) missingParam(param);
  if (given === "") {
    reject(
      `You passed an empty string for '${param}'. We assume empty values are an attempt to unset a parameter; however '${param}' cannot be unset. You should remove '${param}' from your request or supply a non-empty value.`,
      "parameter_invalid_empty",
    );
  }
  if (issue.message.startsWith(WORDED)) reject(issue.message.slice(WORDED.length));
  if (issue.path.at(-2) === "metadata")
    invalid(`Invalid value type: ${shown} must be a string`, { param: paramName(issue.path.slice(0, -1)) });
  if (issue.code === "too_small" && issue.origin === "number") {
    reject(`This value must be greater than or equal to ${issue.minimum}.`, "parameter_invalid_integer");
  }
  if (issue.code === "too_big") {
    if (issue.origin === "string") reject(`Invalid string: ${shown}; must be at most ${issue.maximum} characters`);
    if (issue.origin === "array") reject(`Array ${param} exceeded maximum ${issue.maximum} allowed elements.`);
    reject(`This value must be less than or equal to ${issue.maximum}.`, "parameter_invalid_integer");
  }
  if (issue.code === "invalid_value") reject(`Invalid ${param}: must be one of ${alternatives(issue.values)}`);
  if (issue.message === "integer") reject(`Invalid integer: ${shown}`, "parameter_invalid_integer");
  if (issue.message === "email") reject(`Invalid email address: ${shown}`, "email_invalid");
  if (issue.message === "tax_code") reject(`Invalid tax code: '${shown}'`, "resource_missing");
  if (issue.message === "url") reject("Not a valid URL", "url_invalid");
  if (issue.message === "currency" || issue.message === "decimal") reject(`Invalid ${issue.message}: ${shown}`);
  if (issue.code !== "invalid_type") return reject(`Invalid ${param}: ${shown}`);
  if (issue.expected === "string" || issue.expected === "boolean") reject(`Invalid ${issue.expected}: ${shown}`);
  return reject(issue.expected === "array" ? "Invalid array" : "Invalid object");
}

function checkChoices(operation: string, given: unknown, path: string[] = []): void {
  if (typeof given === "object" && given) {
    for (const [key, child] of Object.entries(given)) checkChoices(operation, child, [...path, key]);
    return;
  }
  const values = documentedValues(operation, path);
  if (!values || given === "" || values.includes(String(given))) return;
  const param = paramName(path);
  invalid(`Invalid ${param}: must be one of ${alternatives(values)}`, { param });
}

/** A union fails as a whole. The branch that got furthest into the value says most about why. */
function flatten(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const reaches = ({ path, code }: z.core.$ZodIssue): boolean => path.length > 0 || code === "unrecognized_keys";
  const branch = issue.errors.find((issues) => issues.some(reaches)) ?? issue.errors[0] ?? [];
  return branch.flatMap((inner) => flatten({ ...inner, path: [...issue.path, ...inner.path] }));
}

/**
 * Checks a form against an operation's schema. A parameter that the schema lacks but Stripe has is not "unknown": it
 * is refused as unsupported, or dropped if the session only wants warnings.
 */
export function checkParams<Schema extends z.ZodType>(
  context: Context,
  operation: string,
  schema: Schema,
  form: FormObject,
): z.output<Schema> {
  const result = schema.safeParse(form);
  if (result.success) {
    if (hasDocumentedValues(operation)) checkChoices(operation, form);
    return result.data;
  }
  const issues = result.error.issues.flatMap(flatten);
  const extras = issues.flatMap((issue) =>
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path, key]) : [],
  );
  for (const path of extras) if (!isDocumented(operation, path)) unknownParam(paramName(path));
  if (extras.length === 0) return issues[0] ? refuse(issues[0], form) : invalid("Invalid request.");

  const rest = structuredClone(form);
  for (const path of extras) {
    unsupported(context, `the parameter ${paramName(path)} of ${operation}`);
    const parent = childAt(rest, path.slice(0, -1));
    if (!isRecord(parent)) unknownParam(paramName(path));
    delete parent[String(path.at(-1))];
  }
  return checkParams(context, operation, schema, rest);
}
