import type { GraphQLFormattedError } from "graphql";
import {
  type ApiRequest,
  type Failure,
  type HeaderMap,
  HOUR,
  json,
  type Quota,
  Refusal,
  type Reply,
} from "../../../world/index.ts";
import { rateLimitHeaders } from "../../kit/quota-headers.ts";

/** The SDK picks an error's class by its `type`. */
const TYPES = {
  INPUT_ERROR: "invalid input",
  INVALID_INPUT: "invalid input",
  FORBIDDEN: "forbidden",
  AUTHENTICATION_ERROR: "authentication error",
  RATELIMITED: "ratelimited",
  INTERNAL_SERVER_ERROR: "internal error",
  BAD_REQUEST: "graphql error",
  BAD_USER_INPUT: "graphql error",
  GRAPHQL_PARSE_FAILED: "graphql error",
  GRAPHQL_VALIDATION_FAILED: "graphql error",
  UNSUPPORTED: "other",
} as const;

export type ErrorCode = keyof typeof TYPES;

/** One argument that was refused, as class-validator reports it. */
export interface ValidationError {
  target: unknown;
  value: unknown;
  property: string;
  children: [];
  constraints: Record<string, string>;
}

export interface ErrorEntry extends GraphQLFormattedError {
  extensions: {
    type: string;
    code: ErrorCode;
    statusCode: number;
    userError: boolean;
    userPresentableMessage?: string;
    validationErrors?: ValidationError[];
  };
}

type Place = Pick<GraphQLFormattedError, "path" | "locations">;

/** One of an answer's `errors`. */
export function errorEntry(
  code: ErrorCode,
  message: string,
  place: Place = {},
  detail?: string,
  status = 400,
): ErrorEntry {
  const extensions = { type: TYPES[code], code, statusCode: status, userError: status < 500 };
  return { message, ...place, extensions: { ...extensions, userPresentableMessage: detail } };
}

/** Its `reply` is the answer if it stops a request before that runs. Thrown by a resolver, it becomes an entry. */
export class LinearError extends Refusal {
  readonly entryAt: (place: Place) => ErrorEntry;

  constructor(code: ErrorCode, message: string, detail?: string, status = 400, validationErrors?: ValidationError[]) {
    super(json({ errors: [errorEntry(code, message, {}, detail, status)] }, status), detail ?? message);
    this.entryAt = (place) => {
      const entry = errorEntry(code, message, place, detail, status);
      return { ...entry, extensions: { ...entry.extensions, validationErrors } };
    };
  }
}

/** A well-formed input that the workspace's state rules out. */
export function invalid(detail: string, message = "Invalid input"): never {
  throw new LinearError("INPUT_ERROR", message, detail);
}

export function malformed(detail: string, validationErrors?: ValidationError[]): never {
  throw new LinearError("INVALID_INPUT", "Argument Validation Error", detail, 400, validationErrors);
}

export function notFound(type: string): never {
  throw new LinearError("INPUT_ERROR", `Entity not found: ${type}`, `Could not find referenced ${type}.`);
}

export function forbidden(detail: string): never {
  throw new LinearError("FORBIDDEN", "Forbidden", detail, 403);
}

export const tooComplex = (detail: string): LinearError => new LinearError("INPUT_ERROR", "Query too complex", detail);

export const unauthenticated = (detail = "You need to authenticate to access this operation."): LinearError =>
  new LinearError("AUTHENTICATION_ERROR", "Authentication required, not authenticated", detail, 401);

export const quotaHeaders = (quota: Quota): HeaderMap =>
  rateLimitHeaders("x-ratelimit-requests", quota, quota.resetsAt);

/** An API key's hourly budgets. Calls are counted only under a `quota` fault, and points never are. */
export const usualHeaders = (_: ApiRequest, wallTime: number): HeaderMap => ({
  ...quotaHeaders({ limit: 2500, remaining: 2499, resetsAt: wallTime + HOUR }),
  "x-ratelimit-complexity-limit": "3000000",
  "x-ratelimit-complexity-remaining": "3000000",
  "x-ratelimit-complexity-reset": String(wallTime + HOUR),
});

export function failure(failure: Failure): Reply {
  switch (failure.kind) {
    case "rate_limit": {
      const detail = `Only ${failure.quota.limit} requests are allowed in this period.`;
      const headers = { ...quotaHeaders(failure.quota), "retry-after": String(failure.retryAfter) };
      return json({ errors: [errorEntry("RATELIMITED", "Rate limit exceeded", {}, detail)] }, 400, headers);
    }
    case "invalid_token":
      return unauthenticated(failure.message).reply;
    case "unknown_route":
      return new LinearError("BAD_REQUEST", "Not found. Linear's API is at POST /graphql.", undefined, 404).reply;
    case "unsupported":
      return new LinearError("UNSUPPORTED", failure.message, undefined, 501).reply;
    case "error": {
      const { status, message = status < 500 ? "Bad request" : "Internal server error" } = failure;
      const code = status >= 500 ? "INTERNAL_SERVER_ERROR" : status === 403 ? "FORBIDDEN" : "BAD_REQUEST";
      return new LinearError(code, message, undefined, status).reply;
    }
  }
}
