import {
  type ApiRequest,
  authorization,
  type Context,
  HOUR,
  holderOf,
  issueCredential,
  nextNumber,
} from "../../../world/index.ts";
import { TOKEN_PREFIX } from "../profile.ts";
import { schema } from "../records/index.ts";
import { oauthError, PayPalError } from "./errors.ts";

export const TOKEN_LIFE = 9 * HOUR;

const revoked = schema.collection<{ id: string }>("revoked_tokens", { kind: "private" });
/** Once tokens have been expired, only those of the current generation work. */
const generations = schema.collection<{ id: "current"; name: string }>("token_generations", { kind: "private" });

/** A token carries its expiry and generation, so that a client's token still works after a reset. */
export function newAccessToken(context: Context): string {
  const generation = generations.get(context, "current")?.name ?? "0";
  return issueCredential(
    TOKEN_PREFIX,
    "paypal",
    `n${nextNumber(context, "tokens")}x${context.now + TOKEN_LIFE}g${generation}`,
  );
}

export function revokeToken(context: Context, token: string): void {
  revoked.put(context, { id: token });
}

export function expireTokens(context: Context): void {
  generations.put(context, { id: "current", name: `${context.now}${nextNumber(context, "tokens")}` });
}

export function isClient(context: Context, request: ApiRequest): boolean {
  const { scheme, credential = "", password = "" } = authorization(request.headers) ?? {};
  if (scheme !== "basic" || !credential || !password) return false;
  return !context.strict || (holderOf(credential, "paypal") === "client" && holderOf(password, "paypal") === "secret");
}

/** What the buttons' script does in a browser, where it has the app's id and no secret. */
const IN_BROWSERS =
  /^(orders\.(create|get|patch|capture|authorize)Order|subscriptions\.(create|get|revise|activate)Subscription)$/;

/** Takes an access token, or the app's id and secret. */
export function authenticate(context: Context, request: ApiRequest, operation: string): void {
  if (isClient(context, request)) return;
  const given = authorization(request.headers);
  const holder = given && holderOf(given.credential, "paypal");
  if (given?.scheme === "clientid" && (!context.strict || holder === "client") && IN_BROWSERS.test(operation)) return;
  if (given?.scheme !== "bearer") throw new PayPalError(401, []);
  const [, expiry, generation] = /^n\d+x(\d+)g(\d+)$/.exec(holder ?? "") ?? [];
  if (!expiry) {
    if (context.strict && holder !== "main") throw new PayPalError(401, []);
    return;
  }
  // The SDK renews by the real clock and never on a 401, so only strict sessions hold it to the simulated one.
  const expired = context.strict && context.now >= Number(expiry);
  if (
    expired ||
    generation !== (generations.get(context, "current")?.name ?? generation) ||
    revoked.get(context, given.credential)
  ) {
    throw oauthError(401, "invalid_token", "Access Token not found in cache");
  }
}
