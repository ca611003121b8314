import { z } from "zod";
import { CALL_COUNT, callKey, type JournalEntry } from "../calls/journal.ts";
import { recordAssertion } from "../check/assertions.ts";
import { requireSound } from "../check/index.ts";
import { requireKnownPaths } from "../check/paths.ts";
import { fits } from "../check/records.ts";
import { stepsOf } from "../check/trail.ts";
import { Refusal } from "../http/messages.ts";
import { setupCall } from "../sessions/options.ts";
import type { Session } from "../sessions/session.ts";
import { runSteps } from "../sessions/setup.ts";
import { EPISODE, PEOPLE } from "../store/keys.ts";
import { duration } from "../util/time.ts";
import type { StoredEpisode } from "./episode.ts";

/** Something that another person does during an episode. */
export const person = z.strictObject({
  when: recordAssertion.optional().describe("A write of the agent's that they react to. Its `as` names the record"),
  after: duration.default(0).describe("From that write, or else from the start"),
  times: z.number().int().min(1).max(100).default(1),
  steps: z.array(setupCall).min(1).max(100),
});

export type Person = z.output<typeof person>;

interface Progress {
  /** The last call that they have seen. */
  seen: number;
  /** How often each has been set off. */
  counts: number[];
  pending: { at: number; who: number; named: Record<string, unknown> }[];
}

export async function requireSoundPeople(session: Session, people: Person[]): Promise<void> {
  for (const [at, { when, steps }] of people.entries()) {
    for (const [index, { service }] of steps.entries())
      await session.services.loadForField(`people.${at}.steps.${index}.service`, service);
    if (!when) continue;
    await requireSound(session, when, `people.${at}.when`);
    await requireKnownPaths(session, await session.services.load(when.service), when, [], `people.${at}.when`);
  }
}

/** Shows the people the agent's newest calls, and gives what they are to do, the earliest first. */
function notice(session: Session, { people, startedAt }: StoredEpisode): Progress {
  const view = session.world.view();
  const progress = view.read<Progress>(PEOPLE) ?? {
    seen: 0,
    counts: [],
    pending: people.flatMap(({ when, after }, who) => (when ? [] : [{ at: startedAt + after, who, named: {} }])),
  };
  for (const last = Number(view.get(CALL_COUNT) ?? 0); progress.seen < last; ) {
    const entry = view.read<JournalEntry>(callKey(++progress.seen));
    if (entry?.source !== "api") continue;
    const writes = stepsOf(session, session.meta.origin, entry, []).flatMap((step) => step.writes);
    for (const [who, { when, after, times }] of people.entries()) {
      const count = progress.counts[who] ?? 0;
      const write = when && count < times ? writes.find((one) => !one.harmless && fits(when, one)) : undefined;
      if (!when || !write) continue;
      progress.counts[who] = count + 1;
      const named = when.as ? { [when.as]: write.after ?? write.before } : {};
      progress.pending.push({ at: Date.parse(entry.at) + after, who, named });
    }
  }
  progress.pending.sort((a, b) => a.at - b.at);
  return progress;
}

/** Has the task's people do all that is due by an instant, each at its own time. */
export async function runPeople(session: Session, until = session.world.now()): Promise<void> {
  const episode = session.world.view().read<StoredEpisode>(EPISODE);
  while (episode?.people.length) {
    const progress = notice(session, episode);
    const due = progress.pending[0] && progress.pending[0].at <= until ? progress.pending.shift() : undefined;
    session.store.commit([[PEOPLE, JSON.stringify(progress)]]);
    if (!due) return;
    await session.scheduler.advanceTo(due.at);
    try {
      await runSteps(session, episode.people[due.who]?.steps ?? [], { named: due.named, source: "script" });
    } catch (error) {
      // The agent may have made a reply impossible, as by archiving the channel. Then there is none.
      if (!(error instanceof Refusal)) throw error;
    }
  }
}
