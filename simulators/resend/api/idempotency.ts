import {
  type ApiCall,
  bodyText,
  type Context,
  DAY,
  decodeStored,
  idempotencyStore,
  JSON_UTF8,
  type Reply,
  respond,
  sha256Hex,
  toReply,
} from "../../../world/index.ts";
import { schema } from "../records.ts";
import { fail, isSending } from "./errors.ts";

const once = idempotencyStore<{ request: string; answer: unknown }>(schema, "idempotency_keys");

/** A key is kept for a day, and only once its request has succeeded. */
export function idempotency(context: Context, { request, input }: ApiCall, run: () => Reply): Reply {
  const key = request.headers["idempotency-key"];
  if (key === undefined || !isSending(request)) return run();
  const digest = context.crypto.createHash("sha256").update(JSON.stringify(input())).digest("hex");
  if (key.length < 1 || key.length > 256) fail(400, "invalid_idempotency_key", "The key must be between 1-256 chars.");
  const { saved } = once(context, sha256Hex(`${request.path} ${key}`), DAY, () => ({
    request: digest,
    answer: decodeStored(bodyText(run())),
  }));
  if (saved.request === digest) return toReply(respond(200, saved.answer), JSON_UTF8);
  fail(
    409,
    "invalid_idempotent_request",
    "This idempotency key has been used with this HTTP method and endpoint within the last 24 hours, but the request body was modified and doesn't match the original request.",
  );
}
