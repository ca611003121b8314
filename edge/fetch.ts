import type { EdgeReply, HeaderMap } from "../world/http/messages.ts";
import { readUpTo } from "../world/util/bytes.ts";
import type { EdgeRequest } from "./host.ts";
import { sleep, wireBody, wireHeaders } from "./wire.ts";

/* The edge for hosts that speak `Request` and `Response`. */

/** Thrown past all handlers: workerd closes the socket for an error that is marked retryable. */
export class Disconnect extends Error {
  readonly retryable = true;

  constructor() {
    super("A fault closed the connection");
  }
}

export function headerMap(given: Headers): HeaderMap {
  const headers: HeaderMap = {};
  for (const [name, value] of given) if (name !== "__proto__") headers[name] = value;
  return headers;
}

export function fromRequest(request: Request, extras: Pick<EdgeRequest, "canUpgrade" | "soleSession">): EdgeRequest {
  const headers = headerMap(request.headers);
  const { method } = request;
  return {
    method,
    url: new URL(request.url),
    headers,
    ...extras,
    streamBody: () => request.body,
    async readBody(limit) {
      if (method === "GET" || method === "HEAD") return new Uint8Array();
      if (Number(headers["content-length"]) <= limit) return new Uint8Array(await request.arrayBuffer());
      const { bytes, complete } = await readUpTo(request.body, limit);
      return complete ? bytes : undefined;
    },
  };
}

function streamOf(pieces: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      let next = await pieces.next();
      while (next.value?.length === 0) next = await pieces.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await pieces.return(undefined)),
  });
}

export async function toResponse(answer: EdgeReply): Promise<Response> {
  if (answer.delayMs) await sleep(answer.delayMs);
  if (answer.disconnect) throw new Disconnect();
  const body = wireBody(answer);
  const pairs = wireHeaders(answer);
  // workerd reads an object several times faster than pairs, but only pairs can repeat a name.
  const init = { status: answer.status, headers: "set-cookie" in answer.headers ? pairs : Object.fromEntries(pairs) };
  return new Response(body && ("whole" in body ? body.whole : streamOf(body.pieces)), init);
}
