import {
  type ApiRequest,
  type Context,
  html,
  isAbsoluteUrl,
  isWebUrl,
  MINUTE,
  note,
  type Operation,
  page,
  type Reply,
  redirect,
  SECOND,
  Unsupported,
  unsupported,
} from "../../../world/index.ts";
import { hiddenInput } from "../../kit/shown.ts";
import { badRequestPage, button } from "../api/pages.ts";
import {
  browserSession,
  endSession,
  extend,
  liveSession,
  methodsOf,
  redeemSessionToken,
  sessionCookie,
} from "../directory/sign-in.ts";
import { authorizationCodes, newId, type Session, users } from "../records.ts";
import { appParty, asUser, emit } from "../webhooks.ts";
import { ownClaims } from "./access-tokens.ts";
import { activeClient, isAssigned, NOT_ASSIGNED, requireGrantType } from "./clients.ts";
import { lifetimesFor, resolveScopes } from "./issuance.ts";
import { type Issuer, onIssuers } from "./issuers.ts";
import { deny, type Form, formOf, OAuthError, required, scopesIn } from "./protocol.ts";
import { appSignOn, consentStep, factorStep, passwordStep, type Visit } from "./sign-in.ts";

const CODE_LIFE = 5 * MINUTE;
/** What the pages post. It is left out of the address that they post to. */
const ANSWERS = ["username", "password", "newPassword", "passCode", "stateToken", "consent", "sessionToken"];

const withCookie = (reply: Reply, cookie: string): Reply => ({
  ...reply,
  headers: { ...reply.headers, "set-cookie": cookie },
});

const pairsOf = (form: Form): [string, string][] =>
  Object.entries(form).flatMap(([name, value]): [string, string][] => (value === undefined ? [] : [[name, value]]));

/** A lenient session takes any address, since a preview's is not known when its app is made. */
function mayReturnTo(context: Context, uri: string, registered: string[] = []): boolean {
  if (!isAbsoluteUrl(uri) || /^(javascript|data|vbscript):$/.test(new URL(uri).protocol)) return false;
  if (registered.includes(uri)) return true;
  if (!context.strict) note(context, `Okta would refuse ${uri}, which the app has not registered.`);
  return !context.strict;
}

function sendBack(uri: string, fields: Form, mode = "query"): Reply {
  const pairs = pairsOf(fields);
  if (mode === "form_post" && isWebUrl(uri)) {
    const inputs = pairs.map(([name, value]) => hiddenInput(name, value));
    return page(
      "Signing in",
      html`<form method="post" action="${uri}">${inputs}${button("Continue")}</form><script>document.forms[0].submit()</script>`,
    );
  }
  const url = new URL(uri);
  if (mode === "fragment") url.hash = `${new URLSearchParams(pairs)}`;
  else for (const [name, value] of pairs) url.searchParams.append(name, value);
  return redirect(url.href, 302);
}

function checkRequest(context: Context, { client, form }: Visit): void {
  const type = required(form, "response_type");
  if (!type.split(" ").every((part) => client.settings.response_types.some((known) => known === part))) {
    deny(
      "unsupported_response_type",
      `The response type is not supported by the authorization server. Configured response types: [${client.settings.response_types.join(", ")}].`,
    );
  }
  if (type !== "code") throw new Unsupported(`the response type ${type}`);
  requireGrantType(client, "authorization_code");
  if (!["query", "fragment", "form_post"].includes(form.response_mode ?? "query")) {
    throw new Unsupported(`the response mode ${form.response_mode}`);
  }
  for (const name of ["request", "request_uri", "idp", "acr_values"])
    if (form[name]) unsupported(context, `the parameter ${name}`);
  if (!form.state) deny("invalid_request", "The authentication request has an invalid 'state' parameter.");
  if (!form.code_challenge && client.needsPkce)
    deny("invalid_request", "PKCE code challenge is required by the application.");
  if (form.code_challenge && form.code_challenge_method !== "S256") {
    deny("invalid_request", "PKCE code challenge method is not supported. Valid values: [S256]");
  }
}

function existingSession(context: Context, request: ApiRequest, form: Form): Session | undefined {
  if (form.sessionToken) return redeemSessionToken(context, form.sessionToken);
  if (form.stateToken) return liveSession(context, form.stateToken);
  const session = form.password || form.prompt?.includes("login") ? undefined : browserSession(context, request);
  const isStale = session && context.now - Date.parse(session.createdAt) >= Number(form.max_age) * SECOND;
  return session && !isStale ? extend(context, session) : undefined;
}

