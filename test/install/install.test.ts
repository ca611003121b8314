import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Worldlet } from "../../node/index.ts";
import { packageFile } from "../../node/package-files.ts";
import { call } from "../support/http.ts";
import { eventually, scratchFolder, startProgram } from "../support/processes.ts";

const USE = `import { createWorld, startLocal } from "worldlet";
const world = await createWorld({ services: ["stripe"] });
await world.loadHandlers("stripe", { "routes/ping.ts": 'export const GET = () => "pong"' });
const url: string = world.services.stripe.url;
const server = await startLocal();
console.log(await (await world.fetch(url + "/ping")).text(), (await server.health()).ok);
await server.stop();
`;

async function succeed(command, args, cwd) {
  const { code, stdout, stderr } = await startProgram(command, args, { cwd }).finished;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

async function packed() {
  const folder = scratchFolder();
  await succeed("npm", ["pack", "--pack-destination", folder], packageFile());
  return join(folder, readdirSync(folder)[0]);
}

test.each([
  ["a packed tarball", packed],
  ["a git URL", () => `git+file://${packageFile()}`],
])(
  "installed from %s, it serves without wrangler, and its exports run and type-check",
  async (_, source) => {
    const project = scratchFolder({
      "package.json": '{"type":"module"}',
      "use.ts": USE,
      "use.js": USE.replace(": string", ""),
    });
    await succeed("npm", ["install", await source(), "@types/node@20"], project);
    expect(readdirSync(join(project, "node_modules"))).not.toContain("wrangler");

    const serving = startProgram("npx", ["worldlet", "serve", "--port", "0"], { cwd: project });
    const [url] = await serving.printed(/http:\S+/);
    expect((await fetch(`${url}/sessions`, { method: "POST" })).status).toBe(201);
    serving.child.kill("SIGKILL");
    await eventually(() => expect(fetch(`${url}/health`)).rejects.toThrow());

    expect(await succeed(process.execPath, ["use.js"], project)).toBe("pong true\n");
    const drift = await succeed(
      "npx",
      ["worldlet", "drift", packageFile("node_modules", "@okta/okta-sdk-nodejs")],
      project,
    );
    expect(drift).toContain("0 changed");
    writeFileSync(
      join(project, "tsconfig.json"),
      '{"compilerOptions":{"strict":true,"noEmit":true,"module":"nodenext","types":["node"]},"files":["use.ts"]}',
    );
    await succeed(process.execPath, [packageFile("node_modules/typescript/bin/tsc")], project);
  },
  600_000,
);

/** A user namespace lets this run without root, where the system allows one. */
test.runIf(process.platform === "linux")(
  "it works in a network namespace that has loopback and nothing else",
  async ({ skip }) => {
    const isolated = ["--net", ...(process.getuid() === 0 ? [] : ["--map-root-user"])];
    if ((await startProgram("unshare", [...isolated, "true"]).finished).code !== 0)
      skip("this system allows no network namespace");
    const script = `ip link set lo up && "$0" "$1" run -- sh -c 'curl -s -u "$STRIPE_API_KEY:" "$WORLDLET_STRIPE_URL/v1/customers" -d name=Offline'`;
    expect(
      await succeed("unshare", [...isolated, "sh", "-c", script, process.execPath, packageFile("dist", "cli.js")]),
    ).toContain("Offline");
  },
);

const WORKER = `import { createWorker } from "worldlet/worker";
import widgets from "./widgets/index.ts";

const worker = createWorker({ simulators: [widgets] });
export const { SessionObject, RegistryObject, ArchiveObject } = worker;
export default worker.app;
`;

const TASK = `prompt: Make a thing named First.
session: { services: [widgets] }
assertions:
  - { change: added, service: widgets, collection: things, where: { name: First } }
`;

const makeThing = (name) =>
  `curl -sS -H "Authorization: Bearer $WIDGETS_API_KEY" "$WORLDLET_WIDGETS_URL/things" -H "Content-Type: application/json" -d '{"name":"${name}"}'`;

async function expectWidgets(server) {
  const world = await server.sessions.create();
  expect((await call(world, "widgets", "POST", "/things", { name: "First" })).status).toBe(201);
  expect((await call(world, "widgets", "GET", "/things/none")).status).toBe(404);
}

test("from the tarball, a scaffolded simulator passes its test, type-checks, and runs in each command and a Worker", async () => {
  const config = readFileSync(packageFile("wrangler.toml"), "utf8").replace(/\[build\]\n.*\n/, "");
  const project = scratchFolder({
    "package.json": '{"type":"module"}',
    "task.yaml": TASK,
    "worker.ts": WORKER,
    "wrangler.toml": `${config.replace("worker/index.ts", "worker.ts")}\n[vars]\nWORLDLET_API_KEY = "team-key"\n`,
    "tsconfig.json": JSON.stringify({
      compilerOptions: { strict: true, noEmit: true, module: "nodenext", allowImportingTsExtensions: true },
      include: ["widgets/*.ts"],
    }),
  });
  await succeed("npm", ["install", await packed()], project);
  await succeed("npx", ["worldlet", "scaffold", "widgets", "widgets"], project);
  expect(await succeed(process.execPath, ["--test", "widgets/things.test.mjs"], project)).toContain("pass 1");
  await succeed(process.execPath, [packageFile("node_modules/typescript/bin/tsc")], project);

  const start = (command, ...args) =>
    startProgram("node_modules/.bin/worldlet", [command, "--simulator", "widgets", ...args], { cwd: project });
  expect((await start("run", "--", "sh", "-c", makeThing("First")).finished).stdout).toContain('"pending"');
  const passes = async (name) =>
    JSON.parse((await start("eval", "task.yaml", "--agent", makeThing(name), "--out", name, "--json").finished).stdout)
      .passed;
  expect([await passes("First"), await passes("Other")]).toEqual([1, 0]);
  const serving = start("serve", "--port", "0");
  await expectWidgets(new Worldlet({ url: (await serving.printed(/http:\S+/))[0] }));
  serving.child.kill();
  await serving.finished;

  const wrangler = [
    packageFile("node_modules/wrangler/bin/wrangler.js"),
    "dev",
    "--port",
    "0",
    "--inspector-port",
    "0",
  ];
  const env = { WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false" };
  const developing = startProgram(process.execPath, wrangler, { cwd: project, env });
  const [, url] = await developing.printed(/Ready on (http:\S+)/);
  await expectWidgets(new Worldlet({ url, apiKey: "team-key" }));
  developing.child.kill();
  await developing.finished;
}, 600_000);
