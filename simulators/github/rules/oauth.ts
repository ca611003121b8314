import {
  type Context,
  certain,
  DAY,
  draw,
  HEX,
  HOUR,
  holderOf,
  issueCredential,
  isWebUrl,
  MINUTE,
  own,
  refuse,
  SECOND,
  SELF,
  UPPER_ALPHANUMERIC,
} from "../../../world/index.ts";
import { appNamed, clientIdOf, isAppClient } from "../api/auth.ts";
import { newId, now } from "../api/context.ts";
import { notFound } from "../api/errors.ts";
import { OAUTH_APP } from "../profile.ts";
import { type SignIn, signIns, type UserToken, userTokens, type Who } from "../records/index.ts";
import { settings } from "../settings.ts";

const CODE_LIFE = 10 * MINUTE;
const DEVICE_CODE_LIFE = 15 * MINUTE;
const APP_TOKEN_LIFE = 8 * HOUR;
const REFRESH_LIFE = 184 * DAY;
const POLL_SECONDS = 5;

type Fields = Record<string, string | undefined>;

/** OAuth's errors have a code of their own, and GitHub sends them with status 200. */
export class OAuthError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly more: object = {},
  ) {
    super(message);
  }
}

/** A lenient session takes any client id. One that begins with `Iv` is the App's. */
export function isKnownClient(context: Context, client_id: string | undefined): client_id is string {
  if (!client_id) return false;
  return !context.strict || [OAUTH_APP.clientId, clientIdOf(appNamed(context))].includes(client_id);
}

export const isClientSecret = (context: Context, secret: string | undefined): boolean =>
  context.strict ? secret === OAUTH_APP.clientSecret : Boolean(secret);

export const scopesIn = ({ client_id, scope = "" }: Fields): string[] =>
  isAppClient(client_id) ? [] : [...new Set(scope.split(/[\s,]+/).filter(Boolean))].sort();

/** An OAuth app may name a subdomain, a deeper path or, on loopback, another port. The App must name its URL exactly. */
function liesUnder(given: URL, callback: URL, exactly: boolean): boolean {
  const samePort = given.port === callback.port || ["localhost", "127.0.0.1"].includes(callback.hostname);
  if (exactly) return given.origin === callback.origin && given.pathname === callback.pathname;
  return (
    samePort &&
    `.${given.hostname}`.endsWith(`.${callback.hostname}`) &&
    `${given.pathname}/`.startsWith(callback.pathname.replace(/\/?$/, "/"))
  );
}

/** Checks what a sign-in page was opened with, and gives the address to return to. */
export function callbackOf(
  context: Context,
  { client_id, redirect_uri, code_challenge, code_challenge_method }: Fields,
): URL {
  if (!isKnownClient(context, client_id)) refuse(404, "There is no app with this client_id.");
  const registered = settings.of(context).oauth_callback_url;
  const target = redirect_uri || registered;
  if (!isWebUrl(target)) refuse(400, "Give an http or https redirect_uri, or set the session's oauth_callback_url.");
  if (registered && !liesUnder(new URL(target), new URL(registered), isAppClient(client_id)))
    refuse(400, "The redirect_uri is not associated with this application.");
  if (code_challenge && code_challenge_method !== "S256") refuse(400, "The code_challenge_method must be S256.");
  return new URL(target);
}

/** Without a user, the sign-in was cancelled. Gives the address that the browser goes to. */
export function answerSignIn(context: Context, fields: Fields, user: Who | undefined): string {
  const url = callbackOf(context, fields);
  const { client_id, state, redirect_uri, code_challenge } = fields;
  const answer = user
    ? {
        code: signIns.put(context, {
          id: draw(context, "sign_ins").text(20, HEX),
          client_id: certain(client_id, "client_id"),
          scopes: scopesIn(fields),
          user: user.id,
          redirect_uri,
          code_challenge,
          expiresAt: context.now + CODE_LIFE,
        }).id,
      }
    : { error: "access_denied", error_description: "The user has denied your application access." };
  for (const [key, value] of Object.entries({ ...answer, state })) if (value) url.searchParams.set(key, value);
  return url.href;
}

export function startDeviceFlow(context: Context, fields: Fields): Record<string, string | number> {
  const { client_id } = fields;
  if (!isKnownClient(context, client_id)) notFound();
  const random = draw(context, "sign_ins");
  const device = {
    user_code: [4, 4].map((length) => random.text(length, UPPER_ALPHANUMERIC)).join("-"),
    interval: POLL_SECONDS,
  };
  const { id } = signIns.put(context, {
    id: random.text(40, HEX),
    client_id,
    scopes: scopesIn(fields),
    device,
    expiresAt: context.now + DEVICE_CODE_LIFE,
  });
  return {
    device_code: id,
    ...device,
    verification_uri: `${SELF}/login/device`,
    expires_in: DEVICE_CODE_LIFE / SECOND,
  };
}

