import { z } from "zod";
import {
  type ApiRequest,
  authorization,
  type Context,
  DAY,
  holderOf,
  JsonError,
  json,
  type Operation,
  parseJson,
  Refusal,
  sha256Hex,
  valueAt,
} from "../../../world/index.ts";
import { splitRoute } from "../../kit/route.ts";
import { type ApiKey, apiKeys, idempotencyKeys, keyUses, timestamp } from "../records.ts";
import { fail, invalid, invalidKey, isSending, missing } from "./errors.ts";

type Route = `${"GET" | "POST" | "PATCH" | "DELETE"} /${string}`;

/** `id` is the last one in the path, and `parent` the one before it. */
export interface Target {
  id: string;
  parent: string;
  request: ApiRequest;
  /** Undefined for a key that this session did not issue. */
  key: ApiKey | undefined;
}

function authenticate(context: Context, request: ApiRequest): ApiKey | undefined {
  const given = authorization(request.headers) ?? fail(401, "missing_api_key", "Missing API Key");
  const holder = holderOf(given.credential, "resend");
  const key = holder === undefined ? undefined : apiKeys.find(context, "holder", holder);
  const passes = key || (holder === undefined && !context.strict && /^re_\S+$/.test(given.credential));
  if (given.scheme !== "bearer" || !passes) throw new Refusal(invalidKey(request));
  if (key?.permission === "sending_access" && !isSending(request)) {
    fail(401, "restricted_api_key", "This API key is restricted to only send emails");
  }
  if (key) keyUses.put(context, { id: key.id, at: timestamp(context.now) });
  return key;
}

function inputOf(request: ApiRequest): unknown {
  if (request.method === "GET") return Object.fromEntries(new URLSearchParams(request.query));
  try {
    return request.text.trim() === "" ? {} : parseJson(request.text);
  } catch (error) {
    if (error instanceof JsonError) invalid("Request body must be valid JSON.", 400);
    throw error;
  }
}

/** Resend reports the first problem only, and passes over fields that it does not know. */
export function check<Params extends z.ZodType>(params: Params, input: unknown): z.output<Params> {
  const result = params.safeParse(input);
  if (result.success) return result.data;
  const [{ path, message } = { path: [], message: "" }] = result.error.issues;
  const field = path.filter((part) => typeof part === "string").join(".");
  if (field === "") invalid(`Invalid request body. ${message}`);
  if (valueAt(input, path.join(".")) === undefined) missing(field);
  invalid(`Invalid \`${field}\` field. ${message}`);
}

/** A key is kept for a day, and only once its request has succeeded. */
function idempotently(context: Context, request: ApiRequest, input: unknown, run: () => object): object {
  const key = request.headers["idempotency-key"];
  if (key === undefined || !isSending(request)) return run();
  if (key.length < 1 || key.length > 256) fail(400, "invalid_idempotency_key", "The key must be between 1-256 chars.");
  const id = sha256Hex(`${request.path} ${key}`);
  const digest = sha256Hex(JSON.stringify(input));
  const earlier = idempotencyKeys.get(context, id);
  if (!earlier || earlier.expiresAt <= context.now) {
    return idempotencyKeys.put(context, { id, request: digest, answer: run(), expiresAt: context.now + DAY }).answer;
  }
  if (earlier.request === digest) return earlier.answer;
  fail(
    409,
    "invalid_idempotent_request",
    "This idempotency key has been used with this HTTP method and endpoint within the last 24 hours, but the request body was modified and doesn't match the original request.",
  );
}

export const noParams = z.object({});

const declare =
  (status: number) =>
  <Params extends z.ZodType>(
    name: string,
    route: Route,
    params: Params,
    run: (context: Context, params: z.output<Params>, target: Target) => object,
  ): Operation => {
    const { method, path } = splitRoute(route);
    return {
      id: name,
      method,
      path,
      params,
      handle(context, request) {
        const key = authenticate(context, request);
        const [id = "", parent = ""] = Object.values(request.pathParams).reverse();
        const input = inputOf(request);
        const answer = idempotently(context, request, input, () =>
          run(context, check(params, input), { id, parent, request, key }),
        );
        return json(answer, status, { "content-type": "application/json; charset=utf-8" });
      },
    };
  };

/** Declares an operation, with authentication, validation and idempotency around it. */
export const operation = declare(200);
/** The same for one that answers 201. */
export const creation = declare(201);
