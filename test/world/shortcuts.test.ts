import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { TextResponse } from "../../node/text-response.ts";
import { Router } from "../../world/http/router.ts";
import { dequeue, Job, nextJob } from "../../world/records/jobs.ts";
import { MemoryStore } from "../../world/store/memory-store.ts";
import { Transaction } from "../../world/store/transaction.ts";
import { DAY, iso } from "../../world/util/time.ts";

/* Code that is there for speed alone must give what the plain way gives. */

test("instants read as Date writes them, in any order", () => {
  const nearby = fc.array(fc.oneof(fc.integer({ min: -2 * DAY, max: 2 * DAY }), fc.constantFrom(0, -1, DAY, 0.5)));
  const property = fc.property(fc.integer({ min: -800_000, max: 3_000_000 }), nearby, (day, offsets) => {
    const instants = offsets.map((offset) => day * DAY + offset);
    expect(instants.map(iso)).toEqual(instants.map((instant) => new Date(instant).toISOString()));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a response of the in-process fetch reads as a standard one, however often and in whatever way", async () => {
  const readers = {
    text: (response) => response.text(),
    json: (response) => response.json(),
    arrayBuffer: async (response) => [...new Uint8Array(await response.arrayBuffer())],
    blob: async (response) => [(await response.clone().blob()).type, (await response.blob()).size],
    formData: async (response) => [...(await response.formData())],
    stream: (response) => new Response(response.body).text(),
    clone: (response) => response.clone().text(),
    state: (response) => [response instanceof Response, response.ok, response.bodyUsed, [...response.headers]],
    facts: ({ status, statusText, type, url, redirected }) => [status, statusText, type, url, redirected],
    copy: (response) => new response.constructor("copy", response).status,
  };
  const readAll = async (response, names) => {
    const results = [];
    for (const name of names) results.push(await (async () => readers[name](response))().catch(({ name }) => name));
    return results;
  };
  const property = fc.asyncProperty(
    fc.constantFrom('{"a":"é"}', "a=1&b=2", "", "\uFEFF[]", "\uD800"),
    fc.constantFrom("application/json", "application/x-www-form-urlencoded"),
    fc.array(fc.constantFrom(...Object.keys(readers)), { maxLength: 4 }),
    fc.constantFrom(200, 299, 300, 404),
    async (text, type, names, status) => {
      const headers = [["content-type", type]];
      expect(await readAll(new TextResponse(text, status, headers), names)).toEqual(
        await readAll(new Response(text, { status, headers }), names),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a response keeps its headers where the global Response has plain fields, as happy-dom's does", async () => {
  class WithFields {
    body = null;
    bodyUsed = false;
    headers = new Headers();
  }
  vi.stubGlobal("Response", WithFields);
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.resetModules();
  const loaded = await import("../../node/text-response.ts");
  const response = new loaded.TextResponse("[]", 200, [["content-type", "application/json"]]);
  expect(response).toBeInstanceOf(WithFields);
  expect(response.headers.get("content-type")).toBe("application/json");
  expect([await response.json(), response.bodyUsed]).toEqual([[], true]);
});

test("the next job is the earliest, whatever one transaction has queued, run or undone", () => {
  const job = new Job("ring", () => {});
  const step = fc.option(fc.record({ subject: fc.constantFrom("a", "b", "c", "d"), at: fc.nat(5) }), { freq: 2 });
  const attempts = fc.array(fc.record({ steps: fc.array(step, { maxLength: 5 }), undone: fc.boolean() }));
  const property = fc.property(attempts, (attempts) => {
    const tx = new Transaction(new MemoryStore(), new Map());
    const context = { tx, prefix: "s/notes/", partition: "", now: 0 };
    let queued = [];
    for (const { steps, undone } of attempts) {
      const before = queued;
      tx[undone ? "rehearse" : "attempt"](() => {
        for (const added of steps) {
          const next = nextJob(tx, context.prefix);
          expect(next?.subject).toBe(queued[0]?.subject);
          if (added) {
            job.schedule(context, added.subject, added.at);
            queued = [...queued.filter(({ subject }) => subject !== added.subject), added].sort((a, b) => a.at - b.at);
          } else if (next) {
            dequeue(context, next);
            queued = queued.slice(1);
          }
        }
      });
      if (undone) queued = before;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a placeholder may have any name, even __proto__", () => {
  const router = new Router([{ method: "GET", path: "/things/{__proto__}" }]);
  expect(Object.entries(router.match("GET", "/things/1").pathParams)).toEqual([["__proto__", "1"]]);
});
