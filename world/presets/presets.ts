import { LRUCache } from "lru-cache";
import { lastJobBy } from "../records/jobs.ts";
import type { Catalogue } from "../services/catalogue.ts";
import type { WorldSettings } from "../sessions/options.ts";
import { servicePrefix } from "../store/keys.ts";
import { SortedMap } from "../store/sorted-map.ts";
import type { Entry, Readable } from "../store/store.ts";
import { decodeStored } from "../util/json.ts";
import { DAY } from "../util/time.ts";
import type { WorldHost } from "../world.ts";
import { buildPreset } from "./build-preset.ts";
import { PackedEntries, type PackedText } from "./packed.ts";

const CACHED_CHARS = 32 * 1024 * 1024;

/** Text kept by its hash for the whole deployment, longer than any session that uses it. */
export interface Archive {
  save(hash: string, text: string): Promise<void>;
  load(hash: string): Promise<string | undefined>;
  /** Text is kept for good while anyone holds it, as a saved preset does. */
  hold(hash: string, holder: string, isHeld: boolean): Promise<void>;
}

/** Keeps the presets that this build has made, for other processes. It may lose any of them. */
export interface PresetCache {
  get(service: string, variant: string): string | undefined;
  set(service: string, variant: string, text: string): void;
}

export interface Preset {
  hash: string;
  entries: Readable;
}

interface Held extends Preset {
  chars: number;
  text(): string;
  /** When the archive last saw it, since the archive drops what has long gone unused. */
  archivedAt: number;
}

interface PresetHost extends WorldHost {
  catalogue: Catalogue;
  archive: Archive;
  presetCache?: PresetCache | undefined;
}

/** Midnight UTC of the day that a session started on, which its presets are built for. */
export const firstDayOf = ({ clock }: WorldSettings): number => Math.floor(clock.start / DAY) * DAY;

/**
 * Builds each preset once for a server, and shares it between sessions. A session notes the hash of the one that it
 * started on, and the archive keeps that for it when a later release builds a different one.
 */
export class Presets {
  readonly #byHash = new LRUCache<string, Held>({ maxSize: CACHED_CHARS, sizeCalculation: ({ chars }) => chars });
  readonly #currentHashes = new LRUCache<string, string>({ max: 1000 });

  constructor(private readonly host: PresetHost) {}

  #hold(hash: string, text: string, parsed = decodeStored<Entry[] | PackedText>(text)): Held {
    const { zlib, wallTime } = this.host;
    const entries = Array.isArray(parsed) ? new SortedMap(parsed) : new PackedEntries(parsed, zlib);
    const held = { hash, entries, chars: text.length, archivedAt: wallTime(), text: () => JSON.stringify(parsed) };
    this.#byHash.set(hash, held);
    return held;
  }

  /**
   * The preset that this release gives a service in a world with these settings. Jobs that fall due between midnight
   * and the world's start have run in it, or they would show in a diff as changes.
   */
  async current(service: string, settings: WorldSettings): Promise<Preset> {
    const atMidnight = await this.#built(service, settings, firstDayOf(settings));
    const missed = lastJobBy(atMidnight.entries, servicePrefix(service), settings.clock.start);
    return missed ? this.#built(service, settings, missed.at) : atMidnight;
  }

  async #built(service: string, settings: WorldSettings, until: number): Promise<Preset> {
    const { host } = this;
    const variant = `${settings.preset}-${until}${settings.company ? `-${this.#hashOf(JSON.stringify(settings.company))}` : ""}`;
    const key = `${service}/${variant}`;
    const heldHash = (): string | undefined => {
      const hash = this.#currentHashes.get(key);
      return hash !== undefined && this.#byHash.has(hash) ? hash : undefined;
    };
    const known = heldHash();
    if (known) return this.pinned(known);

    let text = host.presetCache?.get(service, variant);
    let entries: Entry[] | undefined;
    if (text === undefined) {
      const simulator = await host.catalogue.load(service);
      if (!simulator) throw new Error(`There is no simulator named ${service}`);
      // Another session may have built it while the simulator was loading.
      if (heldHash()) return this.#built(service, settings, until);
      entries = buildPreset(simulator, settings, until, host);
      text = JSON.stringify(entries);
      host.presetCache?.set(service, variant, text);
    }
    const held = this.#hold(this.#hashOf(text), text, entries);
    this.#currentHashes.set(key, held.hash);
    held.archivedAt = 0;
    await this.#archive(held, text);
    return held;
  }

  #hashOf(text: string): string {
    return this.host.crypto.createHash("sha256").update(text).digest("hex");
  }

  /** The presets that are handed out without a look at the archive. */
  cachedHashes(): Iterable<string> {
    return this.#byHash.keys();
  }

  /** Archives one service's part of a saved preset, and gives its hash. */
  async add(text: string): Promise<string> {
    const hash = this.#hashOf(text);
    await this.host.archive.save(hash, text);
    return hash;
  }

  async pinned(hash: string): Promise<Preset> {
    const held = this.#byHash.get(hash);
    if (held) {
      if (this.host.wallTime() - held.archivedAt > DAY) await this.#archive(held);
      return held;
    }
    const text = await this.host.archive.load(hash);
    if (text === undefined) throw new Error(`The preset that this session started on (${hash}) is no longer stored`);
    return this.#byHash.get(hash) ?? this.#hold(hash, text);
  }

  async #archive(held: Held, text = held.text()): Promise<void> {
    await this.host.archive.save(held.hash, text);
    held.archivedAt = this.host.wallTime();
  }
}
