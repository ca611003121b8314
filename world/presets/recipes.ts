import { bodyText } from "../http/messages.ts";
import { validate } from "../http/problem.ts";
import type { Catalogue } from "../services/catalogue.ts";
import { FORMAT } from "../sessions/formats.ts";
import { type SessionInput, sessionOptions, settingsFrom } from "../sessions/options.ts";
import type { RegistryPort } from "../sessions/registry.ts";
import type { SessionPort } from "../sessions/session-server.ts";
import { randomToken, utf8 } from "../util/bytes.ts";
import { decodeStored } from "../util/json.ts";
import { HOUR, MINUTE } from "../util/time.ts";
import { VERSION } from "../version.ts";
import type { Archive, PresetCache } from "./presets.ts";
import type { SavedPreset } from "./saved.ts";

export type SetupInput = NonNullable<SessionInput["setup"]>;

/** How to make a preset: the session to start with, and the steps to run in it. */
export interface Recipe {
  options: SessionInput;
  /** The kind of clock that sessions on it have by default. */
  clock: "manual" | "real";
  /** Gives a way to fill in templates from the answers that its steps named. */
  build(run: (steps: SetupInput) => Promise<Record<string, unknown>>): Promise<(template: unknown) => unknown>;
}

export interface RecipeHost {
  catalogue: Catalogue;
  archive: Archive;
  presetCache?: PresetCache | undefined;
  wallTime(): number;
  /** Storage for one more session. Throws a `Refusal` if the host has no room. */
  newSession(): { id: string; port: SessionPort };
  registry(owner: string): RegistryPort;
}

/** No key can have this name. */
const OWNER = "#built-in";
const ORIGIN = "http://worldlet.localhost";
const LONGEST_BUILD = 5 * MINUTE;

async function buildAndSave(host: RecipeHost, { options, clock, build }: Recipe, name: string): Promise<void> {
  const { id, port } = host.newSession();
  const createdAt = host.wallTime();
  const parsed = validate(sessionOptions, options);
  const head = {
    format: FORMAT,
    settings: settingsFrom(parsed, parsed.services ?? host.catalogue.names, createdAt),
    presets: {},
  };
  const listing = { id, owner: OWNER, name: null, labels: {}, createdAt, expiresAt: createdAt + HOUR, fingerprint: "" };
  const post = async (path: string, body: object): Promise<Record<string, unknown>> => {
    const message = { method: "POST", path, query: "", headers: {}, body: utf8(JSON.stringify(body)) };
    const reply = await port.control({ message, origin: ORIGIN, access: { owner: OWNER } });
    if (!reply || reply.status >= 300)
      throw new Error(`The preset ${name} could not be built: ${reply && bodyText(reply)}`);
    return decodeStored(bodyText(reply));
  };
  try {
    await port.create({
      listing,
      token: randomToken("wlt_"),
      origin: ORIGIN,
      head,
      entries: [],
      setup: [],
      faults: [],
      webhooks: [],
    });
    await build((steps) => post("/steps", { steps }));
    await post("/preset", { name, clock });
  } finally {
    await port.discard();
  }
}

/** Builds each of a server's recipes once, and shares the preset between all keys. */
export class RecipePresets {
  readonly #ready = new Map<string, SavedPreset>();
  readonly #busyUntil = new Map<string, number>();

  constructor(private readonly host: RecipeHost) {}

  async #fromCache(name: string): Promise<SavedPreset | undefined> {
    const text = this.host.presetCache?.get(name, "recipe");
    if (text === undefined) return undefined;
    const { preset, texts } = decodeStored<{ preset: SavedPreset; texts: [string, string][] }>(text);
    for (const [hash, archived] of texts) {
      await this.host.archive.save(hash, archived);
      await this.host.archive.hold(hash, preset.id, true);
    }
    return preset;
  }

  async #obtain(name: string, load: () => Promise<Recipe>): Promise<SavedPreset> {
    const { host } = this;
    const label = `${name} ${VERSION}`;
    const stored = async (): Promise<SavedPreset | undefined> =>
      (await host.registry(OWNER).presets()).find((preset) => preset.name === label);
    const known = (await this.#fromCache(name)) ?? (await stored());
    if (known) return known;
    await buildAndSave(host, await load(), label);
    const preset = await stored();
    if (!preset) throw new Error(`The preset ${name} was built and then lost`);
    if (host.presetCache) {
      const texts = await Promise.all(preset.archived.map(async (hash) => [hash, await host.archive.load(hash)]));
      host.presetCache.set(name, "recipe", JSON.stringify({ preset, texts }));
    }
    return preset;
  }

  async presetFrom(name: string, load: () => Promise<Recipe>): Promise<SavedPreset> {
    // A Worker may not await another request's promise, so those who come second look again and again.
    while ((this.#busyUntil.get(name) ?? 0) > this.host.wallTime())
      await new Promise((resume) => setTimeout(resume, 100));
    const ready = this.#ready.get(name);
    if (ready) return ready;
    this.#busyUntil.set(name, this.host.wallTime() + LONGEST_BUILD);
    try {
      const preset = await this.#obtain(name, load);
      this.#ready.set(name, preset);
      return preset;
    } finally {
      this.#busyUntil.delete(name);
    }
  }
}
