import type { z } from "zod";
import type { Call, CallFilter } from "../world/calls/filter.ts";
import type { AssertionInput, CheckResult } from "../world/check/assertions.ts";
import type { ClockReading } from "../world/control/clock.ts";
import type { DeliveryView } from "../world/control/webhooks.ts";
import type { Fault, FaultInput } from "../world/faults/rules.ts";
import type { PresetSummary, SaveOptions } from "../world/presets/saved.ts";
import type { Diff, Difference } from "../world/records/diff.ts";
import type { CompiledHandlers, Evaluation, ProxySettings } from "../world/services/mounts.ts";
import type { ExportFile } from "../world/sessions/export-file.ts";
import type { ServiceConnection, SessionDescription } from "../world/sessions/meta.ts";
import type { newEndpoint, SessionInput } from "../world/sessions/options.ts";
import type { Snapshot } from "../world/sessions/snapshots.ts";
import type { EndpointView } from "../world/webhooks/registration.ts";
import { type FaultProfile, faultProfile } from "./fault-profiles.ts";
import { type Judge, withJudge } from "./judge.ts";
import { type Fetch, type Transport, WorldletError } from "./transport.ts";

/** Seconds, or text such as "90s", "15m", "2h" and "31d". */
export type Duration = number | string;
/** A webhook endpoint to add. */
export type EndpointInput = z.input<typeof newEndpoint>;
export type BuiltInService = keyof typeof import("../simulators/built-in.ts");

/** Built-in services are typed as present, as they are unless `services` leaves them out. */
export interface OpenSession extends SessionDescription {
  services: Record<BuiltInService, ServiceConnection> & Record<string, ServiceConnection>;
}

export interface MountedSpec extends ServiceConnection {
  specId: string;
  operations: number;
  /** Those that hold state. */
  collections: string[];
  warnings: string[];
}

export interface CopyInput {
  ttl?: Duration;
  name?: string;
  labels?: Record<string, string>;
  webhooks?: "disable" | "keep";
}

/** Which calls to read. `q` is text anywhere in a call, and `status` may be a class, such as "4xx". */
export type CallsQuery = Omit<CallFilter, "status"> & {
  status?: number | string | undefined;
  after?: number;
  limit?: number;
  order?: "asc" | "desc";
};
export type CallChange = Difference & { change: keyof Diff; fields: string[] };
export type DeliveriesQuery = {
  service?: string;
  endpoint?: string;
  status?: DeliveryView["status"];
  call?: number;
  q?: string;
};

const segment = encodeURIComponent;

/** One session and its controls. `await using` deletes it at the end of the block. */
export class Session implements AsyncDisposable {
  readonly #server: Transport;
  readonly #control: Transport;
  #description: OpenSession;

  constructor(server: Transport, description: OpenSession) {
    this.#server = server;
    this.#description = description;
    this.#control = server.under(`/sessions/${description.id}`, description.token);
  }

  get id(): string {
    return this.#description.id;
  }

  get name(): string | null {
    return this.#description.name;
  }

  get labels(): Record<string, string> {
    return this.#description.labels;
  }

  /** Reaches the simulated APIs and nothing else. */
  get url(): string {
    return this.#description.url;
  }

  /** The control token. Undefined for a session that was opened with the deployment's key. */
  get token(): string | undefined {
    return this.#description.token;
  }

  /** Whether it was already live under its name when this client asked to create it. */
  get reused(): boolean {
    return this.#description.reused ?? false;
  }

  get expiresAt(): string {
    return this.#description.expiresAt;
  }

  /** Opens the session in the console. It holds the control token. */
  get consoleUrl(): string {
    return this.#description.consoleUrl;
  }

  /** Serves the services as MCP tools. */
  get mcpUrl(): string {
    return this.#description.mcpUrl;
  }

  /** The variables that each SDK conventionally reads. */
  get env(): Record<string, string> {
    return this.#description.env;
  }

  /** The URL and the credential of each service. */
  get services(): OpenSession["services"] {
    return this.#description.services;
  }

