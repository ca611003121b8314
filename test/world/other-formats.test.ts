import { describe, expect, test } from "vitest";
import { Worldlet } from "../../client/worldlet.ts";
import { serveEdge } from "../../edge/edge.ts";
import { fromRequest, toResponse } from "../../edge/fetch.ts";
import { MemoryHost } from "../../node/memory-host.ts";
import { FORMAT } from "../../world/sessions/formats.ts";
import { META } from "../../world/store/keys.ts";
import { notesProfile } from "../fixtures/notes-service.ts";

const { edge } = new MemoryHost({ profiles: [notesProfile()] });
const { sessions } = new Worldlet({
  url: "http://worldlet.localhost",
  fetch: async (url, init) => toResponse(await serveEdge(edge, fromRequest(new Request(url, init), {}))),
});

/** A session as a release with that format left it, not yet opened by this one. */
async function storedWith(format, expiresAt = Date.now() + 60_000) {
  const meta = edge.session((await sessions.create()).id).storedMeta();
  const { id, port } = edge.newSession();
  await port.receive([[META, JSON.stringify({ ...meta, id, format, expiresAt })]]);
  return { open: () => sessions.get(id, meta.token), formatNow: () => edge.session(id)?.storedMeta().format };
}

describe("what an earlier release stored", () => {
  test("opens, and is then in this release's format", async () => {
    const { open, formatNow } = await storedWith(FORMAT - 1);
    expect(await (await open()).records("notes", "notes")).toMatchObject([{ text: "first" }, { text: "second" }]);
    expect(formatNow()).toBe(FORMAT);
  });

  test("opens from an export", async () => {
    const copy = await sessions.import({ ...(await (await sessions.create()).export()), format: FORMAT - 1 });
    expect(await copy.records("notes", "notes")).toHaveLength(2);
  });
});

test("a session that a later release stored is refused, and kept", async () => {
  const { open, formatNow } = await storedWith(FORMAT + 1);
  await expect(open()).rejects.toMatchObject({ status: 409, message: expect.stringMatching(/upgrade/i) });
  expect(formatNow()).toBe(FORMAT + 1);
});

test.each([
  ["an earlier", FORMAT - 1],
  ["a later", FORMAT + 1],
])("a session that %s release stored is erased when it expires", async (_, format) => {
  const { open, formatNow } = await storedWith(format, Date.now() - 1);
  await expect(open()).rejects.toMatchObject({ status: 404 });
  expect(formatNow()).toBeUndefined();
});
