import { type IncomingMessage, type Server, ServerResponse } from "node:http";
import { Socket } from "node:net";
import { type Duplex, finished, PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { serveEdge } from "../edge/edge.ts";
import type { EdgeAnswer, EdgeRequest, SocketAddress } from "../edge/host.ts";
import { sleep, wireBody, wireHeaders } from "../edge/wire.ts";
import type { HeaderMap } from "../world/http/messages.ts";
import { problem } from "../world/http/problem.ts";
import { LIMITS } from "../world/limits.ts";
import type { MemoryHost } from "./memory-host.ts";
import { createPatientServer } from "./patient-server.ts";

const NO_BYTES = new Uint8Array();

/** As workerd gives them, so that journals agree: sorted by name, and read as UTF-8. */
function headersOf({ headers: received }: IncomingMessage): HeaderMap {
  const headers: HeaderMap = {};
  for (const name of Object.keys(received).sort()) {
    const value = String(received[name]);
    headers[name] = /[\x80-\xff]/.test(value) ? Buffer.from(value, "latin1").toString() : value;
  }
  return headers;
}

/** A client that takes the server for a proxy sends the whole URL. */
function urlOf({ url = "/", headers: { host = "localhost" } }: IncomingMessage): URL | undefined {
  if (/[/?#@\\]/.test(host)) return undefined;
  try {
    return new URL(url.startsWith("/") ? `http://${host}${url}` : url);
  } catch {
    return undefined;
  }
}

/** What is past the limit is read and dropped, or the client could not finish sending and read the refusal. */
function readBody(request: IncomingMessage, limit: number): Promise<Uint8Array | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else resolve(undefined);
    });
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

/** Through a pipe, which can be taken off: what a reader leaves must be drained, or the connection's next call hangs. */
function streamBody(request: IncomingMessage): ReadableStream<Uint8Array> {
  const body = request.pipe(new PassThrough()).on("error", () => {});
  finished(request, (error) => error && body.destroy(error));
  return ReadableStream.from(body);
}

async function answerTo(host: MemoryHost, incoming: IncomingMessage, canUpgrade: boolean): Promise<EdgeAnswer> {
  const { method = "GET" } = incoming;
  const url = urlOf(incoming);
  if (!url) return problem(400, "The request's URL or its Host header is not valid.");
  const request: EdgeRequest = {
    method,
    url,
    headers: headersOf(incoming),
    canUpgrade,
    readBody: async (limit) => (method === "GET" || method === "HEAD" ? NO_BYTES : readBody(incoming, limit)),
    streamBody: () => streamBody(incoming),
  };
  const answer = await serveEdge(host.edge, request);
  if (answer.delayMs) await sleep(answer.delayMs);
  return answer;
}

async function send(answer: EdgeAnswer, response: ServerResponse): Promise<void> {
  if (answer.disconnect) return void response.destroy();
  response.req.unpipe().resume();
  const body = wireBody(answer);
  const headers = wireHeaders(answer);
  if (body && "pieces" in body) return pipeline(body.pieces, response.writeHead(answer.status, headers));
  if (body && response.req.method !== "HEAD") headers.push(["content-length", String(Buffer.byteLength(body.whole))]);
  response.writeHead(answer.status, headers).end(body?.whole);
}

async function openWebSocket(
  host: MemoryHost,
  address: SocketAddress,
  upgrade: [request: IncomingMessage, socket: Duplex, head: Buffer],
): Promise<void> {
  const { WebSocketServer } = await import("ws");
  const server = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: LIMITS.requestBytes });
  server.handleUpgrade(...upgrade, (webSocket) => {
    const { hear, closed } = host.join(address, webSocket);
    webSocket.on("message", (data) => hear(String(data)));
    webSocket.on("close", closed).on("error", () => webSocket.terminate());
  });
}

async function serveUpgrade(host: MemoryHost, request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
  const answer = await answerTo(host, request, true);
  if (answer.socket) return openWebSocket(host, answer.socket, [request, socket, head]);
  if (!(socket instanceof Socket)) return void socket.destroy();
  const response = new ServerResponse(request);
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  return send(
    answer,
    response.on("finish", () => socket.end()),
  );
}

/** The edge on `node:http`. It passes plain messages, since `Request` and `Response` would cost half as much again. */
export const createHttpServer = (host: MemoryHost): Server =>
  createPatientServer(
    async (request, response) => send(await answerTo(host, request, false), response),
    (request, socket, head) => serveUpgrade(host, request, socket, head),
  );
