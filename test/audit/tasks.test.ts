import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../node/package-files.ts";
import { runCli, scratchFolder } from "../support/processes.ts";
import { server } from "../support/worlds.ts";

const evaluate = (...args) => runCli(["eval", ...args, "--agent", "node tasks/reference.js"], { cwd: packageFile() });

test("workerd builds the preset large, which is as large as it is said to be", async () => {
  await using session = await server().sessions.create({ preset: "large" });
  const { stripe, slack, okta } = await session.state();
  expect([okta.users, stripe.customers >= 500, slack.messages >= 5000]).toEqual([40, true, true]);
}, 300_000);

test("each task on it takes the reference 25 calls to three services, whatever the seed", async () => {
  const out = scratchFolder();
  const { code, stderr } = await evaluate("tasks/large", "--repeat", "3", "--seed", "2", "--out", out);
  expect(code, stderr).toBe(0);
  const journals = readdirSync(join(out, "journals"));
  const small = journals.filter((name) => {
    const calls = JSON.parse(readFileSync(join(out, "journals", name), "utf8")).calls.filter(
      ({ source }) => source === "api",
    );
    return calls.length < 25 || new Set(calls.map(({ service }) => service)).size < 3;
  });
  expect([journals.length, small]).toEqual([120, []]);
}, 600_000);

test("an agent that does nothing scores nothing on any task", async () => {
  const out = scratchFolder();
  await runCli(["eval", "tasks", "--agent", "true", "--out", out], { cwd: packageFile() });
  const results = readFileSync(join(out, "results.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(results.map(({ outcome, score }) => [outcome, score])).toEqual(Array(60).fill(["failed", 0]));
}, 600_000);

test("every task passes its audit", async () => {
  const { code, stderr } = await evaluate("tasks", "--audit", "--concurrency", "3");
  expect(code, stderr).toBe(0);
}, 1_800_000);
