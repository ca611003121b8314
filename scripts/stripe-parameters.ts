import { writeFileSync } from "node:fs";
import { documentedNames } from "../specs/stripe/parameters.ts";

writeFileSync("specs/stripe/documented.json", `${JSON.stringify(documentedNames(), null, 2)}\n`);
