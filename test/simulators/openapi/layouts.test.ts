import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDocument } from "../../../world/util/yaml.ts";
import { apiOf } from "../../support/shelter.ts";
import { newWorld } from "../../support/worlds.ts";

const text = { type: "string" };
const object = (properties, required?) => ({ type: "object", properties, required });
const json = (schema) => ({ description: "", content: { "application/json": { schema } } });
const gives = (schema) => ({ responses: { 200: json(schema) } });
const takes = (sent, schema) => ({ requestBody: json(sent), ...gives(schema) });
const remove = { responses: { 204: { description: "" } } };

async function mounted(paths) {
  const world = await newWorld({ services: [] });
  const spec = { openapi: "3.0.0", info: { title: "Test", version: "1" }, paths };
  await world.mount("api", JSON.stringify(spec));
  return apiOf(world, "api");
}

describe("flat requests for records with attributes", () => {
  const fields = { name: { ...text, example: "Example" }, type: { ...text, enum: ["asset", "cash"] } };
  const account = object({ id: text, type: { ...text, example: "accounts" }, attributes: object(fields, ["name"]) });
  const one = object({ data: account });
  const list = {
    ...gives(object({ data: { type: "array", items: account } })),
    parameters: [{ name: "type", in: "query", schema: text }],
  };
  const paths = {
    "/accounts": { get: list, post: takes(object(fields), one) },
    "/accounts/{id}": { get: gives(one), put: takes(object(fields), one) },
  };

  test("keep what was sent, through a change", async () => {
    const api = await mounted(paths);
    const { id } = (await api("POST", "/accounts", { name: "Mine", type: "cash" })).body.data;
    await api("PUT", `/accounts/${id}`, { type: "asset" });
    expect((await api("GET", `/accounts/${id}`)).body.data).toEqual({
      id,
      type: "accounts",
      attributes: { name: "Mine", type: "asset" },
    });
  });

  test("are filtered by their attributes", async () => {
    const api = await mounted(paths);
    for (const type of ["asset", "cash"]) await api("POST", "/accounts", { name: type, type });
    expect((await api("GET", "/accounts?type=cash")).body.data).toMatchObject([{ attributes: { name: "cash" } }]);
  });
});

describe("records that are named in their metadata", () => {
  const metadata = object({
    name: text,
    namespace: text,
    uid: text,
    creationTimestamp: { ...text, format: "date-time" },
  });
  const map = object({ kind: text, metadata, data: { type: "object", additionalProperties: text } });
  const PATH = "/namespaces/dev/maps";
  async function withMap() {
    const api = await mounted({
      "/namespaces/{namespace}/maps": { post: takes(map, map) },
      "/namespaces/{namespace}/maps/{name}": { get: gives(map), put: takes(map, map), patch: takes({}, map) },
    });
    return { api, made: (await api("POST", PATH, { kind: "Map", metadata: { name: "app" }, data: { a: "1" } })).body };
  }

  test("are read by that name, with what the server adds", async () => {
    const { api } = await withMap();
    const added = { namespace: "dev", uid: expect.any(String), creationTimestamp: "2026-06-01T09:00:00Z" };
    expect((await api("GET", `${PATH}/app`)).body).toEqual({
      kind: "Map",
      metadata: { name: "app", ...added },
      data: { a: "1" },
    });
  });

  test("keep their metadata when they are replaced", async () => {
    const { api, made } = await withMap();
    const { body } = await api("PUT", `${PATH}/app`, { kind: "Map", metadata: { name: "app" }, data: { b: "2" } });
    expect(body).toEqual({ ...made, data: { b: "2" } });
  });

  test("take a JSON Patch", async () => {
    const { api, made } = await withMap();
    await api("PATCH", `${PATH}/app`, [{ op: "move", from: "/data/a", path: "/data/b" }]);
    expect((await api("GET", `${PATH}/app`)).body).toEqual({ ...made, data: { b: "1" } });
  });

  test.each([
    [{ op: "test", path: "/data/a", value: "other" }, 409],
    [{ op: "remove", path: "/data/missing" }, 400],
    [{ op: "replace", path: "/data", value: 5 }, 400],
    [{ op: "explode", path: "/data" }, 400],
  ])("a patch that ends in %j is refused whole", async (step, status) => {
    const { api, made } = await withMap();
    const refused = await api("PATCH", `${PATH}/app`, [{ op: "add", path: "/data/c", value: "3" }, step]);
    expect([refused.status, (await api("GET", `${PATH}/app`)).body]).toEqual([status, made]);
  });
});