export function answerDevice(context: Context, typed: string | undefined, user: Who | undefined): SignIn {
  const code = typed?.toUpperCase().replace(/[\s-]/g, "").replace(/^.{4}/, "$&-");
  const signIn = code ? signIns.find(context, "user_code", code) : undefined;
  if (!signIn?.device || signIn.user || signIn.device.denied || signIn.expiresAt <= context.now)
    refuse(404, "No device is waiting with that code.");
  return signIns.put(context, { ...signIn, user: user?.id, device: { ...signIn.device, denied: !user } });
}

export const accessTokenOf = ({ id, client_id }: UserToken): string =>
  issueCredential(isAppClient(client_id) ? "ghu_" : "gho_", "github", id);

export function grantToken(
  context: Context,
  { client_id, user, scopes }: Pick<UserToken, "client_id" | "user" | "scopes">,
): UserToken {
  const random = draw(context, "holders");
  const expiring = isAppClient(client_id) && { expiresAt: context.now + APP_TOKEN_LIFE, refresh: random.text(24) };
  return userTokens.put(context, {
    id: random.text(12),
    number: newId(context, "authorization"),
    client_id,
    user,
    scopes,
    created_at: now(context),
    ...expiring,
  });
}

function redeemCode(context: Context, { client_id, code, redirect_uri, code_verifier = "" }: Fields): UserToken {
  const signIn = signIns.get(context, code);
  if (!signIn?.user || signIn.device || signIn.client_id !== client_id || signIn.expiresAt <= context.now)
    throw new OAuthError("bad_verification_code", "The code passed is incorrect or expired.");
  if (redirect_uri && signIn.redirect_uri && redirect_uri !== signIn.redirect_uri)
    throw new OAuthError(
      "redirect_uri_mismatch",
      "The redirect_uri MUST match the registered callback URL for this application.",
    );
  if (
    signIn.code_challenge &&
    signIn.code_challenge !== context.crypto.createHash("sha256").update(code_verifier).digest("base64url")
  )
    throw new OAuthError("invalid_grant", "The code_verifier does not match the code_challenge.");
  signIns.delete(context, signIn.id);
  return grantToken(context, { ...signIn, user: signIn.user });
}

function redeemDeviceCode(context: Context, { client_id, device_code }: Fields): UserToken {
  const signIn = signIns.get(context, device_code);
  if (!signIn?.device || signIn.client_id !== client_id)
    throw new OAuthError("incorrect_device_code", "The device_code provided is not valid.");
  const { device, user } = signIn;
  if (signIn.expiresAt <= context.now) throw new OAuthError("expired_token", "The device_code has expired.");
  if (device.denied) throw new OAuthError("access_denied", "The authorization request was denied.");
  if (user) {
    signIns.delete(context, signIn.id);
    return grantToken(context, { ...signIn, user });
  }
  // A manual clock does not see the client wait.
  const isEarly = context.clockMode === "real" && context.now - (device.polledAt ?? 0) < (device.interval - 1) * SECOND;
  const interval = device.interval + (isEarly ? POLL_SECONDS : 0);
  signIns.put(context, { ...signIn, device: { ...device, interval, polledAt: context.now } });
  throw isEarly
    ? new OAuthError("slow_down", "Too many requests have been made in the same timeframe.", { interval })
    : new OAuthError("authorization_pending", "The authorization request is still pending.");
}

function redeemRefreshToken(context: Context, { client_id, refresh_token }: Fields): UserToken {
  const holder = refresh_token && holderOf(refresh_token, "github");
  const token = holder && userTokens.find(context, "refresh", holder);
  if (!token || token.client_id !== client_id || Date.parse(token.created_at) + REFRESH_LIFE <= context.now)
    throw new OAuthError("bad_refresh_token", "The refresh token passed is incorrect or expired.");
  userTokens.delete(context, token.id);
  return grantToken(context, token);
}

export function exchange(context: Context, fields: Fields): Record<string, string | number> {
  const { grant_type = "authorization_code", client_id, client_secret } = fields;
  const isDevice = grant_type === "urn:ietf:params:oauth:grant-type:device_code";
  const redeem = isDevice
    ? redeemDeviceCode
    : own({ authorization_code: redeemCode, refresh_token: redeemRefreshToken }, grant_type);
  if (!redeem) throw new OAuthError("unsupported_grant_type", "The grant type is not supported.");
  if (!isKnownClient(context, client_id) || !(isDevice || isClientSecret(context, client_secret)))
    throw new OAuthError("incorrect_client_credentials", "The client_id and/or client_secret passed are incorrect.");
  const token = redeem(context, fields);
  const refreshing = token.refresh && {
    expires_in: APP_TOKEN_LIFE / SECOND,
    refresh_token: issueCredential("ghr_", "github", token.refresh),
    refresh_token_expires_in: REFRESH_LIFE / SECOND,
  };
  return { access_token: accessTokenOf(token), ...refreshing, token_type: "bearer", scope: token.scopes.join(",") };
}
