import { z } from "zod";
import { authorization, type Context, draw, MINUTE, type Reply, redirect, unsupported } from "../../../world/index.ts";
import { html, isWebUrl, page } from "../../kit/page.ts";
import { check, formFields, optionalText, text } from "../api/arguments.ts";
import { inPerson, issueToken, SCOPES } from "../api/auth.ts";
import { fail, SlackError } from "../api/errors.ts";
import { link, method, openMethod } from "../api/method.ts";
import { CLIENT_ID, CLIENT_SECRET } from "../profile.ts";
import { channels, incomingWebhooks, schema, tokens, users } from "../records.ts";
import { destinationOf } from "../resources/conversation-access.ts";
import { findUser } from "../resources/users.ts";
import { APP, TEAM } from "../workspace.ts";
import { emit } from "./events.ts";
import { addIncomingWebhook } from "./hooks.ts";

const CODE_LIFE = 10 * MINUTE;

interface Grant {
  id: string;
  user: string;
  scopes: string[];
  userScopes: string[];
  redirectUri: string | undefined;
  channel: string | undefined;
  expiresAt: number;
  used?: boolean;
}

const grants = schema.collection<Grant>("oauth_codes", { kind: "private" });

const requestParams = z.object({
  client_id: text.default(""),
  scope: text.default(""),
  user_scope: text.default(""),
  redirect_uri: optionalText,
  state: optionalText,
});
type InstallRequest = z.output<typeof requestParams>;

/** Scopes of methods that are not simulated are granted too, so only their form is checked. */
function scopesIn(list: string, otherType: "bot" | "user"): string[] {
  const scopes = list.split(/[\s,]+/).filter(Boolean);
  const own = SCOPES[otherType === "bot" ? "user" : "bot"];
  const isWrong = (scope: string): boolean =>
    !own.includes(scope) && (SCOPES[otherType].includes(scope) || !/^[a-z_.]+[:.][a-z_.:]+$/.test(scope));
  return scopes.some(isWrong) ? fail("invalid_scope") : scopes;
}

export function readInstallRequest(context: Context, query: string): InstallRequest {
  const request = check(requestParams, formFields(context, query));
  if (!request.client_id || (context.strict && request.client_id !== CLIENT_ID)) fail("invalid_client_id");
  if (request.redirect_uri && !isWebUrl(request.redirect_uri)) fail("bad_redirect_uri");
  if (scopesIn(request.scope, "user").length + scopesIn(request.user_scope, "bot").length === 0) fail("no_scopes");
  return request;
}

function callbackOf({ redirect_uri, state }: InstallRequest, fields: Record<string, string>): string | undefined {
  if (!redirect_uri) return undefined;
  const url = new URL(redirect_uri);
  for (const [name, value] of Object.entries({ ...fields, state: state ?? "" })) url.searchParams.set(name, value);
  return url.href;
}

export function approve(
  context: Context,
  request: InstallRequest,
  user: string,
  channel = "general",
): { code: string; redirect: string | undefined } {
  const scopes = scopesIn(request.scope, "user");
  const { id: code } = grants.put(context, {
    id: `${CLIENT_ID}.${draw(context, "oauth_codes").text(32)}`,
    user: findUser(context, user).id,
    scopes,
    userScopes: scopesIn(request.user_scope, "bot"),
    redirectUri: request.redirect_uri,
    channel: scopes.includes("incoming-webhook") ? destinationOf(inPerson(context, user), channel).id : undefined,
    expiresAt: context.now + CODE_LIFE,
  });
  return { code, redirect: callbackOf(request, { code }) };
}

function checkClient(context: Context, id: string | undefined, secret: string | undefined): void {
  if (!id || (context.strict && id !== CLIENT_ID)) fail("invalid_client_id");
  if (!secret || (context.strict && secret !== CLIENT_SECRET)) fail("bad_client_secret");
}

function orErrorPage(show: () => Reply): Reply {
  try {
    return show();
  } catch (error) {
    if (!(error instanceof SlackError)) throw error;
    return page(`${APP.name} could not be installed`, html`<p role="alert">${error.code}</p>`, 400);
  }
}

