import {
  type ApiRequest,
  type Context,
  derive,
  HEX,
  type HeaderMap,
  HOUR,
  json,
  mapValues,
  type Quota,
  Refusal,
  type Reply,
  sha256Hex,
  unsupported,
} from "../../../world/index.ts";
import { GitError } from "../git/objects.ts";
import { authenticate } from "./auth.ts";
import { BODY_FORMATS, withBodyFormat } from "./body-formats.ts";
import type { Call } from "./context.ts";
import { fail, GitHubError, JSON_TYPE, quotaHeaders } from "./errors.ts";
import { keepPrefix } from "./paths.ts";

/** What a handler returns when an object with the usual status will not do. */
export class Answer {
  constructor(readonly reply: Reply) {}
}

export const respond = (status: number, body: unknown, headers: HeaderMap = {}): Answer =>
  new Answer(json(body, status, { ...JSON_TYPE, ...headers }));
export const raw = (body: string | Uint8Array, type: string): Answer =>
  new Answer({ status: 200, headers: { "content-type": type }, body });
export const bare = (status: number, headers: HeaderMap = {}): Answer => new Answer({ status, headers, body: "" });

/** Whether the Accept header asks for a media type such as `diff` or `raw`. */
export const accepts = ({ request }: Call, format: string): boolean =>
  (request.headers.accept ?? "").split(/[,;\s]+/).some((type) => type.replace(/\+json$/, "").endsWith(`.${format}`));

const isJson = (reply: Reply): reply is Reply & { body: string } =>
  reply.headers["content-type"] === JSON_TYPE["content-type"] && typeof reply.body === "string";

/** Nothing means 204, and an object 200, or 201 after a POST. */
function replyFor(result: unknown, method: string): Reply {
  if (result instanceof Answer) return result.reply;
  return (result === undefined ? bare(204) : respond(method === "POST" ? 201 : 200, result)).reply;
}

function inBodyFormat(call: Call, reply: Reply): Reply {
  const format = BODY_FORMATS.find((each) => accepts(call, each));
  if (!format || !isJson(reply) || call.request.path === "/graphql") return reply;
  return { ...reply, body: JSON.stringify(withBodyFormat(call, format, JSON.parse(reply.body))) };
}

const HOURLY_LIMIT = 5000;

/** Counts down with the session's calls and never runs out. The `quota` fault is the way to meet a limit. */
export function quotaOf({ callNumber, wallTime }: Context): Quota {
  const used = (Math.max(callNumber - 1, 0) % (HOURLY_LIMIT / 2)) + 1;
  return { limit: HOURLY_LIMIT, remaining: HOURLY_LIMIT - used, resetsAt: (Math.floor(wallTime / HOUR) + 1) * HOUR };
}

const API_VERSION = "2022-11-28";
const NEWER_VERSION = "2026-03-10";

function checkVersion(context: Context, { headers, path }: ApiRequest): void {
  const version = headers["x-github-api-version"];
  if (!version || version === API_VERSION || path === "/graphql") return;
  if (version === NEWER_VERSION) unsupported(context, `API version ${version}`);
  else
    fail(400, "Bad Request", [`The "X-GitHub-API-Version" request header, "${version}", is not a supported version.`]);
}

const SCOPES = "admin:org, admin:org_hook, admin:public_key, admin:repo_hook, delete_repo, gist, repo, user, workflow";

function withConventions(context: Context, request: ApiRequest, reply: Reply): Reply {
  const random = derive(context, `request/${context.callNumber}`);
  const body = isJson(reply) ? keepPrefix(request, reply.body) : reply.body;
  const headers: HeaderMap = {
    ...quotaHeaders(quotaOf(context)),
    "x-ratelimit-resource": /^\/(graphql|search)\b/.exec(request.path)?.[1] ?? "core",
    "x-github-request-id": [4, 6, 7, 7, 8]
      .map((length) => random.text(length, HEX))
      .join(":")
      .toUpperCase(),
    "x-github-media-type": "github.v3; format=json",
    "x-github-api-version-selected": API_VERSION,
    ...mapValues(reply.headers, (value) => keepPrefix(request, value)),
  };
  if (reply.status !== 200 || !["GET", "HEAD"].includes(request.method)) return { ...reply, headers, body };
  const tag = `"${sha256Hex(body)}"`;
  Object.assign(headers, { etag: `W/${tag}`, "cache-control": "private, no-cache", vary: "Accept, Authorization" });
  return request.headers["if-none-match"]?.includes(tag)
    ? { status: 304, headers, body: "" }
    : { status: 200, headers, body };
}

/** Authenticates, runs the work and adds GitHub's headers, to a refusal too. */
export function serve(base: Context, request: ApiRequest, work: (context: Call) => unknown): Reply {
  let reply: Reply;
  try {
    checkVersion(base, request);
    const context = authenticate(base, request);
    const call = {
      ...context,
      request,
      query: new URLSearchParams(request.query),
      param: (name: string) => request.pathParams[name] ?? "",
    };
    reply = base.tx.attempt(() => inBodyFormat(call, replyFor(work(call), request.method)));
    if (context.actor.type === "User" && context.actor.id > 0) reply.headers["x-oauth-scopes"] = SCOPES;
  } catch (error) {
    const refusal = error instanceof GitError ? new GitHubError(422, error.message) : error;
    if (!(refusal instanceof Refusal)) throw error;
    reply = refusal.reply;
  }
  return withConventions(base, request, reply);
}
