import { type Context, sequenceKey } from "../context.ts";
import { LIMITS, LimitExceeded } from "../limits.ts";
import { keyPart, type Range, rangeAfter, sortable, under, walk } from "../store/store.ts";
import type { Change, CollectionKind } from "../store/transaction.ts";
import { exceedsBytes } from "../util/bytes.ts";
import { decodeStored } from "../util/json.ts";
import { type IsPrivate, publicFields } from "./private-fields.ts";

/** A record's id. */
export type Id = string | number;
type IndexValues = Id | null | undefined | readonly Id[];

/** Gives the values that a record is found under. Its `order` is a whole number from 0 up. */
export type Index<T> = ((record: T) => IndexValues) | { by: (record: T) => IndexValues; order: (record: T) => number };

export interface CollectionOptions<T, IndexName extends string> {
  indexes?: Record<IndexName, Index<T>>;
  /** A whole number from 0 up to sort by, such as a time. Ties, and the default, go by when records were added. */
  order?: (record: T) => number;
  /**
   * `log`: a trail of other changes, such as events, which a grader does not count as a change of its own.
   * `private`: the simulator's workings, such as idempotency keys, which users never see and which move no clock.
   */
  kind?: CollectionKind;
  /** For a private collection or a log that even a call which does nothing may write to, as a cache is. */
  incidental?: boolean;
  /** The fields that say whom a record reaches, such as a mail's `to` and `bcc`. A grader allows no one unasked. */
  recipients?: readonly string[];
  /** One set of records for all partitions. */
  shared?: boolean;
  /** Fields that change as a side effect, such as counters, which a grader ignores. Times need no listing. */
  bookkeeping?: readonly string[];
}

/** Which of a collection's records to read, and in what order. */
export interface Query<IndexName extends string> {
  /** An index and the value to look up in it. */
  where?: readonly [IndexName, Id] | undefined;
  /** Values that a record must have in these indexes. Without `where`, the first that is defined is looked up. */
  match?: { readonly [Name in IndexName]?: Id | undefined } | undefined;
  /** Only the records with these ids, which are read directly. */
  ids?: readonly Id[] | undefined;
  reverse?: boolean | undefined;
  /** Start past this position, from `positionOf` or `page`. */
  after?: string | undefined;
  /** Bounds on the `order`, both included. */
  min?: number | undefined;
  max?: number | undefined;
}

/** A query, with a condition that no index covers. */
export interface Selection<T, IndexName extends string> extends Query<IndexName> {
  /** For conditions that no index covers. It is tested on each record in turn. */
  filter?: ((record: T) => boolean) | undefined;
}

/** Records from one read of a collection. */
export interface Page<T> {
  records: T[];
  /** The last record's position, if more follow. */
  next: string | undefined;
}

/** What the kernel needs to know of a collection, whatever its records are. */
export interface CollectionInfo {
  readonly name: string;
  readonly kind: CollectionKind;
  readonly recipients: readonly string[];
  readonly bookkeeping: readonly string[];
  /** Text that changes whenever the order or an index is declared otherwise. */
  readonly indexDefinition: string;
  /** The order and index keys that a stored record has. */
  listKeys(context: Context, stored: string): string[];
}

export const recordsPrefix = (prefix: string, collection: string): string => `${prefix}r/${keyPart(collection)}/`;
export const orderPrefix = (prefix: string, collection: string): string => `${prefix}o/${keyPart(collection)}/`;
export const totalKey = (prefix: string, collection: string): string => `${prefix}t/${keyPart(collection)}`;
export const serialKey = (prefix: string, collection: string): string => sequenceKey(prefix, `#${collection}`);

/** A stored value is the record's serial number, a space, and its JSON. */
export const serialOf = (stored: string): number => Number.parseInt(stored, 10);
export const jsonOf = (stored: string): string => stored.slice(stored.indexOf(" ") + 1);

/** A stored record as users see it. */
export const visibleRecord = (stored: string, isPrivate: IsPrivate | undefined): Record<string, unknown> =>
  publicFields(decodeStored<Record<string, unknown>>(jsonOf(stored)), isPrivate);

