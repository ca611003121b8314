import { billed } from "./billed.ts";
import { chosenParts } from "./measure.ts";
import { newWorlds } from "./new-worlds.ts";
import { scale } from "./scale.ts";
import { resets, sessions } from "./sessions.ts";
import { heap, launches } from "./start-up.ts";
import { throughput } from "./throughput.ts";

const parts = chosenParts({ throughput, newWorlds, sessions, resets, launches, scale, heap, billed });

console.log("| Work | Measured | Target | |\n| - | - | - | - |");
for (const [, part] of parts) await part();
