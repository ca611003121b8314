import { type LocalServer, startLocal } from "../../node/index.ts";
import { readInputYaml } from "../../node/input-file.ts";
import { packageFile } from "../../node/package-files.ts";
import { recipeOf } from "../../presets/build.ts";
import { descriptionSchema } from "../../presets/description.ts";
import { valueAt } from "../../world/util/json.ts";
import { CUSTOMER, call, milliseconds, newSession, report, shown, sideBySide } from "./measure.ts";

const ROUNDS = 31;

/** The example description, grown to 40 people, 500 customers and 5,000 messages. */
async function ownPreset(server: LocalServer): Promise<string> {
  const example = JSON.stringify(await readInputYaml(packageFile("examples", "presets", "acme.yaml")));
  const grown = example
    .replace('"count":9,', '"count":39,')
    .replace('"repeat":30,', '"repeat":500,')
    .replace('"repeat":200,', '"repeat":5000,');
  if (grown.length !== example.length + 3) throw new Error("The example description has changed");
  const { options, clock, build } = recipeOf(descriptionSchema.parse(JSON.parse(grown)), Date.now());
  await using session = await server.sessions.create(options);
  await build((steps) => session.runSteps(steps));
  return (await session.savePreset({ clock })).id;
}

const CHECK = {
  exclusive: true,
  assertions: [
    { change: "added", service: "stripe", collection: "customers", where: { name: "Ada" }, count: 1 },
    { change: "added", service: "slack", collection: "messages", where: { text: "Welcome" }, count: 1 },
  ],
};

/** Each takes a new session through the same life, and times one part of it. */
function partsOfLife(origin: string, preset: string): Record<string, () => Promise<number>> {
  const timing = (part: "create" | "check" | "reset") => async (): Promise<number> => {
    const began = performance.now();
    const { stripe, control } = await newSession(origin, { preset });
    await call("POST", `${stripe}/customers`, CUSTOMER);
    const create = performance.now() - began;
    await control("POST", "/actions/slack/send_message", { channel: "general", text: "Welcome" });
    const check = await milliseconds(async () => {
      const result = await control("POST", "/check", CHECK);
      if (!valueAt(result, "passed")) throw new Error(`The check failed on ${preset}: ${JSON.stringify(result)}`);
    });
    const reset = await milliseconds(async () => {
      await control("POST", "/reset", {});
      await call("POST", `${stripe}/customers`, CUSTOMER);
    });
    await control("DELETE", "");
    return { create, check, reset }[part];
  };
  return {
    "Creating a session, with its first write": timing("create"),
    "An exclusive check after two writes": timing("check"),
    "A reset, with the next write": timing("reset"),
  };
}

export async function presets(): Promise<void> {
  for (const runtime of ["node", "workerd"] as const) {
    await using server = await startLocal({ runtime });
    const lives = ["company", "large", await ownPreset(server)].map((preset) => partsOfLife(server.url, preset));
    for (const work of Object.keys(lives[0] ?? {})) {
      const contestants = lives.flatMap((life) => life[work] ?? []);
      const [company = 0, large = 0, own = 0] = await sideBySide(ROUNDS, contestants);
      const versus = (time: number): string => `${shown(time)} ms (${shown(time / company)}×)`;
      const figures = `\`large\` ${versus(large)}; a user's ${versus(own)}; \`company\` ${shown(company)} ms`;
      report(
        `${work}, on ${runtime === "node" ? "Node" : runtime}`,
        figures,
        "2×",
        Math.max(large, own) <= 2 * company,
      );
    }
  }
}
