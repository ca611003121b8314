import { type ApiRequest, canonicalJson, DAY, type Reply, sha256Hex } from "../../../world/index.ts";
import type { FormObject } from "../../kit/form.ts";
import { savedReplies } from "../records.ts";
import type { StripeContext } from "./context.ts";
import { invalid } from "./errors.ts";

/** Gives the saved reply to a POST whose key has been used within a day, and otherwise runs it and saves its reply. */
export function idempotently(context: StripeContext, request: ApiRequest, form: FormObject, run: () => Reply): Reply {
  const key = context.request?.idempotency_key;
  if (!key || request.method !== "POST") return run();
  if (key.length > 255) invalid("An idempotency key can be up to 255 characters long.");
  const attempt = { endpoint: request.path, paramsHash: sha256Hex(canonicalJson(form)) };
  const saved = savedReplies.get(context, key);
  if (!saved || saved.expiresAt <= context.now) {
    return savedReplies.put(context, { id: key, ...attempt, expiresAt: context.now + DAY, reply: run() }).reply;
  }
  if (saved.endpoint !== attempt.endpoint || saved.paramsHash !== attempt.paramsHash) {
    const aspect = saved.endpoint === attempt.endpoint ? "with the same parameters" : "for the same endpoint";
    invalid(
      `Keys for idempotent requests can only be used ${aspect} they were first used with. Try using a key other than '${key}'.`,
      {
        type: "idempotency_error",
      },
    );
  }
  return { ...saved.reply, headers: { ...saved.reply.headers, "idempotent-replayed": "true" } };
}
