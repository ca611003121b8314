import { setImmediate } from "node:timers/promises";
import type { EdgeHost, SocketAddress } from "../edge/host.ts";
import { Keyring } from "../edge/keyring.ts";
import { nodeCrypto } from "../ports/crypto.ts";
import { nodeZlib } from "../ports/zlib.ts";
import { builtInRecipes } from "../presets/index.ts";
import { builtInServices } from "../simulators/index.ts";
import { scores } from "../specs/scores.ts";
import { Catalogue } from "../world/services/catalogue.ts";
import type { ServiceProfile } from "../world/services/service.ts";
import { Registry } from "../world/sessions/registry.ts";
import { createServer } from "../world/sessions/server.ts";
import { toSessionId } from "../world/sessions/session-id.ts";
import { type SessionPort, SessionServer } from "../world/sessions/session-server.ts";
import { MemoryStore } from "../world/store/memory-store.ts";
import { randomBytes } from "../world/util/bytes.ts";
import { MemoryArchive } from "./memory-archive.ts";
import { type BudgetedStore, MemoryBudget } from "./memory-budget.ts";
import { quickJsBytes } from "./package-files.ts";
import { presetCacheFor } from "./preset-cache.ts";
import { importSimulator, type SimulatorSource } from "./simulator-folders.ts";

const LONGEST_TIMER = 2 ** 31 - 1;

/** What a session needs of an open WebSocket. */
export interface OpenSocket {
  send(text: string): void;
  close(code: number, reason: string): void;
}

export interface MemoryHostOptions extends Partial<Pick<EdgeHost, "sessionDomain" | "consolePage">> {
  /** The built-in services by default. */
  profiles?: readonly ServiceProfile[] | undefined;
  keyring?: Keyring;
}

interface Hosted {
  server: SessionServer;
  store: BudgetedStore;
  sockets: Map<OpenSocket, string>;
  alarm?: NodeJS.Timeout;
}

export const withBuiltIn = async (simulators: readonly SimulatorSource[]): Promise<ServiceProfile[]> => [
  ...builtInServices,
  ...(await Promise.all(simulators.map(importSimulator))),
];

/** Hosts sessions in this process, with their records in memory. */
export class MemoryHost {
  readonly edge: EdgeHost;
  readonly #sessions = new Map<string, Hosted>();
  readonly #budget = new MemoryBudget(() => this.#archive.dropUnused(() => this.#presetsInUse()));
  readonly #archive: MemoryArchive = new MemoryArchive(this.#budget);

  constructor({
    profiles = builtInServices,
    keyring = new Keyring(undefined, undefined),
    ...options
  }: MemoryHostOptions = {}) {
    const registries = new Map<string, Registry>();
    this.edge = createServer({
      ...options,
      catalogue: new Catalogue(
        profiles,
        async () =>
          (await import("../simulators/openapi/index.ts")).createSpecSupport(() => WebAssembly.compile(quickJsBytes())),
        builtInRecipes,
      ),
      presetCache: presetCacheFor([
        ...profiles.filter((profile) => builtInServices.includes(profile)).map(({ name }) => name),
        ...(profiles.length === builtInServices.length ? Object.keys(builtInRecipes) : []),
      ]),
      scores,
      keyring,
      keyless: keyring.empty,
      reach: "local",
      crypto: nodeCrypto,
      zlib: nodeZlib,
      wallTime: () => Date.now(),
      log: (event: object) => console.error(event),
      reportCrash: (error) => console.error(error),
      archive: this.#archive,
      newSession: () => this.#newSession(),
      session: (id) => this.#sessions.get(id)?.server,
      registry(owner) {
        const registry = registries.get(owner) ?? new Registry(new MemoryStore(), () => Date.now());
        registries.set(owner, registry);
        return registry;
      },
      quotas: (owner) => keyring.quotas(owner),
    });
  }

  #newSession(): { id: string; port: SessionPort } {
    const id = toSessionId(randomBytes(32));
    const store = this.#budget.newStore();
    const sockets = new Map<OpenSocket, string>();
    const tagged = (tag?: string): OpenSocket[] =>
      [...sockets].flatMap(([socket, own]) => ((tag ?? own) === own ? [socket] : []));
    const server = new SessionServer({
      ...this.edge,
      store,
      wakeAt(wallTime) {
        clearTimeout(hosted.alarm);
        const wait = Math.min(Math.max(0, wallTime - Date.now()), LONGEST_TIMER);
        hosted.alarm = setTimeout(() => server.wake(), wait).unref();
      },
      pause: () => setImmediate(),
      hasSocket: (tag) => tagged(tag).length > 0,
      sendToSocket(tag, text) {
        for (const socket of tagged(tag)) socket.send(text);
      },
      closeSockets(code, reason, tag) {
        for (const socket of tagged(tag)) {
          sockets.delete(socket);
          socket.close(code, reason);
        }
      },
      erase: async () => this.#forget(id),
      onEmpty: () => this.#forget(id),
    });
    const hosted: Hosted = { server, store, sockets };
    this.#sessions.set(id, hosted);
    return { id, port: server };
  }

  /** Those that a session lies over or may yet, and those that the next session would be given as they are. */
  #presetsInUse(): Set<string> {
    const hashes = new Set(this.edge.presets.cachedHashes());
    for (const { server } of this.#sessions.values()) {
      const meta = server.storedMeta();
      for (const hash of Object.values(meta?.presets ?? {})) hashes.add(hash);
      for (const { hash } of Object.values(meta?.settings.presetContents ?? {})) hashes.add(hash);
    }
    return hashes;
  }

  #forget(id: string): void {
    clearTimeout(this.#sessions.get(id)?.alarm);
    this.#sessions.get(id)?.store.release();
    this.#sessions.delete(id);
  }

  async endAll(): Promise<void> {
    await Promise.all(Array.from(this.#sessions.values(), ({ server }) => server.discard()));
  }

  /** Joins a WebSocket to the session that accepted it. Gives what to call as it receives text, and when it closes. */
  join({ sessionId, service, tag }: SocketAddress, socket: OpenSocket): { hear(text: string): void; closed(): void } {
    const hosted = this.#sessions.get(sessionId);
    const from = { service, socket: tag };
    if (!hosted) socket.close(1001, "The session has ended");
    hosted?.sockets.set(socket, tag);
    void hosted?.server.socketEvent({ type: "open", ...from });
    return {
      hear: (text) => void hosted?.server.socketEvent({ type: "message", text, ...from }),
      closed() {
        hosted?.sockets.delete(socket);
        void hosted?.server.socketEvent({ type: "close", ...from });
      },
    };
  }
}