function valuesIn<T>(index: Index<T>, record: T): Id[] {
  const values = typeof index === "object" ? index.by(record) : index(record);
  if (values === null || values === undefined) return [];
  return typeof values === "object" ? values.filter((value) => value !== null && value !== undefined) : [values];
}

/** The keys of one collection, in one service and partition. */
type Prefixes = Record<"prefix" | "partition" | "records" | "order" | "indexes" | "total" | "serial", string>;

/** Records of one kind. Reads give fresh copies: a change counts only once it is `put`. */
export class Collection<T extends { id: Id }, IndexName extends string = never> implements CollectionInfo {
  readonly kind: CollectionKind;
  readonly recipients: readonly string[];
  readonly bookkeeping: readonly string[];
  readonly #indexes: Map<string, Index<T>>;
  #lastPrefixes: Prefixes | undefined;
  #lastWritten: { key: string; stored: string; listKeys: string[] } | undefined;
  #lastRead: { stored: string; record: T } | undefined;

  constructor(
    readonly name: string,
    private readonly options: CollectionOptions<T, IndexName> = {},
  ) {
    this.kind = options.kind ?? "records";
    this.recipients = options.recipients ?? [];
    this.bookkeeping = options.bookkeeping ?? [];
    this.#indexes = new Map(Object.entries<Index<T>>(options.indexes ?? {}));
  }

  get indexDefinition(): string {
    const indexes = Array.from(this.#indexes, ([name, index]) =>
      typeof index === "object" ? [name, index.by, index.order] : [name, index],
    );
    return [this.name, this.options.order, ...indexes].join();
  }

