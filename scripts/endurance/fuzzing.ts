import { builtInServices } from "../../simulators/index.ts";
import { shown } from "../bench/measure.ts";
import { type Findings, fuzzOperations } from "./fuzz/operations.ts";
import { fuzzParsers } from "./fuzz/parsers.ts";

const SEEDS = 10;

export async function fuzzing(): Promise<string> {
  const all: Findings[] = [];
  for (let seed = 1; seed <= SEEDS; seed++) {
    for (const { name } of builtInServices) all.push(await fuzzOperations(name, seed, 10));
    all.push(await fuzzParsers(seed, 200));
  }
  const failures = all.flatMap((findings) => findings.failures);
  if (failures.length > 0) throw new Error(`${failures.length} calls crashed:\n${failures.join("\n")}`);
  const total = (field: "calls" | "succeeded"): string =>
    shown(all.reduce((sum, findings) => sum + findings[field], 0));
  return `${total("calls")} calls, of which ${total("succeeded")} succeeded, and no 500 or failed job`;
}
