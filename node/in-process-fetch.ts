import type { Fetch } from "../client/transport.ts";
import { serveEdge } from "../edge/edge.ts";
import { Disconnect, fromRequest, headerMap, toResponse } from "../edge/fetch.ts";
import type { EdgeAnswer, EdgeHost, EdgeRequest } from "../edge/host.ts";
import { wireBody, wireHeaders } from "../edge/wire.ts";
import { urlFrom } from "../world/http/messages.ts";
import { TextResponse } from "./text-response.ts";

const METHODS_WITH_BODY = new Set(["POST", "PUT", "PATCH", "DELETE"]);

/** The usual call, of a URL and text, needs no `Request` and so no stream. Undefined for any other. */
function textRequest(
  target: string | URL,
  { method = "GET", headers: given, body = null }: RequestInit,
  soleSession: string | undefined,
): EdgeRequest | undefined {
  const url = urlFrom(String(target));
  if (!url || url.username || url.password || (body !== null && typeof body !== "string")) return undefined;
  if (!METHODS_WITH_BODY.has(method) && (method !== "GET" || body !== null)) return undefined;
  const headers = new Headers(given);
  if (body !== null && !headers.has("content-type")) headers.set("content-type", "text/plain;charset=UTF-8");
  const bytes = Buffer.from(body ?? "");
  return {
    method,
    url,
    headers: headerMap(headers),
    canUpgrade: false,
    soleSession,
    readBody: async (limit) => (bytes.length <= limit ? bytes : undefined),
    streamBody: () => new Response(body).body,
  };
}

function responseOf(answer: EdgeAnswer): Response | Promise<Response> {
  const body = answer.delayMs || answer.disconnect ? undefined : wireBody(answer);
  if (!body || !("whole" in body) || typeof body.whole !== "string") return toResponse(answer);
  return new TextResponse(body.whole, answer.status, wireHeaders(answer));
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** A `fetch` that opens no socket. It sends calls for the providers' real hosts to `soleSession()`. */
export function inProcessFetch(edge: EdgeHost, soleSession: () => string | undefined): Fetch {
  return async (input, init) => {
    const request =
      (!(input instanceof Request) && textRequest(input, init ?? {}, soleSession())) ||
      fromRequest(new Request(input, init), { canUpgrade: false, soleSession: soleSession() });
    const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    signal?.throwIfAborted();
    try {
      const response = serveEdge(edge, request).then(responseOf);
      return await (signal ? untilAborted(response, signal) : response);
    } catch (error) {
      if (!(error instanceof Disconnect)) throw error;
      throw new TypeError("fetch failed", { cause: Object.assign(error, { code: "ECONNRESET" }) });
    }
  };
}
