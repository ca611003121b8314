import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { InProcessHost } from "../../node/in-process.ts";
import {
  DAY,
  decodeMultipart,
  defineApi,
  draw,
  FormError,
  hostedPage,
  html,
  idempotencyStore,
  issueCredential,
  json,
  listing,
  opaqueCursors,
  orderedByKey,
  page,
  pageByCursor,
  pageById,
  pageByNumber,
  Refusal,
  redirect,
  respond,
  respondAfter,
  Schema,
  utf8,
} from "../../world/index.ts";
import { bearer, call } from "../support/http.ts";
import { newReceiver } from "../support/receiver.ts";
import { REPEATABLE } from "../support/worlds.ts";

const schema = new Schema();
const things = schema.collection("things", {
  indexes: { colour: (thing) => thing.colour, tag: (thing) => thing.tags },
});
const once = idempotencyStore(schema, "keys");
const { operation, fail, failure } = defineApi({
  prefix: "/v1",
  idempotency(context, { request }, run) {
    const key = request.headers["idempotency-key"];
    return key ? once(context, key, DAY, () => ({ reply: run() })).saved.reply : run();
  },
});

const add = (context, fields = {}) => things.put(context, { id: draw(context, "things").text(8), ...fields });
const find = (context, id) => things.get(context, id) ?? fail(404, "not_found", `There is no thing ${id}.`);
const badCursor = () => fail(400, "bad_cursor", "That is no cursor.");
const fields = { colour: z.string(), tags: z.array(z.string()).default([]) };
const PAGERS = {
  id: (source, request) => pageById(source, request, badCursor),
  cursor: (source, request) => pageByCursor(source, request, opaqueCursors(badCursor)),
  number: pageByNumber,
};

const operations = [
  operation("things.create", "POST /things", { params: fields, status: 201 }, add),
  operation("things.get", "GET /things/{id}", {}, (context, _, { id }) => find(context, id)),
  operation("things.delete", "DELETE /things/{id}", {}, (context, _, { id }) => void things.delete(context, id)),
  operation("things.preview", "POST /preview", { params: fields, dryRun: true }, add),
  operation("things.export", "GET /export", {}, () => respond(202, "a,b", { "content-type": "text/csv" })),
  operation("things.refuse", "POST /refuse/{how}", {}, (context, _, { how }) => {
    add(context);
    const refusal = new Refusal(json({ declined: true }, 402));
    if (how === "throw") throw refusal;
    return refusal;
  }),
  operation("things.ask", "POST /ask", { params: { url: z.string() }, status: 201 }, (_, { url }) =>
    respondAfter({ method: "GET", url, headers: {}, body: "" }, (later, { status }) =>
      status === 200 ? add(later, { status }) : fail(424, "no_answer", `It answered ${status}.`),
    ),
  ),
  operation(
    "things.page",
    "POST /pages/{by}",
    { params: z.any() },
    (context, { selection, inArray, ...request }, { by }) => {
      const source = listing(context, things, selection);
      return { ...PAGERS[by](inArray ? [...source] : source, request), total: source.length };
    },
  ),
  ...hostedPage("paint", "/paint/{id}", {
    show: (context, _, { id }) => page("Paint", html`<p>${find(context, id).colour}</p>`),
    submit(context, { colour }, { id }) {
      things.put(context, { ...find(context, id), colour });
      return colour ? redirect("https://shop.example/") : fail(422, "no_colour", "Choose a <colour>.");
    },
  }),
];

const token = issueCredential("th_", "things");
const host = new InProcessHost([
  {
    name: "things",
    title: "Things",
    hosts: [],
    connection: { token, headers: bearer(token), env: {} },
    load: async () => ({ schema, routes: [], operations, failure }),
  },
]);

async function newThings(options = {}) {
  const world = await host.createWorld({ ...REPEATABLE, ...options });
  const raw = (...request) => call(world, "things", ...request);
  async function api(method, path, ...rest) {
    const response = await raw(method, `/v1${path}`, ...rest);
    return { status: response.status, body: JSON.parse((await response.text()) || "null") };
  }
  return { world, raw, api, stored: () => world.records("things", "things") };
}

