import { timestamp } from "../../kit/timestamp.ts";
import { enter } from "../api/access.ts";
import type { RepoContext } from "../api/context.ts";
import { sameEntry } from "../git/diff.ts";
import { log } from "../git/history.ts";
import { type Commit, EMPTY_TREE } from "../git/objects.ts";
import { entryAt } from "../git/trees.ts";
import { resolve } from "./refs.ts";
import { networkRepoOf } from "./repositories.ts";
/** A side may be `owner:branch`, in another repository of the network. */
export function findSide(context: RepoContext, side: string): Commit | undefined {
  const colon = side.indexOf(":");
  const repo = colon < 0 ? context.repo : networkRepoOf(context, side.slice(0, colon));
  return repo && resolve(enter(context, repo), side.split(":").at(-1));
}

export const comparisonStatus = (ahead: number, behind: number): "diverged" | "ahead" | "behind" | "identical" =>
  ahead > 0 ? (behind > 0 ? "diverged" : "ahead") : behind > 0 ? "behind" : "identical";

export function filteredLog(
  { git }: RepoContext,
  tip: string,
  filters: Partial<Record<"path" | "since" | "until", string>>,
): Commit[] {
  const touches = (commit: Commit, path: string): boolean => {
    const trees = commit.parents.length > 0 ? commit.parents.map((parent) => git.commit(parent).tree) : [EMPTY_TREE];
    return trees.every((tree) => !sameEntry(entryAt(git, tree, path), entryAt(git, commit.tree, path)));
  };
  return [...log(git, [tip])].filter((commit) => {
    const date = timestamp(commit.committer.time * 1000);
    return (
      date >= (filters.since ?? date) &&
      date <= (filters.until ?? date) &&
      (!filters.path || touches(commit, filters.path))
    );
  });
}
