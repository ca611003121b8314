import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { messageOf } from "../../../world/json.ts";
import type { Contract, ContractSource } from "./contract.ts";

const run = promisify(execFile);
const manifest = z.object({ name: z.string(), version: z.string() });

/** The contract in an unpacked package. */
export async function readPackage(source: ContractSource, folder: string): Promise<Contract> {
  const text = await readFile(join(folder, "package.json"), "utf8").catch(() => "null");
  const { data } = manifest.safeParse(JSON.parse(text));
  if (data?.name !== source.package) throw new Error(`${folder} is not the npm package ${source.package}.`);
  return { source: `${data.name}@${data.version}`, ...(await source.read(folder)) };
}

/** The contract in a release, which npm fetches into a temporary folder. */
export async function readRelease(source: ContractSource, version: string): Promise<Contract> {
  const release = `${source.package}@${version}`;
  const folder = await mkdtemp(join(tmpdir(), "worldlet-specs-"));
  try {
    await run("npm", ["pack", "--loglevel=error", "--ignore-scripts", "--pack-destination", folder, release]).catch(
      (error: unknown) => {
        throw new Error(`npm could not fetch ${release}. ${messageOf(error)}`);
      },
    );
    const [tarball = ""] = await readdir(folder);
    const members = source.files ? ["package.json", ...source.files].map((file) => `package/${file}`) : [];
    await run("tar", ["-xzf", tarball, ...members], { cwd: folder });
    return await readPackage(source, join(folder, "package"));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
