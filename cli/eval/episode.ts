import { setTimeout as sleep } from "node:timers/promises";
import type { Episode } from "../../client/episode.ts";
import type { Judge } from "../../client/judge.ts";
import { keepAlive } from "../../client/keep-alive.ts";
import { WorldletError } from "../../client/transport.ts";
import type { Worldlet } from "../../client/worldlet.ts";
import type { Watchdog } from "../../node/watchdog.ts";
import type { JournalEntry } from "../../world/calls/journal.ts";
import type { EpisodeResult } from "../../world/episodes/result.ts";
import { drawVariables } from "../../world/episodes/task.ts";
import { decodeStored, messageOf } from "../../world/util/json.ts";
import { Random } from "../../world/util/random.ts";
import { SECOND } from "../../world/util/time.ts";
import { sessionEnv, startIntercepting } from "../child.ts";
import { type AgentRun, runAgent } from "./agent.ts";
import { type TaskFile, toInput } from "./task.ts";

export interface Attempt {
  task: TaskFile;
  /** From 1. */
  attempt: number;
  seed: number;
}

export interface Trace {
  durationMs: number;
  stderr: string;
  calls: JournalEntry[];
}

export interface RunSettings {
  worldlet: Worldlet;
  version: string;
  agent: string;
  judge: Judge | undefined;
  timeoutMs: number | undefined;
  intercept: boolean | undefined;
  offline: boolean | undefined;
  signal: AbortSignal;
  watchdog: Watchdog;
}

const GRADING_PAUSES = [SECOND, 5 * SECOND];

export const attemptOf = (task: TaskFile, attempt: number, baseSeed: number): Attempt => ({
  task,
  attempt,
  seed: new Random(`${baseSeed}/${task.id}/${attempt}`).integer(1, 2 ** 31 - 1),
});

export const begin = (worldlet: Worldlet, { task, seed }: Attempt): Promise<Episode> =>
  worldlet.episodes.create(toInput(task), { seed });

/** Fails for a task that the server refuses, before any agent is paid to attempt it. */
export async function rehearse(worldlet: Worldlet, attempt: Attempt): Promise<void> {
  try {
    await (await begin(worldlet, attempt)).session.delete();
  } catch (error) {
    throw new Error(`${attempt.task.file}: ${messageOf(error)}`);
  }
}

/** An episode that cannot be graded counts as failed, so a passing fault of the network gets more tries. */
async function persistently<T>(work: () => Promise<T>, pauses = GRADING_PAUSES): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isPassing = error instanceof WorldletError && (error.status === 0 || error.status >= 502);
    if (!isPassing || pauses.length === 0) throw error;
    await sleep(pauses[0]);
    return persistently(work, pauses.slice(1));
  }
}

function labelsOf(calls: JournalEntry[]): Pick<EpisodeResult, "unsupported" | "crashes"> {
  const crashed = calls.filter(({ source, response }) => source === "job" || response.headers["worldlet-crash"]);
  return {
    unsupported: [...new Set(calls.flatMap((call) => call.unsupported.map((what) => `${call.service} ${what}`)))],
    crashes: [...new Set(crashed.map(({ service, operation }) => `${service} ${operation}`))],
  };
}

type Verdict = Omit<EpisodeResult, "task" | "attempt" | "seed" | "variables" | "version">;

async function verdictOn(episode: Episode, run: AgentRun, trace: Trace, { judge }: RunSettings): Promise<Verdict> {
  const { exitCode, timedOut, stdout } = run;
  const failure = {
    outcome: timedOut ? "timeout" : "failed",
    passed: false,
    score: 0,
    prompt: episode.prompt,
    exitCode,
  } as const;
  try {
    const { passed, score, results, collateral, answer } = await persistently(() => episode.grade(stdout, { judge }));
    trace.calls = await persistently(() => episode.session.calls());
    const earned = timedOut ? {} : ({ outcome: passed ? "passed" : "failed", passed, score } as const);
    return { ...failure, ...earned, answer: answer?.trim(), ...labelsOf(trace.calls), results, collateral };
  } catch (error) {
    return { ...failure, answer: stdout.trim(), error: `It could not be graded: ${messageOf(error)}` };
  }
}

/** Runs the agent in an episode that has begun, and grades it. It throws only before the agent has started. */
export async function attemptEpisode(
  episode: Episode,
  task: TaskFile,
  settings: RunSettings,
): Promise<{ verdict: Verdict; trace: Trace }> {
  const { worldlet, intercept, offline, signal, watchdog } = settings;
  const { session, prompt } = episode;
  signal.throwIfAborted();
  using interceptor = intercept ? await startIntercepting(worldlet, session, { offline }) : undefined;
  const env = {
    ...sessionEnv(session, interceptor),
    WORLDLET_TASK: task.id,
    WORLDLET_PROMPT: prompt,
    WORLDLET_NOW: episode.now,
    WORLDLET_MCP_URL: session.mcpUrl,
    WORLDLET_SERVICES: JSON.stringify(session.services),
  };
  const stopRenewing = keepAlive(session);
  try {
    const startedAt = performance.now();
    const timeoutMs = settings.timeoutMs ?? task.timeout;
    const run = await runAgent(settings.agent, { env, input: prompt, timeoutMs, signal, watchdog });
    const trace: Trace = { durationMs: Math.round(performance.now() - startedAt), stderr: run.stderr, calls: [] };
    signal.throwIfAborted();
    return { verdict: await verdictOn(episode, run, trace, settings), trace };
  } finally {
    stopRenewing();
  }
}

/** A session's address and id differ in each run, and would keep two runs' results from being equal. */
function withoutAddress(verdict: Verdict, { url, id }: Episode["session"]): Verdict {
  const text = JSON.stringify(verdict)
    .replaceAll(url, "{session.url}")
    .replaceAll(encodeURIComponent(url), "{session.url}")
    .replaceAll(id, "{session.id}");
  return decodeStored<Verdict>(text);
}

export async function runEpisode(
  wanted: Attempt,
  settings: RunSettings,
): Promise<{ result: EpisodeResult; trace: Trace }> {
  const { task, attempt, seed } = wanted;
  const known = { task: task.id, attempt, seed, variables: drawVariables(task, seed), version: settings.version };
  let episode: Episode | undefined;
  try {
    episode = await begin(settings.worldlet, wanted);
    const { verdict, trace } = await attemptEpisode(episode, task, settings);
    return { result: { ...known, ...withoutAddress(verdict, episode.session) }, trace };
  } catch (error) {
    return {
      result: { ...known, outcome: "infrastructure", passed: false, score: 0, error: messageOf(error) },
      trace: { durationMs: 0, stderr: "", calls: [] },
    };
  } finally {
    // If the server cannot be reached, the session's own expiry removes it.
    await episode?.session.delete().catch(() => {});
  }
}
