import {
  type Context,
  certain,
  mediaType,
  type Operation,
  own,
  Refusal,
  SECOND,
  Unsupported,
  unsupported,
} from "../../../world/index.ts";
import { checkPassword } from "../directory/sign-in.ts";
import { type Access, authorizationCodes, refreshTokens, users } from "../records.ts";
import { authenticateClient, type Client, isAssigned, NOT_ASSIGNED, requireGrantType } from "./clients.ts";
import {
  type Issue,
  issueTokens,
  lifetimesFor,
  newRefreshToken,
  renewRefreshToken,
  resolveScopes,
  revokeRefreshToken,
} from "./issuance.ts";
import { IDENTITY_SCOPES, type Issuer, onIssuers } from "./issuers.ts";
import { deny, type Form, formOf, OAuthError, required, scopesIn, uncached } from "./protocol.ts";
import { appSignOn } from "./sign-in.ts";

/** A grant gives its error, and does not throw it, when what it has written must be kept. */
type Grant = (context: Context, issuer: Issuer, client: Client, form: Form) => Issue | OAuthError;

function isUsable(context: Context, access: Access, issuer: Issuer, client: Client): boolean {
  const status = users.get(context, access.userId)?.status ?? "DEPROVISIONED";
  return (
    access.serverId === issuer.id && access.clientId === client.id && !["SUSPENDED", "DEPROVISIONED"].includes(status)
  );
}

function requireAssignment(context: Context, client: Client, userId: string | undefined): void {
  if (!isAssigned(context, client, certain(userId, "user for this grant"))) deny("invalid_grant", NOT_ASSIGNED);
}

const authorizationCode: Grant = (context, issuer, client, form) => {
  const code = authorizationCodes.get(context, required(form, "code"));
  if (!code || code.expiresAt <= context.now || !isUsable(context, code.access, issuer, client)) {
    deny("invalid_grant", "The authorization code is invalid or has expired.");
  }
  if (form.redirect_uri !== code.redirectUri) {
    deny("invalid_grant", "The 'redirect_uri' does not match the redirection URI used in the authorization request.");
  }
  const proof =
    form.code_verifier && context.crypto.createHash("sha256").update(form.code_verifier).digest("base64url");
  if (proof !== code.challenge) deny("invalid_grant", "PKCE verification failed.");
  requireAssignment(context, client, code.access.userId);
  authorizationCodes.delete(context, code.id);
  return { ...code, refresh: newRefreshToken(context, code.access, code.lifetimes) };
};

const refreshToken: Grant = (context, issuer, client, form) => {
  const value = required(form, "refresh_token");
  const old = refreshTokens.find(context, "value", value);
  const refusal = new OAuthError("invalid_grant", "The refresh token is invalid or expired.");
  if (!old || Date.parse(old.expiresAt) <= context.now || !isUsable(context, old, issuer, client)) return refusal;
  const { rotation_type, leeway = 30 } = client.settings.refresh_token ?? {};
  const isInGrace = value === old._retired[0] && context.now < old._rotatedAt + leeway * SECOND;
  if (value !== old._value && !isInGrace) {
    // A retired token that comes back may have been stolen, so all that descends from it ends.
    revokeRefreshToken(context, old);
    return refusal;
  }
  requireAssignment(context, client, old.userId);
  const scopes = form.scope ? scopesIn(form) : old.scopes;
  if (!scopes.every((scope) => old.scopes.includes(scope)))
    deny("invalid_scope", "The scopes must be among those of the refresh token.");
  const { serverId, clientId, userId, _authentication } = old;
  const refresh = renewRefreshToken(context, old, rotation_type === "ROTATE" && value === old._value);
  return { access: { serverId, clientId, userId, scopes, _authentication }, lifetimes: old._lifetimes, refresh };
};

const clientCredentials: Grant = (context, issuer, client, form) => {
  if (issuer.id === "org" && client.method !== "private_key_jwt") {
    deny(
      "invalid_client",
      "Client Credentials requests to the Org Authorization Server must use the private_key_jwt token_endpoint_auth_method.",
      401,
    );
  }
  if (scopesIn(form).some((scope) => IDENTITY_SCOPES.includes(scope))) {
    deny("invalid_scope", "Cannot request 'openid' scopes using client credentials.");
  }
  const access = {
    serverId: issuer.id,
    clientId: client.id,
    scopes: resolveScopes(context, issuer, client, scopesIn(form)),
  };
  return { access, lifetimes: lifetimesFor(context, access, "client_credentials") };
};

const password: Grant = (context, issuer, client, form) => {
  const scopes = resolveScopes(context, issuer, client, scopesIn(form));
  const user = checkPassword(context, required(form, "username"), required(form, "password"));
  if (user?.status !== "ACTIVE") return new OAuthError("invalid_grant", "The credentials provided were invalid.");
  requireAssignment(context, client, user.id);
  if (appSignOn(context, client, user) !== "password")
    deny("invalid_grant", "Resource owner password credentials authentication denied by sign on policy.");
  const access = {
    serverId: issuer.id,
    clientId: client.id,
    userId: user.id,
    scopes,
    _authentication: { at: context.now, amr: ["pwd"] },
  };
  const lifetimes = lifetimesFor(context, access, "password");
  return { access, lifetimes, refresh: newRefreshToken(context, access, lifetimes) };
};

export const GRANTS: Record<string, Grant> = {
  authorization_code: authorizationCode,
  refresh_token: refreshToken,
  client_credentials: clientCredentials,
  password,
};

export const tokenOperations: Operation[] = onIssuers("token", "POST", "/v1/token", (context, request, issuer) => {
  if (mediaType(request.headers) === "application/json") {
    deny("invalid_request", "The token request must be sent as application/x-www-form-urlencoded.");
  }
  const form = formOf(request);
  const client = authenticateClient(context, request, issuer, form);
  const type = required(form, "grant_type");
  if (type.startsWith("urn:") || type === "interaction_code") throw new Unsupported(`the grant type ${type}`);
  const grant =
    own(GRANTS, type) ??
    deny(
      "unsupported_grant_type",
      `The authorization grant type is not supported by the authorization server. Configured grant types: [${client.settings.grant_types.join(", ")}].`,
    );
  requireGrantType(client, type);
  if (client.settings.dpop_bound_access_tokens) unsupported(context, "tokens bound by DPoP");
  const issue = grant(context, issuer, client, form);
  return issue instanceof Refusal ? issue.reply : uncached(issueTokens(context, issuer, issue));
});
