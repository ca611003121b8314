import { visibleCollections } from "../control/inspection.ts";
import { revealed } from "../control/route.ts";
import { refuseField } from "../http/problem.ts";
import { diffSince } from "../records/diff.ts";
import type { Session } from "../sessions/session.ts";
import { ANSWER } from "../store/keys.ts";
import { unknownName } from "../util/names.ts";
import { checkAnswer, checkWording } from "./answers.ts";
import {
  type Assertion,
  type AssertionResult,
  type CheckRequest,
  type CheckResult,
  isOptional,
  type RecordAssertion,
} from "./assertions.ts";
import { requireSoundMatcher } from "./call-matcher.ts";
import { type CallWatcher, watchCalls } from "./calls.ts";
import { holds, requireSoundPatterns } from "./conditions.ts";
import { findCollateral } from "./exclusive.ts";
import { NamedRecords } from "./named-records.ts";
import { requireKnownPaths } from "./paths.ts";
import { attributed, checkRecords, describeChange, type RecordChange } from "./records.ts";
import { journalSince, requireWholeJournal, type Step, stepsOf } from "./trail.ts";

/** Whether doing nothing meets it. In an exclusive check, that must earn no part of the score. */
const onlyForbids = (assertion: Assertion): boolean =>
  "count" in assertion ? holds(assertion.count, 0) : "call" in assertion && assertion.call === "never";

/** An assertion that names something which does not exist could pass for ever, so it is an error. */
export async function requireSound(session: Session, assertion: Assertion, field: string): Promise<void> {
  if ("change" in assertion) {
    const known = visibleCollections(await session.services.loadForField(`${field}.service`, assertion.service));
    if (!known.includes(assertion.collection))
      refuseField(`${field}.collection`, unknownName("collection", assertion.collection, known));
    requireSoundPatterns([assertion.where, assertion.from, assertion.to].flatMap(Object.values), field);
  } else if ("answer" in assertion) requireSoundPatterns([assertion.answer], `${field}.answer`);
  else if ("judge" in assertion) return;
  else if (assertion.call !== "order") {
    await requireSoundMatcher(session, assertion, field, onlyForbids(assertion));
  } else
    for (const [at, matcher] of assertion.calls.entries())
      await requireSoundMatcher(session, matcher, `${field}.calls.${at}`, false);
}

function nameOf(assertion: Assertion): string {
  if ("change" in assertion) return `${assertion.change} ${assertion.service} ${assertion.collection}`;
  return "call" in assertion ? `call ${assertion.call}` : "answer" in assertion ? "answer" : assertion.judge;
}

async function changesSince(session: Session, origin: string, since: string): Promise<RecordChange[]> {
  const { added, changed, removed } = await diffSince(session, since);
  return [...added, ...changed, ...removed].map((difference) =>
    describeChange(
      revealed(session, origin, difference.service, difference),
      session.world.simulators.get(difference.service)?.service.schema.collections.get(difference.collection),
    ),
  );
}

/** Grades what has happened since a snapshot. */
export async function check(session: Session, origin: string, request: CheckRequest): Promise<CheckResult> {
  const { assertions, exclusive, since, verdicts } = request;
  const answer = request.answer ?? session.world.view().read<string>(ANSWER);
  for (const [at, assertion] of assertions.entries()) await requireSound(session, assertion, `assertions.${at}`);
  const watchers = new Map<Assertion, CallWatcher>(
    assertions.flatMap((assertion) => ("call" in assertion ? [[assertion, watchCalls(assertion)] as const] : [])),
  );
  const netChanges = await changesSince(session, origin, since);
  if (exclusive || watchers.size > 0) requireWholeJournal(session, since);
  const steps: Step[] = [];
  for (const entry of journalSince(session, since)) {
    if (entry.source === "api") for (const watcher of watchers.values()) watcher.see(entry);
    steps.push(...stepsOf(session, origin, entry, netChanges));
  }
  const changes = attributed(netChanges, steps);

  const named = new NamedRecords();
  const onRecords: RecordAssertion[] = [];
  const judge = async (assertion: Assertion, at: number): Promise<Omit<AssertionResult, "name" | "weight">> => {
    if ("answer" in assertion) return checkAnswer(assertion.answer, answer);
    if ("judge" in assertion) return checkWording(assertion, answer, verdicts[at]);
    if ("call" in assertion) return watchers.get(assertion)?.verdict() ?? { passed: false, message: "" };
    const simulator = await session.services.load(assertion.service);
    const warnings = await requireKnownPaths(session, simulator, assertion, changes, `assertions.${at}`);
    const { matched, ...verdict } = checkRecords(assertion, changes);
    named.remember(assertion, matched[0]);
    onRecords.push(assertion);
    return { ...verdict, ...(warnings.length > 0 && { warnings }) };
  };
  const results: AssertionResult[] = [];
  for (const [at, assertion] of assertions.entries()) {
    const verdict = await judge(named.filledInto(assertion, `assertions.${at}`), at);
    const name = assertion.name ?? nameOf(assertion);
    const { question } = verdict;
    if (!isOptional(assertion) || ("judge" in assertion && verdicts[at]))
      results.push({
        name,
        weight: exclusive && verdict.passed && onlyForbids(assertion) ? 0 : assertion.weight,
        ...verdict,
      });
    else if ("judge" in assertion)
      results.push({ name, weight: 0, passed: true, message: "Not judged.", ...(question && { question }) });
    else results.push({ name, weight: 0, passed: true, message: "Allowed." });
  }

  const coveredCalls = new Set([...watchers.values()].flatMap(({ covered = [] }) => covered));
  const collateral = exclusive ? findCollateral({ steps, changes, assertions: onRecords, coveredCalls }) : [];
  const weightOf = (some: AssertionResult[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
  const passed = collateral.length === 0 && results.every((result) => result.passed);
  const share = weightOf(results.filter((result) => result.passed)) / weightOf(results) || 0;
  return { passed, score: passed ? 1 : collateral.length > 0 ? 0 : share, results, collateral };
}
