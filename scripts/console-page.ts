import { createHash } from "node:crypto";
import { build } from "esbuild";
import { bundle } from "./bundles.ts";

/** The console as one page. Its policy lets it run its own script, and reach its own server and nothing else. */
export async function consolePage(): Promise<string> {
  const { outputFiles = [] } = await build({
    ...bundle,
    entryPoints: ["worker/console/main.tsx"],
    outdir: "console",
    write: false,
    minify: true,
    jsx: "automatic",
    jsxImportSource: "preact",
  });
  const [script = "", style = ""] = [".js", ".css"].map(
    (type) => outputFiles.find(({ path }) => path.endsWith(type))?.text,
  );
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Worldlet</title>
<style>${style}</style>
<script type="module">${script}</script>
</head>
<body></body>
</html>
`;
}
