import type { Entry, Range, Readable } from "./store.ts";

const BLOCK_SIZE = 512;

function firstIndex(length: number, reached: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A map that can be read in key order. Keys lie in blocks, so an insert costs the same at any size. */
export class SortedMap implements Readable {
  readonly #values = new Map<string, string | null>();
  readonly #blocks: string[][] = [];

  constructor(entries: Iterable<Entry> = []) {
    for (const [key, value] of entries) this.set(key, value);
  }

  get size(): number {
    return this.#values.size;
  }

  get(key: string): string | null | undefined {
    return this.#values.get(key);
  }

  entries(): Iterable<Entry> {
    return this.#values;
  }

  /** Where the first key at or after this one lies. */
  #seek(key: string): [block: number, offset: number] {
    const blocks = this.#blocks;
    const index = firstIndex(blocks.length - 1, (at) => (blocks[at]?.at(-1) ?? "") >= key);
    const block = blocks[index] ?? [];
    return [index, firstIndex(block.length, (at) => (block[at] ?? "") >= key)];
  }

  set(key: string, value: string | null): void {
    if (!this.#values.has(key)) {
      const [index, offset] = this.#seek(key);
      const block = this.#blocks[index];
      if (block) block.splice(offset, 0, key);
      else this.#blocks.push([key]);
      if (block && block.length > BLOCK_SIZE) this.#blocks.splice(index + 1, 0, block.splice(BLOCK_SIZE / 2));
    }
    this.#values.set(key, value);
  }

  delete(key: string): void {
    if (!this.#values.delete(key)) return;
    const [index, offset] = this.#seek(key);
    const block = this.#blocks[index];
    block?.splice(offset, 1);
    if (block?.length === 0) this.#blocks.splice(index, 1);
  }

  page({ from, to, reverse }: Range, limit: number): Entry[] {
    const page: Entry[] = [];
    const step = reverse ? -1 : 1;
    let [index, offset] = this.#seek(reverse ? to : from);
    if (reverse) offset--;
    while (page.length < limit && index >= 0 && index < this.#blocks.length) {
      const key = this.#blocks[index]?.[offset];
      if (key === undefined) {
        index += step;
        offset = reverse ? (this.#blocks[index]?.length ?? 0) - 1 : 0;
        continue;
      }
      if (key < from || key >= to) break;
      page.push([key, this.#values.get(key) ?? null]);
      offset += step;
    }
    return page;
  }
}
