import { unknownName } from "../../world/names.ts";
import { billed } from "./billed.ts";
import { newWorlds } from "./new-worlds.ts";
import { scale } from "./scale.ts";
import { resets, sessions } from "./sessions.ts";
import { heap, launches } from "./start-up.ts";
import { throughput } from "./throughput.ts";

const parts = new Map(Object.entries({ throughput, newWorlds, sessions, resets, launches, scale, heap, billed }));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...parts.keys()];

console.log("| Work | Measured | Target | |\n| - | - | - | - |");
for (const name of chosen) {
  const part = parts.get(name);
  if (!part) throw new Error(unknownName("benchmark", name, [...parts.keys()]));
  await part();
}
