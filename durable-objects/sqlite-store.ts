import { SortedMap } from "../world/store/sorted-map.ts";
import { type Batch, type Entry, lazyEntry, mergePages, type Range, type Store, under } from "../world/store/store.ts";
import { concatenate, fromUtf8, utf8 } from "../world/util/bytes.ts";
import { decodeStored } from "../world/util/json.ts";
import { BloomFilter } from "./bloom-filter.ts";

type Binding = string | number | Uint8Array;

/** The part of a Durable Object's storage that the store uses. */
export interface SqlDatabase {
  sql: { exec(query: string, ...bindings: Binding[]): { raw(): Iterable<unknown[]> } };
  transactionSync<T>(work: () => T): T;
}

/** The log is folded into the table at this size, which also bounds a session's memory and its time to wake. */
const LOG_CHARS = 256 * 1024;
/** How much of what was read from the table is kept. Most calls ask the same few things, and mostly find nothing. */
const CACHE_CHARS = 32 * 1024;
/** A statement takes 100 parameters. */
const ROWS_PER_INSERT = 50;

/** A longer value is kept in a table of its own, in parts. So no row passes 2 MB, and a page of keys stays small. */
const INLINE_CHARS = 32 * 1024;
const PART_BYTES = 1024 * 1024;
/** Stands in the main table for a value that is kept in parts. */
const IN_PARTS = new Uint8Array([0]);

const charsOf = ([key, value]: Entry): number => key.length + (value?.length ?? 0);

/**
 * Rows written are the bill, so a commit appends one row to a log, however many keys it changes. The log is mirrored
 * in memory, where it lies over the table. A short episode never makes the table at all.
 */
export class SqliteStore implements Store {
  #recent = new SortedMap();
  #logChars = 0;
  #hasLog = false;
  #hasTable = false;
  #hasParts = false;
  /** The table's keys, while every one of them was written by this instance. A new record then needs no query. */
  #tableKeys: BloomFilter | undefined;
  readonly #cache = new Map<string, Entry[]>();
  #cacheChars = 0;

  constructor(
    private readonly database: SqlDatabase,
    private readonly limits = { logChars: LOG_CHARS, inlineChars: INLINE_CHARS, partBytes: PART_BYTES },
  ) {
    this.open();
  }

  /** Reads the database afresh. Looking up a session that does not exist must not create its tables. */
  open(): void {
    const tables = this.#query("SELECT name FROM sqlite_master").flat();
    [this.#hasLog, this.#hasTable] = [tables.includes("log"), tables.includes("entries")];
    this.#hasParts = tables.includes("parts");
    this.#tableKeys = undefined;
    this.#emptyMemory();
    if (!this.#hasLog) return;
    for (const [step] of this.#query("SELECT step FROM log ORDER BY id")) this.#remember(decodeStored(String(step)));
  }

  #emptyMemory(): void {
    this.#recent = new SortedMap();
    this.#logChars = 0;
    this.#emptyCache();
  }

  #emptyCache(): void {
    this.#cache.clear();
    this.#cacheChars = 0;
  }

  #query(query: string, ...bindings: Binding[]): unknown[][] {
    return [...this.database.sql.exec(query, ...bindings).raw()];
  }

  #select(clause: string, ...keys: string[]): Entry[] {
    const question = `${keys.join(" ")} ${clause}`;
    const known = this.#cache.get(question);
    if (known) return known;
    const rows = this.#query(`SELECT key, value FROM entries WHERE ${clause}`, ...keys);
    const entries = rows.map(
      ([key, value]): Entry =>
        typeof value === "string" ? [String(key), value] : lazyEntry(String(key), () => this.#joinParts(String(key))),
    );
    if (rows.some(([, value]) => typeof value !== "string")) return entries;
    const chars = entries.reduce((total, entry) => total + charsOf(entry), question.length);
    if (chars > CACHE_CHARS / 8) return entries;
    if (this.#cacheChars > CACHE_CHARS) this.#emptyCache();
    this.#cacheChars += chars;
    this.#cache.set(question, entries);
    return entries;
  }

  /** The key may have been written since its page was read, and its new value then stands. */
  #joinParts(key: string): string | null {
    const recent = this.#recent.get(key);
    if (recent !== undefined) return recent;
    const parts = this.#query("SELECT bytes FROM parts WHERE key = ? ORDER BY part", key).flat();
    if (parts.length === 0) return this.get(key) ?? null;
    return fromUtf8(concatenate(parts.flatMap((part) => (part instanceof ArrayBuffer ? [new Uint8Array(part)] : []))));
  }