describe("an API with the default conventions", () => {
  test("answers JSON with the operation's status, or 204 for nothing", async () => {
    const { api } = await newThings();
    const made = await api("POST", "/things", { colour: "red", unknown: 1 });
    expect(made).toEqual({ status: 201, body: { id: expect.any(String), colour: "red", tags: [] } });
    expect(await api("GET", `/things/${made.body.id}`)).toEqual({ status: 200, body: made.body });
    expect(await api("DELETE", `/things/${made.body.id}`)).toEqual({ status: 204, body: null });
  });

  test("takes any bearer token, or in a strict session only an issued one", async () => {
    const statuses = ({ raw }) =>
      Promise.all(
        [{}, bearer("made-up"), { authorization: "" }].map(
          async (given) => (await raw("GET", "/v1/export", undefined, given)).status,
        ),
      );
    expect(await statuses(await newThings())).toEqual([202, 202, 401]);
    expect(await statuses(await newThings({ auth: "strict" }))).toEqual([202, 401, 401]);
  });

  test.each([
    [{ tags: [1] }, "invalid_request", /^colour is required; tags.0: must be a string/],
    [[], "invalid_request", /^body: must be an object/],
    ["{", "invalid_json", /^The body is not valid JSON/],
  ])("names what is wrong with %j", async (body, code, message) => {
    const { api } = await newThings();
    const error = { code, message: expect.stringMatching(message) };
    expect(await api("POST", "/things", body)).toEqual({ status: 400, body: { error } });
  });

  test("words faults and unknown routes as it does its own errors", async () => {
    const { world, api, raw } = await newThings();
    expect(await api("GET", "/nothing")).toMatchObject({ status: 404, body: { error: { code: "not_found" } } });
    await world.faults.add({ service: "things", effect: { type: "rate_limit", retryAfter: 3 } });
    const limited = await raw("GET", "/v1/export");
    expect([limited.status, limited.headers.get("retry-after"), (await limited.json()).error.code]).toEqual([
      429,
      "3",
      "rate_limited",
    ]);
  });

  test("sends text as it is when a handler names its type", async () => {
    const response = await (await newThings()).raw("GET", "/v1/export");
    expect([response.headers.get("content-type"), await response.text()]).toEqual(["text/csv", "a,b"]);
  });
});

test.each([
  ["/refuse/throw", 402, 0],
  ["/refuse/return", 402, 1],
  ["/preview", 200, 0],
])("POST %s answers %i and keeps %i records", async (path, status, kept) => {
  const { api, stored } = await newThings();
  expect((await api("POST", path, { colour: "red" })).status).toBe(status);
  expect(await stored()).toHaveLength(kept);
});

test("a handler that waits for the user's server answers through the conventions", async () => {
  const { api } = await newThings();
  const { url } = await newReceiver(({ path }) => (path.endsWith("down") ? 503 : 200));
  expect(await api("POST", "/ask", { url }, { "idempotency-key": "k" })).toMatchObject({
    status: 201,
    body: { status: 200 },
  });
  expect(await api("POST", "/ask", { url: `${url}/down` })).toMatchObject({
    status: 424,
    body: { error: { code: "no_answer" } },
  });
});

test("an idempotency key keeps its first success until it expires", async () => {
  const { world, api } = await newThings();
  const create = (colour) => api("POST", "/things", { colour }, { "idempotency-key": "k" });
  expect((await create(undefined)).status).toBe(400);
  const first = await create("red");
  expect(await create("blue")).toEqual(first);
  await world.clock.advance("1d");
  expect((await create("blue")).body.colour).toBe("blue");
});

test("a hosted page needs no key, and shows a refusal as text with its writes undone", async () => {
  const { api, raw, stored } = await newThings();
  const path = `/paint/${(await api("POST", "/things", { colour: "red" })).body.id}`;
  expect(await (await raw("GET", path, undefined, { authorization: "" })).text()).toContain("<p>red</p>");
  const refused = await raw("POST", path, "colour=");
  expect([refused.status, await refused.text()]).toEqual([422, expect.stringContaining("Choose a &#60;colour&#62;.")]);
  expect(await stored()).toMatchObject([{ colour: "red" }]);
});

