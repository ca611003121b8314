import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { builtInServices } from "../../simulators/index.ts";
import { summariesOf } from "../../world/services/summaries.ts";
import { globMatches } from "../../world/util/names.ts";
import { connect } from "../support/mcp.ts";
import { newWorld } from "../support/worlds.ts";

test.each(builtInServices)(
  "every operation of $name has a summary, and every summary and everyday name an operation",
  async ({ load }) => {
    const service = await load();
    const summaries = await summariesOf(service);
    const ids = service.operations.map(({ id }) => id);
    const missing = service.operations.filter(({ id, auxiliary }) => !auxiliary && !summaries.has(id));
    expect(
      missing.map(({ id }) => id),
      "add these to the service's summaries.ts",
    ).toEqual([]);
    expect([...summaries.keys()].filter((id) => !ids.includes(id))).toEqual([]);
    const everyday = (await service.mcp()).everyday.split(/\s+/);
    expect(everyday.filter((pattern) => !ids.some((id) => globMatches(pattern, id)))).toEqual([]);
  },
);

test("the table's summary wins over an operation's own", async () => {
  const service = {
    operations: [
      { id: "a", summary: "Own" },
      { id: "b", summary: "Own" },
    ],
    summaries: async () => ({ b: "B" }),
  };
  expect(Object.fromEntries(await summariesOf(service))).toEqual({ a: "Own", b: "B" });
});

test.for([
  ["queries", 100, 98],
  ["tuning-queries", 93, 85],
  ["held-out-queries", 40, 31],
])("of %s.tsv's %i, search has the right operation in its first five for %i", async ([file, all, found]) => {
  const { use } = await connect((await newWorld()).mcpUrl);
  const queries = readFileSync(new URL(`../fixtures/mcp/${file}.tsv`, import.meta.url), "utf8")
    .split("\n")
    .filter((line) => line.includes("\t"))
    .map((line) => line.split("\t"));
  const missed = [];
  for (const [query, wanted] of queries) {
    if (!(await use("search_operations", { query, limit: 5 })).text.includes(`${wanted} `)) missed.push(query);
  }
  expect(queries).toHaveLength(all);
  expect(missed.length, missed.join("; ")).toBeLessThanOrEqual(all - found);
});