function consentPage(context: Context, { scope, user_scope }: InstallRequest): Reply {
  const people = users.all(context).filter(({ profile, deleted }) => profile.email && !deleted);
  const open = channels.all(context).filter(({ is_private, is_archived }) => !is_private && !is_archived);
  const hookChannel = html`<label>Post to <select name="channel">${open.map(({ id, name }) => html`<option value="${id}">#${name}</option>`)}</select></label>`;
  return page(
    `${APP.name} wants to access ${TEAM.name}`,
    html`<p>${[scope, user_scope].filter(Boolean).join(",").replaceAll(",", ", ")}</p>
<form method="post">
<label>Sign in as <select name="user">${people.map(({ id, real_name }) => html`<option value="${id}">${real_name}</option>`)}</select></label>
${scope.includes("incoming-webhook") ? hookChannel : ""}
<button name="decision" value="allow">Allow</button><button name="decision" value="cancel">Cancel</button>
</form>`,
  );
}

const clientParams = { client_id: optionalText, client_secret: optionalText };

export const oauthOperations = [
  link("oauth.consent", "GET /oauth/v2/authorize", (context, { query }) =>
    orErrorPage(() => consentPage(context, readInstallRequest(context, query))),
  ),

  link("oauth.decide", "POST /oauth/v2/authorize", (context, { query, text: form }) =>
    orErrorPage(() => {
      const request = readInstallRequest(context, query);
      const { decision, user = "", channel } = formFields(context, form);
      const granted = decision === "allow" ? approve(context, request, user, channel) : undefined;
      const target = granted ? granted.redirect : callbackOf(request, { error: "access_denied" });
      if (target) return redirect(target, 302);
      return page("No redirect_uri was given", html`<p>${granted ? `The code is ${granted.code}` : "Cancelled"}</p>`);
    }),
  ),

  openMethod(
    "oauth.v2.access",
    {
      ...clientParams,
      code: text.default(""),
      redirect_uri: optionalText,
      grant_type: optionalText,
      code_verifier: optionalText,
    },
    (context, params, { headers }) => {
      if (params.code_verifier) unsupported(context, "PKCE");
      const basic = authorization(headers);
      checkClient(context, params.client_id ?? basic?.credential, params.client_secret ?? basic?.password);
      // Tokens do not rotate, so no refresh token was ever issued.
      if (params.grant_type === "refresh_token") fail("invalid_refresh_token");
      const grant = grants.get(context, params.code);
      if (!grant || grant.expiresAt < context.now) fail("invalid_code");
      if (grant.used) fail("code_already_used");
      if (params.redirect_uri && params.redirect_uri !== grant.redirectUri) fail("bad_redirect_uri");
      grants.put(context, { ...grant, used: true });
      const issued = (token_type: "bot" | "user", user: string, scopes: string[]): object =>
        scopes.length === 0
          ? {}
          : { scope: scopes.join(","), token_type, access_token: issueToken(context, token_type, user, scopes) };
      const hasBot = grant.scopes.length > 0;
      if (hasBot) users.update(context, APP.userId, (bot) => Object.assign(bot, { deleted: false }));
      return {
        app_id: APP.id,
        authed_user: { id: grant.user, ...issued("user", grant.user, grant.userScopes) },
        ...issued("bot", APP.userId, grant.scopes),
        ...(hasBot && { bot_user_id: APP.userId }),
        team: { id: TEAM.id, name: TEAM.name },
        enterprise: null,
        is_enterprise_install: false,
        ...(grant.channel && {
          incoming_webhook: addIncomingWebhook(context, channels.require(context, grant.channel)),
        }),
      };
    },
  ),

  method("apps.uninstall", [], clientParams, (context, params) => {
    checkClient(context, params.client_id, params.client_secret);
    const live = tokens.all(context).filter(({ type, revoked }) => type !== "app" && !revoked);
    for (const token of live) tokens.put(context, { ...token, revoked: true });
    for (const { id } of incomingWebhooks.all(context)) incomingWebhooks.delete(context, id);
    const oauth = [...new Set(live.flatMap(({ type, user }) => (type === "user" ? [user] : [])))];
    emit(context, "tokens_revoked", { tokens: { oauth, bot: [APP.userId] } });
    emit(context, "app_uninstalled", {});
    users.update(context, APP.userId, (bot) => Object.assign(bot, { deleted: true }));
    return {};
  }),
];
