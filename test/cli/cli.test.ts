import { execSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packageFile } from "../../node/package-files.ts";
import { eventually, isAlive, runCli, scratchFolder, startCli, startProgram, workerdOf } from "../support/processes.ts";
import { stripeFor } from "../support/stripe.ts";
import { newWorld, owned, server } from "../support/worlds.ts";

describe("serve", () => {
  test.each(["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])(
    "prints a curl line that works, and %s leaves no workerd and no file",
    async (signal) => {
      const folder = scratchFolder();
      const serving = startCli(["serve", "--runtime", "workerd", "--port", "0"], {
        cwd: folder,
        env: { TMPDIR: folder },
      });
      const [curl] = await serving.printed(/curl .*/);
      const [origin] = /http:\S+/.exec(serving.output.stdout);
      expect(JSON.parse(execSync(curl, { stdio: "pipe" })).url).toContain(`${origin}/s/`);
      const workerd = workerdOf(serving.child.pid);
      serving.child.kill(signal);
      await eventually(() => expect([isAlive(workerd), readdirSync(folder)]).toEqual([false, []]));
    },
  );

  test("says so and fails when workerd dies", async () => {
    const serving = startCli(["serve", "--runtime", "workerd", "--port", "0"]);
    await serving.printed(/curl/);
    process.kill(workerdOf(serving.child.pid), "SIGKILL");
    expect(await serving.finished).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("workerd ended unexpectedly"),
    });
  });

  test("a taken port gets one clear line", async () => {
    const { port } = new URL(server().url);
    const { code, stderr } = await runCli(["serve", "--port", port]);
    expect([code, stderr.trim().split("\n")]).toEqual([
      1,
      [expect.stringContaining(`port ${port}: it is already in use`)],
    ]);
  });
});

test("sessions are created, broken, advanced, reset and deleted by name", async () => {
  const env = { WORLDLET_URL: server().url, XDG_STATE_HOME: scratchFolder() };
  const cli = async (line) => {
    const { code, stdout, stderr } = await runCli(line.split(" "), { env });
    expect([code, stderr]).toEqual([0, ""]);
    return stdout;
  };
  const { id, token } = JSON.parse(
    await cli("sessions create --name by-cli --preset empty --start 2030-01-01 --label a=b --json"),
  );
  const world = owned(await server().sessions.get(id, token));
  expect(await cli("sessions list --label a=b")).toContain(id);
  const variables = await cli("sessions show by-cli --env");
  expect(execSync(`${variables}printf %s "$STRIPE_SECRET_KEY"`, { encoding: "utf8" })).toBe(
    world.services.stripe.token,
  );

  await cli("fault add by-cli --service stripe --effect error --status 503 --operation customers.* --times 1");
  await cli("fault add by-cli --service stripe --profile webhook-chaos");
  await stripeFor(world).customers.list();
  expect(await cli("fault list by-cli")).toMatch(/fault_1 +stripe +customers\.\* +1\/1 +error/);
  expect(await cli("calls by-cli")).toMatch(/503 +GET +\/v1\/customers +customers.list +\[fault_1: error\]\n.*200/);
  await cli("fault clear by-cli");
  expect(await world.faults.list()).toEqual([]);
  expect(await cli("clock advance by-cli 31d")).toBe("2030-02-01T00:00:00.000Z\n");
  await cli(`sessions reset ${id}`);
  expect(await world.calls()).toEqual([]);

  const stranger = await runCli(["sessions", "delete", id], { env: { WORLDLET_URL: server().url } });
  expect(stranger).toMatchObject({ code: 1, stderr: expect.stringContaining("--token") });
  await cli("sessions delete by-cli");
  expect(await server().sessions.list({ name: "by-cli" })).toEqual([]);
});

test.each([
  ["fault add --profile outage --retry-after 2", 0, "--retry-after has no effect with --profile"],
  ["fault add --file rules.json --service stripe", 0, "--service has no effect with --file"],
  ["calls --service strpe", 1, 'did you mean "stripe"?'],
  ["export-calls --service strpe", 1, 'did you mean "stripe"?'],
])("%s says what is amiss", async (line, code, message) => {
  const world = await newWorld();
  const cwd = scratchFolder({ "rules.json": '{"service": "*", "effect": {"type": "error"}}' });
  const flags = ["--url", server().url, "--session", world.id, "--token", world.token];
  expect(await runCli([...line.split(" "), ...flags], { cwd })).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  });
});

test("calls --follow prints calls as they come, across a reset", async () => {
  const world = await newWorld();
  const following = startCli(["calls", world.id, "--follow", "--url", server().url, "--token", world.token]);
  await stripeFor(world).customers.list();
  await following.printed(/customers\.list/);
  await world.reset();
  await stripeFor(world).events.list();
  await following.printed(/events\.list/);
});

