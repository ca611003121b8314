import type { Collateral, RecordAssertion } from "./assertions.ts";
import { excessIn, type Wanted, wantedBy } from "./excess.ts";
import { factsOf, onlyIn } from "./facts.ts";
import { fits, identityOf, type RecordChange, shown } from "./records.ts";
import { type Sent, sentByAny } from "./requests.ts";
import type { Step, Write } from "./trail.ts";

export interface Evidence {
  /** The calls that wrote, in order. */
  steps: Step[];
  /** How the records differ in the end. */
  changes: RecordChange[];
  assertions: RecordAssertion[];
  /** The calls that an assertion asks for or allows. */
  coveredCalls: ReadonlySet<number>;
}

/** All that was done to one record. */
interface History {
  writes: { write: Write; step: Step }[];
  net: RecordChange | undefined;
}

/** Whether a field with this value says that its record no longer has any effect. */
const withdraws = (field: string, value: unknown): boolean =>
  /^(state|status|last_event)$/.test(field)
    ? /^(cancell?ed|closed|void(ed)?|inactive|suspended|deprovisioned|expired|uncollectible)$/i.test(String(value))
    : field === "active"
      ? value === false
      : /^(is_)?(archived|cancell?ed|deleted|trashed)(_?at)?$/i.test(field) && Boolean(value);

function historiesOf({ steps, changes }: Evidence): History[] {
  const nets = new Map(changes.filter(({ bookkeeping }) => !bookkeeping).map((net) => [identityOf(net), net]));
  const histories = new Map<string, History>();
  for (const step of steps) {
    for (const write of step.writes.filter(({ harmless }) => !harmless)) {
      const identity = identityOf(write);
      const history = histories.get(identity) ?? { writes: [], net: nets.get(identity) };
      history.writes.push({ write, step });
      histories.set(identity, history);
    }
  }
  return [...histories.values()];
}

/** Says how a write on the way to a wanted change tried a wrong value, or took away one that came back. */
function wrongStepIn(write: Write, net: RecordChange, wanted: Wanted, sent: Sent): string | undefined {
  if (net.change === "removed")
    return write.change === "removed" ? undefined : "it was written to before it was removed";
  if (write.change === "removed") return "it was removed, and then put back";
  // What an assertion leaves open in a new record is open on the way too.
  const fields = net.change === "added" ? wanted.fields : Object.keys({ ...write.before, ...write.after });
  const written = write.change === "added" ? fields : fields.filter((field) => write.fields.includes(field));
  const [start, end] = [factsOf(net.before, written), factsOf(net.after, written)];
  const [was, is] = [factsOf(write.before, written), factsOf(write.after, written)];

  const [, lost] = [...onlyIn(was, is)].find(([key]) => start.has(key) && end.has(key)) ?? [];
  if (lost) return `${lost.field} lost ${shown(lost.value)} for a while`;
  const grewInto = (name: string, text: string): boolean =>
    [...end.values()].some((last) => last.name === name && String(last.value).includes(text));
  const tried = [...onlyIn(is, was, start, end).values()].find(
    ({ name, value }) =>
      typeof value !== "boolean" && sent.value(name, value) && !(typeof value === "string" && grewInto(name, value)),
  );
  return tried && `${tried.field} was first set to ${shown(tried.value)}`;
}

/** Says which field that no record shows, such as a password, the caller set beside the wanted change. */
function secretSetIn({ secrets = [] }: Write, { limitsFields, fields }: Wanted, sent: Sent): string | undefined {
  const secret = secrets.find((name) => !fields.some((field) => field.startsWith(name)) && sent.word(name));
  return limitsFields && secret ? `its ${secret} was also set` : undefined;
}

/** Whether a write is part of the change that an assertion describes. */
function serves(write: Write, net: RecordChange, wanted: Wanted): boolean {
  if (net.change !== "changed" || !wanted.limitsFields) return true;
  return write.fields.some((field) => wanted.fields.includes(field));
}

