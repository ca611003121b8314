import type { Call } from "../api/call.ts";
import { teams } from "../records/index.ts";
import type { Issue } from "../records/shapes.ts";
import { stateTypeOf } from "./states.ts";

const STARTED_SHARE = 0.25;

/** The points in some issues, and the fraction done. Triage, canceled, duplicate and trashed issues do not count. */
export function progressOf(call: Call, issues: Issue[]): { scope: number; progress: number } {
  const counted = issues.flatMap((issue) => {
    const type = stateTypeOf(call, issue);
    if (issue.trashed || type === "triage" || type === "canceled" || type === "duplicate") return [];
    const points = issue.estimate ?? teams.store.require(call, issue.teamId).defaultIssueEstimate;
    return [{ points, done: type === "completed" ? 1 : type === "started" ? STARTED_SHARE : 0 }];
  });
  const scope = counted.reduce((sum, { points }) => sum + points, 0);
  const earned = counted.reduce((sum, { points, done }) => sum + done * (scope > 0 ? points : 1), 0);
  const progress = earned / (scope || counted.length || 1);
  return { scope, progress: progress === 1 && counted.some(({ done }) => done < 1) ? 0.999 : progress };
}

/** Linear's daily snapshots of scope are not kept. */
export const NO_SNAPSHOTS = {
  scopeHistory: [],
  completedScopeHistory: [],
  inProgressScopeHistory: [],
  issueCountHistory: [],
  completedIssueCountHistory: [],
};