test("each pager walks exactly the records that a selection names, in both directions", async () => {
  const { api } = await newThings();
  const all = [];
  for (let at = 0; at < 9; at++) {
    const tags = ["a", "b"].filter((_, bit) => at & (1 << bit));
    all.push((await api("POST", "/things", { colour: at % 3 ? "red" : "blue", tags })).body);
  }
  const maybe = (values) => fc.option(values, { nil: undefined });
  const selections = fc.record({
    match: fc.record({ tag: maybe(fc.constantFrom("a", "b")), colour: maybe(fc.constantFrom("red", "blue", "none")) }),
    ids: maybe(fc.shuffledSubarray([...all.map(({ id }) => id), all[0].id, "unknown"])),
    reverse: fc.boolean(),
  });
  const agree = fc.asyncProperty(
    selections,
    fc.integer({ min: 1, max: 4 }),
    fc.boolean(),
    async (selection, limit, inArray) => {
      const { match, ids, reverse } = selection;
      const wanted = (reverse ? all.toReversed() : all).filter(
        ({ id, colour, tags }) =>
          (match.colour ?? colour) === colour &&
          (!match.tag || tags.includes(match.tag)) &&
          (ids?.includes(id) ?? true),
      );
      const read = async (by, request) =>
        (await api("POST", `/pages/${by}`, { selection, inArray, limit, ...request })).body;
      let cursor;
      for (let from = 0; from === 0 || from < wanted.length; from += limit) {
        const expected = {
          records: wanted.slice(from, from + limit),
          hasMore: from + limit < wanted.length,
          total: wanted.length,
        };
        expect(await read("number", { page: from / limit + 1 })).toEqual(expected);
        expect(await read("id", { after: wanted[from - 1]?.id })).toEqual(expected);
        const { records, next, previous } = await read("cursor", { after: cursor });
        expect([records, Boolean(next), Boolean(previous)]).toEqual([expected.records, expected.hasMore, from > 0]);
        cursor = next;
        if (from === 0) continue;
        const earlier = wanted.slice(from - limit, from);
        expect(await read("id", { before: wanted[from].id })).toMatchObject({
          records: earlier,
          hasMore: from > limit,
        });
        expect((await read("cursor", { before: previous })).records).toEqual(earlier);
      }
    },
  );
  await fc.assert(agree, { seed: 1, numRuns: 40 });
});

test("a page between two cursors is the first or the last of the keys that lie between them", () => {
  const key = fc.constantFrom(..."abcdefgh");
  const cursor = fc.option(key, { nil: undefined });
  const requests = fc.record({ limit: fc.nat(4), after: cursor, before: cursor, backwards: fc.boolean() });
  const agree = fc.property(fc.uniqueArray(key), requests, (keys, request) => {
    const { limit, after = "", before = "z", backwards } = request;
    const between = keys.sort().filter((each) => after < each && each < before);
    const ordered = orderedByKey(keys, String, (a, b) => a < b);
    expect(pageByCursor(ordered, request)).toMatchObject({
      records: backwards ? between.slice(Math.max(0, between.length - limit)) : between.slice(0, limit),
      hasMore: between.length > limit,
    });
  });
  fc.assert(agree, { seed: 1, numRuns: 300 });
});

test.each(["id", "cursor"])("the pager by %s refuses a mark that it did not give", async (by) => {
  const { api } = await newThings();
  expect((await api("POST", `/pages/${by}`, { limit: 1, after: "nonsense" })).body.error.code).toBe("bad_cursor");
});

describe("a multipart body", () => {
  const decode = (text) =>
    decodeMultipart({ headers: { "content-type": "multipart/form-data; boundary=x" }, body: utf8(text) });
  const part = (filename, content) =>
    `--x\r\nContent-Disposition: form-data; name="file"; filename=${filename}\r\n\r\n${content}\r\n--x--`;

  test.each([
    ['"a;b\\"c.txt"', 'a;b"c.txt'],
    ['"résumé 1.pdf"', "résumé 1.pdf"],
    ["plain.txt", "plain.txt"],
  ])("names the file %s", (written, filename) => {
    expect(decode(part(written, "hi"))).toEqual([
      { name: "file", filename, contentType: undefined, bytes: utf8("hi") },
    ]);
  });

  test.each([0, 3_000_000])("holds a file of %i bytes", (size) => {
    expect(decode(part("a", "a".repeat(size)))[0].bytes.length).toBe(size);
  });

  test("is refused if it is cut short", () => {
    expect(() => decode(part("a", "hi").slice(0, -5))).toThrow(FormError);
  });
});
