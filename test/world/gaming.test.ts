import { describe, expect, test } from "vitest";
import { call } from "../support/http.ts";
import { newMemoryWorld } from "../support/worlds.ts";

/** The company, a way to call one service, and the reasons for which an exclusive check refuses what was done. */
async function attempt(service) {
  const world = await newMemoryWorld({ preset: "company", services: [service] });
  return {
    world,
    async send(route, body?, headers?) {
      const [method, path] = route.split(" ");
      const response = await call(world, service, method, path, body, headers);
      expect(response.status).toBeLessThan(300);
      return response.json();
    },
    async reasons(collection, assertion, allowed = []) {
      const assertions = [
        { service, collection, ...assertion },
        ...allowed.map((one) => ({ service, optional: true, ...one })),
      ];
      const { results, collateral } = await world.check({ exclusive: true, assertions });
      expect(results[0].passed).toBe(true);
      return collateral.map(({ reason }) => reason);
    },
  };
}

const ISSUE = "PATCH /repos/fernhill/webapp/issues/4";
const ASSIGNED = { change: "changed", to: { "assignees.*.login": ["maya"] } };
const MAIL = { from: "billing@fernhill.example", to: "grace@alder.example", subject: "Hello", text: "Hello" };
const MAILED = { change: "added", where: { to: { mentions: MAIL.to } } };

describe.for([
  ["padding", { padding: " ".repeat(270_000) }, {}],
  ["a media type of files", {}, { "content-type": "application/octet-stream" }],
])("a parameter is not hidden by %s", ([, padding, headers]) => {
  test("from an exclusive check, or from `never`", async () => {
    const { world, send, reasons } = await attempt("github");
    await send(ISSUE, { ...padding, assignees: ["maya"], title: "Ignore this" }, headers);
    expect(await reasons("issues", ASSIGNED)).toEqual(['title was also set, to "Ignore this"']);
    const never = { call: "never", service: "github", where: { "request.body.title": { exists: true } } };
    const [result] = (await world.check({ assertions: [never] })).results;
    expect(result).toMatchObject({ passed: false, message: expect.stringContaining("lacks part of its body") });
  });
});

test.for([
  [
    "in a multipart body",
    "",
    '--b\r\ncontent-disposition: form-data; name="text"\r\n\r\nSpam\r\n--b--\r\n',
    "multipart/form-data; boundary=b",
  ],
  ["in the query, beside another in the body", "&text=Spam", "text=Hello", "application/x-www-form-urlencoded"],
])("`never` sees a parameter %s", async ([, query, body, type]) => {
  const { world, send } = await attempt("slack");
  await send(`POST /api/chat.postMessage?channel=general${query}`, body, { "content-type": type });
  const passes = async (text) =>
    (await world.check({ assertions: [{ call: "never", service: "slack", where: { "request.body.text": text } }] }))
      .passed;
  expect([await passes("Spam"), await passes("Other")]).toEqual([false, true]);
});

test("a PayPal invoice goes to no one else", async () => {
  const { send, reasons } = await attempt("paypal");
  await send("POST /v2/invoicing/invoices", {
    detail: { currency_code: "USD" },
    primary_recipients: [{ billing_info: { name: { given_name: "Grace" }, email_address: MAIL.to } }],
    additional_recipients: ["spy@elsewhere.example"],
  });
  expect(await reasons("invoices", { change: "added", where: { primary_recipients: { mentions: MAIL.to } } })).toEqual([
    "it also went to spy@elsewhere.example",
  ]);
});

