import type { ApiKeyScope } from "kalshi-typescript";
import type { z } from "zod";
import {
  type ApiRequest,
  type Context,
  isRecord,
  JsonError,
  json,
  noContent,
  type Operation,
  parseJson,
  type Reply,
  valueAt,
} from "../../../world/index.ts";
import { splitRoute } from "../../kit/route.ts";
import { API } from "../profile.ts";
import { authenticate, type Member } from "./auth.ts";
import { fail, invalid } from "./errors.ts";

type Route = `${"GET" | "POST" | "PUT" | "DELETE"} /${string}`;

/** `id` is the last one in the path, and `parent` the one before it. */
export interface Target {
  id: string;
  parent: string;
}

function bodyOf(request: ApiRequest): Record<string, unknown> {
  try {
    const body = request.text.trim() === "" ? {} : parseJson(request.text);
    return isRecord(body) ? body : fail(400, "bad_request", "The body must be a JSON object");
  } catch (error) {
    if (error instanceof JsonError) fail(400, "bad_request", `The body is not valid JSON: ${error.message}`);
    throw error;
  }
}

/** A repeated query parameter reads as a list with commas. An empty one, or a null, is left out. */
function inputOf(request: ApiRequest): Record<string, unknown> {
  const search = new URLSearchParams(request.query);
  const query = [...search.keys()].map((name) => [name, search.getAll(name).join(",")]);
  return Object.fromEntries([
    ...query.filter(([, value]) => value !== ""),
    ...Object.entries(bodyOf(request)).filter(([, value]) => value !== null),
  ]);
}

function paramsOf<Params extends z.ZodType>(params: Params, request: ApiRequest): z.output<Params> {
  const input = inputOf(request);
  const result = params.safeParse(input);
  if (result.success) return result.data;
  const [{ path, message } = { path: [], message: "" }] = result.error.issues;
  const field = path.join(".");
  if (valueAt(input, field) === undefined) fail(400, "missing_parameters", `${field} is required`);
  invalid(`${field}: ${message}`);
}

function declare(
  id: string,
  route: Route,
  params: z.ZodType,
  handle: (context: Context, request: ApiRequest, target: Target) => Reply,
): Operation {
  const { method, path } = splitRoute(route);
  return {
    id,
    method,
    path: API + path,
    params,
    handle(context, request) {
      const [last = "", parent = ""] = Object.values(request.pathParams).reverse();
      return handle(context, request, { id: last, parent });
    },
  };
}

/** Declares an operation that anyone may call. */
export function publicOperation<Params extends z.ZodType>(
  name: string,
  route: Route,
  params: Params,
  run: (context: Context, params: z.output<Params>, target: Target) => object,
): Operation {
  return declare(name, route, params, (context, request, target) =>
    json(run(context, paramsOf(params, request), target)),
  );
}

/** Declares a signed operation. By default a GET needs the `read` scope, and anything else `write`. */
export function operation<Params extends z.ZodType>(
  name: string,
  route: Route,
  params: Params,
  run: (context: Context, params: z.output<Params>, call: Target & Member) => object | undefined,
  { status = 200, scope = route.startsWith("GET") ? "read" : "write" }: { status?: number; scope?: ApiKeyScope } = {},
): Operation {
  return declare(name, route, params, (context, request, target) => {
    const member = authenticate(context, request, scope);
    const answer = run(context, paramsOf(params, request), { ...target, ...member });
    return answer ? json(answer, status) : noContent();
  });
}
