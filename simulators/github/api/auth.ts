import {
  type ApiRequest,
  authorization,
  type Context,
  holderOf,
  issueCredential,
  unixSeconds,
} from "../../../world/index.ts";
import { decodeJwt, isSignedBy, type Jwt } from "../../kit/jwt.ts";
import {
  type App,
  apps,
  installations,
  installationTokens,
  type User,
  type UserToken,
  users,
  userTokens,
} from "../records/index.ts";
import { ANONYMOUS, type GitHubContext, who } from "./context.ts";
import { fail } from "./errors.ts";

export const APP_SLUG = "fernhill-ci";
export const ACTIONS_SLUG = "github-actions";

export const tokenOf = (user: User): string => issueCredential("ghp_", "github", user._holder);
export const clientIdOf = (app: App): string => `Iv23li${String(app.id).padStart(14, "0")}`;

const badCredentials = (): never => fail(401, "Bad credentials");

/** The session's own App, or the one that stands for GitHub Actions. */
export const appNamed = (context: Context, slug = APP_SLUG): App =>
  apps.find(context, "slug", slug) ?? badCredentials();

export function asMainUser(context: Context): GitHubContext {
  return { ...context, actor: who(users.find(context, "holder", "main") ?? badCredentials()) };
}

/** Clients make a JWT's times from their own clocks, so these are checked against wall time. */
function checkJwt(context: Context, jwt: Jwt, app: App): void {
  const { iss, iat, exp } = jwt.claims;
  const time = unixSeconds(context.wallTime);
  if (context.strict && !isSignedBy(context, jwt)) fail(401, "A JSON web token could not be decoded");
  if (context.strict && ![String(app.id), clientIdOf(app)].includes(String(iss))) fail(401, "Integration not found");
  if (typeof iat !== "number" || iat > time + 60) {
    fail(401, "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued");
  }
  if (typeof exp !== "number" || exp <= time) {
    fail(
      401,
      "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
    );
  }
  if (exp > time + 660) fail(401, "'Expiration time' claim ('exp') is too far in the future");
}

export function tokenIn(request: ApiRequest): string | undefined {
  const given = authorization(request.headers);
  // In Basic authentication, git and curl put the token on either side of the colon.
  return given?.password && given.password !== "x-oauth-basic" ? given.password : given?.credential;
}

export const isAppClient = (client_id: string | undefined): boolean => Boolean(client_id?.startsWith("Iv"));

export function liveUserToken(context: Context, holder: string | undefined): UserToken | undefined {
  const token = userTokens.get(context, holder);
  return token && (token.expiresAt ?? Infinity) > context.now ? token : undefined;
}

export function authenticate(context: Context, request: ApiRequest): GitHubContext {
  const token = tokenIn(request);
  // An OAuth app manages its tokens with its own id and secret.
  if (token === undefined || request.path.startsWith("/applications/")) return { ...context, actor: ANONYMOUS };
  const holder = holderOf(token, "github");
  if (holder === undefined) {
    const jwt = decodeJwt(token);
    if (!jwt) return context.strict || !/^\S+$/.test(token) ? badCredentials() : asMainUser(context);
    checkJwt(context, jwt, appNamed(context));
    return { ...context, actor: ANONYMOUS, asApp: true };
  }
  const user = users.find(context, "holder", holder);
  if (user) return { ...context, actor: who(user) };
  const granted = liveUserToken(context, holder);
  if (granted) {
    const throughApp = isAppClient(granted.client_id);
    return {
      ...context,
      actor: who(users.require(context, granted.user)),
      throughApp,
      scopes: throughApp ? undefined : granted.scopes,
    };
  }
  const grant = installationTokens.get(context, holder);
  const installation =
    grant && grant.expiresAt > context.now ? installations.get(context, grant.installation) : undefined;
  if (!installation) return badCredentials();
  if (installation.suspended_at) fail(403, "This installation has been suspended");
  return { ...context, actor: apps.require(context, installation.app_id).bot, grant };
}

export function requireSignIn({ actor }: GitHubContext): void {
  if (actor.id === ANONYMOUS.id) fail(401, "Requires authentication");
}
