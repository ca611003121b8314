import { build } from "esbuild";
import { packageFile } from "../../client/package-files.ts";
import { workerBundle } from "../../scripts/bundles.ts";

export async function bundleWorker(entry: string, plugins = []) {
  const { outputFiles } = await build({
    ...workerBundle,
    entryPoints: [entry],
    write: false,
    outfile: "worker.js",
    plugins: [...workerBundle.plugins, ...plugins],
  });
  return outputFiles.find(({ path }) => path.endsWith("worker.js")).text;
}

/** The real Worker, with the notes service as its only one. */
export function notesWorker(presetTexts?: string[]) {
  const contents = `import { notesProfile } from "../test/fixtures/notes-service.ts";
    export const builtInServices = [notesProfile(${JSON.stringify(presetTexts) ?? ""})];`;
  const swapCatalogue = (bundler) =>
    bundler.onLoad({ filter: /simulators.index\.ts$/ }, () => ({ contents, resolveDir: packageFile("simulators") }));
  return bundleWorker("worker/index.ts", [{ name: "notes", setup: swapCatalogue }]);
}
