import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startLocal } from "../../client/index.ts";
import { eventually, scratchFolder } from "../support/processes.ts";
import { newReceiver } from "../support/receiver.ts";
import { stripeFor } from "../support/stripe.ts";

async function crash(server) {
  process.kill(server.pid, "SIGKILL");
  await server.stop();
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const onDisk = (folder, text) =>
  filesIn(folder).some(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(text));

test("acknowledged writes survive kill -9, and ids go on as if nothing had happened", async () => {
  const persist = scratchFolder();
  await using first = await startLocal({ persist });
  const world = await first.sessions.create({ preset: "empty", name: "kept" });
  const acknowledged = [];
  for (let n = 0; n < 150; n++) acknowledged.push((await stripeFor(world).customers.create()).id);
  await expect(startLocal({ persist })).rejects.toThrow("in use by another Worldlet server");
  await crash(first);

  await using second = await startLocal({ persist });
  const reopened = await second.sessions.get(world.id, world.token);
  acknowledged.push((await stripeFor(reopened).customers.create()).id);
  expect((await reopened.records("stripe", "customers")).map(({ id }) => id)).toEqual(acknowledged);
  expect(await second.sessions.list()).toMatchObject([{ id: world.id, name: "kept" }]);
  expect(onDisk(persist, '"format":1')).toBe(true);

  await reopened.reset();
  const again = [];
  while (again.length < 151) again.push((await stripeFor(reopened).customers.create()).id);
  expect(again).toEqual(acknowledged);
});

test("after a restart, a delivery cut off in flight goes out unasked, and a failed one when the clock moves", async () => {
  const persist = scratchFolder();
  const hanging = await newReceiver(() => hanging.deliveries.length === 1 && new Promise(() => {}));
  const failing = await newReceiver(() => (failing.deliveries.length === 1 ? 500 : 200));
  await using first = await startLocal({ persist });
  const world = await first.sessions.create({
    preset: "empty",
    webhooks: [hanging, failing].map(({ url }) => ({ service: "stripe", url })),
  });
  await stripeFor(world).customers.create();
  await hanging.waitFor(1);
  await eventually(async () => expect(await world.deliveries.list({ status: "failed" })).toHaveLength(1));
  await crash(first);

  await using second = await startLocal({ persist });
  await hanging.waitFor(2);
  expect(failing.deliveries).toHaveLength(1);
  await (await second.sessions.get(world.id, world.token)).clock.advance("1h");
  const [original, retried] = await failing.waitFor(2);
  expect(retried.json().id).toBe(original.json().id);
});

test("expiry frees a session's storage with no request to prompt it, and so does a delete", async () => {
  const persist = scratchFolder();
  await using server = await startLocal({ persist });
  const [expiring, deleted] = [await server.sessions.create(), await server.sessions.create()];
  await stripeFor(expiring).customers.create({ name: "first marker" });
  await stripeFor(deleted).customers.create({ name: "second marker" });
  expect([onDisk(persist, "first marker"), onDisk(persist, "second marker")]).toEqual([true, true]);
  await expiring.renew({ ttl: 0.3 });
  await deleted.delete();
  await eventually(() =>
    expect([onDisk(persist, "first marker"), onDisk(persist, "second marker")]).toEqual([false, false]),
  );
  expect(await server.sessions.list()).toEqual([]);
});
