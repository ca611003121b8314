import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { packageFile } from "../../node/package-files.ts";

/** A folder that is removed when the test ends, holding these files. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "worldlet-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

export function startProgram(command: string, args: string[], { env = {}, ...options } = {}) {
  const child = spawn(command, args, { env: { ...process.env, NO_COLOR: "1", ...env }, ...options });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (output[stream] += chunk));
  onTestFinished(() => void child.kill("SIGKILL"));
  return {
    child,
    output,
    finished: once(child, "close").then(([code]) => ({ code, ...output })),
    /** The first match of a pattern in what it has printed, once there is one. */
    printed: (pattern: RegExp) =>
      eventually(() => {
        const match = pattern.exec(output.stdout + output.stderr);
        if (!match) throw new Error(`Nothing like ${pattern} in:\n${output.stdout}${output.stderr}`);
        return match;
      }),
  };
}

/** The built CLI, with a state folder of its own unless one is given. */
export function startCli(args: string[], { env = {}, ...options } = {}) {
  const state = { XDG_STATE_HOME: env.XDG_STATE_HOME ?? scratchFolder() };
  return startProgram(process.execPath, [packageFile("dist", "cli.js"), ...args], {
    env: { ...state, ...env },
    ...options,
  });
}

export const runCli = (args: string[], options = {}) => startCli(args, options).finished;

/** A small Linux image has no `ps`. */
function processTableFromProc() {
  return readdirSync("/proc").flatMap((id) => {
    try {
      const [, name, state, parent] = /^\d+ \((.*)\) (\S) (\d+)/.exec(readFileSync(`/proc/${id}/stat`, "utf8"));
      return /^\d+$/.test(id) && state !== "Z" ? [[id, parent, state, name]] : [];
    } catch {
      return [];
    }
  });
}

function processTable() {
  if (process.platform === "linux") return processTableFromProc();
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,comm="], { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => line.trim().split(/\s+/)).filter(([, , state]) => !state.startsWith("Z"));
}

export const isAlive = (pid: number) => processTable().some(([id]) => Number(id) === pid);

const workerdUnder = (parent: number) =>
  processTable().find(([, parentId, , name]) => Number(parentId) === parent && name.endsWith("workerd"));

export const runsWorkerd = (parent: number) => workerdUnder(parent) !== undefined;

export const workerdOf = (parent: number) => Number(workerdUnder(parent)[0]);
