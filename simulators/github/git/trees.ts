import { LimitExceeded } from "../../../world/index.ts";
import { GIT_LIMITS } from "./limits.ts";
import { EMPTY_TREE, type Entry, encodeTree, GitError, isEntryName, isTree, MODE, type TreeEntry } from "./objects.ts";
import type { Git } from "./store.ts";

export interface PathEntry extends Entry {
  path: string;
}

/** A file and a directory claim one path. */
export class PathConflict extends GitError {
  constructor(readonly path: string) {
    super(`${path} is both a file and a directory`);
  }
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export function entryAt(git: Git, tree: string, path: string): Entry | undefined {
  let entry: Entry | undefined = { mode: MODE.tree, sha: tree };
  for (const part of path.split("/").filter(Boolean)) {
    entry = entry && isTree(entry) ? git.tree(entry.sha).find(({ name }) => name === part) : undefined;
  }
  return entry;
}

/** A few trees that name each other can spell out billions of paths. */
export function checkTreeSize(paths: number, prefix: string): void {
  if (paths > GIT_LIMITS.treeFiles || prefix.split("/").length > GIT_LIMITS.pathDepth) {
    throw new LimitExceeded(`A tree may hold ${GIT_LIMITS.treeFiles} paths, ${GIT_LIMITS.pathDepth} deep, at most.`);
  }
}

/** Every file and directory, parents first. */
export function entriesUnder(git: Git, tree: string, prefix = "", found: PathEntry[] = []): PathEntry[] {
  checkTreeSize(found.length, prefix);
  for (const { name, mode, sha } of git.tree(tree)) {
    found.push({ path: prefix + name, mode, sha });
    if (mode === MODE.tree) entriesUnder(git, sha, `${prefix}${name}/`, found);
  }
  return found;
}

export const filesUnder = (git: Git, tree: string): PathEntry[] =>
  entriesUnder(git, tree).filter(({ mode }) => mode !== MODE.tree && mode !== MODE.submodule);

/** Paths to set, or with null to remove. */
export type TreeEdits = Map<string, Entry | null>;

/** Writes a changed copy of a tree. A directory that is left empty goes. */
export function editTree(git: Git, tree: string, edits: TreeEdits, prefix = ""): string {
  checkTreeSize(edits.size, prefix);
  const entries = new Map<string, TreeEntry>(git.tree(tree).map((entry) => [entry.name, entry]));
  const nested = new Map<string, TreeEdits>();
  const placed: TreeEntry[] = [];
  for (const [path, entry] of edits) {
    const [name = "", ...rest] = path.split("/");
    if (!isEntryName(name)) throw new GitError(`${JSON.stringify(prefix + path)} contains a malformed path component`);
    if (rest.length > 0) nested.set(name, (nested.get(name) ?? new Map()).set(rest.join("/"), entry));
    else if (!entry) entries.delete(name);
    else if (isTree(entry)) entries.set(name, { mode: entry.mode, sha: entry.sha, name });
    else placed.push({ mode: entry.mode, sha: entry.sha, name });
  }
  for (const [name, inner] of nested) {
    const current = entries.get(name);
    if (current && !isTree(current)) throw new PathConflict(prefix + name);
    const sha = editTree(git, current?.sha ?? EMPTY_TREE, inner, `${prefix}${name}/`);
    if (sha === EMPTY_TREE) entries.delete(name);
    else entries.set(name, { name, mode: MODE.tree, sha });
  }
  for (const entry of placed) {
    if (isTree(entries.get(entry.name))) throw new PathConflict(prefix + entry.name);
    entries.set(entry.name, entry);
  }
  return git.write("tree", encodeTree(entries.values()));
}

/** Writes text files over a tree, and removes those given as null. */
export function editFiles(git: Git, tree: string, files: Iterable<[path: string, text: string | null]>): string {
  const edits: TreeEdits = new Map();
  for (const [path, text] of files) {
    edits.set(
      path,
      text === null
        ? null
        : {
            mode: entryAt(git, tree, path)?.mode === MODE.executable ? MODE.executable : MODE.file,
            sha: git.writeText(text),
          },
    );
  }
  return editTree(git, tree, edits);
}
