import { z } from "zod";
import { faultRule, headerMap } from "../faults/rules.ts";
import { refuseField } from "../http/problem.ts";
import { LIMITS } from "../limits.ts";
import type { SavedPreset } from "../presets/saved.ts";
import { givenSettings } from "../services/settings.ts";
import { randomBytes } from "../util/bytes.ts";
import { DAY, duration, instant, iso, MINUTE, SECOND } from "../util/time.ts";
import { company } from "./company.ts";

/** Where a manual clock starts: a Monday morning. */
const DEFAULT_START = Date.UTC(2026, 5, 1, 9);

export const seed = z.number().int().describe("Drives every id and random choice");

export const ttl = duration.refine(
  (length) => length > 0 && length <= LIMITS.ttlMs,
  `must be more than 0 and at most ${LIMITS.ttlMs / DAY} days`,
);

export const labels = z
  .record(z.string().regex(/^[\w./-]{1,63}$/, "a label's name is 1 to 63 of A-Z a-z 0-9 _ . / -"), z.string().max(256))
  .refine((table) => Object.keys(table).length <= 32, "a session may have 32 labels at most");

const callOrAction = z.strictObject({
  service: z.string(),
  method: z
    .string()
    .toUpperCase()
    .pipe(z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]))
    .optional(),
  path: z.string().startsWith("/").optional(),
  action: z.string().optional().describe("In place of a method and a path"),
  body: z.unknown().optional().describe("Encoded as the provider expects. Text is sent as it is"),
  headers: headerMap.optional(),
  as: z
    .string()
    .regex(/^[A-Za-z_][\w-]*$/, "a name is letters, digits, _ and -")
    .optional()
    .describe("Later calls use this answer as {{name.field}}"),
});

export const setupCall = callOrAction.refine(
  ({ method, path, action }) => (action === undefined ? method && path : !method && !path),
  "give `method` and `path`, or else `action`",
);

const clockStep = z.strictObject({
  advance: duration.refine((length) => length <= LIMITS.advanceMs, "must be 20 years at most"),
});

export const setupSteps = z.array(z.union([setupCall, clockStep])).max(LIMITS.setupCalls);

/** The presets that each simulator builds for itself. Any other is made from a world. */
export const SIMULATORS_PRESETS = ["company", "empty"];

export const endpointFields = {
  url: z.string().max(2048),
  events: z.array(z.string().min(1).max(200)).min(1).max(500),
  secret: z.string().min(1).max(500),
  headers: headerMap,
  timeout: duration.refine((length) => length > 0 && length <= MINUTE, "must be more than 0 and at most 60 s"),
};

export const newEndpoint = z.strictObject({
  service: z.string(),
  url: endpointFields.url,
  events: endpointFields.events.default(["*"]),
  secret: endpointFields.secret.optional(),
  headers: endpointFields.headers.default({}),
  timeout: endpointFields.timeout.optional(),
});

/** What a session is known by, as opposed to what its world is. */
export const listingFields = {
  ttl: ttl.optional().describe("An hour by default. A live name keeps the one that it has"),
  name: z.string().min(1).max(200).optional(),
  labels: labels.default({}),
};

export const sessionOptions = z.strictObject({
  services: z.array(z.string()).optional().describe("All built-in services by default"),
  preset: z
    .string()
    .max(100)
    .default("company")
    .describe("`company`, `large`, `empty`, or the id of a preset of your own"),
  seed: seed.optional().describe("Drives every id and random choice. Random by default"),
  clock: z
    .strictObject({
      mode: z
        .enum(["manual", "real"])
        .optional()
        .describe("`real` by default, or `manual` if `start` or `tick` is given"),
      start: instant.optional(),
      tick: duration.refine((length) => length <= DAY, "must be a day at most").optional(),
    })
    .prefault({}),
  auth: z.enum(["lenient", "strict"]).default("lenient"),
  unsupported: z.enum(["refuse", "warn"]).default("refuse"),
  settings: givenSettings.optional().describe("An account's settings, by service. `GET /services/{name}` lists them"),
  company: company.optional().describe("Whose accounts they are, for the preset `empty`"),
  ...listingFields,
  replace: z.boolean().default(false),
  setup: setupSteps.default([]),
  faults: z.array(faultRule).max(LIMITS.faults).default([]),
  webhooks: z.array(newEndpoint).max(LIMITS.endpoints).default([]),
});

/** The options that a session is created with. */
export type SessionInput = z.input<typeof sessionOptions>;
export type SessionOptions = z.output<typeof sessionOptions>;
export type SetupCall = z.output<typeof setupCall>;
export type SetupStep = SessionOptions["setup"][number];
export type NewEndpoint = z.output<typeof newEndpoint>;

/** The options that a world keeps, with every default filled in. */
export const worldSettings = z.object({
  services: z.array(z.string()),
  preset: z.string(),
  /** For a saved preset: each service's part of it, and when that part's first job is due. */
  presetContents: z
    .record(z.string(), z.object({ hash: z.string(), spec: z.string().optional(), nextJobAt: z.number().optional() }))
    .optional(),
  seed: z.union([z.number(), z.string()]),
  clock: z.object({
    mode: z.enum(["manual", "real"]),
    start: z.number(),
    tick: z.number(),
    /** How far a real clock starts from the wall clock. */
    offset: z.number(),
  }),
  auth: z.enum(["lenient", "strict"]),
  unsupported: z.enum(["refuse", "warn"]),
  settings: givenSettings.optional(),
  company: company.optional(),
});

export type WorldSettings = z.output<typeof worldSettings>;

/** 48 bits, so that no two sessions that share an app's database draw the same ids. */
const randomSeed = (): number => randomBytes(6).reduce((sum, byte) => sum * 256 + byte);

/** Whoever sets a start or a tick wants times that repeat, so either implies the manual clock. */
export function clockWithDefaults({ mode, start, tick }: SessionOptions["clock"]): {
  mode: "manual" | "real";
  start?: number;
  tick: number;
} {
  return {
    mode: mode ?? (start === undefined && tick === undefined ? "real" : "manual"),
    ...(start !== undefined && { start }),
    tick: tick ?? SECOND,
  };
}

export function settingsFrom(options: SessionOptions, services: string[], wallTime: number): WorldSettings {
  const { mode, tick, start = mode === "real" ? wallTime : DEFAULT_START } = clockWithDefaults(options.clock);
  const { preset, seed = randomSeed(), auth, unsupported, settings, company } = options;
  const clock = { mode, start, tick, offset: mode === "real" ? start - wallTime : 0 };
  return {
    services,
    preset,
    seed,
    clock,
    auth,
    unsupported,
    ...(settings && { settings }),
    ...(company && { company }),
  };
}

/** A session on a saved preset has its settings and its kind of clock, unless it says otherwise. */
export function optionsOver(saved: SavedPreset, options: SessionOptions, wallTime: number): SessionOptions {
  const { mode: given, start, tick } = options.clock;
  const mode = given ?? (start === undefined && tick === undefined ? saved.clock.mode : "manual");
  const earliest = saved.clock.start;
  if (start !== undefined && start < earliest) refuseField("clock.start", `this preset begins at ${iso(earliest)}`);
  const byDefault = mode === "real" ? Math.max(earliest, wallTime + saved.clock.offset) : earliest;
  const settings = { ...saved.settings };
  for (const [service, values] of Object.entries(options.settings ?? {}))
    settings[service] = { ...settings[service], ...values };
  return {
    ...options,
    company: saved.company,
    clock: { mode, start: start ?? byDefault, tick },
    settings: Object.keys(settings).length > 0 ? settings : undefined,
  };
}
