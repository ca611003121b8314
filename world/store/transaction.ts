import { decodeStored } from "../util/json.ts";
import { serviceOfKey } from "./keys.ts";
import { SortedMap } from "./sorted-map.ts";
import { type Entry, HIDDEN, mergePages, type Range, type Readable, under } from "./store.ts";

export interface Change {
  service: string;
  collection: string;
  id: string;
  change: "added" | "changed" | "removed";
}

export type CollectionKind = "records" | "log" | "private";

/** What a transaction has to tell its caller, beyond its writes. */
export type Effect =
  | ({ type: "change"; bookkeeping: boolean } & Change)
  | {
      type: "write";
      kind: CollectionKind;
      collection: string;
      partition: string;
      key: string;
      before: string | undefined;
    }
  | { type: "operation"; id: string }
  /** One of a request's several mutations begins, whose writes a check judges apart from the others'. */
  | { type: "mutation" }
  | { type: "note"; text: string }
  | { type: "unsupported"; what: string }
  | { type: "socket"; socket: string; send?: string; close?: { code: number; reason: string } };

/** Buffers writes over the store, which lies over the services' presets. Dropping it undoes everything. */
export class Transaction implements Readable {
  readonly effects: Effect[] = [];
  /** Whether a job was queued or taken off a queue, even if that was undone. */
  jobsChanged = false;
  /** For a queue of jobs, a key before which it holds none, so that a read need not pass all those that have run. */
  readonly emptyUntil = new Map<string, string>();
  readonly #writes = new SortedMap();
  #undo: [key: string, earlier: string | null | undefined][] | undefined;

  constructor(
    private readonly store: Readable,
    private readonly presets: ReadonlyMap<string, Readable>,
  ) {}

  #presetFor(key: string): Readable | undefined {
    const service = serviceOfKey(key);
    return service === undefined ? undefined : this.presets.get(service);
  }

  get(key: string): string | undefined {
    const written = this.#writes.get(key);
    if (written !== undefined) return written ?? undefined;
    return (this.store.get(key) ?? this.#presetFor(key)?.get(key)) || undefined;
  }

  page(range: Range, limit: number): Entry[] {
    const preset = this.#presetFor(range.from)?.page(range, limit) ?? [];
    const stored = mergePages(this.store.page(range, limit), preset, range, limit);
    return mergePages(this.#writes.page(range, limit), stored, range, limit);
  }

  set(key: string, value: string | null): void {
    this.#undo?.push([key, this.#writes.get(key)]);
    this.#writes.set(key, value);
  }

  wroteUnder(prefix: string): boolean {
    return this.#writes.page(under(prefix), 1).length > 0;
  }

  read<T>(key: string): T | undefined {
    const text = this.get(key);
    return text === undefined ? undefined : decodeStored<T>(text);
  }

  write(key: string, value: unknown): void {
    this.set(key, JSON.stringify(value));
  }

  /** Adds to a stored counter and gives its new value. */
  count(key: string, step = 1): number {
    const value = Number(this.get(key) ?? 0) + step;
    this.set(key, String(value));
    return value;
  }

  /** Runs `work`, and undoes its writes and effects if it throws. */
  attempt<T>(work: () => T): T {
    return this.#savepoint(work, true);
  }

  /** Runs `work` for its result alone, as a preview does: its writes and effects are always undone. */
  rehearse<T>(work: () => T): T {
    return this.#savepoint(work, false);
  }

  #savepoint<T>(work: () => T, keep: boolean): T {
    const outer = this.#undo;
    const undo = outer ?? [];
    const writesBefore = undo.length;
    const effectsBefore = this.effects.length;
    let kept = false;
    this.#undo = undo;
    try {
      const result = work();
      if (result instanceof Promise) throw new Error("A handler must be synchronous, but it returned a promise");
      kept = keep;
      return result;
    } finally {
      this.#undo = outer;
      if (!kept) {
        this.effects.length = effectsBefore;
        this.emptyUntil.clear();
        for (const [key, earlier] of undo.splice(writesBefore).reverse()) {
          if (earlier === undefined) this.#writes.delete(key);
          else this.#writes.set(key, earlier);
        }
      }
    }
  }

  /** What to commit. A preset's key cannot be deleted, so it is hidden. */
  writes(): Entry[] {
    const writes: Entry[] = [];
    for (const entry of this.#writes.entries()) {
      writes.push(entry[1] === null && this.#presetFor(entry[0])?.get(entry[0]) ? [entry[0], HIDDEN] : entry);
    }
    return writes;
  }
}
