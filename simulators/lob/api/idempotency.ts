import { z } from "zod";
import { type Context, DAY } from "../../../world/index.ts";
import { schema } from "../records.ts";
import { invalid } from "./errors.ts";
import { check } from "./input.ts";
import type { Call } from "./operation.ts";
import { text } from "./params.ts";

const keyParams = z.object({ idempotency_key: text(256).optional() });

const keys = schema.collection<{ id: string; made: string; expiresAt: number }>("idempotency_keys", {
  kind: "private",
});

/** Gives the id of what `make` makes, or of what the same key made within a day, whatever its body was. */
export function once(context: Context, kind: string, { request, query }: Call, make: () => string): string {
  const inHeader = request.headers["idempotency-key"];
  if (inHeader !== undefined && query.idempotency_key !== undefined) invalid("Only one idempotency key can be given.");
  const { idempotency_key: key } = check(keyParams, { idempotency_key: inHeader ?? query.idempotency_key });
  if (key === undefined) return make();
  const id = `${kind} ${key}`;
  const earlier = keys.get(context, id);
  return (
    earlier && earlier.expiresAt > context.now
      ? earlier
      : keys.put(context, { id, made: make(), expiresAt: context.now + DAY })
  ).made;
}