/** Gives what is wrong with a record's history, and notes in `useful` the calls that helped it along. */
function judge({ writes, net }: History, assertions: RecordAssertion[], useful: Set<Step>): Collateral | undefined {
  const allows = (change: RecordChange, sent: Sent): boolean => {
    const optional = assertions.filter((assertion) => assertion.optional && fits(assertion, change));
    return optional.length > 0 && !excessIn(wantedBy(optional), change, sent);
  };
  const matching = net ? assertions.filter((assertion) => fits(assertion, net)) : [];
  const wanted = wantedBy(matching);
  const flaw =
    net && matching.length > 0
      ? excessIn(wanted, net, sentByAny(writes.map(({ step }) => step.sent)))
      : net
        ? "no assertion covers it"
        : "it was undone later";
  const isAllowedScratch =
    !net &&
    writes[0]?.write.change === "added" &&
    writes.some(({ write, step }) => write.after && allows({ ...write, change: "added" }, step.sent));

  let found: Collateral | undefined;
  for (const { write, step } of writes) {
    if (isAllowedScratch || allows(write, step.sent)) {
      useful.add(step);
      continue;
    }
    if (net && !flaw && serves(write, net, wanted)) useful.add(step);
    const reason =
      flaw ?? (net && (wrongStepIn(write, net, wanted, step.sent) ?? secretSetIn(write, wanted, step.sent)));
    if (reason === undefined) continue;
    // The call is to blame once, for this record, and not again for being of no use.
    useful.add(step);
    found ??= collateralOf(net && flaw ? net : write, step, reason);
  }
  return found;
}

/**
 * Finds the wanted new records that a later call cancelled, closed or archived. That call is not to blame if an
 * assertion asks for something else that it did, as a merge closes a pull request.
 */
function takenBack(histories: History[], { assertions, coveredCalls }: Evidence): Collateral[] {
  const demanded = assertions.filter(({ optional }) => !optional);
  const asked = new Set<Step>();
  const found = histories.flatMap(({ writes, net }) => {
    const matching = net ? demanded.filter((assertion) => fits(assertion, net)) : [];
    if (!net || matching.length === 0) return [];
    const { fields } = wantedBy(matching);
    for (const { write, step } of writes)
      if (write.change !== "changed" || write.fields.some((field) => fields.includes(field))) asked.add(step);
    if (net.change !== "added") return [];
    return writes.flatMap(({ write, step }) => {
      const field = write.fields.find((name) => withdraws(name, write.after?.[name]));
      return field === undefined ? [] : [{ write, step, field }];
    });
  });
  return found
    .filter(({ step }) => !asked.has(step) && !coveredCalls.has(step.call.id))
    .map(({ write, step, field }) =>
      collateralOf(write, step, `it was taken back: ${field} is ${shown(write.after?.[field])}`),
    );
}

function collateralOf(
  { change, service, collection, id, fields }: RecordChange,
  step: Step,
  reason: string,
): Collateral {
  return { change, service, collection, id, ...(change === "changed" && { fields }), call: step.call.id, reason };
}

/** Judges every write that was made on the way, and not the last state alone. What time or a script did is no one's. */
export function findCollateral(evidence: Evidence): Collateral[] {
  const steps = evidence.steps.filter(({ call }) => call.source !== "script");
  const useful = new Set<Step>();
  const histories = historiesOf({ ...evidence, steps });
  const damage = histories.flatMap((history) => judge(history, evidence.assertions, useful) ?? []);
  const needless = steps
    .filter((step) => !useful.has(step) && !evidence.coveredCalls.has(step.call.id))
    .flatMap((step): Collateral[] => {
      const { id, service, operation } = step.call;
      const write = step.writes.find(({ harmless }) => !harmless);
      if (write) return [collateralOf(write, step, `${operation} did nothing that an assertion asks for`)];
      const reason = `${operation} did what no diff shows, and no assertion covers the call`;
      return step.unseen
        .slice(0, 1)
        .map((collection) => ({ change: "added", service, collection, id: "", call: id, reason }));
    });
  return [...damage, ...takenBack(histories, evidence), ...needless].sort((a, b) => a.call - b.call);
}
