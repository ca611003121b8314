import type { Archive } from "../world/presets/presets.ts";
import { MINUTE } from "../world/util/time.ts";
import type { MemoryBudget } from "./memory-budget.ts";

/** An import, or a preset that is being saved, stores its text a little before anything names it. */
const GRACE_MS = MINUTE;
/** An upload's key is more than a hash. It stays, since its id may be mounted again at any time. */
const PRESET_KEY = /^[0-9a-f]{64}$/;

/** The Node host's archive. Each day that a session starts on adds presets, so the unused ones can be dropped. */
export class MemoryArchive implements Archive {
  readonly #texts = new Map<string, { text: string; usedAt: number; holders: Set<string> }>();

  constructor(private readonly budget: MemoryBudget) {}

  async save(hash: string, text: string): Promise<void> {
    const known = this.#texts.get(hash);
    if (known) {
      known.usedAt = Date.now();
      return;
    }
    this.budget.requireRoom();
    this.budget.add(text.length);
    this.#texts.set(hash, { text, usedAt: Date.now(), holders: new Set() });
  }

  async load(hash: string): Promise<string | undefined> {
    return this.#texts.get(hash)?.text;
  }

  async hold(hash: string, holder: string, isHeld: boolean): Promise<void> {
    this.#texts.get(hash)?.holders[isHeld ? "add" : "delete"](holder);
  }

  /** Drops the presets that nothing holds or uses. `inUse` reads every session, so it is asked only if one may go. */
  dropUnused(inUse: () => ReadonlySet<string>): void {
    const now = Date.now();
    let used: ReadonlySet<string> | undefined;
    for (const [hash, entry] of this.#texts) {
      if (entry.holders.size > 0 || now - entry.usedAt < GRACE_MS || !PRESET_KEY.test(hash)) continue;
      used ??= inUse();
      if (used.has(hash)) entry.usedAt = now;
      else {
        this.#texts.delete(hash);
        this.budget.add(-entry.text.length);
      }
    }
  }
}