/** Takes a signed-in user as far as they can go: to the next page, or to a code. */
function proceed(context: Context, visit: Visit, signedIn: Session, scopes: string[]): Reply | string {
  const { issuer, client, form } = visit;
  const user = users.require(context, signedIn.parentId);
  if (!isAssigned(context, client, user.id)) deny("access_denied", NOT_ASSIGNED);
  const demand = appSignOn(context, client, user);
  if (demand === "denied") deny("access_denied", "The resource owner or authorization server denied the request.");
  const needsFactor = demand === "second factor" && !signedIn.lastFactorVerification;
  if (needsFactor && form.prompt === "none")
    deny("login_required", "The client specified not to prompt, but the user needs a second factor.");
  const session = needsFactor ? factorStep(context, visit, signedIn, user) : signedIn;
  if ("body" in session) return session;

  const _authentication = { at: Date.parse(session.createdAt), amr: methodsOf(session) };
  const access = { serverId: issuer.id, clientId: client.id, userId: user.id, scopes, _authentication };
  const lifetimes = lifetimesFor(context, access, "authorization_code");
  const consent = consentStep(context, visit, session, scopes);
  if (consent && form.prompt === "none")
    deny("consent_required", "The client specified not to prompt, but the user has not consented.");
  if (consent) return consent;
  emit(asUser(context, user), "user.authentication.sso", [appParty(client.app)]);
  return authorizationCodes.put(context, {
    id: newId(context, "", 43),
    access,
    lifetimes,
    redirectUri: required(form, "redirect_uri"),
    challenge: form.code_challenge,
    nonce: form.nonce,
    expiresAt: context.now + CODE_LIFE,
  }).id;
}

function authorize(context: Context, request: ApiRequest, issuer: Issuer): Reply {
  const form = formOf(request);
  if (request.method !== "POST") for (const name of ANSWERS) if (name !== "sessionToken") delete form[name];
  const { redirect_uri: uri = "", state, response_mode: mode } = form;
  const client = activeClient(context, form.client_id);
  if (!client) return badRequestPage("Invalid value for 'client_id' parameter.");
  if (!mayReturnTo(context, uri, client.settings.redirect_uris)) {
    return badRequestPage("The 'redirect_uri' parameter must be a Login redirect URI in the client app settings.");
  }
  const query = new URLSearchParams(pairsOf(form).filter(([name]) => !ANSWERS.includes(name)));
  const visit = { issuer, client, form, action: `${issuer.base}/authorize?${query}` };

  let session: Session | undefined;
  const leaveWith = (reply: Reply): Reply => (session ? withCookie(reply, sessionCookie(context, session)) : reply);
  try {
    checkRequest(context, visit);
    const scopes = resolveScopes(context, issuer, client, scopesIn(form));
    session = existingSession(context, request, form);
    if (!session) {
      if (form.prompt === "none")
        deny("login_required", "The client specified not to prompt, but the user is not logged in.");
      const step = passwordStep(context, visit);
      if ("body" in step) return step;
      session = step;
    }
    const next = proceed(context, visit, session, scopes);
    return leaveWith(typeof next === "string" ? sendBack(uri, { code: next, state }, mode) : next);
  } catch (error) {
    if (!(error instanceof OAuthError)) throw error;
    return leaveWith(sendBack(uri, { state, error: error.code, error_description: error.description }, mode));
  }
}

function logout(context: Context, request: ApiRequest): Reply {
  const { id_token_hint: hint = "", post_logout_redirect_uri: uri, state } = formOf(request);
  const claims = ownClaims(context, hint);
  const client = claims && activeClient(context, String(claims.aud));
  if (!client) return badRequestPage("The 'id_token_hint' parameter must be an ID token that this org issued.");
  if (uri && !mayReturnTo(context, uri, client.settings.post_logout_redirect_uris)) {
    return badRequestPage(
      "The 'post_logout_redirect_uri' parameter must be a Logout redirect URI in the client app settings.",
    );
  }
  const reply = uri ? sendBack(uri, { state }) : page("Signed out", html`<p>You have signed out.</p>`);
  const session = browserSession(context, request);
  if (!session || session.parentId !== claims.sub) return reply;
  endSession(context, session);
  return withCookie(reply, sessionCookie(context));
}

export const authorizeOperations: Operation[] = [
  ...onIssuers("authorize", "GET", "/v1/authorize", authorize),
  ...onIssuers("authorizeWithPost", "POST", "/v1/authorize", authorize),
  ...onIssuers("logout", "GET", "/v1/logout", logout),
  ...onIssuers("logoutWithPost", "POST", "/v1/logout", logout),
];