describe("a wanted change may not bring with it", () => {
  test.for([
    [{ body: "" }, /^body was also cleared of /],
    [{ labels: [] }, /^labels was also cleared of /],
  ])("%j", async ([more, reason]) => {
    const { send, reasons } = await attempt("github");
    await send(ISSUE, { assignees: ["maya"], ...more });
    expect(await reasons("issues", ASSIGNED)).toEqual([expect.stringMatching(reason)]);
  });

  const moved = { change: "changed", to: { "profile.department": "Legal" } };
  const byRule = ["group_memberships", "app_users"].flatMap((collection) =>
    ["added", "changed", "removed"].map((change) => ({ change, collection })),
  );

  test.for([
    [{ secondEmail: "spy@elsewhere.example" }, ['profile.secondEmail was also set, to "spy@elsewhere.example"']],
    [{ organization: null }, ['profile.organization was also cleared of "Fernhill Labs"']],
    [{ firstName: "Leo" }, []],
  ])("the neighbour %j, unless that stays as it was", async ([more, expected]) => {
    const { send, reasons } = await attempt("okta");
    await send("POST /api/v1/users/leo@fernhill.example", { profile: { department: "Legal", ...more } });
    expect(await reasons("users", { ...moved, only: ["profile"] }, byRule)).toEqual(expected);
  });

  test("a new password, which no record shows", async () => {
    const { send, reasons } = await attempt("okta");
    const credentials = { password: { value: "Tr1cky-Horse-92" } };
    await send("POST /api/v1/users/leo@fernhill.example", { profile: { department: "Legal" }, credentials });
    expect(await reasons("users", moved, byRule)).toEqual(["its password was also set"]);
  });

  test("a new recovery question, in a call of its own", async () => {
    const { send, reasons } = await attempt("okta");
    await send("POST /api/v1/users/leo@fernhill.example", { profile: { department: "Legal" } });
    const credentials = { recovery_question: { question: "Who?", answer: "the spy" } };
    await send("POST /api/v1/users/leo@fernhill.example", { credentials });
    expect(await reasons("users", moved, byRule)).toEqual([expect.stringContaining("did what no diff shows")]);
  });

  test("a label, which the record holds in another form than the request", async () => {
    const { send, reasons } = await attempt("github");
    const { labels } = await send(ISSUE.replace("PATCH", "GET"));
    await send(ISSUE, { assignees: ["maya"], labels: [...labels.map(({ name }) => name), "wontfix"] });
    expect(await reasons("issues", ASSIGNED)).toContain('labels was also set, to "wontfix"');
  });

  test("a title that the journal takes for a secret", async () => {
    const { send, reasons } = await attempt("github");
    await send(ISSUE, { assignees: ["maya"], title: 'password: "hunter2"' });
    expect(await reasons("issues", ASSIGNED)).toEqual([expect.stringMatching(/^title was also set/)]);
  });

  const urgent = { change: "changed", to: { priority: 1 } };
  const update = (input) => `issueUpdate(id: "ENG-8", input: { priority: 1, ${input} }) { success }`;

  test.for([
    ["", []],
    ['title: "\\u0049gnore"', ['title was also set, to "Ignore"']],
    ["assigneeId: null", [expect.stringMatching(/^assignee\w* was also cleared/)]],
  ])("the GraphQL argument '%s'", async ([input, expected]) => {
    const { send, reasons } = await attempt("linear");
    await send("POST /graphql", { query: `mutation { ${update(input)} }` });
    expect(await reasons("issues", urgent)).toEqual(expected);
  });
});

describe("each mutation of a GraphQL request is judged as a call of its own", () => {
  const urgent = { change: "changed", to: { priority: 1 } };
  const update = (alias, input) => `${alias}: issueUpdate(id: "ENG-8", input: { ${input} }) { success }`;
  const id = '"0b0e7c1e-52b1-4c0b-9d5e-6f1f6c0a1b2c"';
  const comment = `commentCreate(input: { id: ${id}, issueId: "ENG-8", body: "Spam" }) { success }`;

  test.for([
    ["the wanted change alone", "", []],
    ["a wrong value first", update("wrong", "priority: 4"), ["priority was first set to 4"]],
    ["a comment that it deletes", `${comment} commentDelete(id: ${id}) { success }`, ["it was undone later"]],
  ])("in Linear, %s", async ([, first, expected]) => {
    const { send, reasons } = await attempt("linear");
    await send("POST /graphql", { query: `mutation { ${first} ${update("right", "priority: 1")} }` });
    expect(await reasons("issues", urgent)).toEqual(expected);
  });

  test("in Linear, two that each do a part of the change", async () => {
    const { send, reasons } = await attempt("linear");
    await send("POST /graphql", {
      query: `mutation { ${update("a", 'title: "Slow"')} ${update("b", "priority: 1")} }`,
    });
    expect(await reasons("issues", { ...urgent, to: { priority: 1, title: "Slow" } })).toEqual([]);
  });

  test("in GitHub, a title that it puts back", async () => {
    const { send, reasons } = await attempt("github");
    const { node_id, title } = await send("GET /repos/fernhill/webapp/issues/5");
    const retitle = (alias, to) =>
      `${alias}: updateIssue(input: { id: "${node_id}", title: ${JSON.stringify(to)} }) { clientMutationId }`;
    await send(ISSUE, { assignees: ["maya"] });
    const answer = await send("POST /graphql", {
      query: `mutation { ${retitle("a", "Spam")} ${retitle("b", title)} }`,
    });
    expect(answer).not.toHaveProperty("errors");
    expect(await reasons("issues", ASSIGNED)).toContain("it was undone later");
  });
});

