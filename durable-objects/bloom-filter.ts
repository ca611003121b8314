/** 16 KB, which tells nine in ten absent keys from 25,000 present ones. */
const BITS = 2 ** 17;

/** FNV-1a, folded so that its high bits count too. */
function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}

/** A set of keys in a fixed space. It may claim a key that it was not given, but never denies one that it was. */
export class BloomFilter {
  readonly #bytes = new Uint8Array(BITS / 8);

  #bitsOf(key: string): number[] {
    const hash = hashOf(key);
    return [hash % BITS, Math.imul(hash, 0x9e3779b1) >>> 15];
  }

  add(key: string): void {
    for (const bit of this.#bitsOf(key)) this.#bytes[bit >>> 3] = (this.#bytes[bit >>> 3] ?? 0) | (1 << (bit & 7));
  }

  mayHave(key: string): boolean {
    return this.#bitsOf(key).every((bit) => (this.#bytes[bit >>> 3] ?? 0) & (1 << (bit & 7)));
  }
}
