import { type Command, Option } from "commander";
import {
  defaultRuntime,
  type LocalOptions,
  type LocalServer,
  RUNTIMES,
  type Runtime,
  startLocal,
} from "../node/start-local.ts";
import { randomToken } from "../world/util/bytes.ts";

/** For a command that starts a server. */
export interface LocalFlags {
  runtime?: Runtime | undefined;
  simulator?: string[];
}

export function withLocalFlags(command: Command, usual: Runtime): Command {
  return command
    .addOption(new Option("--runtime <name>", `what the server runs on (default: ${usual})`).choices(RUNTIMES))
    .option(
      "--simulator <dir>",
      "also serve your own simulator; may be repeated",
      (folder: string, earlier: string[] = []) => [...earlier, folder],
    );
}

export function refuseLocalFlags({ runtime, simulator }: LocalFlags): void {
  const flag = simulator ? "--simulator" : runtime && "--runtime";
  if (flag)
    throw new Error(`${flag} is for a server that this command starts, but --url or WORLDLET_URL names another.`);
}

/** A server for one command, with a key that only this process knows. */
export function startPrivateServer(flags: LocalFlags, options: LocalOptions = {}): Promise<LocalServer> {
  const runtime = flags.runtime ?? defaultRuntime("node");
  const started = startLocal({ apiKey: randomToken("wlk_"), runtime, simulators: flags.simulator, ...options });
  // Node loads `fetch` on its first use, which is best done while waiting for the server.
  fetch("data:,").catch(() => {});
  return started;
}