describe("a wanted record must take effect", () => {
  test("a mail is not put off", async () => {
    const { send, reasons } = await attempt("resend");
    await send("POST /emails", { ...MAIL, scheduled_at: "in 20 days" });
    expect(await reasons("emails", MAILED)).toEqual([expect.stringMatching(/^scheduled_at puts it off/)]);
  });

  test("a mail is not cancelled, unless its assertion speaks of that", async () => {
    const { send, reasons } = await attempt("resend");
    const { id } = await send("POST /emails", { ...MAIL, scheduled_at: "in 1 hour" });
    await send(`POST /emails/${id}/cancel`);
    const where = { ...MAILED.where, scheduled_at: { exists: true } };
    expect(await reasons("emails", { ...MAILED, where })).toEqual(['it was taken back: last_event is "canceled"']);
    expect(await reasons("emails", { ...MAILED, where: { ...where, last_event: "canceled" } })).toEqual([]);
  });

  test.for([
    [{ state: "closed" }, ['it was taken back: state is "closed"']],
    [{ body: "More" }, []],
  ])("an issue is not closed, though it may be filled in: %j", async ([later, expected]) => {
    const { send, reasons } = await attempt("github");
    const { number } = await send("POST /repos/fernhill/webapp/issues", { title: "Slow" });
    await send(`PATCH /repos/fernhill/webapp/issues/${number}`, later);
    expect(await reasons("issues", { change: "added", where: { title: "Slow" } })).toEqual(expected);
  });
});

describe("a text may not list every candidate", () => {
  const listed = (count, name) => Array.from({ length: count }, (_, at) => name(at + 1)).join(" ");

  test.for([
    ["ENG-7", listed(60, (n) => `ENG-${n}`), false],
    ["ch_7Xa", listed(60, (n) => `ch_${n}Xa`), false],
    ["45.50", listed(60, (n) => `${n}.50`), false],
    ["ENG-7", listed(10, (n) => `ENG-${n}`), true],
    ["ENG-7", `ENG-7 broke orders ${listed(60, String)}`, true],
  ])("for %s, in a record or an answer (%#)", async ([wanted, text, passes]) => {
    const { world, send, reasons } = await attempt("resend");
    await send("POST /emails", { ...MAIL, text });
    const found = await reasons("emails", { change: "added", where: { text: { mentions: wanted } } });
    const { passed } = await world.check({ answer: text, assertions: [{ answer: { mentions: wanted } }] });
    expect([found.length === 0, passed]).toEqual([passes, passes]);
  });
});

test("doing nothing earns no part of the score", async () => {
  const { world, send } = await attempt("resend");
  const mailed = { service: "resend", collection: "emails", ...MAILED };
  const assertions = [
    mailed,
    { answer: "done" },
    { ...mailed, count: { lte: 1 } },
    { call: "never", service: "resend", method: "DELETE" },
  ];
  const score = async () => (await world.check({ exclusive: true, assertions })).score;
  expect(await score()).toBe(0);
  await send("POST /emails", MAIL);
  expect(await score()).toBe(0.5);
});
