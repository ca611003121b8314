import fc from "fast-check";
import { expect, test } from "vitest";
import { trimAnswer } from "../../world/mcp/trim.ts";
import { connect } from "../support/mcp.ts";
import { newWorld } from "../support/worlds.ts";

const pull = { owner: "fernhill", repo: "billing", pull_number: 2 };

async function company(query = "") {
  const { use, json } = await connect((await newWorld({ preset: "company" })).mcpUrl + query);
  return { use, json, call: (operation, params, full) => json("call_operation", { operation, params, full }) };
}

test("a pull request keeps its facts and its page, in under a fifth of the text", async () => {
  const { call } = await company();
  const [trimmed, whole] = [await call("github.pulls.get", pull), await call("github.pulls.get", pull, true)];
  const { html_url, title, body, state, mergeable, head, user } = whole;
  expect(trimmed).toMatchObject({
    html_url,
    title,
    body,
    state,
    mergeable,
    head: { sha: head.sha },
    user: { login: user.login },
  });
  expect(JSON.stringify(trimmed).length).toBeLessThan(JSON.stringify(whole).length / 5);
});

test("links that a task hands to a person stay", async () => {
  const { call } = await company();
  expect((await call("stripe.invoices.list", { status: "open" })).data[0].hosted_invoice_url).toMatch(/^http/);
  const order = { intent: "CAPTURE", purchase_units: [{ amount: { currency_code: "USD", value: "5.00" } }] };
  expect((await call("paypal.orders.createOrder", order)).links.map(({ rel }) => rel)).toContain("approve");
  const hook = await call("github.repos.createWebhook", {
    ...pull,
    config: { url: "http://127.0.0.1:9/hook" },
    active: false,
  });
  expect(hook.config.url).toBe("http://127.0.0.1:9/hook");
});

test("?full=true gives a tool for one operation the whole answer", async () => {
  const { json } = await company("?tools=github.pulls.get&full=true");
  expect(await json("github_pulls_get", pull)).toMatchObject({ merged_at: null, comments_url: expect.any(String) });
});

test("a repeated person is whole once, and named after that", () => {
  const user = { id: 1, login: "maya", bio: "b".repeat(200) };
  expect(JSON.parse(trimAnswer(JSON.stringify([{ user }, { user }]), undefined))).toEqual([
    { user },
    { user: { id: 1, login: "maya" } },
  ]);
});

test.each(['{"id":9007199254740993,"a":null}', '{"metadata":{"a":null}}', "not JSON", "null"])(
  "%s stays as it is",
  (text) => {
    expect(trimAnswer(text, undefined)).toBe(text);
  },
);

test("an answer with no nulls and no records loses nothing", () => {
  const plain = fc
    .jsonValue()
    .map((value) => JSON.stringify(value))
    .filter((text) => !/null|"id"/.test(text));
  fc.assert(
    fc.property(plain, (text) => trimAnswer(text, undefined) === text),
    { seed: 1 },
  );
});

test.each([
  ["text", Buffer.from("één\n"), "één\n"],
  ["JSON, untrimmed", Buffer.from('{ "a": null }'), '{ "a": null }'],
  ["no text", Buffer.from([0xff, 0xd8, 0xff]), expect.stringMatching(/^\[3 bytes of /)],
])("a raw file is shown as %s", async (_, bytes, wanted) => {
  const { use, call } = await company();
  const file = { owner: "fernhill", repo: "billing", path: "new" };
  const { head } = await call("github.pulls.get", pull);
  await call("github.repos.createOrUpdateFileContents", {
    ...file,
    branch: head.ref,
    message: "Add",
    content: bytes.toString("base64"),
  });
  const headers = { accept: "application/vnd.github.raw+json" };
  const { text } = await use("call_operation", {
    operation: "github.repos.getContent",
    params: { ...file, ref: head.ref },
    headers,
  });
  expect(text).toEqual(wanted);
});
