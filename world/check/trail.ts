import { CALL_COUNT, callKey, type JournalEntry } from "../calls/journal.ts";
import { type CallWrites, writesOf } from "../calls/writes.ts";
import { revealed } from "../control/route.ts";
import { refuse } from "../http/problem.ts";
import { LIMITS } from "../limits.ts";
import { publicFields } from "../records/private-fields.ts";
import type { Service } from "../services/service.ts";
import type { Session } from "../sessions/session.ts";
import { snapshotView } from "../sessions/snapshots.ts";
import { CALLS } from "../store/keys.ts";
import { rangeAfter, under, walk } from "../store/store.ts";
import { decodeStored, sameJson } from "../util/json.ts";
import { globMatches } from "../util/names.ts";
import { describeChange, type RecordChange } from "./records.ts";
import { type Sent, sentIn } from "./requests.ts";

export interface Write extends RecordChange {
  /** Whether its service lists it as harmless. */
  harmless: boolean;
  /** The credentials that it changed and that no record shows, such as `password`. */
  secrets?: string[];
}

/** A call that changed something, or one such mutation of a GraphQL request. */
export interface Step {
  call: Pick<JournalEntry, "id" | "source" | "service" | "operation">;
  sent: Sent;
  writes: Write[];
  /** What it wrote to that no diff shows, if it changed nothing that one does. */
  unseen: string[];
}

const callsBefore = ({ store }: Session, snapshot: string): number =>
  Number(snapshotView(store, snapshot).get(CALL_COUNT) ?? 0);

export function requireWholeJournal(session: Session, since: string): void {
  if (Number(session.store.get(CALL_COUNT) ?? 0) - callsBefore(session, since) <= LIMITS.journalEntries) return;
  refuse(
    409,
    `The journal keeps the last ${LIMITS.journalEntries} calls, and more were made, so calls cannot be checked. Check since a later snapshot.`,
  );
}

export function* journalSince(session: Session, since: string): Generator<JournalEntry> {
  for (const [, stored] of walk(session.store, rangeAfter(under(CALLS), callKey(callsBefore(session, since))))) {
    yield decodeStored<JournalEntry>(stored);
  }
}

const isHarmless = ({ harmless = [] }: Service, { operation }: JournalEntry, collection: string): boolean =>
  harmless.some((rule) => rule.collections.includes(collection) && globMatches(rule.operation, operation ?? ""));

type Fields = Record<string, unknown>;

const secretsChanged = (was: Fields, is: Fields, shown: Fields): string[] =>
  Object.keys(is)
    .filter((field) => !(field in shown) && !sameJson(was[field], is[field]))
    .flatMap((field) => /password|recovery|secret/.exec(field.toLowerCase()) ?? []);

/** `changes` stand in for the writes of a call that format 1 journalled, which kept only the records' ids. */
export function stepsOf(session: Session, origin: string, entry: JournalEntry, changes: RecordChange[]): Step[] {
  const kept = writesOf(session.store, entry.id);
  const parts = kept.length === 0 && entry.changes.length > 0 ? [undefined] : kept;
  return parts.flatMap((part) => stepOf(session, origin, entry, changes, part) ?? []);
}

function stepOf(
  session: Session,
  origin: string,
  entry: JournalEntry,
  changes: RecordChange[],
  kept: CallWrites | undefined,
): Step | undefined {
  const { id, source, service: name, operation } = entry;
  const service = session.world.simulators.get(name)?.service;
  if (!service) return undefined;

  const { collections, isPrivate } = service.schema;
  const written = kept?.records.flatMap(([collection, partition, was, is]) => {
    const [before, after] = [was, is].map((record) => (record ? publicFields(record, isPrivate) : undefined));
    if (!before && !after) return [];
    const record = { service: name, collection, id: String((after ?? before)?.id), ...(partition && { partition }) };
    const versions = revealed(session, origin, name, { ...(before && { before }), ...(after && { after }) });
    const secrets = was && is && after ? secretsChanged(was, is, after) : [];
    return [{ ...describeChange({ ...record, ...versions }, collections.get(collection)), secrets }];
  });
  const touched =
    written ??
    changes.filter((net) => entry.changes.some((one) => one.id === net.id && one.collection === net.collection));
  const writes = touched
    .filter(({ bookkeeping }) => !bookkeeping)
    .map((write) => ({ ...write, harmless: isHarmless(service, entry, write.collection) }));
  const rekeyed = (written ?? []).filter(({ secrets }) => secrets.length > 0).map(({ collection }) => collection);
  // An update that changes nothing may still touch its record and log an event.
  const hidden =
    writes.length > 0 || !kept ? [] : [...kept.private, ...rekeyed, ...(touched.length > 0 ? [] : kept.logs)];
  const unseen = hidden.filter((collection) => !isHarmless(service, entry, collection));
  if (writes.length + unseen.length === 0) return undefined;
  return { call: { id, source, service: name, operation }, sent: sentIn(entry), writes, unseen };
}
