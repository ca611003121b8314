import { expect, onTestFinished, test, vi } from "vitest";
import { InProcessHost } from "../../node/in-process.ts";
import { ServiceLoader } from "../../world/sessions/service-loader.ts";
import { notesProfile } from "../fixtures/notes-service.ts";
import { call } from "../support/http.ts";
import { newReceiver } from "../support/receiver.ts";

/** A promise that the test ends itself. */
function pending() {
  const ends = {};
  const promise = new Promise((resolve, reject) => Object.assign(ends, { resolve, reject }));
  return { ...ends, promise };
}

test("a delivery that fails after a reset does not get a newer one sent twice", async () => {
  const crashes = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => vi.restoreAllMocks());
  const [stalled, answered] = [pending(), pending()];
  const profile = notesProfile([]);
  const add = (await profile.load()).operations.find(({ id }) => id === "notes.add");
  const { handle } = add;
  // The courier is the next to load the service after the first call's handler, and it is kept waiting.
  vi.spyOn(add, "handle").mockImplementationOnce((...args) => {
    vi.spyOn(ServiceLoader.prototype, "load").mockReturnValueOnce(stalled.promise);
    return handle(...args);
  });
  const world = await new InProcessHost([profile]).createWorld();
  const receiver = await newReceiver(() => answered.promise);
  await world.webhooks.add({ service: "notes", url: receiver.url });
  const note = (text) => call(world, "notes", "POST", "/notes", { text });

  await note("before the reset");
  await world.reset();
  await note("in flight");
  await receiver.waitFor(1);
  stalled.reject(new Error("The service did not load"));
  await vi.waitFor(() => expect(crashes).toHaveBeenCalled());
  await note("next");
  answered.resolve(200);
  await world.settle();

  expect(receiver.deliveries.map((delivery) => delivery.json().text)).toEqual(["in flight", "next"]);
});
