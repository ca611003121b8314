import { join, relative } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { packageFile } from "../node/package-files.ts";

/** zod's messages in fifty other languages are half of its size, and none is ever shown. */
export const englishZod: Plugin = {
  name: "zod in English alone",
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/** Importing one of Node's modules reads all its lazy properties, so that `node:http` loads all of `fetch` too. */
export const requiredBuiltins: Plugin = {
  name: "require Node's modules",
  setup(bundler) {
    // Each importer gets a copy, since a shared one would be one more chunk to load.
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind, importer }) =>
      kind === "import-statement"
        ? { path, suffix: `?${relative(packageFile(), importer)}`, namespace: "builtin", sideEffects: false }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

const NEEDS_NO_KERNEL = /^(cli.program|node.proxy|node.workerd)/;

/**
 * esbuild makes a chunk for each set of entry points that share code, and Node takes a millisecond over each. If all that
 * the kernel loads later imports all of the kernel, that is one chunk and not seventy.
 */
export const wholeKernel: Plugin = {
  name: "keep the kernel in one chunk",
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) => {
      const file = relative(packageFile(), join(resolveDir, path));
      return kind === "dynamic-import" && !NEEDS_NO_KERNEL.test(file) ? { path: file, namespace: "lazy" } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./node/memory-host.ts"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: packageFile(),
    }));
  },
};

export const bundle: BuildOptions = {
  absWorkingDir: packageFile(),
  bundle: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
  plugins: [englishZod],
};

export const workerBundle: BuildOptions = {
  ...bundle,
  loader: { ".html": "text" },
  conditions: ["workerd", "worker"],
  external: ["cloudflare:*", "node:*"],
  plugins: [
    englishZod,
    {
      name: "leave QuickJS to the launcher",
      setup: (bundler) => bundler.onResolve({ filter: /\.wasm$/ }, () => ({ path: "./quickjs.wasm", external: true })),
    },
  ],
  minifyWhitespace: true,
  minifySyntax: true,
};

/** The text of another Worker, for `startLocal({ script })`. */
export async function bundleWorker(entry: string, plugins: Plugin[] = []): Promise<string> {
  const { outputFiles } = await build({
    ...workerBundle,
    entryPoints: [entry],
    write: false,
    outfile: "worker.js",
    plugins: [...(workerBundle.plugins ?? []), ...plugins],
  });
  return outputFiles.map(({ text }) => text).join("");
}
