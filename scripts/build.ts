import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { packageFile } from "../client/package-files.ts";
import { bundle, workerBundle } from "./bundles.ts";
import { consolePage } from "./console-page.ts";

rmSync(packageFile("dist", "chunks"), { recursive: true, force: true });

mkdirSync(packageFile("dist"), { recursive: true });
writeFileSync(packageFile("dist", "console.html"), await consolePage());

await Promise.all([
  build({ ...workerBundle, entryPoints: ["worker/index.ts"], outfile: "dist/worker.js" }),
  build({
    ...bundle,
    entryPoints: {
      index: "client/index.ts",
      cli: "client/cli/main.ts",
      vitest: "client/vitest.ts",
      register: "client/register.ts",
    },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    platform: "node",
    packages: "external",
    splitting: true,
  }),
]);
chmodSync(packageFile("dist", "cli.js"), 0o755);

if (process.argv.includes("--types")) {
  rmSync(packageFile("dist", "types"), { recursive: true, force: true });
  const tsc = packageFile("node_modules", "typescript", "bin", "tsc");
  execFileSync(process.execPath, [tsc, "-p", packageFile("tsconfig.types.json")], { stdio: "inherit" });
}
