import { jsonOf } from "../records/collection.ts";
import { WRITES } from "../store/keys.ts";
import { type Readable, sortable } from "../store/store.ts";
import type { Effect, Transaction } from "../store/transaction.ts";
import { decodeStored } from "../util/json.ts";

type Fields = Record<string, unknown>;

/** What one call, or one mutation in it, did to records, kept so that a check can judge a write that a later one hides. */
export interface CallWrites {
  records: [collection: string, partition: string, before: Fields | null, after: Fields | null][];
  /** The private collections and the logs that it wrote to. */
  private: string[];
  logs: string[];
}

export const writesKey = (callId: number): string => WRITES + sortable(callId);

type WriteEffect = Extract<Effect, { type: "write" }>;

function writesByMutation(effects: readonly Effect[]): WriteEffect[][] {
  const groups: WriteEffect[][] = [[]];
  for (const effect of effects) {
    if (effect.type === "mutation") groups.push([]);
    else if (effect.type === "write") groups.at(-1)?.push(effect);
  }
  return groups.filter((group) => group.length > 0);
}

const recordText = (stored: string | undefined): string => (stored === undefined ? "null" : jsonOf(stored));

/**
 * Records are joined as the text that they are stored in, so that a call parses none of them for this. `earliest` has
 * each record as the next mutation found it, and gets each as this one did.
 */
function encodeWrites(tx: Transaction, writes: WriteEffect[], earliest: Map<string, string>): string {
  const records = new Map<string, string>();
  const hidden = { private: new Set<string>(), log: new Set<string>() };
  for (const { kind, collection, partition, key, before } of writes) {
    if (kind !== "records") hidden[kind].add(collection);
    if (kind !== "records" || records.has(key)) continue;
    const [was, is] = [recordText(before), earliest.get(key) ?? recordText(tx.get(key))];
    records.set(key, `[${JSON.stringify(collection)},${JSON.stringify(partition)},${was},${is}]`);
    earliest.set(key, was);
  }
  const names = JSON.stringify({ private: [...hidden.private], logs: [...hidden.log] });
  return `{"records":[${[...records.values()].join()}],${names.slice(1)}`;
}

export function keepWrites(tx: Transaction, callId: number): void {
  const earliest = new Map<string, string>();
  const lastFirst = writesByMutation(tx.effects).reverse();
  const texts = lastFirst.map((writes) => encodeWrites(tx, writes, earliest)).reverse();
  if (texts.length > 0) tx.set(writesKey(callId), texts.length === 1 ? texts.join() : `[${texts.join()}]`);
}

/** One for each mutation of the call that wrote anything. */
export function writesOf(store: Readable, callId: number): CallWrites[] {
  const stored = store.get(writesKey(callId));
  return stored ? [decodeStored<CallWrites | CallWrites[]>(stored)].flat() : [];
}
