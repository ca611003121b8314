import { refuse } from "../http/problem.ts";
import { LIMITS } from "../limits.ts";
import { iso, SECOND } from "../util/time.ts";
import type { Session } from "./session.ts";

/** If the session dies with a delivery in flight, an alarm sends it again this much later. */
const REDELIVERY_MS = 3 * SECOND;

/** Moves a session's time, runs the jobs on the way, and has the session woken when more is due. */
export class Scheduler {
  #wakesAt = Number.POSITIVE_INFINITY;

  constructor(private readonly session: Session) {}

  /** Whether `catchUp` would find nothing to do. */
  get isCaughtUp(): boolean {
    const { meta, world } = this.session;
    for (const name in meta.presets) if (!world.simulators.has(name)) return false;
    return world.nextJobAt() > world.now();
  }

  /** Runs the jobs that are due, of every service that the session has ever used. */
  async catchUp(): Promise<void> {
    const { meta, world, services } = this.session;
    for (const name in meta.presets) if (!world.simulators.has(name)) await services.load(name);
    const now = world.now();
    if (world.nextJobAt() <= now) await this.advanceTo(now);
  }

  /** Moves the clock through the jobs on the way, in slices, so that other sessions are served meanwhile. */
  async advanceTo(target: number): Promise<void> {
    const { world, host, interrupted } = this.session;
    for (let ran = world.runJobs(target); world.nextJobAt() <= target; ran += world.runJobs(target)) {
      if (ran >= LIMITS.jobsPerAdvance) {
        refuse(422, `The clock stopped at ${iso(world.now())}, after ${ran} jobs. Advance again to go on from there.`);
      }
      this.scheduleWork();
      await host.pause();
      if (interrupted.aborted) refuse(409, "The session was reset or deleted while its clock was advancing.");
    }
    if (target > world.now()) world.transact((tx) => world.moveClock(tx, target));
  }

  /** Starts the deliveries that are due, and asks to be woken for whatever comes next. */
  scheduleWork(): void {
    const { world, host, meta, courier, ended } = this.session;
    if (ended) return;
    const nextDue = Math.min(courier.dispatch(), world.nextJobAt());
    let wakeAt = meta.expiresAt;
    if (courier.busy) wakeAt = Math.min(wakeAt, host.wallTime() + REDELIVERY_MS);
    if (Number.isFinite(nextDue)) {
      const untilDue = nextDue - world.now();
      // A manual clock's tick can bring a job due too, and its webhook should not wait for the next call.
      if (meta.settings.clock.mode === "real" || untilDue <= 0) wakeAt = Math.min(wakeAt, host.wallTime() + untilDue);
    }
    if (wakeAt >= this.#wakesAt) return;
    this.#wakesAt = wakeAt;
    host.wakeAt(wakeAt);
  }

  /** The alarm has gone off, so there is none now. */
  async wake(): Promise<void> {
    this.#wakesAt = Number.POSITIVE_INFINITY;
    await this.catchUp();
  }
}
