import { type ChildProcess, spawn } from "node:child_process";
import { Socket } from "node:net";

/* Each reads process ids until its input closes, which it does however the parent ends, and then cleans up. */
const SHELL = 'while read -r line; do pid=$line; done; [ -n "$pid" ] && kill -9 "$pid"; sleep 0.2; rm -rf -- "$1"';
const NODE = `
let input = "";
process.stdin.on("data", (chunk) => (input += chunk)).on("close", () => {
  const pid = Number(input.split("\\n").at(-2));
  try { if (pid) process.kill(pid); } catch {}
  require("node:fs").rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 10 });
});`;

/** workerd outlives a parent that is killed, and its folder stays. This process sees to both. */
export class Watchdog {
  readonly #child: ChildProcess;

  constructor(folder: string) {
    const [command, ...args] =
      process.platform === "win32"
        ? [process.execPath, "-e", NODE, folder]
        : ["/bin/sh", "-c", SHELL, "worldlet-watchdog", folder];
    this.#child = spawn(command ?? "", args, {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      windowsHide: true,
    });
    this.#child.unref();
    if (this.#child.stdin instanceof Socket) this.#child.stdin.unref();
    this.#child.stdin?.on("error", () => {});
  }

  /** Undefined once the process has ended, since its id may then go to another. */
  watch(pid: number | undefined): void {
    this.#child.stdin?.write(`${pid ?? ""}\n`);
  }

  dismiss(): void {
    this.#child.kill("SIGKILL");
    this.#child.stdin?.destroy();
  }
}
