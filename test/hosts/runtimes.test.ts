import { execFileSync, execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { startLocal, Worldlet } from "../../node/index.ts";
import { packageFile } from "../../node/package-files.ts";
import { call } from "../support/http.ts";
import { eventually, runCli, runsWorkerd, scratchFolder, startCli } from "../support/processes.ts";
import { newReceiver } from "../support/receiver.ts";
import { REPEATABLE } from "../support/worlds.ts";

const RUNTIMES = ["workerd", "node"];
const servers = {};

beforeAll(async () => {
  for (const runtime of RUNTIMES) servers[runtime] = await startLocal({ runtime });
});

afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

/** Creates a Stripe customer over a connection of the agent's, as a client that never retries would. */
function createCustomer({ services: { stripe } }, agent, headers = {}) {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", agent, headers: { ...stripe.headers, ...headers } };
    const sent = request(`${stripe.url}/v1/customers`, options, async (response) =>
      resolve({ name: JSON.parse(await text(response)).name, reused: sent.reusedSocket }),
    );
    sent.on("error", reject).end("name=Ada");
  });
}

test("one seed gives the same bytes on both runtimes", async () => {
  const transcript = async (server) => {
    const world = await server.sessions.create(REPEATABLE);
    const receiver = await newReceiver();
    await world.webhooks.add({ service: "stripe", url: receiver.url, events: ["customer.*", "invoice.paid"] });
    const answers = [];
    for (const step of [
      ["stripe", "POST", "/v1/customers", "name=Zo%C3%AB"],
      ["stripe", "GET", "/v1/invoices?limit=3"],
      ["github", "POST", "/user/repos", { name: "fresh", auto_init: true }],
      ["slack", "POST", "/api/chat.postMessage", { channel: "general", text: "Hello" }],
      ["linear", "POST", "/graphql", { query: "{ issues(first: 3) { nodes { id title createdAt } } }" }],
      ["resend", "GET", "/emails"],
      ["paypal", "GET", "/v1/billing/plans"],
      ["kalshi", "GET", "/trade-api/v2/markets?limit=3"],
      ["okta", "POST", "/api/v1/groups", { profile: { name: "Fresh" } }],
      ["lob", "GET", "/v1/addresses"],
    ]) {
      const answer = await call(world, ...step);
      expect(answer.ok, step.join(" ")).toBe(true);
      answers.push(await answer.text());
    }
    await world.clock.advance("5d");
    await world.settle();
    const all = [answers, receiver.deliveries.map((delivery) => delivery.json()), await world.diff()];
    return JSON.stringify(all, null, 1).replaceAll(world.id, "{id}").replaceAll(server.url, "{origin}");
  };
  expect(await transcript(servers.node)).toBe(await transcript(servers.workerd));
});

test("a kept-alive connection outlasts idleness, and a call that a stalled workerd drops is made exactly once", async () => {
  const clients = [];
  for (const runtime of ["workerd", "workerd", "node"]) {
    const client = [await servers[runtime].sessions.create({ preset: "empty" }), new Agent({ keepAlive: true })];
    await createCustomer(...client);
    clients.push(client);
  }
  // The first call arrives in time, but workerd sees it only when its five seconds for an idle connection are over.
  process.kill(servers.workerd.pid, "SIGSTOP");
  const duringStall = createCustomer(...clients[0]);
  await sleep(5200);
  process.kill(servers.workerd.pid, "SIGCONT");
  const answers = [await duringStall, await createCustomer(...clients[1]), await createCustomer(...clients[2])];
  expect(answers).toEqual(Array(3).fill({ name: "Ada", reused: true }));
  for (const [world] of clients) expect(await world.records("stripe", "customers")).toHaveLength(2);
});

