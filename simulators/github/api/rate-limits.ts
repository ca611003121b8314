import {
  type ApiRequest,
  type Context,
  type HeaderMap,
  HOUR,
  holderOf,
  MINUTE,
  type Quota,
} from "../../../world/index.ts";
import { rateLimitHeaders } from "../../kit/quota-headers.ts";
import { rateWindows } from "../records/index.ts";
import { settings } from "../settings.ts";
import { tokenIn } from "./auth.ts";
import { ANONYMOUS, type Call } from "./context.ts";
import { fail } from "./errors.ts";
export type Resource = "core" | "graphql" | "search" | "code_search";

export function resourceOf({ path }: ApiRequest): Resource {
  return path === "/graphql"
    ? "graphql"
    : path === "/search/code"
      ? "code_search"
      : path.startsWith("/search/")
        ? "search"
        : "core";
}

type Caller = Context & { request: ApiRequest };

const isSearch = (resource: Resource): boolean => resource.endsWith("search");

/** Undefined for a call without a token. */
function callerOf({ request }: Caller): string | undefined {
  const token = tokenIn(request);
  return token === undefined ? undefined : (holderOf(token, "github") ?? "main");
}

function limitOf(context: Caller, resource: Resource): number {
  const isKnown = callerOf(context) !== undefined;
  if (!isSearch(resource)) return isKnown ? 5000 : 60;
  return Math.ceil(settings.of(context).searches_per_minute / (resource === "search" && isKnown ? 1 : 3));
}

/** Only searches on a real clock run out. On a manual one the window is simulated, so that a run repeats. */
const runsOut = ({ clockMode }: Context, resource: Resource): boolean => clockMode === "real" && isSearch(resource);

function windowOf(context: Caller, resource: Resource): { id: string; used: number; endsAt: number } {
  const id = `${callerOf(context) ?? "anonymous"}/${resource}`;
  const [time, stored] = [runsOut(context, resource) ? context.wallTime : context.now, rateWindows.get(context, id)];
  return stored && stored.endsAt > time ? stored : { id, used: 0, endsAt: time + (isSearch(resource) ? MINUTE : HOUR) };
}

/** `core` counts down with the session's calls, which saves a write for each. */
export function quotaOf(context: Caller, resource: Resource): Quota {
  const limit = limitOf(context, resource);
  const { used, endsAt } =
    resource === "core" ? { used: Math.max(context.callNumber, 1), endsAt: 0 } : windowOf(context, resource);
  if (runsOut(context, resource)) return { limit, remaining: Math.max(limit - used, 0), resetsAt: endsAt };
  const period = isSearch(resource) ? MINUTE : HOUR;
  const shown = used && ((used - 1) % Math.max(isSearch(resource) ? limit - 1 : limit / 2, 1)) + 1;
  return { limit, remaining: limit - shown, resetsAt: (Math.floor(context.wallTime / period) + 1) * period };
}

export function spend(context: Call, points = 1): void {
  const resource = resourceOf(context.request);
  if (resource === "core" || points === 0) return;
  const window = windowOf(context, resource);
  if (runsOut(context, resource) && window.used >= limitOf(context, resource))
    fail(403, `API rate limit exceeded${context.actor.id === ANONYMOUS.id ? "" : ` for user ID ${context.actor.id}`}.`);
  rateWindows.put(context, { ...window, used: window.used + points });
}

export const quotaHeaders = (quota: Quota): HeaderMap => ({
  ...rateLimitHeaders("x-ratelimit", quota),
  "x-ratelimit-used": String(quota.limit - quota.remaining),
});
