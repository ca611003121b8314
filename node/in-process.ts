import type { Session } from "../client/session.ts";
import type { Fetch } from "../client/transport.ts";
import { Worldlet } from "../client/worldlet.ts";
import type { ServiceProfile } from "../world/services/service.ts";
import type { SessionInput } from "../world/sessions/options.ts";
import { inProcessFetch } from "./in-process-fetch.ts";
import { MemoryHost, withBuiltIn } from "./memory-host.ts";
import type { SimulatorSource } from "./simulator-folders.ts";

/** Nothing listens here: only a world's own `fetch` reaches it. */
const ORIGIN = "http://worldlet.localhost";

/** Sessions in this process, reached through a `fetch` that opens no socket. */
export class InProcessHost {
  readonly #host: MemoryHost;

  constructor(profiles?: readonly ServiceProfile[]) {
    this.#host = new MemoryHost({ profiles });
  }

  /** It sends calls for the providers' real hosts to `soleSession()`. */
  fetcher(soleSession: () => string | undefined = () => undefined): Fetch {
    return inProcessFetch(this.#host.edge, soleSession);
  }

  client(soleSession?: () => string | undefined): Worldlet {
    return new Worldlet({ url: ORIGIN, apiKey: "", fetch: this.fetcher(soleSession) });
  }

  async createWorld(options: SessionInput = {}): Promise<Session> {
    let id: string | undefined;
    const world = await this.client(() => id).sessions.create(options);
    id = world.id;
    return world;
  }
}

/** The options of `createWorld`: a session's, and your own simulators. */
export interface WorldOptions extends SessionInput {
  /** Your own services, beside the built-in ones. A folder is compiled once in a process. */
  simulators?: readonly SimulatorSource[];
}

/** One for each list of simulators, so that worlds share their presets. */
const hosts: { simulators: readonly SimulatorSource[]; host: Promise<InProcessHost> }[] = [];

function hostWith(simulators: readonly SimulatorSource[]): Promise<InProcessHost> {
  const known = hosts.find(
    (other) =>
      other.simulators.length === simulators.length && simulators.every((one) => other.simulators.includes(one)),
  );
  if (known) return known.host;
  const host = withBuiltIn(simulators).then((profiles) => new InProcessHost(profiles));
  hosts.push({ simulators: [...simulators], host });
  return host;
}

/** A session in this process, with no server and no sockets. Hand its `fetch` to an SDK. */
export async function createWorld({ simulators = [], ...options }: WorldOptions = {}): Promise<Session> {
  return (await hostWith(simulators)).createWorld(options);
}
