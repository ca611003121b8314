import {
  type ApiRequest,
  authorization,
  type Context,
  endpoint,
  holderOf,
  hostedPage,
  html,
  isRecord,
  JSON_UTF8,
  json,
  jsonOr,
  mapValues,
  type Operation,
  page,
  redirect,
  SELF,
  sha256Hex,
  targetOf,
} from "../../../world/index.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { appNamed, isAppClient, liveUserToken } from "../api/auth.ts";
import type { Call, Schemas } from "../api/context.ts";
import { fail, notFound } from "../api/errors.ts";
import { operationsUnder } from "../api/operation.ts";
import { text } from "../api/params.ts";
import { type UserToken, users, userTokens, type Who } from "../records/index.ts";
import {
  accessTokenOf,
  answerDevice,
  answerSignIn,
  callbackOf,
  exchange,
  grantToken,
  isClientSecret,
  isKnownClient,
  OAuthError,
  scopesIn,
  startDeviceFlow,
} from "../rules/oauth.ts";
import { chosenUser, summarized, userChoice } from "../views/pages.ts";
import { userView } from "../views/people.ts";

/** The token endpoints take a query, a form or JSON, and the client's credentials there or as Basic authentication. */
function fieldsOf({ headers, query, text: body }: ApiRequest): Record<string, string> {
  const sent = body.trimStart().startsWith("{")
    ? jsonOr(body, () => fail(400, "Problems parsing JSON"))
    : Object.fromEntries(new URLSearchParams(body));
  const basic = authorization(headers);
  const client = basic?.scheme === "basic" && {
    client_id: decodeBasic(basic.credential),
    client_secret: decodeBasic(basic.password),
  };
  const given = Object.entries(isRecord(sent) ? sent : {})
    .filter(([, value]) => value !== null)
    .map(([key, value]) => [key, String(value)]);
  return { ...client, ...Object.fromEntries([...new URLSearchParams(query), ...given]) };
}

/** OAuth has clients form-encode the two parts of their Basic credentials. */
const decodeBasic = (part = ""): string => new URLSearchParams(`part=${part}`).get("part") ?? "";

/** A token, a device's codes or an error. */
type TokenAnswer = Record<string, string | number | undefined>;

/** The answer is a form, unless JSON is asked for. */
function tokenEndpoint(
  id: string,
  path: string,
  summary: string,
  run: (context: Context, fields: Record<string, string>) => TokenAnswer,
): Operation {
  const attempt = (context: Context, request: ApiRequest): TokenAnswer => {
    try {
      return run(context, mapValues(fieldsOf(request), context.conceal));
    } catch (error) {
      if (!(error instanceof OAuthError)) throw error;
      return {
        error: error.code,
        error_description: error.message,
        error_uri: "https://docs.github.com/apps/oauth-apps",
        ...error.more,
      };
    }
  };
  const operation = endpoint(id, `POST /login${path}`, (context, { request }) => {
    const answer = attempt(context, request);
    if (request.headers.accept?.includes("json")) return json(answer, 200, { "content-type": JSON_UTF8 });
    const form = new URLSearchParams(
      Object.entries(answer).map(([key, value]): [string, string] => [key, String(value)]),
    );
    return {
      status: 200,
      headers: { "content-type": "application/x-www-form-urlencoded; charset=utf-8" },
      body: String(form),
    };
  });
  return { ...operation, summary };
}

const DECISION = html`<button name="decision" value="authorize">Authorize</button><button name="decision" value="cancel" formnovalidate>Cancel</button>`;

const decider = (context: Context, { decision, login }: Record<string, string>): Who | undefined =>
  decision === "cancel" ? undefined : chosenUser(context, login);

const appNameOf = (context: Context, client_id: string | undefined): string =>
  isAppClient(client_id) ? appNamed(context).name : "OAuth app";

