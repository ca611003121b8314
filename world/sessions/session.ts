import { Handles } from "../http/handles.ts";
import { refuse } from "../http/problem.ts";
import type { Simulator } from "../services/simulator.ts";
import { FreezableStore } from "../store/freezable-store.ts";
import { META, OUTBOX } from "../store/keys.ts";
import type { Transaction } from "../store/transaction.ts";
import { SECOND } from "../util/time.ts";
import { Courier } from "../webhooks/courier.ts";
import { World } from "../world.ts";
import type { SessionHost } from "./host.ts";
import { listingOf, type SessionMeta } from "./meta.ts";
import { Scheduler } from "./scheduler.ts";
import { ServiceLoader } from "./service-loader.ts";

const RETRY_END_MS = 30 * SECOND;

export interface Renewal {
  origin: string;
  ttl?: number | undefined;
  labels?: Record<string, string> | undefined;
}

/** A live world with an identity and an expiry. */
export class Session {
  readonly store: FreezableStore;
  readonly world: World;
  readonly services: ServiceLoader;
  readonly scheduler: Scheduler;
  readonly courier: Courier;
  ended = false;
  /** Set in an episode, whose people act between the agent's calls. */
  beforeCall: (() => Promise<void>) | undefined;
  #interruption: AbortController | undefined;

  constructor(
    readonly host: SessionHost,
    readonly meta: SessionMeta,
  ) {
    this.store = new FreezableStore(host.store);
    this.world = new World(this.store, meta.settings, host, {
      handles: (service) => this.handles(service, meta.origin),
      committed: (tx) => this.#afterCommit(tx),
    });
    this.services = new ServiceLoader(this);
    this.scheduler = new Scheduler(this);
    this.courier = new Courier(this);
  }

  /** Aborted at the next reset, or when the session ends. Work that awaits takes it first, and looks at it after. */
  get interrupted(): AbortSignal {
    this.#interruption ??= new AbortController();
    return this.#interruption.signal;
  }

  /** For links as a caller at this origin must see them. What is sent unasked uses `meta.origin`. */
  handles(service: string, origin: string): Handles {
    return new Handles(this.meta.id, `${origin}/s/${this.meta.id}/${service}`);
  }

  saveMeta(): void {
    this.store.commit([[META, JSON.stringify(this.meta)]]);
  }

  requireLive(): void {
    if (this.ended) refuse(404, `The session ${this.meta.id} has been deleted.`);
  }

  /** A service, loaded, with every job that is due run. */
  async use(service: string): Promise<Simulator> {
    const loaded = this.world.simulators.get(service);
    if (loaded && this.scheduler.isCaughtUp) return loaded;
    const simulator = await this.services.load(service);
    await this.scheduler.catchUp();
    return this.world.simulators.get(service) === simulator ? simulator : this.use(service);
  }

  #afterCommit(tx: Transaction): void {
    if (tx.wroteUnder(OUTBOX)) this.courier.outboxChanged();
    for (const effect of tx.effects) {
      if (effect.type !== "socket") continue;
      if (effect.send !== undefined) this.host.sendToSocket(effect.socket, effect.send);
      if (effect.close) this.host.closeSockets(effect.close.code, effect.close.reason, effect.socket);
    }
  }

  /** Abandons all that is under way, and closes the WebSockets with this code. */
  interrupt(code: number, reason: string): void {
    this.#interruption?.abort();
    this.#interruption = undefined;
    this.courier.cancel();
    this.host.closeSockets(code, reason);
  }

  /** Without a `ttl`, it grants the last one again, which never shortens the session's life. */
  async renew({ origin, ttl = this.meta.ttl, labels = this.meta.labels }: Renewal): Promise<void> {
    const { meta, host } = this;
    host.directory.requireTtl(meta.owner, ttl);
    Object.assign(meta, { ttl, expiresAt: host.wallTime() + ttl, origin, labels });
    this.saveMeta();
    await host.registry(meta.owner).update(listingOf(meta));
  }

  async end(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    this.interrupt(1001, "The session has ended");
    // Storage goes last: if this is cut short, the alarm is still there to finish it.
    this.meta.expiresAt = 0;
    this.saveMeta();
    try {
      await this.host.registry(this.meta.owner).remove(this.meta.id);
      await this.host.erase();
    } catch (error) {
      this.ended = false;
      this.host.wakeAt(this.host.wallTime() + RETRY_END_MS);
      throw error;
    }
  }
}
