import { z } from "zod";
import { type Context, draw, issueCredential, type Operation, unsupported } from "../../../world/index.ts";
import { SIGNING_KEY } from "../../kit/signing-key.ts";
import { type Member, needUnrestricted, subaccountFor } from "../api/auth.ts";
import { invalid, notFound } from "../api/errors.ts";
import { operation } from "../api/operation.ts";
import { noParams, subaccount } from "../api/params.ts";
import { apiKeys, shown } from "../records.ts";

const scope = z.enum([
  "read",
  "write",
  "read::block_trade_accept",
  "read::portfolio_balance",
  "write::trade",
  "write::transfer",
  "write::block_trade_accept",
]);

const fcm = z.object({ fcm_subtrader_id: z.string().optional() });
const newKey = fcm.extend({ name: z.string().min(1), scopes: z.array(scope).default(["read", "write"]), subaccount });
const publicKey = z
  .string()
  .max(4000)
  .regex(
    /^\s*-----BEGIN (RSA )?PUBLIC KEY-----[\w+/=\s]+-----END (RSA )?PUBLIC KEY-----\s*$/,
    "expected a public key as PEM",
  );

function checkCaller(context: Context, { fcm_subtrader_id }: z.output<typeof fcm>, member: Member): void {
  needUnrestricted(member);
  if (fcm_subtrader_id !== undefined) unsupported(context, "Kalshi's FCM subtraders");
}

function addKey(
  context: Context,
  params: z.output<typeof newKey>,
  member: Member,
  pem: string,
): { api_key_id: string } {
  const { name, scopes } = params;
  checkCaller(context, params, member);
  if (scopes.includes("write") && !scopes.includes("read")) invalid("scopes: write needs read too");
  const id = issueCredential("", "kalshi", draw(context, "api_keys").text(12));
  const lockedTo = subaccountFor(context, member, params.subaccount) ?? null;
  apiKeys.put(context, { id, api_key_id: id, name, scopes, subaccount: lockedTo, _publicKey: pem });
  return { api_key_id: id };
}

export const apiKeyOperations: Operation[] = [
  operation("getApiKeys", "GET /api_keys", fcm, (context, params, member) => {
    checkCaller(context, params, member);
    return { api_keys: apiKeys.all(context).map(shown) };
  }),
  operation(
    "createApiKey",
    "POST /api_keys",
    newKey.extend({ public_key: publicKey }),
    (context, params, member) => addKey(context, params, member, params.public_key),
    { status: 201 },
  ),
  operation(
    "generateApiKey",
    "POST /api_keys/generate",
    newKey,
    (context, params, member) => ({
      ...addKey(context, params, member, SIGNING_KEY.publicPem),
      private_key: SIGNING_KEY.rsaPrivatePem,
    }),
    { status: 201 },
  ),
  operation("deleteApiKey", "DELETE /api_keys/{api_key}", noParams, (context, _, call) => {
    needUnrestricted(call);
    return apiKeys.delete(context, call.id) ? undefined : notFound();
  }),
];
