import { getHeapStatistics } from "node:v8";
import { refuse } from "../world/http/problem.ts";
import { WORLD } from "../world/store/keys.ts";
import { MemoryStore } from "../world/store/memory-store.ts";
import type { Batch, Entry } from "../world/store/store.ts";

const MB = 1024 * 1024;
/** The simulators' code, the presets, and the work of the calls in flight. */
const RESERVED_BYTES = 192 * MB;
/** A session's own objects, beside its keys. */
const SESSION_BYTES = 8 * 1024;
/** New sessions are refused first, so that the live ones can finish. */
const SHARE_FOR_NEW_SESSIONS = 0.75;

/** Counts what a host's sessions hold, and refuses more before the heap runs out. */
export class MemoryBudget {
  #used = 0;
  /** Text can take two bytes a character, and garbage needs room too. */
  readonly #limit = Math.max(MB, (getHeapStatistics().heap_size_limit - RESERVED_BYTES) / 2.5);

  /** `reclaim` frees what it can, before anything is refused. */
  constructor(private readonly reclaim: () => void) {}

  requireRoom(share = 1): void {
    if (this.#used > this.#limit * share) this.reclaim();
    if (this.#used <= this.#limit * share) return;
    const held = Math.round(this.#used / MB);
    refuse(503, `This server's sessions hold ${held} MB, which is its limit. Delete some, or use --runtime workerd.`);
  }

  add(bytes: number): void {
    this.#used += bytes;
  }

  newStore(): BudgetedStore {
    this.requireRoom(SHARE_FOR_NEW_SESSIONS);
    return new BudgetedStore(this);
  }
}

/** When the budget is spent, it takes only writes that free memory: a reset, or the end of its session. */
export class BudgetedStore extends MemoryStore {
  #counted = 0;
  #isReleased = false;

  constructor(private readonly budget: MemoryBudget) {
    super();
  }

  #count(): void {
    const bytes = this.#isReleased ? 0 : this.bytes + SESSION_BYTES;
    this.budget.add(bytes - this.#counted);
    this.#counted = bytes;
  }

  override commit(writes: readonly Entry[]): void {
    if (writes.some(([key]) => key.startsWith(WORLD))) this.budget.requireRoom();
    super.commit(writes);
    this.#count();
  }

  override applyBatch(batch: Batch): void {
    if (batch.copy && !batch.clear.includes(WORLD)) this.budget.requireRoom();
    super.applyBatch(batch);
    this.#count();
  }

  release(): void {
    this.#isReleased = true;
    this.#count();
  }
}