const clientOperation = operationsUnder("/applications/{client_id}", (context, { request }) => {
  const [basic, { client_id }] = [authorization(request.headers), targetOf<"{client_id}">(request)];
  return basic?.credential === client_id && isKnownClient(context, client_id) && isClientSecret(context, basic.password)
    ? { ...context, client_id }
    : notFound();
});

function tokenAt(context: Call & { client_id: string }, { access_token }: { access_token: string }): UserToken {
  const token = liveUserToken(context, holderOf(access_token, "github"));
  return token?.client_id === context.client_id ? token : notFound();
}

function authorizationView(context: Context, granted: UserToken): Schemas["authorization"] {
  const { number: id, client_id, scopes, created_at, expiresAt } = granted;
  const token = accessTokenOf(granted);
  return {
    id,
    url: `${SELF}/authorizations/${id}`,
    scopes,
    token,
    token_last_eight: token.slice(-8),
    hashed_token: sha256Hex(context.reveal(token)),
    app: { client_id, name: appNameOf(context, client_id), url: SELF },
    note: null,
    note_url: null,
    fingerprint: null,
    created_at,
    updated_at: created_at,
    expires_at: expiresAt ? timestamp(expiresAt) : null,
    user: userView(users.require(context, granted.user)),
  };
}

const params = { access_token: text };

export const oauthOperations: Operation[] = [
  ...summarized(
    ["Shows the page on which a user authorises an app", "Returns the user to the app with a code"],
    hostedPage("oauth.authorize", "/login/oauth/authorize", {
      show(context, fields) {
        const [{ origin }, scopes] = [callbackOf(context, fields), scopesIn(fields)];
        return page(
          `Authorize ${appNameOf(context, fields.client_id)}`,
          html`<p>It asks for ${scopes.join(", ") || "your public profile"}, and you will return to ${origin}.</p>
<form method="post">${userChoice(context, fields.login)}${DECISION}</form>`,
        );
      },
      submit: (context, fields) => redirect(answerSignIn(context, fields, decider(context, fields)), 302),
    }),
  ),
  ...summarized(
    ["Shows the page on which a user enters a device's code", "Approves or denies a device"],
    hostedPage("oauth.device", "/login/device", {
      show: (context) =>
        page(
          "Device activation",
          html`<form method="post"><label>Code <input name="user_code" required autocomplete="off"></label>${userChoice(context)}${DECISION}</form>`,
        ),
      submit(context, fields) {
        const { user } = answerDevice(context, fields.user_code, decider(context, fields));
        return page(
          "Device activation",
          html`<p>${user ? "Your device is now connected." : "The device was denied."}</p>`,
        );
      },
    }),
  ),
  tokenEndpoint("oauth.createDeviceCode", "/device/code", "Starts the device flow", startDeviceFlow),
  tokenEndpoint(
    "oauth.createToken",
    "/oauth/access_token",
    "Exchanges a code, a device code or a refresh token for a user's token",
    exchange,
  ),

  clientOperation(
    "apps.checkToken",
    "POST /token",
    { summary: "Tells an app whose token this is, and its scopes", status: 200, params },
    (context, given) => authorizationView(context, tokenAt(context, given)),
  ),
  clientOperation(
    "apps.resetToken",
    "PATCH /token",
    { summary: "Replaces a user's token with a new one", params },
    (context, given) => {
      const token = tokenAt(context, given);
      userTokens.delete(context, token.id);
      return authorizationView(context, grantToken(context, token));
    },
  ),
  clientOperation(
    "apps.deleteToken",
    "DELETE /token",
    { summary: "Revokes one of a user's tokens", params },
    (context, given) => void userTokens.delete(context, tokenAt(context, given).id),
  ),
  clientOperation(
    "apps.deleteAuthorization",
    "DELETE /grant",
    { summary: "Revokes all the tokens that a user gave an app", params },
    (context, given) => {
      for (const { id, client_id } of userTokens.all(context, { where: ["user", tokenAt(context, given).user] }))
        if (client_id === context.client_id) userTokens.delete(context, id);
    },
  ),
];
