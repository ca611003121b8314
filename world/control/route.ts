import { z } from "zod";
import { json, type Message, noContent, type Reply } from "../http/messages.ts";
import { controlJson, problem, validate } from "../http/problem.ts";
import type { Route, Router } from "../http/router.ts";
import { LIMITS } from "../limits.ts";
import type { Session } from "../sessions/session.ts";
import { type Range, type Readable, rangeAfter, under, walk } from "../store/store.ts";
import { fromUtf8 } from "../util/bytes.ts";
import { certain } from "../util/certain.ts";

/** What `/openapi.json` says of a route. */
export interface RouteDescription extends Route {
  id: string;
  summary: string;
  query?: z.ZodType;
  body?: z.ZodType;
  /** Set if the handler reads the body itself. */
  rawBody?: boolean;
  status?: number;
}

export interface ControlRoute<Subject = Session> extends RouteDescription {
  serve(subject: Subject, request: ControlRequest, params: Record<string, string>): Promise<Reply>;
}

export interface ControlRequest {
  message: Message;
  /** Where the server was reached, for links in the answer. */
  origin: string;
}

/** Marks a handler's result as the reply itself, not as JSON to send. */
export class Raw {
  constructor(readonly reply: Reply) {}
}

/** A name given twice becomes a list. */
function queryObject(query: string): Record<string, string | string[]> {
  const search = new URLSearchParams(query);
  return Object.fromEntries(
    Array.from(search, ([name, value]) => [name, search.getAll(name).length > 1 ? search.getAll(name) : value]),
  );
}

const NOTHING = z.strictObject({});

type Input<Query, Body> = ControlRequest & { query: Query; body: Body; param(name: string): string };

export type DeclareRoute<Subject> = <Query = unknown, Body = unknown>(
  description: RouteDescription & { query?: z.ZodType<Query>; body?: z.ZodType<Body> },
  handle: (subject: Subject, input: Input<Query, Body>) => unknown,
) => ControlRoute<Subject>;

/** Gives the function that declares routes on one kind of subject. The same schemas validate and describe a route. */
export function routesOn<Subject>(): DeclareRoute<Subject>;
export function routesOn(): (
  description: RouteDescription,
  handle: (subject: unknown, input: Input<unknown, unknown>) => unknown,
) => ControlRoute<unknown> {
  return (description, handle) => ({
    ...description,
    async serve(subject, request, params) {
      const { message } = request;
      const query = validate(description.query ?? NOTHING, queryObject(message.query));
      const body = description.rawBody
        ? {}
        : validate(description.body ?? NOTHING, controlJson(fromUtf8(message.body)));
      const param = (name: string): string => certain(params[name], `{${name}} in ${description.path}`);
      const result = await handle(subject, { ...request, query, body, param });
      if (result instanceof Raw) return result.reply;
      return result === undefined ? noContent() : json(result, description.status);
    },
  });
}

/** Declares a route under `/sessions/{id}`. */
export const route = routesOn<Session>();

/** The problem to answer with when no route matches. */
export function noSuchRoute(router: Router<Route>, { method, path }: Message, notFound: () => string): Reply {
  const allow = router.methodsAt(path).join(", ");
  if (!allow) return problem(404, notFound());
  const reply = problem(405, `This route takes ${allow}, not ${method}.`);
  return { ...reply, headers: { ...reply.headers, allow } };
}

export const pageQuery = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  after: z
    .string()
    .regex(/^[\w.:@+=%/-]{1,600}$/, "not a cursor: pass the `next` of the page before")
    .optional(),
};

export interface Listed<T> {
  data: T[];
  next: string | null;
}

/** A page of what is stored under a prefix, cut short if it grows large. `read` gives undefined to filter one out. */
export function listStored<T>(
  source: Readable,
  prefix: string,
  { limit, after, order }: { limit: number; after?: string | undefined; order?: "asc" | "desc" },
  read: (value: string, key: string) => T | undefined,
  sizeOf = (value: string, _key: string): number => value.length,
): Listed<T> {
  const whole: Range = { ...under(prefix), reverse: order === "desc" };
  const data: T[] = [];
  let last = "";
  let size = 0;
  for (const [key, value] of walk(source, after === undefined ? whole : rangeAfter(whole, prefix + after))) {
    const item = read(value, key.slice(prefix.length));
    if (item === undefined) continue;
    if (data.length === limit || size > LIMITS.controlPageBytes) return { data, next: last };
    data.push(item);
    size += sizeOf(value, key.slice(prefix.length));
    last = key.slice(prefix.length);
  }
  return { data, next: null };
}

/** A value with the session's real URL and credentials in place of their handles. */
export function revealed<T>(session: Session, origin: string, service: string, value: T): T {
  return JSON.parse(session.handles(service, origin).reveal(JSON.stringify(value)));
}

export const order = z.enum(["asc", "desc"]).default("asc");
