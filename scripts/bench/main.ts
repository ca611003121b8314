import { billing, episodes, firstCheck } from "./against-release.ts";
import { billed } from "./billed.ts";
import { chosenParts } from "./measure.ts";
import { newWorlds } from "./new-worlds.ts";
import { presets } from "./presets.ts";
import { scale, scaleOnWorkerd } from "./scale.ts";
import { heap, launches } from "./start-up.ts";
import { throughput } from "./throughput.ts";

const parts = chosenParts({
  throughput,
  launches,
  newWorlds,
  firstCheck,
  scale,
  scaleOnWorkerd,
  presets,
  billing,
  episodes,
  heap,
  billed,
});

console.log("| Work | Measured | Target | |\n| - | - | - | - |");
for (const [, part] of parts) await part();
