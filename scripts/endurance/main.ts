import { chosenParts } from "../bench/measure.ts";
import { crashes } from "./crashes.ts";
import { crowd, cycles } from "./crowds.ts";
import { fuzzing } from "./fuzzing.ts";
import { neighbours } from "./neighbours.ts";

for (const [name, part] of chosenParts({ crowd, cycles, crashes, neighbours, fuzzing })) {
  console.log(`${name}: ${await part()}`);
}
