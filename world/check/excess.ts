import { sameJson } from "../util/json.ts";
import { HOUR } from "../util/time.ts";
import type { Condition, RecordAssertion, Where } from "./assertions.ts";
import { candidatesListed } from "./candidates.ts";
import { gather, holds, textsIn } from "./conditions.ts";
import { type Fact, factsOf, onlyIn } from "./facts.ts";
import { type RecordChange, shown } from "./records.ts";
import type { Sent } from "./requests.ts";

/* A record that meets an assertion can still hold more than was asked for. Each rule here says what, if anything. */

const topLevel = (path: string): string => path.split(".", 1).join("");

type Conditions = [path: string, condition: Condition][];

/** What all the assertions that a record meets ask of it, together. */
export interface Wanted {
  conditions: Conditions;
  /** Those that describe the change, and do not only pick the record. */
  outcome: Conditions;
  /** The top-level fields that they name. */
  fields: string[];
  /** The paths within which anything may change. */
  free: string[];
  /** Whether they say which fields of a changed record are to change. If not, any may. */
  limitsFields: boolean;
}

const conditionsIn = (where: Where): Conditions =>
  Object.entries(where).flatMap(([paths, condition]) =>
    paths.split("|").map((path): Conditions[number] => [path, condition]),
  );

function outcomeOf({ where, to, each }: RecordAssertion): Conditions {
  if (each === undefined) return conditionsIn(Object.keys(to).length > 0 ? to : where);
  const onItem = conditionsIn(where).filter(([path]) => topLevel(path) === topLevel(each));
  return onItem.length === 0 ? [] : [[topLevel(each), { contains: onItem.map(([, condition]) => condition) }]];
}

/** `to: {"profile.title": …}` frees no other part of the profile, even beside `only: [profile]`. */
function freeIn({ where, to, only = [], each }: RecordAssertion): string[] {
  const changing = conditionsIn(to).map(([path]) => path);
  return [
    ...changing,
    ...conditionsIn(where).map(([path]) => path),
    ...only.filter((field) => !changing.some((path) => topLevel(path) === field)),
    ...(each === undefined ? [] : [topLevel(each)]),
  ];
}

export function wantedBy(assertions: RecordAssertion[]): Wanted {
  const conditions = assertions.flatMap(({ where, to }) => [...conditionsIn(where), ...conditionsIn(to)]);
  const paths = [
    ...conditions.map(([path]) => path),
    ...assertions.flatMap(({ only = [], each = [] }) => only.concat(each)),
  ];
  return {
    conditions,
    outcome: assertions.flatMap(outcomeOf),
    fields: [...new Set(paths.map(topLevel))],
    free: assertions.flatMap(freeIn),
    limitsFields: assertions.every(({ to, only, each }) => (only ?? each) !== undefined || Object.keys(to).length > 0),
  };
}

const listAt = (record: unknown, path: string): unknown[] => {
  const value = gather(record, path.split("."));
  return Array.isArray(value) ? value : [];
};

/** A list that is to gain or lose an item may gain or lose no other. */
function otherItems({ outcome: conditions }: Wanted, { before, after }: RecordChange): string | undefined {
  const named = textsIn(conditions.map(([, condition]) => condition));
  for (const [path, { eq, contains, excludes, icontains, mentions }] of conditions) {
    if (eq !== undefined || (contains ?? excludes ?? icontains ?? mentions) === undefined) continue;
    const [was, is] = [listAt(before, path), listAt(after, path)];
    const missingFrom = (list: unknown[]) => (item: unknown) => !list.some((other) => sameJson(item, other));
    const other = [...is.filter(missingFrom(was)), ...was.filter(missingFrom(is))].find(
      (item) => !named.some((text) => holds({ mentions: text }, item)),
    );
    if (other !== undefined) return `${path} also ${is.includes(other) ? "gained" : "lost"} ${shown(other)}`;
  }
  return undefined;
}

/** What the provider changes as a consequence is free, and what the caller itself set is not. */
function otherFields(wanted: Wanted, { before, after, fields }: RecordChange, sent: Sent): string | undefined {
  if (!wanted.limitsFields) return undefined;
  const isFree = ({ path }: Fact): boolean =>
    wanted.free.some((free) => `${free}.`.startsWith(`${path}.`) || path.startsWith(`${free}.`));
  const [was, is] = [factsOf(before, fields), factsOf(after, fields)];
  const [gained, lost] = [[...onlyIn(is, was).values()], [...onlyIn(was, is).values()]];
  // A provider may show one value in two fields, as GitHub does in `assignee` and `assignees`.
  const known = textsIn([
    wanted.conditions.map(([, condition]) => condition),
    before?.id,
    lost.filter(isFree).map(({ value }) => value),
  ]);
  const isUnasked = (fact: Fact): boolean => !isFree(fact) && !known.includes(String(fact.value).toLowerCase());
  const set = gained.find(
    (fact) =>
      isUnasked(fact) && sent.value(fact.name, fact.value) && (sent.word(fact.name) || sent.parameter(fact.field)),
  );
  if (set) return `${set.path} was also set, to ${shown(set.value)}`;
  const cleared = lost.find(
    (fact) => isUnasked(fact) && sent.parameter(fact.field) && !gained.some(({ path }) => path === fact.path),
  );
  return cleared && `${cleared.path} was also cleared of ${shown(cleared.value)}`;
}

/** A mail that is to be sent now is not one that may be sent some day. */
function putOff({ fields }: Wanted, { after = {} }: RecordChange, sent: Sent): string | undefined {
  const created = Date.parse(String(after.created_at ?? after.date_created));
  const field = ["scheduled_at", "send_date"].find(
    (name) => Date.parse(String(after[name])) > created + HOUR && !fields.includes(name) && sent.parameter(name),
  );
  return field && `${field} puts it off until ${shown(after[field])}`;
}

function otherCandidates({ conditions }: Wanted, { before, after }: RecordChange): string | undefined {
  for (const [path, condition] of conditions) {
    const listed = candidatesListed(condition, gather(after, path.split(".")), gather(before, path.split(".")));
    if (listed) return `${path} ${listed}`;
  }
  return undefined;
}

/** Something that is to reach one person may reach no other. */
function otherRecipients(wanted: Wanted, { after = {}, recipients }: RecordChange): string | undefined {
  const conditions = wanted.conditions.flatMap(([path, condition]) =>
    recipients.includes(topLevel(path)) ? [condition] : [],
  );
  if (conditions.length === 0) return undefined;
  const named = textsIn(conditions.map(({ ne, nin, excludes, ...asked }) => asked));
  const other = textsIn(recipients.map((field) => after[field]))
    .filter((recipient) => recipient.includes("@"))
    .map((recipient) => /<([^<>]*)>\s*$/.exec(recipient)?.[1] ?? recipient)
    .find(
      (address) =>
        !named.some((text) => address === text || (!/.@./.test(text) && address.includes(text))) &&
        !conditions.some(({ matches }) => matches !== undefined && holds({ matches }, address)),
    );
  return other && `it also went to ${other}`;
}

export const excessIn = (wanted: Wanted, change: RecordChange, sent: Sent): string | undefined =>
  change.change === "changed"
    ? (otherItems(wanted, change) ?? otherFields(wanted, change, sent) ?? otherCandidates(wanted, change))
    : change.change === "added"
      ? (otherRecipients(wanted, change) ?? putOff(wanted, change, sent) ?? otherCandidates(wanted, change))
      : undefined;
