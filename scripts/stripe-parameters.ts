import { writeFileSync } from "node:fs";
import { unsimulatedParameters } from "../specs/stripe/parameters.ts";

writeFileSync("specs/stripe/unsimulated.json", `${JSON.stringify(unsimulatedParameters(), null, 2)}\n`);
