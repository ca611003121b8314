import { beginJob } from "./job.js";
import { preview } from "./preview.js";
import { input, mask, runStep } from "./runner.js";
import { givenServer } from "./sessions.js";

await runStep(async () => {
  mask(input("api-key"));
  const mode = input("mode").toLowerCase() || "job";
  if (mode !== "job" && mode !== "preview") throw new Error(`The input "mode" is "job" or "preview", not "${mode}".`);
  await (mode === "job" ? beginJob : preview)(givenServer());
});