describe.each(RUNTIMES)("on %s", (runtime) => {
  test("a disconnect after the write is not mistaken for a dropped call", async () => {
    const world = await servers[runtime].sessions.create({ preset: "empty" });
    const agent = new Agent({ keepAlive: true });
    await createCustomer(world, agent);
    await world.faults.add({ service: "stripe", effect: { type: "disconnect", after: true }, times: 1 });
    await expect(createCustomer(world, agent)).rejects.toMatchObject({ code: "ECONNRESET" });
    expect(await world.records("stripe", "customers")).toHaveLength(2);
  });

  test("a call that offers HTTP/2, as Java's do, keeps its body", async () => {
    const world = await servers[runtime].sessions.create({ preset: "empty" });
    const offer = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
    expect(await createCustomer(world, undefined, offer)).toMatchObject({ name: "Ada" });
  });

  test("the server answers while this thread is blocked and its timers are fake", async () => {
    const world = await servers[runtime].sessions.create({ preset: "empty" });
    await world.faults.add({ service: "stripe", effect: { type: "latency", ms: 20 } });
    const { url, token } = world.services.stripe;
    vi.useFakeTimers();
    try {
      expect(String(execSync(`curl -sS -m 30 -u ${token}: ${url}/v1/customers -d name=Blocked`))).toContain("Blocked");
    } finally {
      vi.useRealTimers();
    }
  });

  test("git is served while this thread waits for it", async () => {
    const world = await servers[runtime].sessions.create({ preset: "empty" });
    const created = await call(world, "github", "POST", "/user/repos", { name: "fresh", auto_init: true });
    const { clone_url } = await created.json();
    expect(String(execFileSync("git", ["ls-remote", clone_url], { timeout: 30_000 }))).toContain("refs/heads/main");
  });

  test("the console is served", async () => {
    const { consoleUrl } = await servers[runtime].sessions.create({ preset: "empty" });
    expect(await (await fetch(consoleUrl)).text()).toBe(readFileSync(packageFile("dist", "console.html"), "utf8"));
  });
});

test("the Node host refuses with 503 when its memory is spent, and goes on once some is freed", async () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=200" };
  const [url] = await startCli(["serve", "--runtime", "node", "--port", "0"], { env }).printed(/http:\S+/);
  const server = new Worldlet({ url });
  const world = await server.sessions.create({ preset: "empty" });
  const mail = { from: "onboarding@resend.dev", to: "delivered@resend.dev", subject: "Big", text: "—".padEnd(900_000) };
  let answer;
  for (let count = 0; count < 500 && answer?.status !== 503; count++) {
    answer = await call(world, "resend", "POST", "/emails", mail);
  }
  expect(await answer.json()).toMatchObject({ statusCode: 503, message: expect.stringContaining("its limit") });
  await expect(server.sessions.create()).rejects.toMatchObject({ status: 503 });
  await world.delete();
  expect((await call(await server.sessions.create(), "resend", "POST", "/emails", mail)).status).toBe(200);
});

test("presets are kept on disk, and a damaged one is built again", async () => {
  const env = { XDG_CACHE_HOME: scratchFolder() };
  const script = 'curl -sS -u "$STRIPE_API_KEY:" "$WORLDLET_STRIPE_URL/v1/customers?limit=1"';
  const firstCustomer = async () => {
    const { stdout } = await runCli(["run", "--runtime", "node", "--clock", "manual", "--", "sh", "-c", script], {
      env,
    });
    return JSON.parse(stdout).data[0].id;
  };
  const built = await firstCustomer();
  const folder = join(env.XDG_CACHE_HOME, "worldlet", "presets");
  const files = readdirSync(folder);
  expect([files, await firstCustomer()]).toEqual([[expect.stringContaining("stripe-company")], built]);
  writeFileSync(join(folder, files[0]), `${"0".repeat(40)}[]`);
  expect(await firstCustomer()).toBe(built);
});

test("the node runtime cannot keep sessions in a folder, and says so", async () => {
  await expect(startLocal({ runtime: "node", persist: scratchFolder() })).rejects.toThrow("needs the workerd runtime");
});

describe.each([
  ["node", []],
  ["workerd", ["--runtime", "workerd"]],
])("the runtime is %s with the flags %j", (runtime, flags) => {
  const task = "prompt: Wait.\nsession: { preset: empty }\nassertions: [{ answer: done }]";
  const commands = {
    run: (wait) => ["run", ...flags, "--", "sh", "-c", wait],
    eval: (wait) => ["eval", "task.yaml", ...flags, "--agent", wait],
    mock: () => ["mock", "lob", "handlers", ...flags, "--port", "0", "--no-scaffold"],
  };

  test.each(Object.keys(commands))("for %s", async (name) => {
    const cwd = scratchFolder({ "task.yaml": task, "handlers/.keep": "" });
    const cli = startCli(commands[name]("touch started; exec sleep 60"), { cwd, env: { WORLDLET_RUNTIME: "" } });
    await (name === "mock" ? cli.printed(/http:\S+/) : eventually(() => readFileSync(join(cwd, "started"))));
    expect(runsWorkerd(cli.child.pid)).toBe(runtime === "workerd");
  });
});