describe("run", () => {
  const node = (code) => ["--", process.execPath, "--input-type=module", "-e", code];
  const onServer = (...args) => ["run", "--url", server().url, "--preset", "empty", ...args];
  const callStripe = `await fetch(process.env.WORLDLET_STRIPE_URL + "/v1/customers", { headers: { authorization: "Bearer " + process.env.STRIPE_API_KEY } });`;

  test("starts a server that the command cannot control, and passes on the exit code", async () => {
    const script = `${callStripe}
      const { status } = await fetch(new URL("/sessions", process.env.WORLDLET_SESSION_URL));
      console.log(status, /wl[tk]_|outer-key/.test(JSON.stringify(process.env)));
      process.exit(3);`;
    const result = await runCli(["run", ...node(script)], { env: { WORLDLET_API_KEY: "outer-key" } });
    expect(result).toEqual({
      code: 3,
      stdout: "401 false\n",
      stderr: expect.stringMatching(/^.*--seed.*\n.*calls to stripe \(1\).*\n$/),
    });
  });

  test("tears the session down, and warns of a command that made no call", async () => {
    const result = await runCli(onServer("--name", "ran", ...node("")));
    expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining("made no calls") });
    expect(await runCli(onServer("--name", "ran", "--", "no-such-program"))).toMatchObject({ code: 127 });
    const waiting = startCli(onServer("--name", "ran", ...node('console.log("up"); setInterval(() => {}, 1000)')));
    await waiting.printed(/up/);
    waiting.child.kill("SIGTERM");
    expect((await waiting.finished).code).toBe(143);
    expect(await server().sessions.list({ name: "ran" })).toEqual([]);
  });

  test("an app that reads its own clock and keeps its own database passes twice running", async () => {
    const app = packageFile("test", "fixtures", "billing-app.js");
    const cwd = scratchFolder();
    for (const turn of [1, 2]) {
      expect(await runCli(["run", "--", process.execPath, app], { cwd })).toEqual({
        code: 0,
        stdout: `${turn} subscribers\n`,
        stderr: expect.stringMatching(/^worldlet: calls to stripe \(\d+\); all were simulated\n$/),
      });
    }
  });

  test("a failure prints the flags that repeat its ids", async () => {
    const failing =
      node(`const answer = await fetch(process.env.WORLDLET_STRIPE_URL + "/v1/customers", { method: "POST", headers: { authorization: "Bearer sk_test_a" } });
      console.log((await answer.json()).id);
      process.exit(1);`);
    const onCompany = ["run", "--url", server().url];
    const first = await runCli([...onCompany, ...failing]);
    const flags = /--seed \d+ --start \S+ --clock real/.exec(first.stderr)[0].split(" ");
    const [repeated, other] = [
      await runCli([...onCompany, ...flags, ...failing]),
      await runCli([...onCompany, ...failing]),
    ];
    expect(first.stdout).toMatch(/^cus_/);
    expect([repeated.stdout === first.stdout, other.stdout === first.stdout]).toEqual([true, false]);
  });

  test("the session outlasts its ttl while the command runs", async () => {
    const late = `await new Promise((resume) => setTimeout(resume, 2500)); console.log((${callStripe.slice(0, -1)}).status);`;
    expect(await runCli(onServer("--ttl", "2", ...node(late)))).toMatchObject({ code: 0, stdout: "200\n" });
  });

  test("SIGKILL ends the command and what it started", async () => {
    const running = startCli(onServer("--ttl", "5", "--", "sh", "-c", "sleep 60 & echo $$ $!; wait"));
    const [, ...pids] = await running.printed(/(\d+) (\d+)\n/);
    running.child.kill("SIGKILL");
    await eventually(() => expect(pids.map(Number).filter(isAlive)).toEqual([]));
  });

  test("a named session that was already live is used, and kept", async () => {
    const preview = await server().sessions.create({ name: "preview", preset: "empty" });
    const { code } = await runCli(onServer("--name", "preview", ...node(callStripe)), {
      env: { XDG_STATE_HOME: scratchFolder() },
    });
    expect(code).toBe(0);
    expect(await preview.calls()).toHaveLength(1);
  });

  test.for([[[]], [["--runtime", "node"]]])("--keep-on-failure %j leaves a session to look into", async ([flags]) => {
    const env = { XDG_STATE_HOME: scratchFolder(), TMPDIR: scratchFolder() };
    const { stderr } = await runCli(["run", "--keep-on-failure", ...flags, ...node(`${callStripe} process.exit(1)`)], {
      env,
    });
    const [url] = await startCli(["serve", "--port", "0", "--persist", /--persist (\S+)`/.exec(stderr)[1]]).printed(
      /http:\S+/,
    );
    expect((await runCli(["calls", /kept session (\w+)/.exec(stderr)[1], "--url", url], { env })).stdout).toContain(
      "customers.list",
    );
  });
});

test("the Vitest fixture gives each test a fresh world, renews it, and says how to repeat a failure", async () => {
  const vitest = packageFile("node_modules", "vitest", "vitest.mjs");
  const { stdout, stderr } = await startProgram(process.execPath, [vitest, "run"], {
    cwd: packageFile("test", "fixtures", "vitest-project"),
  }).finished;
  expect(stdout).toContain("1 failed | 5 passed");
  const hints = [...stderr.matchAll(/--seed (\d+) --start (\S+) --clock real/g)];
  expect(hints).toHaveLength(1);
  const [[, seed, start]] = hints;
  const repeated = await newWorld({ seed: Number(seed), clock: { mode: "real", start } });
  expect(stderr).toContain(`Made ${(await stripeFor(repeated).customers.create()).id}`);
});
