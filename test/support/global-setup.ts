import { execFileSync } from "node:child_process";
import { startLocal } from "../../client/local/start-local.ts";

/** Builds the package, and starts the one workerd that most tests share. */
export default async function setup(project) {
  for (const name of Object.keys(process.env))
    if (name.startsWith("WORLDLET_") && name !== "WORLDLET_DEBUG") delete process.env[name];
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { stdio: "inherit" });
  const server = await startLocal();
  project.provide("serverUrl", server.url);
  return () => server.stop();
}
