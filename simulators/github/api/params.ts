import { z } from "zod";
import { type ApiRequest, isRecord, jsonOr, own, parseParams, unsupported, valueAt } from "../../../world/index.ts";
import { optional } from "../../kit/params.ts";
import { timestamp } from "../../kit/timestamp.ts";
import type { Role } from "../records/index.ts";
import type { Call } from "./context.ts";
import { fail } from "./errors.ts";
import { refuseProblems, unworded } from "./problems.ts";

export type Params<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export { optional };

export const text = z.string().max(65_536);
export const name = z.string().min(1).max(255);
export const names = z.array(name).max(100);
export const sha = z.string().regex(/^[0-9a-f]{40}$/, "must be a full SHA of 40 characters");

/* A query string holds only text, and GitHub takes these as text in a body too. */
export const integer = z.union(
  [
    z.int(),
    z
      .string()
      .regex(/^-?\d{1,15}$/)
      .transform(Number),
  ],
  "must be an integer",
);
export const flag = z.union([z.boolean(), z.stringbool()], "must be true or false");

export const time = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d/, "must be an ISO 8601 time")
  .transform((given) => Date.parse(/[T ]\d\d:[\d:.]+$/.test(given) ? `${given}Z` : given))
  .pipe(z.number("must be an ISO 8601 time"))
  .transform(timestamp);

export const direction = z.enum(["asc", "desc"]);
export const openOrClosed = z.enum(["open", "closed"]);
export const stateFilter = z.enum(["open", "closed", "all"]).default("open");
export const paging = optional({ per_page: z.union([integer, text]), page: z.union([integer, text]) });

/** A role under its own name or its older one. */
export const role = z
  .enum(["pull", "read", "triage", "push", "write", "maintain", "admin"])
  .transform((given): Exclude<Role, "none"> => (given === "pull" ? "read" : given === "push" ? "write" : given));

export function bodyOf(request: ApiRequest): unknown {
  if (request.method === "GET" || request.text.trim() === "") return {};
  return jsonOr(request.text, () => fail(400, "Problems parsing JSON")) ?? {};
}

/** As on GitHub, unknown parameters are ignored, and so is null for a parameter that cannot be unset. */
export function checkParams<Shape extends z.ZodRawShape>(
  schema: z.ZodObject<Shape>,
  body: unknown,
  query: Iterable<[string, string]> = [],
): Params<Shape> {
  // A bare list, as of labels or contexts, stands for the first parameter.
  const [first] = Object.keys(schema.shape);
  const fields = Array.isArray(body) ? Object.fromEntries(first ? [[first, body]] : []) : body;
  if (!isRecord(fields)) fail(400, "Body should be a JSON object");
  const given = [...[...query].filter(([, value]) => value !== ""), ...Object.entries(fields)].filter(
    ([key, value]) => {
      const wanted = own(schema.shape, key);
      return wanted && value !== undefined && (value !== null || z.safeParse(wanted, null).success);
    },
  );
  const input = Object.fromEntries(given);
  return parseParams(schema, input, refuseProblems, unworded);
}

/** Refuses parameters that GitHub knows and that are not simulated, unless their value asks for nothing. */
export function refuseParams(context: Call, ...paths: string[]): void {
  const body = bodyOf(context.request);
  const asks = (value: unknown): boolean =>
    typeof value === "object" && value !== null ? Object.values(value).some(asks) : Boolean(value);
  for (const path of paths)
    if (asks(valueAt(body, path) ?? context.query.get(path))) unsupported(context, `the parameter ${path}`);
}

/** Refuses a value for a setting that nothing here can change, unless it is the one in `fixed`. */
export function refuseChanges(context: Call, fixed: Record<string, unknown>): void {
  const body = bodyOf(context.request);
  for (const [field, value] of Object.entries(fixed))
    if ((valueAt(body, field) ?? value) !== value) unsupported(context, `the parameter ${field}`);
}

/** Text that one of GitHub's models holds to a length, in characters. Its refusal names the model. */
export const limited = (resource: string, most: number): z.ZodString =>
  z.string().refine((given) => given.length <= most || [...given].length <= most, {
    error: `is too long (maximum is ${most} characters)`,
    params: { resource },
  });

/** For the columns that GitHub stores in three bytes a character. */
export const withoutEmoji = (resource: string, most: number): z.ZodString =>
  limited(resource, most).refine((given) => !/[\u{10000}-\u{10ffff}]/u.test(given), {
    error: "doesn't accept 4-byte Unicode",
    params: { resource },
  });

export const issueBody = limited("Issue", 65_536);
export const title = z.union([z.string(), z.int().transform(String)], "must be text").pipe(
  limited("Issue", 256)
    .trim()
    .refine(Boolean, { error: "can't be blank", params: { resource: "Issue" } }),
);
export const labelNames = z
  .array(z.union([name, z.object({ name }).transform((label) => label.name)], "is not a string or object"))
  .max(100);

const side = z.enum(["LEFT", "RIGHT"]);

/** Where in a pull request's diff a comment goes. */
export const diffPlace = optional({
  position: integer,
  line: integer,
  side,
  start_line: integer,
  start_side: side,
  subject_type: z.enum(["line", "file"]),
});

export const person = z.object({ name, email: name, date: z.string().optional() });

/** GitHub turns what a name cannot hold into hyphens. */
export const repoName = limited("Repository", 100)
  .transform((given) => given.replace(/[^\w.-]+/g, "-").replace(/\.git$/, ""))
  .refine((given) => !/^\.{0,2}$/.test(given), { error: "is reserved", params: { resource: "Repository" } })
  .refine((given) => !given.endsWith(".wiki"), { error: "cannot end in .wiki", params: { resource: "Repository" } });

export const commentOrder = {
  ...paging,
  sort: z.enum(["created", "updated", "created_at"]).default("created"),
  direction: direction.default("asc"),
  since: time.optional(),
};
