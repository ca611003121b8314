import { endJob } from "./job.js";
import { runStep } from "./runner.js";
import { givenServer } from "./sessions.js";

await runStep(() => endJob(givenServer()));
