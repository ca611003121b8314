import { DurableObject } from "cloudflare:workers";
import { nodeCrypto } from "../worker/node-crypto.ts";
import { toResponse } from "../worker/respond.ts";
import type { Birth } from "../world/birth.ts";
import { fromUtf8 } from "../world/bytes.ts";
import type { Answer, Reply } from "../world/http.ts";
import { decodeStored } from "../world/json.ts";
import { Presets } from "../world/presets.ts";
import { type ControlCall, type ServiceCall, type SessionPort, SessionServer } from "../world/session-server.ts";
import { SOCKET_HEADER } from "../world/sockets.ts";
import { type Env, platformOf } from "./platform.ts";
import { SqliteStore } from "./sqlite-store.ts";

export const UPGRADE_HEADER = "worldlet-upgrade";
/** Why an object was shut down, as calls that were still in flight hear it. */
export const ENDED = "The session has ended";

const presets = new Presets();

/** One session: its storage, its alarm and its sockets. The rest is the kernel's. */
export class SessionObject extends DurableObject<Env> implements SessionPort {
  readonly #server: SessionServer;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const { catalogue, archive, directory, sessionDomain, log } = platformOf(env);
    const store = new SqliteStore(ctx.storage);
    this.#server = new SessionServer({
      store,
      catalogue,
      presets,
      archive,
      directory,
      sessionDomain,
      proxyUrl: env.LOCAL?.proxyUrl,
      reach: typeof env.LOCAL === "object" ? "local" : "public",
      crypto: nodeCrypto,
      wallTime: () => Date.now(),
      reportCrash: (error) =>
        log({ level: "error", event: "crash", error: error instanceof Error ? error.stack : String(error) }),
      wakeAt: (wallTime) => void ctx.storage.setAlarm(wallTime),
      pause: () => scheduler.wait(1),
      hasSocket: (tag) => ctx.getWebSockets(tag).some((socket) => socket.readyState === WebSocket.OPEN),
      sendToSocket(tag, text) {
        for (const socket of ctx.getWebSockets(tag)) if (socket.readyState === WebSocket.OPEN) socket.send(text);
      },
      closeSockets(code, reason, tag) {
        for (const socket of ctx.getWebSockets(tag))
          if (socket.readyState === WebSocket.OPEN) socket.close(code, reason);
      },
      async erase() {
        await ctx.storage.deleteAll();
        store.forget();
        await ctx.storage.sync();
        // Shutting the object down frees its file descriptors at once. The wait lets the answer out first.
        if (env.LOCAL) setTimeout(() => ctx.abort(ENDED), 50);
      },
    });
  }

  create(birth: Birth): Promise<Reply> {
    return this.#server.create(birth);
  }

  call(call: ServiceCall): Promise<Answer | undefined> {
    return this.#server.call(call);
  }

  control(call: ControlCall): Promise<Reply | undefined> {
    return this.#server.control(call);
  }

  reclaim(renewal: Parameters<SessionPort["reclaim"]>[0]): Promise<Reply | undefined> {
    return this.#server.reclaim(renewal);
  }

  discard(): Promise<void> {
    return this.#server.discard();
  }

  override alarm(): Promise<void> {
    return this.#server.wake();
  }

  /** A WebSocket cannot cross RPC, so an upgrade comes this way. */
  override async fetch(request: Request): Promise<Response> {
    const call = decodeStored<ServiceCall | ControlCall>(decodeURIComponent(request.headers.get(UPGRADE_HEADER) ?? ""));
    const body = new Uint8Array();
    const service = "service" in call ? call.service : "";
    const answer = await ("service" in call
      ? this.#server.call({ ...call, body })
      : this.#server.control({ ...call, body }));
    const socket = answer?.headers[SOCKET_HEADER];
    if (!answer) return new Response(null, { status: 410 });
    if (answer.status !== 101 || socket === undefined) return toResponse({ ...answer, status: answer.status || 502 });
    const { 0: client, 1: server } = new WebSocketPair();
    this.ctx.acceptWebSocket(server, [socket, `service:${service}`]);
    await this.#server.socketEvent({ type: "open", service, socket });
    return new Response(null, { status: 101, webSocket: client });
  }

  #identify(webSocket: WebSocket): { service: string; socket: string } {
    const [socket = "", service = ""] = this.ctx.getTags(webSocket);
    return { socket, service: service.slice("service:".length) };
  }

  override webSocketMessage(webSocket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    const text = typeof message === "string" ? message : fromUtf8(new Uint8Array(message));
    return this.#server.socketEvent({ type: "message", text, ...this.#identify(webSocket) });
  }

  override async webSocketClose(webSocket: WebSocket): Promise<void> {
    await this.#server.socketEvent({ type: "close", ...this.#identify(webSocket) });
    if (webSocket.readyState !== WebSocket.CLOSED) webSocket.close(1000);
  }

  override webSocketError(webSocket: WebSocket): Promise<void> {
    return this.#server.socketEvent({ type: "close", ...this.#identify(webSocket) });
  }
}
