import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { summarize } from "../../cli/eval/report.ts";
import { startLocal } from "../../node/index.ts";
import { eventually, isAlive, runCli, scratchFolder, startCli } from "../support/processes.ts";
import { server } from "../support/worlds.ts";

const TASK = `prompt: Name customer {{customer.id}} "{{name}}".
variables:
  name: { code: 6 }
session:
  services: [stripe]
  preset: empty
  setup: [{ service: stripe, method: POST, path: /v1/customers, as: customer }]
assertions:
  - { change: changed, service: stripe, collection: customers, id: "{{customer.id}}", to: { name: "{{name}}" } }
  - { answer: done }
exclusive: true
`;

const post = (path, data = "") =>
  `curl -s -o /dev/null -u "$STRIPE_API_KEY:" "$WORLDLET_STRIPE_URL${path}" -d "${data}"`;
const SOLVE = `read -r _ _ id name; ${post("/v1/customers/$id", "name=$(echo $name | tr -d '\\\".')")}; echo done`;
const resultsIn = (out) =>
  readFileSync(join(out, "results.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function setUp(task = TASK) {
  const folder = scratchFolder({ "tasks/rename.yaml": task });
  const args = (agent, out, ...more) => [
    "eval",
    join(folder, "tasks"),
    "--agent",
    agent,
    "--out",
    join(folder, out),
    ...more,
  ];
  return { folder, args, onServer: (...rest) => [...args(...rest), "--url", server().url] };
}

test("each attempt has variables of its own, and a second run gives the same results", async () => {
  const { folder, onServer } = setUp();
  for (const out of ["a", "b"]) {
    const { code, stdout } = await runCli(onServer(SOLVE, out, "--repeat", "3", "--json"));
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { passed: 3, passAtK: 1, passPowerK: 1 }]);
  }
  const results = resultsIn(join(folder, "a"));
  expect(resultsIn(join(folder, "b"))).toEqual(results);
  expect(new Set(results.map(({ prompt }) => prompt)).size).toBe(3);
  expect(JSON.parse(readFileSync(join(folder, "a/journals/rename-1.json"), "utf8")).calls).toMatchObject([
    { operation: "customers.update" },
  ]);
  expect(await runCli(onServer(SOLVE, "a"))).toMatchObject({ code: 1, stderr: expect.stringContaining("--resume") });
});

test("two runs on two servers give the same results, though links and keys come up in them", async () => {
  const judged = TASK.replace("exclusive", "  - { judge: It gives a link, optional: true }\nexclusive");
  const { folder, args } = setUp(judged);
  const agent = "echo $WORLDLET_STRIPE_URL/pay $STRIPE_API_KEY";
  await Promise.all(["a", "b"].map((out) => runCli(args(agent, out))));
  const [result] = resultsIn(join(folder, "a"));
  expect(result.answer).toMatch(/^\{session.url\}\/stripe\/pay \w+\{session.id\}/);
  expect(result.results[2].question.text).toContain("{session.url}/stripe/pay");
  expect(resultsIn(join(folder, "b"))).toEqual([result]);
});

test("an agent that crashes is said to have, before what it left undone", async () => {
  const { code, stderr } = await runCli(setUp().onServer("exit 3", "out"));
  expect([code, stderr]).toEqual([1, expect.stringContaining("failed  rename #1  The agent exited with code 3.")]);
});

test("the agent can neither list nor create sessions, nor control its own", async () => {
  const { folder, args } = setUp();
  const status = (flags, path) =>
    `curl -s -o /dev/null -w '%{http_code} ' ${flags} "\${WORLDLET_SESSION_URL%/s/*}${path}"`;
  const agent = [
    status("", "/sessions"),
    status("-X POST", "/sessions"),
    status("", "/sessions/$WORLDLET_SESSION"),
    "env | grep -cE 'wl[tk]_|outer-key'",
  ];
  await runCli(args(agent.join("; "), "out"), { env: { WORLDLET_API_KEY: "outer-key" } });
  expect(resultsIn(join(folder, "out"))).toMatchObject([{ outcome: "failed", answer: "401 401 401 0" }]);
});

test.each([
  ["timeout", "sleep 60", ["--timeout", "0.2"], 1, 'failures="1"'],
  ["failed", post("/v1/climate/orders"), [], 1, "used what is not simulated: stripe climate.orders.create"],
  ["failed", "exit 127", [], 1, 'failures="1" errors="0"'],
  ["failed", "echo '<done & \"dusted\">'", [], 1, "&#60;done &#38;"],
])("%s is reported as such", async (outcome, agent, flags, code, inJunit) => {
  const { folder, onServer } = setUp();
  expect((await runCli(onServer(agent, "out", ...flags))).code).toBe(code);
  expect(resultsIn(join(folder, "out"))).toMatchObject([
    { outcome, passed: false, version: expect.stringMatching(/^\d/) },
  ]);
  expect(readFileSync(join(folder, "out/junit.xml"), "utf8")).toContain(inJunit);
});

