import { type ApiRequest, authorization, type Context, SECOND, unsupported } from "../../../world/index.ts";
import { decodeJwt, isSignedBy, type Jwt } from "../../kit/jwt.ts";
import type { OAuthSettings } from "../api/app-params.ts";
import { asText } from "../api/params.ts";
import { type App, apps, appUsers, clientKeys, clientSecrets, pairId, under } from "../records.ts";
import type { Issuer } from "./issuers.ts";
import { deny, type Form } from "./protocol.ts";

export interface Client {
  id: string;
  app: App;
  method: string;
  needsPkce: boolean;
  settings: OAuthSettings;
}

export function activeClient(context: Context, id: string | undefined): Client | undefined {
  if (id === undefined) return undefined;
  const app = apps.find(context, "client", id);
  const [credentials, settings] = [app?.credentials.oauthClient, app?.settings.oauthClient];
  if (app?.status !== "ACTIVE" || !credentials || !settings) return undefined;
  const method = credentials.token_endpoint_auth_method;
  return { id, app, method, needsPkce: method === "none" || credentials.pkce_required === true, settings };
}

export const NOT_ASSIGNED = "User is not assigned to the client application.";

export const isAssigned = (context: Context, { app }: Client, userId: string): boolean =>
  app.settings.implicitAssignment || appUsers.get(context, pairId(app.id, userId)) !== undefined;

export function requireGrantType({ settings }: Client, grantType: string): void {
  if (settings.grant_types.includes(grantType)) return;
  deny(
    "unauthorized_client",
    `The client is not authorized to use the provided grant type. Configured grant types: [${settings.grant_types.join(", ")}].`,
  );
}

function refuse(description: string): never {
  deny("invalid_client", description, 401);
}

function checkAssertion(context: Context, issuer: Issuer, client: Client, jwt: Jwt): void {
  const { alg, kid } = jwt.header;
  if (alg !== "RS256") unsupported(context, `a client assertion signed with ${asText(alg)}`);
  const isSigned = under(context, clientKeys, client.app.id).some(
    ({ status, kid: keyId, n = "", e = "" }) =>
      status === "ACTIVE" && (kid ?? keyId) === keyId && isSignedBy(context, jwt, { kty: "RSA", n, e }),
  );
  if (alg === "RS256" && !isSigned) refuse("The client_assertion signature is invalid.");
  if (!(Number(asText(jwt.claims.exp)) * SECOND > context.wallTime)) refuse("The client_assertion token is expired.");
  const audiences = [jwt.claims.aud].flat().map((audience) => context.conceal(asText(audience)));
  if (!audiences.some((audience) => audience === issuer.url || audience.startsWith(`${issuer.base}/`))) {
    refuse("The audience claim for client_assertion must be the endpoint invoked for the request.");
  }
}

/** Basic credentials are form-encoded first, though not every client does so. */
const spellings = (text: string): string[] => [text, new URLSearchParams(`v=${text}`).get("v") ?? text];

export function authenticateClient(context: Context, request: ApiRequest, issuer: Issuer, form: Form): Client {
  const header = authorization(request.headers);
  const basic = header?.scheme === "basic" ? header : undefined;
  if (basic && (form.client_secret || form.client_assertion)) {
    deny(
      "invalid_request",
      "Cannot supply multiple client credentials. Use one of the following: credentials in the Authorization header, credentials in the post body, or a client_assertion in the post body.",
    );
  }
  const assertion = decodeJwt(form.client_assertion ?? "");
  const ids = basic ? spellings(basic.credential) : [assertion ? asText(assertion.claims.sub) : form.client_id];
  const client =
    ids.map((id) => activeClient(context, id)).find(Boolean) ?? refuse("Invalid value for 'client_id' parameter.");
  if (client.method === "none") return client;
  const given = basic ? spellings(basic.password ?? "") : form.client_secret && [form.client_secret];
  if (client.method.endsWith("_jwt") && assertion) checkAssertion(context, issuer, client, assertion);
  else if (client.method.endsWith("_jwt") || !given) {
    refuse("Client authentication failed. Either the client or the client credentials are invalid.");
  } else if (
    !under(context, clientSecrets, client.app.id).some(
      ({ status, _secret }) => status === "ACTIVE" && given.includes(_secret),
    )
  ) {
    refuse("The client secret supplied for a confidential client is invalid.");
  }
  return client;
}
