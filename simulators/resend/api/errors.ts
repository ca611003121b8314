import type { ErrorResponse } from "resend";
import routes from "../../../specs/resend/routes.json" with { type: "json" };
import {
  type ApiRequest,
  type Failure,
  type HeaderMap,
  json,
  type Quota,
  Refusal,
  type Reply,
  SECOND,
} from "../../../world/index.ts";
import { rateLimitHeaders } from "../../kit/quota-headers.ts";
import { hasPath } from "../../kit/routes.ts";

type ErrorName = ErrorResponse["name"];

const errorReply = (statusCode: number, name: ErrorName, message: string, headers?: HeaderMap): Reply =>
  json({ statusCode, message, name }, statusCode, headers);

export function fail(status: number, name: ErrorName, message: string): never {
  throw new Refusal(errorReply(status, name, message), message);
}

export function invalid(message: string, status = 422): never {
  fail(status, "validation_error", message);
}

export function missing(field: string): never {
  fail(422, "missing_required_field", `Missing \`${field}\` field.`);
}

export function notFound(what: string): never {
  fail(404, "not_found", `${what} not found`);
}

export const isSending = ({ method, path }: ApiRequest): boolean =>
  method === "POST" && /^\/emails(\/batch)?\/?$/.test(path);

export function invalidKey(request: ApiRequest, message = "API key is invalid"): Reply {
  return errorReply(isSending(request) ? 401 : 400, "validation_error", message);
}

export const quotaHeaders = (quota: Quota, wallTime: number): HeaderMap =>
  rateLimitHeaders("ratelimit", quota, Math.max(1, Math.ceil((quota.resetsAt - wallTime) / SECOND)));

/** Calls are counted only under a `quota` fault, so without one each is the first of its second. */
export const usualHeaders = (_: ApiRequest, wallTime: number): HeaderMap =>
  quotaHeaders({ limit: 5, remaining: 4, resetsAt: wallTime + SECOND }, wallTime);

export function failure(cause: Failure, request: ApiRequest): Reply {
  switch (cause.kind) {
    case "rate_limit": {
      const message = `Too many requests. You can only make ${cause.quota.limit} requests per second. See rate limit response headers for more information. Or contact support to increase rate limit.`;
      const headers = {
        ...rateLimitHeaders("ratelimit", cause.quota, cause.retryAfter),
        "retry-after": `${cause.retryAfter}`,
      };
      return errorReply(429, "rate_limit_exceeded", message, headers);
    }
    case "invalid_token":
      return invalidKey(request, cause.message);
    case "unknown_route":
      return hasPath(routes, request.path)
        ? errorReply(405, "method_not_allowed", "Method is not allowed for the requested path.")
        : errorReply(404, "not_found", "The requested endpoint does not exist.");
    case "unsupported":
      return errorReply(501, "application_error", cause.message);
    case "error": {
      const name = cause.status >= 500 ? "internal_server_error" : "validation_error";
      return errorReply(cause.status, name, cause.message ?? "An unexpected error occurred.");
    }
  }
}
