import { SortedMap } from "./sorted-map.ts";
import { dump, type Entry, type Range, type Rearrangement, type Store } from "./store.ts";

export class MemoryStore implements Store {
  readonly #entries = new SortedMap();

  get(key: string): string | null | undefined {
    return this.#entries.get(key);
  }

  page(range: Range, limit: number): Entry[] {
    return this.#entries.page(range, limit);
  }

  commit(writes: readonly Entry[]): void {
    for (const [key, value] of writes) {
      if (value === null) this.#entries.delete(key);
      else this.#entries.set(key, value);
    }
  }

  rearrange({ clear, copy = [], writes = [] }: Rearrangement): void {
    for (const prefix of clear) for (const [key] of dump(this, prefix)) this.#entries.delete(prefix + key);
    for (const [from, to] of copy) for (const [key, value] of dump(this, from)) this.#entries.set(to + key, value);
    this.commit(writes);
  }
}
