import { z } from "zod";
import {
  type ApiRequest,
  authorization,
  type Context,
  derive,
  holderOf,
  json,
  type Operation,
  Refusal,
} from "../../../world/index.ts";
import { API_VERSION, type StripeContext } from "./context.ts";
import { errorReply } from "./errors.ts";
import { idempotently } from "./idempotency.ts";
import { checkParams, formOf } from "./params.ts";

function authenticate(context: Context, request: ApiRequest): void {
  const key = authorization(request.headers)?.credential;
  if (!key) throw new Refusal(errorReply(401, "You did not provide an API key."));
  const accepted = /^[sr]k_test_\S+$/.test(key) && (!context.strict || holderOf(key, "stripe") === "main");
  if (!accepted) throw new Refusal(errorReply(401, `Invalid API Key provided: ${key.slice(0, 8)}***`));
}

/** Declares an operation, and wraps it in what all of Stripe's have in common. `id` is the one in its path. */
export function operation<Shape extends z.ZodRawShape>(
  name: string,
  route: `${"GET" | "POST" | "DELETE"} /${string}`,
  shape: Shape,
  run: (context: StripeContext, params: z.output<z.ZodObject<Shape>>, id: string) => object,
): Operation {
  const [method = "", path = ""] = route.split(" ");
  const params = z.strictObject(shape);
  return {
    id: name,
    method,
    path,
    params,
    handle(base, request) {
      authenticate(base, request);
      const requestId = `req_${derive(base, `request/${base.callNumber}`).text(14)}`;
      const context = {
        ...base,
        request: { id: requestId, idempotency_key: request.headers["idempotency-key"] ?? null },
      };
      const form = formOf(request);
      const reply = idempotently(context, request, form, () =>
        json(run(context, checkParams(params, form), request.pathParams.id ?? "")),
      );
      return { ...reply, headers: { ...reply.headers, "request-id": requestId, "stripe-version": API_VERSION } };
    },
  };
}
