import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { packageFile, quickJsPath } from "../node/package-files.ts";
import { browserFiles } from "./browser-files.ts";
import { bundle, englishZod, requiredBuiltins, wholeKernel, workerBundle } from "./bundles.ts";
import { consolePage } from "./console-page.ts";

rmSync(packageFile("dist", "chunks"), { recursive: true, force: true });

mkdirSync(packageFile("dist", "browser"), { recursive: true });
writeFileSync(packageFile("dist", "console.html"), await consolePage());
for (const service of ["stripe", "paypal"])
  writeFileSync(packageFile("dist", "browser", `${service}.bundle.json`), JSON.stringify(await browserFiles(service)));

copyFileSync(quickJsPath(), packageFile("dist", "quickjs.wasm"));

const [, { metafile }] = await Promise.all([
  build({ ...workerBundle, entryPoints: ["worker/package.ts"], outfile: "dist/worker.js" }),
  build({
    ...bundle,
    entryPoints: {
      index: "node/index.ts",
      simulator: "world/index.ts",
      cli: "cli/main.ts",
      vitest: "node/vitest.ts",
      playwright: "node/playwright.ts",
      register: "node/register.ts",
      "node-server-thread": "node/node-server-thread.ts",
      "proxy-thread": "node/proxy/proxy-thread.ts",
      "relay-thread": "node/workerd/relay-thread.ts",
    },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    platform: "node",
    plugins: [englishZod, requiredBuiltins, wholeKernel],
    splitting: true,
    metafile: true,
    // Loading a library's many small files is most of the time that a command takes to start.
    external: [
      "@playwright/test",
      "esbuild",
      "miniflare",
      "ts-morph",
      "vitest",
      "ws",
      "@jitl/*",
      "quickjs-emscripten-core",
    ],
    mainFields: ["module", "main"],
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  }),
  // `--require` reaches worker threads too, and takes no ES module.
  build({
    ...bundle,
    entryPoints: ["node/proxy/preloads/intercept-node.ts"],
    outfile: "dist/preloads/intercept-node.cjs",
    platform: "node",
    format: "cjs",
  }),
]);
cpSync(packageFile("node", "proxy", "preloads"), packageFile("dist", "preloads"), {
  recursive: true,
  filter: (file) => !/\.ts$|__pycache__/.test(file),
});
// A chunk's name holds the hash of its text. Presets are cached by this id.
const chunks = Object.keys(metafile?.outputs ?? {}).sort();
writeFileSync(packageFile("dist", "build-id"), createHash("sha256").update(chunks.join()).digest("hex").slice(0, 16));
chmodSync(packageFile("dist", "cli.js"), 0o755);

if (process.argv.includes("--types")) {
  rmSync(packageFile("dist", "types"), { recursive: true, force: true });
  const tsc = packageFile("node_modules", "typescript", "bin", "tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "-p", "tsconfig.types.json", "--pretty", "false"], {
    cwd: packageFile(),
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stdout);
  // The compiler follows imports into the simulators, of which the package's types need only the names.
  const simulators = packageFile("dist", "types", "simulators");
  for (const file of readdirSync(simulators)) {
    const inner = file.endsWith(".ts") ? [file] : readdirSync(join(simulators, file)).map((name) => join(file, name));
    for (const path of inner)
      if (!/(built-in|entry)\.d\.ts$/.test(path)) rmSync(join(simulators, path), { recursive: true });
  }
}
