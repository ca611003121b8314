import fc from "fast-check";
import { expect, test } from "vitest";
import { startLocal } from "../../node/index.ts";
import { bundleWorker } from "../../scripts/bundles.ts";
import { MemoryStore } from "../../world/store/memory-store.ts";
import { SortedMap } from "../../world/store/sorted-map.ts";
import { sortable, walk } from "../../world/store/store.ts";
import { Transaction } from "../../world/store/transaction.ts";

const prefix = fc.constantFrom("a/", "b/", "c/");
const key = fc.tuple(prefix, fc.nat(40)).map((parts) => parts.join(""));
const value = fc.option(fc.constantFrom("x", "é😀", "a longer value"), { freq: 3 });
const range = fc.record({ from: fc.oneof(key, prefix), to: fc.oneof(key, fc.constant("~")), reverse: fc.boolean() });
const steps = fc
  .array(
    fc.oneof(
      {
        weight: 4,
        arbitrary: fc.tuple(fc.constant("commit"), fc.array(fc.tuple(key, value), { maxLength: 30, size: "max" })),
      },
      fc.tuple(fc.constant("get"), key),
      fc.tuple(fc.constant("walk"), range),
      fc.tuple(fc.constant("reopen")),
      fc
        .uniqueArray(prefix, { minLength: 2, maxLength: 2 })
        .map(([from, to]) => ["applyBatch", { clear: [to], copy: [[from, to]] }]),
    ),
    { maxLength: 40, size: "max" },
  )
  .map((list) => [...list, ["walk", { from: "", to: "~" }], ...fc.sample(key, { seed: 1 }).map((one) => ["get", one])]);

/** A few keys written over and over, so that the log fills while little of it is live. */
const rewrites = fc
  .array(fc.tuple(fc.constantFrom("a/1", "a/2", "b/1"), value), { maxLength: 40, size: "max" })
  .map((writes) => writes.flatMap((write) => [["commit", [write]], ["reopen"], ["walk", { from: "", to: "~" }]]));

function inRange(model, { from, to, reverse }) {
  const entries = [...model].filter(([name]) => name >= from && name < to).sort(([a], [b]) => (a < b ? -1 : 1));
  return reverse ? entries.reverse() : entries;
}

function playOnMap(list, model = new Map()) {
  return list.map(([kind, argument]) => {
    if (kind === "get") return model.get(argument) ?? null;
    if (kind === "walk") return inRange(model, argument);
    if (kind === "commit")
      for (const [name, text] of argument) text === null ? model.delete(name) : model.set(name, text);
    if (kind === "applyBatch") {
      const [[from, to]] = argument.copy;
      for (const name of [...model.keys()]) if (name.startsWith(to)) model.delete(name);
      for (const [name, text] of [...model]) if (name.startsWith(from)) model.set(to + name.slice(2), text);
    }
    return null;
  });
}

test("the memory store behaves as a sorted map", () => {
  const play = (list, store = new MemoryStore()) =>
    list.map(([kind, argument]) => (kind === "walk" ? [...walk(store, argument)] : (store[kind]?.(argument) ?? null)));
  fc.assert(
    fc.property(steps, (list) => void expect(play(list)).toEqual(playOnMap(list))),
    { seed: 1 },
  );
});

test("the SQLite store behaves as a sorted map, across folds of its log and reopenings", async () => {
  await using server = await startLocal({ script: await bundleWorker("test/fixtures/store-worker.ts") });
  const play = async (list) => (await fetch(server.url, { method: "POST", body: JSON.stringify(list) })).json();
  await fc.assert(
    fc.asyncProperty(fc.oneof(steps, rewrites), async (list) => void expect(await play(list)).toEqual(playOnMap(list))),
    { seed: 1, numRuns: 100 },
  );
});

test("a sorted map stays in order as its blocks split and empty", () => {
  const numbers = fc.sample(fc.nat(1e6), { seed: 1, numRuns: 5000 });
  const map = new SortedMap(numbers.map((number) => [sortable(number), String(number)]));
  for (const number of numbers) if (number > 2e5 && number < 7e5) map.delete(sortable(number));
  const kept = [...new Set(numbers)].filter((number) => number <= 2e5 || number >= 7e5).sort((a, b) => b - a);
  expect(Array.from(walk(map, { from: "", to: "~", reverse: true }), ([, text]) => Number(text))).toEqual(kept);
});

test("transactions over a preset read as if it had been copied, and never change it", () => {
  const inService = (name) => `w/s/notes/${name}`;
  const batch = fc.tuple(fc.array(fc.tuple(key.map(inService), value), { maxLength: 60, size: "max" }), fc.boolean());
  const everything = { from: inService(""), to: inService("~") };
  fc.assert(
    fc.property(
      fc.array(key.map(inService), { maxLength: 80, size: "max" }),
      fc.array(batch),
      (presetKeys, batches) => {
        const model = new Map(presetKeys.map((name) => [name, "preset"]));
        const original = inRange(model, everything);
        const presets = new Map([["notes", new SortedMap(model)]]);
        const store = new MemoryStore();
        for (const [writes, keep] of batches) {
          const tx = new Transaction(store, presets);
          tx[keep ? "attempt" : "rehearse"](() => writes.map(([name, text]) => tx.set(name, text)));
          if (keep) playOnMap([["commit", writes]], model);
          expect([...walk(tx, everything)]).toEqual(inRange(model, everything));
          store.commit(tx.writes());
        }
        expect([...walk(new Transaction(store, presets), everything)]).toEqual(inRange(model, everything));
        expect([...walk(presets.get("notes"), everything)]).toEqual(original);
      },
    ),
    { seed: 1 },
  );
});
