import { authorization, type Context, holderOf, type Operation } from "../../../world/index.ts";
import { notFound } from "../api/errors.ts";
import { operation } from "../api/operation.ts";
import { noParams } from "../api/params.ts";
import { type ApiToken, apiTokens, shown, stamped } from "../records.ts";
import { type Acting, emit, party } from "../webhooks.ts";

export function createApiToken(context: Acting, name: string, userId: string, holder?: string): ApiToken {
  const stamp = stamped(context, "00T");
  emit(context, "system.api_token.create", [party("Token", stamp.id, name)]);
  return apiTokens.put(context, { ...stamp, name, userId, _holder: holder ?? stamp.id });
}

const findToken = (context: Context, id: string): ApiToken => apiTokens.get(context, id) ?? notFound(id, "Token");
const view = (token: ApiToken): object => ({
  ...shown(token),
  clientName: "Okta API",
  tokenWindow: "P30D",
  network: { connection: "ANYWHERE" },
});

function revoke(context: Acting, { id, name }: ApiToken): void {
  apiTokens.delete(context, id);
  emit(context, "system.api_token.revoke", [party("Token", id, name)]);
}

export const apiTokenOperations: Operation[] = [
  operation("apiTokenApi.listApiTokens", noParams, (context) => apiTokens.all(context).map(view)),
  operation("apiTokenApi.getApiToken", noParams, (context, _, { id }) => view(findToken(context, id))),
  operation("apiTokenApi.revokeApiToken", noParams, (context, _, { id }) => revoke(context, findToken(context, id))),
  operation("apiTokenApi.revokeCurrentApiToken", noParams, (context, _, { request }) => {
    const holder = holderOf(authorization(request.headers)?.credential ?? "", "okta") ?? "";
    revoke(context, apiTokens.find(context, "holder", holder) ?? notFound("current", "Token"));
  }),
];