  /** Nearly every read is of the same service and partition as the one before it. */
  #prefixesFor({ prefix, partition }: Context): Prefixes {
    const last = this.#lastPrefixes;
    if (last?.prefix === prefix && last.partition === partition) return last;
    const own = this.options.shared ? "/" : `${keyPart(partition)}/`;
    this.#lastPrefixes = {
      prefix,
      partition,
      records: [recordsPrefix(prefix, this.name), own].join(""),
      order: [orderPrefix(prefix, this.name), own].join(""),
      indexes: [prefix, "i/", keyPart(this.name), "/", own].join(""),
      total: totalKey(prefix, this.name),
      serial: serialKey(prefix, this.name),
    };
    return this.#lastPrefixes;
  }

  #key(context: Context, id: Id): string {
    return this.#prefixesFor(context).records + keyPart(String(id));
  }

  #listPrefix(context: Context, where?: readonly [string, Id]): string {
    const { order, indexes } = this.#prefixesFor(context);
    return where ? `${indexes}${where[0]}/${keyPart(String(where[1]))}/` : order;
  }

  #position(record: T, serial: number, index?: Index<T>): string {
    const order = typeof index === "object" ? index.order : this.options.order;
    return order ? sortable(order(record)) + sortable(serial) : sortable(serial);
  }

  #listKeys(context: Context, record: T, serial: number): string[] {
    const position = this.#position(record, serial);
    const keys = [this.#listPrefix(context) + position];
    for (const [name, index] of this.#indexes) {
      for (const value of valuesIn(index, record)) {
        keys.push(
          this.#listPrefix(context, [name, value]) +
            (typeof index === "object" ? this.#position(record, serial, index) : position),
        );
      }
    }
    return keys;
  }

  listKeys(context: Context, stored: string): string[] {
    return this.#listKeys(context, decodeStored<T>(jsonOf(stored)), serialOf(stored));
  }

  /** A record is often written twice in a row, and need not be parsed in between. */
  #listedAs(context: Context, key: string, stored: string): string[] {
    const last = this.#lastWritten;
    if (last?.stored === stored && last.key === key) return last.listKeys;
    return this.#listKeys(context, this.#shared(stored), serialOf(stored));
  }

  #report({ tx, service, partition }: Context, id: Id, change: Change["change"], key: string, before?: string): void {
    const { kind, name: collection, options } = this;
    if (!options.incidental)
      tx.effects.push({
        type: "write",
        kind,
        collection,
        partition: options.shared ? "" : keyPart(partition),
        key,
        before,
      });
    if (kind === "private") return;
    tx.effects.push({ type: "change", service, collection, id: String(id), change, bookkeeping: kind === "log" });
  }

  /** An optional reference that is not set names no record. */
  get(context: Context, id: Id | null | undefined): T | undefined {
    if (id === null || id === undefined) return undefined;
    const stored = context.tx.get(this.#key(context, id));
    return stored === undefined ? undefined : decodeStored<T>(jsonOf(stored));
  }

  /** For a record that is only looked at: the same object for as long as it is unchanged. Never change or keep a part of it. */
  view(context: Context, id: Id | null | undefined): Readonly<T> | undefined {
    if (id === null || id === undefined) return undefined;
    const stored = context.tx.get(this.#key(context, id));
    return stored === undefined ? undefined : this.#shared(stored);
  }

  #shared(stored: string): T {
    if (this.#lastRead?.stored !== stored) this.#lastRead = { stored, record: decodeStored<T>(jsonOf(stored)) };
    return this.#lastRead.record;
  }

  /** For an id that another record refers to, whose absence would be a bug. */
  require(context: Context, id: Id | null | undefined): T {
    const record = this.get(context, id);
    if (!record) throw new Error(`${context.service} has no record ${id} in ${this.name}`);
    return record;
  }

  #relist(context: Context, id: Id, keys: string[], earlier: string[]): void {
    if (keys.length === earlier.length && keys.every((key, at) => key === earlier[at])) return;
    const stale = new Set(earlier);
    const value = keyPart(String(id));
    for (const key of stale.size === 0 ? keys : new Set(keys)) if (!stale.delete(key)) context.tx.set(key, value);
    for (const key of stale) context.tx.set(key, null);
  }

  /** Adds or replaces a record, and gives it back. */
  put<R extends T>(context: Context, record: R): R {
    const { tx } = context;
    const key = this.#key(context, record.id);
    const stored = tx.get(key);
    const text = JSON.stringify(record);
    if (stored !== undefined && jsonOf(stored) === text) return record;
    if (exceedsBytes(text, LIMITS.recordBytes)) {
      throw new LimitExceeded(`A record in ${this.name} may hold ${LIMITS.recordBytes} bytes at most.`);
    }
    if (stored === undefined && tx.count(this.#prefixesFor(context).total) > LIMITS.recordsPerCollection) {
      throw new LimitExceeded(`A session may hold ${LIMITS.recordsPerCollection} ${this.name} at most.`);
    }
    const serial = stored === undefined ? tx.count(this.#prefixesFor(context).serial) : serialOf(stored);
    const written = { key, stored: `${serial} ${text}`, listKeys: this.#listKeys(context, record, serial) };
    this.#relist(
      context,
      record.id,
      written.listKeys,
      stored === undefined ? [] : this.#listedAs(context, key, stored),
    );
    tx.set(key, written.stored);
    this.#lastWritten = written;
    this.#report(context, record.id, stored === undefined ? "added" : "changed", key, stored);
    return record;
  }

  /** Changes the stored record, not a copy that may be stale. */
  update(context: Context, id: Id, change: (record: T) => void): T {
    const record = this.require(context, id);
    change(record);
    return this.put(context, record);
  }

  delete(context: Context, id: Id): boolean {
    const key = this.#key(context, id);
    const stored = context.tx.get(key);
    if (stored === undefined) return false;
    for (const listKey of [key, ...this.listKeys(context, stored)]) context.tx.set(listKey, null);
    context.tx.count(this.#prefixesFor(context).total, -1);
    this.#report(context, id, "removed", key, stored);
    return true;
  }

  /** Where a record lies in the collection's order, or in an index's. */
  positionOf(context: Context, id: Id, index?: IndexName): string | undefined {
    const stored = context.tx.get(this.#key(context, id));
    if (stored === undefined) return undefined;
    return this.#position(decodeStored<T>(jsonOf(stored)), serialOf(stored), this.#indexes.get(index ?? ""));
  }

  /** The index that a query reads, and the value that it looks up there. */
  lookupFor({ where, match }: Query<IndexName>): readonly [IndexName, Id] | undefined {
    if (where) return where;
    for (const name in match) if (match[name] !== undefined) return [name, match[name]];
    return undefined;
  }

  /** What a record must pass, besides being under the index that is read. */
  #tests(query: Selection<T, IndexName>): ((record: T) => boolean)[] {
    const tests = query.filter ? [query.filter] : [];
    const lookedUp = query.where ? undefined : this.lookupFor(query)?.[0];
    for (const [name, wanted] of Object.entries<Id | undefined>(query.match ?? {})) {
      const index = this.#indexes.get(name);
      if (!index) throw new Error(`${this.name} has no index named ${name}`);
      if (wanted === undefined || name === lookedUp) continue;
      tests.unshift((record) => valuesIn(index, record).some((value) => String(value) === String(wanted)));
    }
    return tests;
  }

  #range(context: Context, query: Query<IndexName>): Range {
    const { reverse = false, after, min, max } = query;
    const prefix = this.#listPrefix(context, this.lookupFor(query));
    const range = { ...under(prefix), reverse };
    if (min !== undefined) range.from = prefix + sortable(min);
    if (max !== undefined) range.to = prefix + sortable(max + 1);
    return after === undefined ? range : rangeAfter(range, prefix + keyPart(after));
  }

  /** The order or index keys that a query selects, each with its record's id. */
  #walk(context: Context, query: Query<IndexName>): Iterable<[listKey: string, id: string]> {
    const range = this.#range(context, query);
    if (!query.ids) return walk(context.tx, range);
    const found = [...new Set(query.ids.map(String))].flatMap((id): [string, string][] => {
      const stored = context.tx.get(this.#key(context, id));
      const key = stored && this.listKeys(context, stored).find((own) => own >= range.from && own < range.to);
      return key ? [[key, keyPart(id)]] : [];
    });
    found.sort(([a], [b]) => (a < b ? -1 : 1));
    return range.reverse ? found.reverse() : found;
  }

  *entries(context: Context, query: Selection<T, IndexName>): Generator<[position: string, record: T]> {
    const records = this.#key(context, "");
    const tests = this.#tests(query);
    for (const [listKey, id] of this.#walk(context, query)) {
      const stored = context.tx.get(records + id);
      if (stored === undefined) continue;
      const record = decodeStored<T>(jsonOf(stored));
      if (tests.every((test) => test(record))) yield [listKey.slice(listKey.lastIndexOf("/") + 1), record];
    }
  }

  /** Reads records in order, as they are asked for: stopping early costs nothing. */
  *scan(context: Context, query: Selection<T, IndexName> = {}): Generator<T> {
    for (const [, record] of this.entries(context, query)) yield record;
  }

  all(context: Context, query: Selection<T, IndexName> = {}): T[] {
    return [...this.scan(context, query)];
  }

  /** The first record under an index's value. */
  find(context: Context, index: IndexName, value: Id): T | undefined {
    for (const record of this.scan(context, { where: [index, value] })) return record;
    return undefined;
  }

  /** Reads no record where one index answers the query. */
  count(context: Context, query: Selection<T, IndexName> = {}): number {
    const found = this.#tests(query).length > 0 ? this.entries(context, query) : this.#walk(context, query);
    let count = 0;
    for (const _ of found) count++;
    return count;
  }

  page(context: Context, query: Selection<T, IndexName> & { limit: number }): Page<T> {
    const records: T[] = [];
    let last = "";
    for (const [position, record] of this.entries(context, query)) {
      if (records.length === query.limit) return { records, next: last };
      records.push(record);
      last = position;
    }
    return { records, next: undefined };
  }
}
