import { type ApiRequest, type Failure, type HeaderMap, json, Refusal, type Reply } from "../../../world/index.ts";

export interface ErrorFields {
  type?: "invalid_request_error" | "card_error" | "idempotency_error" | "api_error";
  code?: string;
  param?: string;
}

export function errorReply(status: number, message: string, fields: ErrorFields = {}, headers: HeaderMap = {}): Reply {
  const { type = "invalid_request_error", code, ...rest } = fields;
  const documented = code && { code, doc_url: `https://stripe.com/docs/error-codes/${code.replaceAll("_", "-")}` };
  return json({ error: { ...documented, message, ...rest, type } }, status, headers);
}

export function invalid(message: string, fields?: ErrorFields): never {
  throw new Refusal(errorReply(400, message, fields));
}

/** An id in the path that names nothing is a 404, and one in a parameter is a 400. */
export function missing(kind: string, id: string, param?: string): never {
  const fields = { code: "resource_missing", param: param ?? "id" };
  throw new Refusal(errorReply(param === undefined ? 404 : 400, `No such ${kind}: '${id}'`, fields));
}

export function failure(cause: Failure, { method, path }: ApiRequest): Reply {
  switch (cause.kind) {
    case "rate_limit":
      return errorReply(
        429,
        "Too many requests hit the API too quickly.",
        { code: "rate_limit" },
        { "stripe-rate-limited-reason": "global-rate" },
      );
    case "invalid_token":
      return errorReply(
        401,
        cause.message ?? "Invalid API Key provided.",
        {},
        { "www-authenticate": 'Bearer realm="Stripe"' },
      );
    case "unknown_route":
      return errorReply(404, `Unrecognized request URL (${method}: ${path}).`);
    case "unsupported":
      return errorReply(501, cause.message, {}, { "stripe-should-retry": "false" });
    case "error": {
      const type = cause.status >= 500 ? "api_error" : cause.status === 402 ? "card_error" : "invalid_request_error";
      return errorReply(cause.status, cause.message ?? "An error occurred while processing your request.", { type });
    }
  }
}
