import { journalFailedJob } from "./calls/journal.ts";
import type { Context, CryptoPort, ZlibPort } from "./context.ts";
import type { Handles } from "./http/handles.ts";
import { LIMITS } from "./limits.ts";
import { noteChangedKeys } from "./records/changed-keys.ts";
import { type DueJob, dequeue, nextJob } from "./records/jobs.ts";
import type { Simulator } from "./services/simulator.ts";
import type { WorldSettings } from "./sessions/options.ts";
import { CLOCK, SEED, servicePrefix } from "./store/keys.ts";
import type { Batch, Readable, Store } from "./store/store.ts";
import { Transaction } from "./store/transaction.ts";
import { own } from "./util/json.ts";

const NO_SETTINGS = {};

export interface WorldHost {
  crypto: CryptoPort;
  zlib: ZlibPort;
  wallTime(): number;
  /** A simulator threw something that it did not mean to. */
  reportCrash(error: unknown): void;
}

/** Records, clock and jobs over a store. It is synchronous, and knows nothing of sessions or the network. */
export class World {
  readonly simulators = new Map<string, Simulator>();
  readonly presets = new Map<string, Readable>();
  /** Undefined until it is looked up. */
  #nextJob: { job?: DueJob; service: string } | undefined;

  constructor(
    readonly store: Store,
    readonly settings: WorldSettings,
    readonly host: WorldHost,
    private readonly session: { handles(service: string): Handles; committed(tx: Transaction): void },
  ) {}

  install(simulator: Simulator, preset?: Readable): void {
    this.simulators.set(simulator.profile.name, simulator);
    if (preset) this.presets.set(simulator.profile.name, preset);
    this.#nextJob = undefined;
  }

  /** To be called when what is mounted under a name has changed. */
  uninstall(service: string): void {
    this.simulators.delete(service);
    this.presets.delete(service);
    this.#nextJob = undefined;
  }

  /** Clears or copies whole prefixes, which no transaction can. */
  applyBatch(batch: Batch): void {
    this.store.applyBatch(batch);
    this.#nextJob = undefined;
  }

  /** A transaction for reading: it is never committed. */
  view(): Transaction {
    return new Transaction(this.store, this.presets);
  }

  transact<T>(work: (tx: Transaction) => T): T {
    const tx = this.view();
    const result = work(tx);
    const writes = tx.writes();
    const changedRecords = tx.effects.some(({ type }) => type === "change");
    if (writes.length > 0)
      this.store.commit(changedRecords ? writes.concat(noteChangedKeys(this.store, writes)) : writes);
    if (tx.jobsChanged) this.#nextJob = undefined;
    this.session.committed(tx);
    return result;
  }

  /** A manual clock stores its instant, and a real one its distance from the wall clock. */
  now(tx: Readable = this.store): number {
    const { mode, start, offset } = this.settings.clock;
    return mode === "real" ? this.host.wallTime() + Number(tx.get(CLOCK) ?? offset) : Number(tx.get(CLOCK) ?? start);
  }

  /** The clock never runs backwards. */
  moveClock(tx: Transaction, to: number): void {
    if (to <= this.now(tx)) return;
    tx.set(CLOCK, String(this.settings.clock.mode === "real" ? to - this.host.wallTime() : to));
  }

  context(
    tx: Transaction,
    service: string,
    { concealDecoded: conceal, reveal } = this.session.handles(service),
    callNumber = 0,
  ): Context {
    const now = this.now(tx);
    return {
      service,
      now,
      worldNow: now,
      company: this.settings.company,
      clockMode: this.settings.clock.mode,
      wallTime: this.host.wallTime(),
      partition: "",
      seed: tx.get(SEED) ?? String(this.settings.seed),
      strict: this.settings.auth === "strict",
      onUnsupported: this.settings.unsupported,
      settings: own(this.settings.settings ?? {}, service) ?? NO_SETTINGS,
      callNumber,
      crypto: this.host.crypto,
      zlib: this.host.zlib,
      reveal,
      conceal,
      tx,
      prefix: servicePrefix(service),
    };
  }

  /** Ties go to the service first by name, not to the one that was loaded first. */
  #earliestJob(tx: Transaction): { job?: DueJob; service: string } {
    let earliest: { job?: DueJob; service: string } = { service: "" };
    for (const service of [...this.simulators.keys()].sort()) {
      const job = nextJob(tx, servicePrefix(service));
      if (job && (!earliest.job || job.at < earliest.job.at)) earliest = { job, service };
    }
    return earliest;
  }

  nextJobAt(): number {
    this.#nextJob ??= this.#earliestJob(this.view());
    return this.#nextJob.job?.at ?? Number.POSITIVE_INFINITY;
  }

  /** Runs one slice of the jobs that are due by an instant, moving the clock with them. Gives how many ran. */
  runJobs(until: number): number {
    if (this.nextJobAt() > until) return 0;
    return this.transact((tx) => {
      let count = 0;
      for (; count < LIMITS.jobsPerSlice; count++) {
        const { job, service } = this.#earliestJob(tx);
        if (!job || job.at > until) break;
        this.moveClock(tx, job.at);
        const context = { ...this.context(tx, service), worldNow: job.at };
        dequeue(context, job);
        try {
          tx.attempt(() => this.simulators.get(service)?.service.schema.runJob(context, job));
        } catch (error) {
          this.host.reportCrash(error);
          journalFailedJob(context, job, error);
        }
      }
      return count;
    });
  }
}