  #storeInParts(key: string, value: string): void {
    if (!this.#hasParts) {
      this.#query("CREATE TABLE parts (key TEXT, part INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (key, part))");
    }
    this.#hasParts = true;
    const bytes = utf8(value);
    for (let at = 0; at < bytes.length; at += this.limits.partBytes) {
      this.#query("INSERT INTO parts VALUES (?, ?, ?)", key, at, bytes.subarray(at, at + this.limits.partBytes));
    }
  }

  get(key: string): string | null | undefined {
    const recent = this.#recent.get(key);
    if (recent !== undefined || !this.#hasTable || this.#tableKeys?.mayHave(key) === false) return recent;
    return this.#select("key = ?", key)[0]?.[1];
  }

  page(range: Range, limit: number): Entry[] {
    const recent = this.#recent.page(range, limit);
    if (!this.#hasTable) return recent;
    const clause = `key >= ? AND key < ? ORDER BY key ${range.reverse ? "DESC" : "ASC"} LIMIT ${limit}`;
    return mergePages(recent, [...this.#select(clause, range.from, range.to)], range, limit);
  }

  commit(writes: readonly Entry[]): void {
    if (writes.length > 0) this.applyBatch({ clear: [], writes });
  }

  applyBatch(step: Batch): void {
    const { clear, copy = [], writes = [] } = step;
    const chars = writes.reduce((total, entry) => total + charsOf(entry), 0);
    const touchesTable = this.#hasTable && clear.length + copy.length > 0;
    if (this.#hasLog && !touchesTable && this.#logChars + chars <= this.limits.logChars) {
      // One statement is atomic by itself, and a savepoint around it would cost as much again.
      this.#query("INSERT INTO log (step) VALUES (?)", JSON.stringify(step));
      this.#remember(step);
      return;
    }
    try {
      this.database.transactionSync(() => {
        if (!this.#hasLog) this.#query("CREATE TABLE log (id INTEGER PRIMARY KEY, step TEXT NOT NULL)");
        if (clear.length + copy.length > 0) this.#emptyCache();
        if (copy.length > 0) this.#tableKeys = undefined;
        if (this.#hasTable) this.#clearAndCopy("entries", "value", step);
        if (this.#hasParts) this.#clearAndCopy("parts", "part, bytes", step);
        this.#remember(step);
        if (this.#logChars > this.limits.logChars) this.#shortenLog();
        else this.#query("INSERT INTO log (step) VALUES (?)", JSON.stringify(step));
      });
      this.#hasLog = true;
    } catch (error) {
      // SQLite has rolled back, and memory must follow it.
      this.open();
      throw error;
    }
  }

  #clearAndCopy(table: string, columns: string, { clear, copy = [] }: Batch): void {
    for (const { from, to } of clear.map(under))
      this.#query(`DELETE FROM ${table} WHERE key >= ? AND key < ?`, from, to);
    for (const [source, target] of copy) {
      const rows = `SELECT ? || substr(key, ${source.length + 1}), ${columns} FROM ${table} WHERE key >= ? AND key < ?`;
      this.#query(`INSERT INTO ${table} ${rows}`, target, source, under(source).to);
    }
  }

  /** Applies a step to memory alone. Its part in the table was done when it was logged. */
  #remember({ clear, copy = [], writes = [] }: Batch): void {
    const recentUnder = (prefix: string): Entry[] => this.#recent.page(under(prefix), Number.POSITIVE_INFINITY);
    const set = (key: string, value: string | null): void => {
      this.#logChars += charsOf([key, value]);
      if (value === null && !this.#hasTable) this.#recent.delete(key);
      else this.#recent.set(key, value);
    };
    for (const prefix of clear) {
      this.#logChars += prefix.length;
      for (const [key] of recentUnder(prefix)) this.#recent.delete(key);
    }
    for (const [from, to] of copy)
      for (const [key, value] of recentUnder(from)) set(to + key.slice(from.length), value);
    for (const [key, value] of writes) set(key, value);
  }

  /** A log that resets or rewrites have mostly undone starts again from what is left, so such a session needs no table. */
  #shortenLog(): void {
    const writes = [...this.#recent.entries()];
    const liveChars = writes.reduce((total, entry) => total + charsOf(entry), 0);
    this.#query("DELETE FROM log");
    if (liveChars > this.limits.logChars / 2) {
      this.#fold();
      return;
    }
    this.#query("INSERT INTO log (step) VALUES (?)", JSON.stringify({ clear: [], writes } satisfies Batch));
    this.#logChars = liveChars;
  }

  #fold(): void {
    if (!this.#hasTable) {
      this.#query("CREATE TABLE entries (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID");
      this.#tableKeys = new BloomFilter();
    }
    this.#hasTable = true;
    const rows: Binding[] = [];
    for (const [key, value] of this.#recent.entries()) {
      this.#tableKeys?.add(key);
      if (this.#hasParts) this.#query("DELETE FROM parts WHERE key = ?", key);
      const isLong = value !== null && value.length > this.limits.inlineChars;
      if (isLong) this.#storeInParts(key, value);
      if (value === null) this.#query("DELETE FROM entries WHERE key = ?", key);
      else rows.push(key, isLong ? IN_PARTS : value);
    }
    for (let at = 0; at < rows.length; at += 2 * ROWS_PER_INSERT) {
      const batch = rows.slice(at, at + 2 * ROWS_PER_INSERT);
      this.#query(
        `INSERT OR REPLACE INTO entries VALUES ${"(?, ?), ".repeat(batch.length / 2).slice(0, -2)}`,
        ...batch,
      );
    }
    this.#emptyMemory();
  }
}
