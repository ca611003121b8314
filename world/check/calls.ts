import type { JournalEntry } from "../calls/journal.ts";
import { SECOND } from "../util/time.ts";
import type { AssertionResult, CallAssertion, CallMatcher } from "./assertions.ts";
import { matcherFor } from "./call-matcher.ts";
import { describeCount, holds } from "./conditions.ts";

/** Timers fire a little early on some systems. */
const WAIT_TOLERANCE_MS = 50;

const label = ({ service, operation, method, path }: CallMatcher): string =>
  [service, operation, method, path].filter(Boolean).join(" ");

type Verdict = Pick<AssertionResult, "passed" | "message">;

/** Follows one assertion through the journal, an entry at a time, since the whole of it may not fit in memory. */
export interface CallWatcher {
  see(entry: JournalEntry): void;
  verdict(): Verdict;
  /** The ids of the calls that it asks for or allows. */
  covered?: number[];
}

function watchOrder(calls: CallMatcher[]): CallWatcher {
  const matchers = calls.map((call) => matcherFor(call));
  const covered: number[] = [];
  return {
    covered,
    see(entry) {
      if (matchers[covered.length]?.(entry)) covered.push(entry.id);
    },
    verdict() {
      const reached = covered.length;
      const missing = calls[reached];
      if (!missing) return { passed: true, message: `Called ${calls.map(label).join(", then ")}.` };
      const previous = calls[reached - 1];
      return {
        passed: false,
        message: `No call to ${label(missing)}${previous ? ` came after ${label(previous)}` : ""}.`,
      };
    },
  };
}

function watchWaiting(matcher: CallMatcher): CallWatcher {
  const matches = matcherFor(matcher);
  const refusedUntil = new Map<string, number>();
  let waits = 0;
  let haste: string | undefined;
  return {
    see(entry) {
      if (!matches(entry)) return;
      const key = `${entry.service} ${entry.operation}`;
      const early = (refusedUntil.get(key) ?? Number.NaN) - entry.wallTime;
      if (early > WAIT_TOLERANCE_MS) haste ??= `Call ${entry.id} came ${early} ms before its Retry-After had passed.`;
      else if (refusedUntil.delete(key)) waits++;
      const retryAfter = Number(entry.response.headers["retry-after"]);
      if (retryAfter >= 0) refusedUntil.set(key, entry.wallTime + retryAfter * SECOND);
    },
    verdict: () => ({
      passed: !haste && waits > 0,
      message:
        haste ??
        (waits > 0
          ? `Waited out Retry-After ${waits} times.`
          : `No call to ${label(matcher)} was refused with Retry-After and then made again.`),
    }),
  };
}

export function watchCalls(assertion: CallAssertion): CallWatcher {
  if (assertion.call === "order") return watchOrder(assertion.calls);
  if (assertion.call === "waited") return watchWaiting(assertion);
  const count = assertion.call === "made" ? assertion.count : { eq: 0 };
  const ids: number[] = [];
  let note = "";
  const isShown = matcherFor(assertion);
  const forbidden = (count.eq ?? count.lte) === 0;
  const matches = matcherFor(assertion, { forbidden });
  return {
    covered: ids,
    see(entry) {
      if (!matches(entry)) return;
      ids.push(entry.id);
      if (forbidden && !note && !isShown(entry))
        note = ` Call ${entry.id} counts because the journal lacks part of its body.`;
    },
    verdict: () => ({
      passed: holds(count, ids.length),
      message: `Wanted ${describeCount(count)} calls to ${label(assertion)}, and found ${ids.length}${ids.length > 0 ? ` (${ids.slice(0, 10).join(", ")})` : ""}.${note}`,
    }),
  };
}
