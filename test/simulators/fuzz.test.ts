import { expect, test } from "vitest";
import { fuzzOperations } from "../../scripts/endurance/fuzz/operations.ts";
import { fuzzParsers } from "../../scripts/endurance/fuzz/parsers.ts";
import { builtInServices } from "../../simulators/index.ts";

test.each(builtInServices.map(({ name }) => name))("odd calls crash none of %s's operations", async (service) => {
  const { failures, succeeded } = await fuzzOperations(service, 1, 2);
  expect(failures).toEqual([]);
  expect(succeeded).toBeGreaterThan(10);
});

test("damaged input crashes no parser", async () => {
  expect((await fuzzParsers(1, 30)).failures).toEqual([]);
});
