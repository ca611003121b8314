const MB = 1024 * 1024;

/** What keeps git within a Worker's memory and time. docs/services/github.md states them. */
export const GIT_LIMITS = {
  objectBytes: 10 * MB,
  /** Unpacked, for one push, fetch or archive. */
  transferBytes: 32 * MB,
  pushObjects: 20_000,
  pushRefs: 1000,
  pathDepth: 100,
  treeFiles: 100_000,
  /** Beyond this many changed lines, a file counts as wholly rewritten. */
  editLines: 2000,
  renamePairs: 10_000,
} as const;