describe("records that are made under a parent and read at the top", () => {
  const named = object({ name: text });
  const team = object({ id: text, name: text });
  const project = object({ id: text, name: text, team: object({ id: text }) });
  async function withProject() {
    const api = await mounted({
      "/teams": { post: takes(named, team) },
      "/teams/{teamId}": { get: gives(team), delete: remove },
      "/teams/{teamId}/project": { get: gives({ type: "array", items: project }), post: takes(named, project) },
      "/project/{projectId}": { get: gives(project) },
    });
    const make = async (path) => (await api("POST", path, { name: "Mine" })).body.id;
    const [owner, other] = [await make("/teams"), await make("/teams")];
    return { api, owner, other, id: await make(`/teams/${owner}/project`) };
  }

  test("name their parent", async () => {
    const { api, owner, id } = await withProject();
    expect((await api("GET", `/project/${id}`)).body).toEqual({ id, name: "Mine", team: { id: owner } });
  });

  test("are listed under it alone", async () => {
    const { api, owner, other, id } = await withProject();
    const lists = [await api("GET", `/teams/${owner}/project`), await api("GET", `/teams/${other}/project`)];
    expect(lists).toMatchObject([{ body: [{ id }] }, { body: [] }]);
  });

  test("need it to exist", async () => {
    const { api } = await withProject();
    expect((await api("POST", "/teams/missing/project", { name: "Lost" })).status).toBe(404);
  });

  test("are deleted with it, and with no other", async () => {
    const { api, owner, other, id } = await withProject();
    const statusWithout = async (parent) =>
      (await api("DELETE", `/teams/${parent}`)) && (await api("GET", `/project/${id}`)).status;
    expect([await statusWithout(other), await statusWithout(owner)]).toEqual([200, 404]);
  });
});

test("YAML's quoted texts and brackets read alike however their later lines are indented", () => {
  const file = (pad) =>
    `a:\n  block: |\n    x: 'open\n  one: 'it''s\n${pad()}two: # lines'\n  list:\n    - "b\\"\n${pad()}c"\n    - k: [d,\n${pad()}"]",\n${pad()}]\n  plain: it's\n`;
  const expected = {
    a: { block: "x: 'open\n", one: "it's two: # lines", list: ['b" c', { k: ["d", "]"] }], plain: "it's" },
  };
  fc.assert(
    fc.property(fc.infiniteStream(fc.nat(8)), (widths) => {
      expect(parseDocument(file(() => " ".repeat(widths.next().value)))).toEqual(expected);
    }),
    { seed: 1 },
  );
});

test("a new record's Location is right where its two paths name their scope differently", async () => {
  const card = object({ id: text, name: text });
  const api = await mounted({
    "/teams/{team}/boards/{board}/cards": { post: { requestBody: json(card), responses: { 201: json(card) } } },
    "/teams/{team_id}/cards/{id}": { get: gives(card) },
  });
  const { body, headers } = await api("POST", "/teams/red/boards/todo/cards", { name: "Mine" });
  expect(headers.location).toMatch(new RegExp(`/api/teams/red/cards/${body.id}$`));
});

test("a record can be deleted though a path under it makes records of a scope further down", async () => {
  const named = object({ id: text, name: text });
  const api = await mounted({
    "/orgs": { post: takes(named, named) },
    "/orgs/{org}": { get: gives(named), delete: remove },
    "/orgs/{org}/teams/{team}/boards/{board}/cards": { post: takes(named, named) },
    "/teams/{team}/cards/{id}": { get: gives(named) },
  });
  const { id } = (await api("POST", "/orgs", { name: "Acme" })).body;
  expect((await api("DELETE", `/orgs/${id}`)).status).toBe(204);
});
