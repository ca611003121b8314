import { expect, onTestFinished, test, vi } from "vitest";
import { InProcessHost } from "../../node/in-process.ts";
import { defineApi, defineSimulator, Schema } from "../../world/index.ts";
import { DAY, iso, MINUTE } from "../../world/util/time.ts";

// This heap leaves sessions 80 MB.
vi.mock("node:v8", () => ({ getHeapStatistics: () => ({ heap_size_limit: 392 * 1024 * 1024 }) }));

const schema = new Schema();
const pages = schema.collection<{ id: number; text: string }>("pages");
const { failure } = defineApi({});

/** A service whose preset is 4 MB, and another for each day. */
const diary = defineSimulator({
  name: "diary",
  service: {
    schema,
    operations: [],
    failure,
    presets: {
      empty(builder) {
        for (let id = 0; id < 4; id++)
          builder.run((context) => pages.put(context, { id, text: iso(builder.today).padEnd(1_000_000) }));
      },
    },
  },
});

test("the Node host drops the presets of sessions that have ended, and keeps those in use", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const server = new InProcessHost([diary]).client();
  const startOn = async (day) => {
    const world = await server.sessions.create({ clock: { start: iso(Date.UTC(2026, 0, 1) + day * DAY) } });
    await world.state();
    return world;
  };
  const [live, saved] = [await startOn(0), await startOn(1)];
  const preset = await saved.savePreset();
  await saved.delete();

  for (let day = 2; day < 20; day++) {
    await (await startOn(day)).delete();
    vi.advanceTimersByTime(MINUTE);
  }

  for (const world of [await live.fork(), await server.sessions.create({ preset: preset.id })]) {
    expect(await world.state()).toEqual({ diary: { pages: 4 } });
  }
});
