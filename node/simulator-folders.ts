import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { ServiceProfile } from "../world/services/service.ts";
import { fieldsOf, messageOf } from "../world/util/json.ts";
import { packageFile } from "./package-files.ts";

/**
 * A simulator of your own: what `defineSimulator` gave, or the folder or file whose default export that is. A server
 * that is given the object itself runs on your thread, where `execSync` and fake timers stall it.
 */
export type SimulatorSource = string | ServiceProfile;

function entryOf(path: string): string {
  const candidates = [path, ...["ts", "js", "mjs"].map((ending) => join(path, `index.${ending}`))];
  const entry = candidates.find((file) => existsSync(file) && statSync(file).isFile());
  if (!entry) throw new Error(`There is no simulator at ${path}: it needs an index.ts or an index.js.`);
  return resolve(entry);
}

/** A simulator as one module, which imports `worldlet/simulator` from `sdk`, so that it shares the host's kernel. */
export async function bundleSimulator(path: string, sdk: string): Promise<string> {
  const { build } = await import("esbuild");
  const entry = entryOf(path);
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    target: "es2023",
    write: false,
    logLevel: "silent",
    plugins: [
      {
        name: "share the kernel",
        setup: (bundler) =>
          bundler.onResolve({ filter: /^worldlet\/simulator$/ }, () => ({ path: sdk, external: true })),
      },
    ],
  }).catch((error) => {
    throw new Error(`The simulator at ${path} cannot be compiled. ${messageOf(error)}`);
  });
  return outputFiles.map(({ text }) => text).join("");
}

const isProfile = (value: unknown): value is ServiceProfile =>
  typeof fieldsOf(value).name === "string" && typeof fieldsOf(value).load === "function";

export async function importSimulator(source: SimulatorSource): Promise<ServiceProfile> {
  if (typeof source !== "string") return source;
  const code = await bundleSimulator(source, pathToFileURL(packageFile("dist", "simulator.js")).href);
  const folder = mkdtempSync(join(tmpdir(), "worldlet-simulator-"));
  try {
    writeFileSync(join(folder, "simulator.mjs"), code);
    const module: unknown = await import(pathToFileURL(join(folder, "simulator.mjs")).href).catch((error) => {
      throw new Error(`The simulator at ${source} failed as it was loaded: ${messageOf(error)}`);
    });
    const profile = fieldsOf(module).default;
    if (isProfile(profile)) return profile;
    throw new Error(`The simulator at ${source} must have defineSimulator({…}) as its default export.`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
