import { type Context, nextNumber } from "../context.ts";
import { first, keyPart, type Readable, sortable, under } from "../store/store.ts";
import type { Transaction } from "../store/transaction.ts";
import { decodeStored } from "../util/json.ts";

export interface StoredJob {
  name: string;
  subject: string;
  at: number;
  partition: string;
}

export interface DueJob extends StoredJob {
  key: string;
}

/** The world's own clock drives this timeline. A simulator drives any other itself, as for a Stripe test clock. */
const WORLD_TIMELINE = "";

export const jobsPrefix = (prefix: string): string => `${prefix}j/`;
const queuePrefix = (prefix: string, timeline: string): string => `${jobsPrefix(prefix)}${keyPart(timeline)}/`;
export const jobPointerKey = (prefix: string, { name, partition, subject }: Omit<StoredJob, "at">): string =>
  `${prefix}p/${name}/${keyPart(partition)}/${keyPart(subject)}`;

/** Work that waits for an instant. A subject, usually a record's id, has at most one pending job of a name. */
export class Job {
  constructor(
    readonly name: string,
    readonly run: (context: Context, subject: string) => void,
  ) {}

  /** Replaces the subject's pending job. An instant in the past means now. */
  schedule(context: Context, subject: string, at: number, timeline = WORLD_TIMELINE): void {
    this.cancel(context, subject);
    const job: StoredJob = { name: this.name, subject, at: Math.max(at, context.now), partition: context.partition };
    const queue = queuePrefix(context.prefix, timeline);
    const key = queue + sortable(job.at) + sortable(nextNumber(context, "#jobs"));
    context.tx.jobsChanged = true;
    if (key < (context.tx.emptyUntil.get(queue) ?? "")) context.tx.emptyUntil.delete(queue);
    context.tx.write(key, job);
    context.tx.set(jobPointerKey(context.prefix, job), key);
  }

  cancel(context: Context, subject: string): void {
    const pointer = jobPointerKey(context.prefix, { name: this.name, partition: context.partition, subject });
    const key = context.tx.get(pointer);
    if (key === undefined) return;
    context.tx.jobsChanged = true;
    context.tx.set(key, null);
    context.tx.set(pointer, null);
  }
}

export function nextJob(tx: Transaction, prefix: string, timeline = WORLD_TIMELINE): DueJob | undefined {
  const queue = queuePrefix(prefix, timeline);
  const entry = first(tx, { ...under(queue), from: tx.emptyUntil.get(queue) ?? queue });
  return entry && { ...decodeStored<StoredJob>(entry[1]), key: entry[0] };
}

/** The last job on the world's timeline that is due by an instant. */
export function lastJobBy(source: Readable, prefix: string, instant: number): StoredJob | undefined {
  const from = queuePrefix(prefix, WORLD_TIMELINE);
  const entry = first(source, { from, to: from + sortable(instant + 1), reverse: true });
  return entry && decodeStored<StoredJob>(entry[1]);
}

/** Takes the first job off its queue. */
export function dequeue({ tx, prefix }: Context, job: DueJob): void {
  tx.emptyUntil.set(job.key.slice(0, job.key.lastIndexOf("/") + 1), `${job.key} `);
  tx.jobsChanged = true;
  tx.set(job.key, null);
  tx.set(jobPointerKey(prefix, job), null);
}
