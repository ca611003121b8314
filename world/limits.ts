const KB = 1024;
const MB = 1024 * KB;
const DAY = 86_400_000;

/** Every limit of the kernel. docs/limits.md describes them to users. */
export const LIMITS = {
  requestBytes: 20 * MB,
  controlBytes: 2 * MB,
  jsonDepth: 64,
  recordChars: MB,
  recordsPerCollection: 1_000_000,
  journalEntries: 50_000,
  journalBodyChars: 256 * KB,
  faults: 100,
  faultDelayMs: 300_000,
  oversizedBytes: 1024 * MB,
  endpoints: 100,
  deliveries: 50_000,
  receiverAnswerBytes: 64 * KB,
  setupCalls: 1000,
  snapshots: 50,
  mounts: 20,
  handlerFiles: 3000,
  handlerChars: 4 * MB,
  exportChars: 24 * MB,
  ttlMs: 30 * DAY,
  advanceMs: 20 * 366 * DAY,
  jobsPerSlice: 100,
  jobsPerAdvance: 250_000,
} as const;
