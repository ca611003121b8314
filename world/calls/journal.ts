import type { Context } from "../context.ts";
import type { FaultHit } from "../faults/rules.ts";
import { type ApiRequest, bodyText, type Chunk, type HeaderMap, mediaType, type Reply } from "../http/messages.ts";
import { LIMITS } from "../limits.ts";
import type { StoredJob } from "../records/jobs.ts";
import { CALLS } from "../store/keys.ts";
import { sortable } from "../store/store.ts";
import type { Change, Transaction } from "../store/transaction.ts";
import { exceedsBytes, fromUtf8, utf8 } from "../util/bytes.ts";
import { messageOf } from "../util/json.ts";
import { iso } from "../util/time.ts";
import { redact, type Secrets } from "./redact.ts";
import { keepWrites, writesKey } from "./writes.ts";

/** One call, with its answer and all that it changed. */
export interface JournalEntry {
  id: number;
  /** `api` for a provider's API, `action` for the outside world, `script` for a task's people, and `job` for a job that failed. */
  source: "api" | "action" | "script" | "job";
  /** Simulated time. */
  at: string;
  /** Real time, in milliseconds. */
  wallTime: number;
  service: string;
  operation: string | null;
  /** The further operations of a GraphQL request that holds several. */
  otherOperations?: string[] | undefined;
  request: { method: string; path: string; query: string; headers: HeaderMap; body: string };
  /** The status is 0 where a fault closed the connection. */
  response: { status: number; headers: HeaderMap; body: string };
  /** How a service made from a spec, or one with handlers, came by its answer. */
  answer?: string | undefined;
  /** The fault that decided the answer, and all that touched it. */
  fault: FaultHit | null;
  faults: FaultHit[];
  changes: Change[];
  /** What the call used that is not simulated. */
  unsupported: string[];
  notes: string[];
}

export const CALL_COUNT = `${CALLS.slice(0, -1)}#`;
export const callKey = (id: number): string => CALLS + sortable(id);
export const comingCallNumber = (tx: Transaction): number => Number(tx.get(CALL_COUNT) ?? 0) + 1;
export const nextCallNumber = (tx: Transaction): number => tx.count(CALL_COUNT);

const TRANSPORT_HEADER = /^(host|connection|content-length|accept-encoding|cf-|mf-|sec-|x-forwarded-|x-real-ip)/;
const MAX_CHANGES = 500;

function keptHeaders(headers: HeaderMap): HeaderMap {
  const kept: HeaderMap = {};
  for (const name in headers) if (!TRANSPORT_HEADER.test(name)) kept[name] = String(headers[name]).slice(0, 2048);
  return kept;
}

const BINARY = /^(image|audio|video)\/|octet-stream|x-git-|zip|pdf|rfc822/;

/** Whether the journal holds only the start of this body. */
export const isCutShort = (body: string): boolean => /\[\d+ more (bytes|characters)\]$/.test(body.slice(-40));

/** `text` is asked for only if the body is small enough to keep whole. */
function keptBody(context: Context, headers: HeaderMap, body: Chunk, text: () => string): string {
  if (body.length === 0) return "";
  if (BINARY.test(mediaType(headers))) return `[${body.length} bytes]`;
  const limit = LIMITS.journalBodyBytes;
  if (!exceedsBytes(body, limit)) return text();
  const bytes = typeof body === "string" ? utf8(body) : body;
  return `${context.conceal(fromUtf8(bytes.subarray(0, limit)))}[${bytes.length - limit} more bytes]`;
}

/** A record's net change in this transaction: one that was added and then changed is just added. */
function netChanges(tx: Transaction): Change[] {
  if (tx.effects.length === 0) return [];
  const changes = new Map<string, Change>();
  for (const effect of tx.effects) {
    if (effect.type !== "change") continue;
    const { service, collection, id, change } = effect;
    const key = `${collection}/${id}`;
    const added = changes.get(key)?.change === "added";
    if (added && change === "removed") changes.delete(key);
    else if (!added) changes.set(key, { service, collection, id, change });
  }
  return [...changes.values()].slice(0, MAX_CHANGES);
}

export interface Exchange {
  source: JournalEntry["source"];
  operation: string | undefined;
  request: Omit<ApiRequest, "pathParams" | "originalPath">;
  reply: Reply;
  faults?: FaultHit[];
  secrets?: Secrets | undefined;
}

/** Writes the entry for `context.callNumber`, with whatever the transaction has done so far. */
export function journal(context: Context, { source, operation, request, reply, faults = [], secrets }: Exchange): void {
  const { tx, callNumber } = context;
  const { method, path, query, headers } = request;
  const [others, unsupported, notes]: [string[], string[], string[]] = [[], [], []];
  for (const effect of tx.effects) {
    if (effect.type === "operation" && effect.id !== operation) others.push(effect.id);
    else if (effect.type === "unsupported") unsupported.push(effect.what);
    else if (effect.type === "note") notes.push(effect.text);
  }
  const kept = redact(
    {
      method,
      path,
      query,
      headers: keptHeaders(headers),
      body: keptBody(context, headers, request.body, () => request.text),
    },
    {
      status: reply.status,
      headers: reply.headers,
      body: keptBody(context, reply.headers, reply.body, () => bodyText(reply)),
    },
    secrets,
  );
  const entry: JournalEntry = {
    id: callNumber,
    source,
    at: iso(context.now),
    wallTime: context.wallTime,
    service: context.service,
    operation: operation ?? null,
    otherOperations: others.length > 0 ? others : undefined,
    request: kept.request,
    response: kept.response,
    answer: reply.headers["worldlet-answer"],
    fault: faults.at(-1) ?? null,
    faults,
    changes: source === "job" ? [] : netChanges(tx),
    unsupported,
    notes,
  };
  tx.write(callKey(callNumber), entry);
  if (source !== "job" && tx.effects.length > 0) keepWrites(tx, callNumber);
  const oldest = callNumber - LIMITS.journalEntries;
  if (oldest > 0) for (const key of [callKey(oldest), writesKey(oldest)]) tx.set(key, null);
}

export function journalFailedJob(context: Context, job: StoredJob, error: unknown): void {
  journal(
    { ...context, now: job.at, callNumber: nextCallNumber(context.tx) },
    {
      source: "job",
      operation: job.name,
      request: { method: "JOB", path: job.subject, query: "", headers: {}, body: new Uint8Array(), text: "" },
      reply: { status: 500, headers: {}, body: messageOf(error) },
    },
  );
}
