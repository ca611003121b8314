import { type Context, isRecord, unsupported } from "../../../world/index.ts";
import type { Conditions, Selection } from "../api/policy-params.ts";
import { type Policy, type PolicyRule, policies, policyRules, type Ranked, under } from "../records.ts";
import { groupIdsOf } from "./memberships.ts";

/** What a policy is asked about. */
export interface Situation {
  userId?: string | undefined;
  clientId?: string;
  grantType?: string;
  scopes?: string[];
}

export const byPriority = <T extends Ranked>(records: T[]): T[] =>
  records.toSorted((a, b) => Number(a.system) - Number(b.system) || a.priority - b.priority);

function selects({ include = [], exclude = [] }: Selection = {}, values: (string | undefined)[]): boolean {
  const has = (value: string): boolean => values.includes(value);
  return !exclude.some(has) && (include.length === 0 || include.some(has));
}

/** Whether a condition on something like a network or a device lets everything through. */
function isOpen(condition: unknown): boolean {
  if (typeof condition === "object" && condition !== null) return Object.values(condition).every(isOpen);
  return ["ANY", "ANYWHERE", "OKTA"].includes(String(condition));
}

function holds(context: Context, conditions: Conditions | null, situation: Situation): boolean {
  const { people: { users, groups } = {}, clients, grantTypes, scopes, ...others } = conditions ?? {};
  const { userId, clientId, grantType } = situation;
  if (userId !== undefined) {
    const person = [userId, "EVERYONE", ...groupIdsOf(context, userId)];
    const include = [...(users?.include ?? []), ...(groups?.include ?? [])];
    if (!selects({ include, exclude: [...(users?.exclude ?? []), ...(groups?.exclude ?? [])] }, person)) return false;
  }
  if (!selects(clients, [clientId, "ALL_CLIENTS"]) || !selects(grantTypes, [grantType])) return false;
  if (!(situation.scopes ?? []).every((scope) => selects(scopes, [scope, "*"]))) return false;
  for (const [name, condition] of Object.entries(others)) {
    if (isRecord(condition) && !isOpen(condition)) unsupported(context, `a policy's ${name} condition`);
  }
  return true;
}

const applying = <T extends Ranked>(context: Context, records: T[], situation: Situation): T[] =>
  byPriority(records).filter((record) => record.status === "ACTIVE" && holds(context, record.conditions, situation));

/** The first rule that applies, in the first policy that has one. A policy without such a rule is passed over. */
export function decide(
  context: Context,
  candidates: Policy[],
  situation: Situation,
): { policy: Policy; rule: PolicyRule } | undefined {
  for (const policy of applying(context, candidates, situation)) {
    const [rule] = applying(context, under(context, policyRules, policy.id), situation);
    if (rule) return { policy, rule };
  }
  return undefined;
}

/** `parentId` is a type of policy, or an authorization server. */
export const decideAmong = (context: Context, parentId: string, situation: Situation): ReturnType<typeof decide> =>
  decide(context, under(context, policies, parentId), situation);