  /** Reaches this session's services, to hand to an SDK. For a session in this process it opens no socket. */
  get fetch(): Fetch {
    return this.#server.fetch;
  }

  toJSON(): SessionDescription {
    return this.#description;
  }

  /** Any route under `/sessions/{id}`. */
  request<T>(method: string, path: string, body?: unknown): Promise<T> {
    return this.#control.request(method, path, { body });
  }

  async #refresh(method: string, path: string, body?: unknown): Promise<void> {
    const fresh = await this.request<OpenSession>(method, path, body);
    this.#description = { ...this.#description, ...fresh, consoleUrl: this.consoleUrl };
  }

  /** Moves the expiry to `ttl` from now. */
  renew(changes: { ttl?: Duration; labels?: Record<string, string> } = {}): Promise<void> {
    return this.#refresh("PATCH", "", changes);
  }

  /** Goes back to the start, or to a snapshot. The URL and the credentials stay. */
  reset(options: { snapshot?: string; seed?: number } = {}): Promise<void> {
    return this.#refresh("POST", "/reset", options);
  }

  /** Ends the session, and frees all that it holds. */
  async delete(): Promise<void> {
    await this.request("DELETE", "");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    try {
      await this.delete();
    } catch (error) {
      if (!(error instanceof WorldletError && error.status === 404)) throw error;
    }
  }

  readonly clock = {
    /** The session's time. */
    now: async (): Promise<Date> => new Date((await this.request<ClockReading>("GET", "/clock")).now),
    /** Moves time on, and runs each job on the way. */
    advance: async (by: Duration): Promise<Date> =>
      new Date((await this.request<ClockReading>("POST", "/clock", { advance: by })).now),
    /** Moves time on to an instant, and runs each job on the way. */
    advanceTo: async (to: Date | string): Promise<Date> =>
      new Date((await this.request<ClockReading>("POST", "/clock", { to })).now),
  };

  readonly faults = {
    /** Makes the calls or webhooks that a rule matches go wrong. */
    add: (rule: FaultInput): Promise<Fault> => this.request("POST", "/faults", rule),
    /** Adds a ready-made set of rules, such as `flaky`. */
    addProfile: async (profile: FaultProfile, service?: string): Promise<Fault[]> => {
      const added: Fault[] = [];
      for (const rule of faultProfile(profile, service)) added.push(await this.faults.add(rule));
      return added;
    },
    list: async (): Promise<Fault[]> => (await this.request<{ data: Fault[] }>("GET", "/faults")).data,
    remove: (id: string): Promise<void> => this.request("DELETE", `/faults/${segment(id)}`),
    /** Removes every rule. */
    clear: (): Promise<void> => this.request("DELETE", "/faults"),
  };

  readonly webhooks = {
    /** Sends a service's events to a URL, and gives the signing secret. */
    add: (endpoint: EndpointInput): Promise<EndpointView> => this.request("POST", "/webhooks", endpoint),
    list: async (): Promise<EndpointView[]> => (await this.request<{ data: EndpointView[] }>("GET", "/webhooks")).data,
    update: (
      id: string,
      changes: Partial<Omit<EndpointInput, "service">> & { enabled?: boolean },
    ): Promise<EndpointView> => this.request("PATCH", `/webhooks/${segment(id)}`, changes),
    remove: (id: string): Promise<void> => this.request("DELETE", `/webhooks/${segment(id)}`),
  };

  readonly deliveries = {
    /** Every attempt to send a webhook, oldest first. */
    list: (query: DeliveriesQuery = {}): Promise<DeliveryView[]> => this.#control.all("/deliveries", query),
    /** Makes another attempt. */
    resend: (id: string): Promise<DeliveryView> => this.request("POST", `/deliveries/${segment(id)}/resend`),
  };

  /** Waits until no webhook is due or in flight. */
  async settle(options: { timeout?: Duration } = {}): Promise<void> {
    await this.request("POST", "/settle", options);
  }

  /** The journal, oldest first. */
  calls(query: CallsQuery = {}): Promise<Call[]> {
    return this.#control.all("/calls", query);
  }

  /** The records that one call wrote, as they were before and after it. Logs and counters are left out. */
  changesOf(callId: number): Promise<CallChange[]> {
    return this.request<{ data: CallChange[] }>("GET", `/calls/${callId}/changes`).then(({ data }) => data);
  }

  /** How many records each collection of each service holds. */
  async state(): Promise<Record<string, Record<string, number>>> {
    return (await this.request<{ services: Record<string, Record<string, number>> }>("GET", "/state")).services;
  }

  /** A collection's records, oldest first. */
  records<T = Record<string, unknown>>(service: string, collection: string, query: { q?: string } = {}): Promise<T[]> {
    return this.#control.all(`/state/${segment(service)}/${segment(collection)}`, query);
  }

  /** Does what the outside world does, such as a buyer who approves a payment. */
  act<T = Record<string, unknown>>(service: string, action: string, params: object = {}): Promise<T> {
    return this.request("POST", `/actions/${segment(service)}/${segment(action)}`, params);
  }

  /** Serves an OpenAPI file, given as its bytes or text, or as the `specId` of an earlier upload. */
  async mount(name: string, spec: Uint8Array | string | { specId: string }): Promise<MountedSpec> {
    const body = typeof spec === "string" ? new TextEncoder().encode(spec) : spec;
    const mounted = await this.request<MountedSpec>("PUT", `/services/${segment(name)}`, body);
    await this.#refresh("GET", "");
    return mounted;
  }

  /** Loads handlers over a service, from sources by their paths, such as `routes/v1/charges.ts`. */
  loadHandlers(service: string, files: Record<string, string>): Promise<Omit<CompiledHandlers, "text">> {
    return this.request("PUT", `/services/${segment(service)}/handlers`, { files });
  }

  /** Sends some of a service's paths to an upstream. */
  setProxy(service: string, settings: Partial<ProxySettings>): Promise<ProxySettings> {
    return this.request("PUT", `/services/${segment(service)}/proxy`, settings);
  }

  /** Runs code beside a service's handlers, as the REPL does. */
  evaluate(service: string, code: string): Promise<Evaluation> {
    return this.request("POST", `/services/${segment(service)}/eval`, { code });
  }

  /** Marks a point. A name that is in use is refused, unless `replace` is set. */
  snapshot(name: string, options: { replace?: boolean | undefined } = {}): Promise<Snapshot> {
    return this.request("POST", "/snapshots", { name, ...options });
  }

  /** A new session that starts where this one is. */
  async fork(options: CopyInput & { snapshot?: string } = {}): Promise<Session> {
    return new Session(this.#server, await this.request("POST", "/fork", options));
  }

  /** Saves the session as it is now, for others to start from: give the `id` as their `preset`. */
  savePreset(options: SaveOptions = {}): Promise<PresetSummary> {
    return this.request("POST", "/preset", options);
  }

  /** Runs up to 1,000 steps like those of `setup` in one request, and gives the answers that have names. */
  runSteps(steps: NonNullable<SessionInput["setup"]>): Promise<Record<string, unknown>> {
    return this.request("POST", "/steps", { steps });
  }

  /** The session as one versioned file, which `sessions.import` opens. */
  export(): Promise<ExportFile> {
    return this.request("GET", "/export");
  }

  /** The export as bytes, for a session too large to hold in memory. `sessions.import` takes either. */
  async exportStream(): Promise<ReadableStream<Uint8Array>> {
    return (await this.#control.open("GET", "/export")).body ?? new Blob([]).stream();
  }

  /** Grades what has happened since the start, or since a snapshot. */
  check({
    judge,
    ...request
  }: {
    assertions: AssertionInput[];
    exclusive?: boolean;
    answer?: string;
    since?: string;
    judge?: Judge;
  }): Promise<CheckResult> {
    return withJudge(judge, (verdicts) => this.request("POST", "/check", { ...request, verdicts }));
  }

  /** The records added, changed and removed since the start, or since a snapshot. */
  diff(options: { since?: string; q?: string } = {}): Promise<Diff> {
    return this.#control.request("GET", "/diff", { query: options });
  }
}