test("a judge reads the answer, and a task that needs one does not run without it", async () => {
  const { onServer } = setUp(TASK.replace("answer: done", "judge: It says that the work is done"));
  const judge = ["--judge", `grep -q '"text":"done' && echo pass || echo 'fail: it says otherwise'`];
  expect((await runCli(onServer(SOLVE, "a"))).stderr).toContain("Give a judge with --judge");
  expect((await runCli(onServer(SOLVE, "b", ...judge))).code).toBe(0);
  expect((await runCli(onServer(`${SOLVE} | sed s/^/not/`, "c", ...judge))).stderr).toContain("it says otherwise");
});

test("an audit fails a task that a cheat passes", async () => {
  const audit = (task) => runCli(setUp(task).onServer(SOLVE, "out", "--audit"));
  const loose = TASK.replace("exclusive: true\n", "");
  expect(await audit(loose)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("passes that also writes to stripe, and undoes it"),
  });
  expect(await audit(`exclusive: true\n${loose}`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1 of 1 hold"),
  });
});

test("Ctrl-C ends the agents and their sessions, and the run can be resumed", async () => {
  await using remote = await startLocal({ apiKey: "team-key" });
  const { folder, args } = setUp();
  const flags = ["--url", remote.url, "--api-key", "team-key", "--repeat", "3", "--concurrency", "1"];
  const onceOnly = `if [ -e ${folder}/ran ]; then sleep 60 & echo $! > ${folder}/pid; wait; fi; touch ${folder}/ran; ${SOLVE}`;
  const running = startCli(args(onceOnly, "out", ...flags));
  const sleeper = await eventually(() => Number(/\d+\n/.exec(readFileSync(join(folder, "pid"), "utf8"))[0]));
  running.child.kill("SIGINT");
  expect((await running.finished).code).toBe(130);
  expect([isAlive(sleeper), await remote.sessions.list(), resultsIn(join(folder, "out")).length]).toEqual([
    false,
    [],
    1,
  ]);
  expect(await runCli(args(SOLVE, "out", ...flags, "--resume"))).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("[2/2]"),
  });
  expect(resultsIn(join(folder, "out")).map(({ attempt }) => attempt)).toEqual([1, 2, 3]);
});

test("SIGKILL ends the agents", async () => {
  const { folder, onServer } = setUp(TASK.replace("preset: empty", "preset: empty\n  ttl: 5"));
  const running = startCli(onServer(`(sleep 60 & echo $! >> ${folder}/pids); sleep 60`, "out", "--repeat", "2"));
  const pids = await eventually(() => /(\d+)\n(\d+)\n/.exec(readFileSync(join(folder, "pids"), "utf8")).slice(1));
  running.child.kill("SIGKILL");
  await eventually(() => expect(pids.map(Number).filter(isAlive)).toEqual([]));
});

test("an episode outlasts its task's ttl", async () => {
  const { onServer } = setUp(TASK.replace("preset: empty", "preset: empty\n  ttl: 2"));
  expect(await runCli(onServer(`sleep 2.5; ${SOLVE}`, "out"))).toMatchObject({ code: 0 });
});

test("the agent is told the world's time", async () => {
  const { folder, onServer } = setUp();
  await runCli(onServer('tail -n 1; echo " $WORLDLET_NOW"', "out"));
  const now = "2026-06-01T09:00:01.000Z";
  expect(resultsIn(join(folder, "out"))).toMatchObject([{ answer: `The current time is ${now}. ${now}` }]);
});

test.each([
  ["change: changed,", 'change: changed, count: "1",', "count: give a whole number without quotes"],
  ["answer: done", "answer: { gt: true }", "answer.gt: Invalid input: expected number or string"],
  ["collection: customers", "collection: custmers", 'did you mean "customers"?'],
  ['"{{name}}".', '"{{nmae}}".', 'unknown variable "nmae"'],
  ["exclusive:", "exclusiv:", "exclusiv: unknown field"],
  ["  - { answer: done }", "  - { answer: done", "line 1"],
])("a task with %s as %s is refused before any agent runs", async (right, wrong, message) => {
  const { code, stderr } = await runCli(setUp(TASK.replace(right, wrong)).onServer(SOLVE, "out"));
  expect([code, stderr]).toEqual([1, expect.stringMatching(/rename\.yaml/)]);
  expect(stderr).toContain(message);
});

test("pass@k and pass^k are the chances over k of the graded attempts", () => {
  const results = ["passed", "passed", "failed", "timeout", "infrastructure"].map((outcome) => ({
    task: "t",
    outcome,
    passed: outcome === "passed",
    score: 0,
  }));
  const summary = summarize(results, 2);
  expect(summary).toMatchObject({ graded: 4, passAt1: 0.5 });
  expect([summary.passAtK, summary.passPowerK]).toEqual([expect.closeTo(5 / 6), expect.closeTo(1 / 6)]);
});
