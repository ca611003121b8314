import fc from "fast-check";
import { expect, test } from "vitest";
import { CUSTOMERS, STORIES } from "../../../simulators/kit/company.ts";
import { ABROAD, ADA, BANK, newLob, POSTCARD, refused, typesOf } from "../../support/lob.ts";
import { newReceiver } from "../../support/receiver.ts";

test("a key picks its environment, and a publishable one only verifies", async () => {
  const { world, lob, live, clientFor } = await newLob({ auth: "strict" });
  const { id } = await lob.addresses.create(ADA);
  expect(await refused(live.addresses.get(id))).toBe("404 not_found: address not found");
  expect(await refused(clientFor("test_made_up").addresses.list())).toMatch("401 invalid_api_key");
  expect((await fetch(`${world.env.LOB_BASE_URL}/addresses`)).status).toBe(401);
  const publishable = clientFor(world.env.LOB_PUBLISHABLE_KEY);
  expect(await refused(publishable.addresses.list())).toMatch("403 publishable_key_not_allowed");
  expect((await publishable.usVerifications.verifySingle({ address: "deliverable" })).deliverability).toBe(
    "deliverable",
  );
  expect((await (await newLob()).clientFor("test_made_up").addresses.list()).count).toBe(0);

  await world.faults.add({ service: "lob", effect: { type: "rate_limit", retryAfter: 5 }, times: 1 });
  const { response } = await lob.addresses.list().catch((error) => error);
  expect(response).toMatchObject({
    status: 429,
    headers: { "x-rate-limit-remaining": "0" },
    data: { error: { code: "rate_limit_exceeded" } },
  });
});

test("an address is written in upper case, and standardized in live mode", async () => {
  const { lob, live } = await newLob();
  const address = await lob.addresses.create({ ...ADA, address_state: "Colorado" });
  expect(address).toMatchObject({
    name: "ADA BYRON",
    address_line1: "12 NORTH EXAMPLE STREET",
    address_state: "CO",
    address_country: "UNITED STATES",
  });
  expect((await lob.addresses.create(ABROAD)).address_country).toBe("UNITED KINGDOM");
  expect((await live.addresses.create({ ...ADA, address_line2: "Suite 4" })).address_line1).toBe(
    "12 N EXAMPLE ST STE 4",
  );
});

test("a wrong address is refused by its field", async () => {
  const { lob } = await newLob();
  const reasons = [
    { name: null },
    { address_zip: "802" },
    { address_city: undefined },
    { address_country: "XX" },
    { nmae: "x" },
    { metadata: { a: {} } },
  ];
  expect(await Promise.all(reasons.map((change) => refused(lob.addresses.create({ ...ADA, ...change }))))).toEqual([
    "422 invalid: name or company is required",
    "422 invalid: address_zip must be in a valid zip or zip+4 format",
    "422 invalid: address_city is required",
    expect.stringContaining("address_country must be"),
    "422 invalid: nmae is not allowed",
    "422 invalid: metadata.a is not of an allowed type",
  ]);
});

test("a deleted address can be read but not used, and both steps are announced", async () => {
  const { lob, listen } = await newLob();
  const events = await listen();
  const address = await lob.addresses.create(ADA);
  await lob.addresses.delete(address.id);
  expect((await lob.addresses.get(address.id)).deleted).toBe(true);
  expect((await lob.addresses.list()).data).toEqual([]);
  expect(await refused(lob.postcards.create({ ...POSTCARD, to: address.id }))).toBe("404 not_found: address not found");
  const heard = await events();
  expect(typesOf(heard)).toEqual(["address.created", "address.deleted"]);
  expect(heard[0]).toMatchObject({
    reference_id: address.id,
    body: { name: "ADA BYRON" },
    event_type: { resource: "addresses" },
  });
});

test("a body may be a form or multipart", async () => {
  const { act, http } = await newLob();
  const { id: to } = await http("POST", "/addresses", new URLSearchParams({ ...ADA, "metadata[plan]": "a&b" }));
  expect((await http("GET", "/addresses?metadata[plan]=a%26b&include[]=total_count")).total_count).toBe(1);
  const letter = (content: string, filename = "notice.pdf") => {
    const form = new FormData();
    for (const [name, value] of Object.entries({ to, from: to, color: "true", use_type: "marketing" }))
      form.set(name, value);
    form.set("file", new Blob([content]), filename);
    form.set("merge_variables[name]", "Ada");
    return http("POST", "/letters", form);
  };
  expect(await letter("%PDF-1.4")).toMatchObject({ httpStatus: 200, color: true });
  expect((await letter("Not one")).error.code).toBe("invalid_file");
  const { id } = await letter("\uFEFF<p>Dear {{name}}</p>", "NOTICE.HTML");
  expect(await act("read_mail", { id })).toEqual({ file: { html: "<p>Dear Ada</p>" } });
  expect((await letter("<p>".repeat(4000), "long.html")).httpStatus).toBe(501);
});

test("a bad body, parameter or route is named", async () => {
  const { http } = await newLob();
  expect((await http("POST", "/addresses", "{")).error).toMatchObject({ status_code: 422, code: "bad_request" });
  expect((await http("GET", "/addresses?limit=101")).error.message).toBe("limit must be less than or equal to 100");
  expect((await http("GET", "/parcels")).error.code).toBe("unrecognized_endpoint");
  expect((await http("GET", "/booklets")).httpStatus).toBe(501);
});

test("pages give each matching piece once, forwards and backwards, in any order", async () => {
  const { world, lob } = await newLob();
  const now = (await world.clock.now()).getTime();
  const made = [];
  for (const days of [5, 3, 9, 1, 7, 2, 8]) {
    const send_date = new Date(now + days * 86_400_000).toISOString();
    made.push(await lob.postcards.create({ ...POSTCARD, send_date, metadata: { odd: `${days % 2}` } }));
  }
  const queries = fc.record({
    limit: fc.integer({ min: 1, max: 4 }),
    field: fc.constantFrom("date_created", "send_date"),
    order: fc.constantFrom("asc", "desc"),
    odd: fc.constantFrom(undefined, "0", "1"),
    since: fc.constantFrom(...made.slice(0, 3).map(({ date_created }) => date_created)),
  });
  const pagesAgree = fc.asyncProperty(queries, async ({ limit, field, order, odd, since }) => {
    const filters = [["total_count"], { gte: since }, odd && { odd }, ...Array(4), { [field]: order }];
    const page = (before, after) => lob.postcards.list(limit, before, after, ...filters);
    const idsOf = (pages) => pages.flatMap(({ data }) => data.map(({ id }) => id));
    const wanted = made
      .filter(({ metadata, date_created }) => (odd ?? metadata.odd) === metadata.odd && date_created >= since)
      .sort((a, b) => a[field].localeCompare(b[field]) * (order === "asc" ? 1 : -1))
      .map(({ id }) => id);
    const forwards = [await page()];
    while (forwards.at(-1).nextPageToken) forwards.push(await page(undefined, forwards.at(-1).nextPageToken));
    const backwards = [forwards.at(-1)];
    while (backwards[0].previousPageToken) backwards.unshift(await page(backwards[0].previousPageToken));
    expect([idsOf(forwards), idsOf(backwards), forwards[0].total_count]).toEqual([wanted, wanted, wanted.length]);
  });
  await fc.assert(pagesAgree, { seed: 1, numRuns: 15 });
});

test("a live bank account is verified by its microdeposits, and a test one by any", async () => {
  const { act, lob, live, listen } = await newLob();
  const events = await listen();
  expect(await refused(lob.bankAccounts.create({ ...BANK, routing_number: "322271628" }))).toMatch(
    "invalid_bank_account:",
  );
  const { id } = await live.bankAccounts.create(BANK);
  expect(await refused(live.bankAccounts.verify(id, { amounts: [100, 100] }))).toMatch(
    "invalid_bank_account_verification",
  );
  const { amounts } = await act("read_microdeposits", { bank_account: id });
  await live.bankAccounts.verify(id, { amounts: amounts.toReversed() });
  expect(await live.bankAccounts.get(id)).toMatchObject({ verified: true, microdeposit_type: null });
  expect(await refused(live.bankAccounts.verify(id, { amounts }))).toMatch("bank_account_already_verified");
  await live.bankAccounts.delete(id);
  expect(typesOf(await events())).toEqual(["bank_account.created", "bank_account.verified", "bank_account.deleted"]);

  await act("configure_account", { microdeposit_type: "descriptor_code" });
  const other = await lob.bankAccounts.create(BANK);
  expect(await refused(lob.bankAccounts.verify(other.id, { amounts }))).toMatch("descriptor_code is required");
  await lob.bankAccounts.verify(other.id, { descriptor_code: "SM11AA" });
  expect((await lob.bankAccounts.list()).data).toMatchObject([{ id: other.id, verified: true }]);
});

test("billing groups page by offset", async () => {
  const { lob } = await newLob();
  const { billingGroups } = lob;
  const { id } = await billingGroups.create({ name: "Sales" });
  await billingGroups.create({ name: "Support" });
  await billingGroups.update(id, { name: "Marketing" });
  expect((await billingGroups.get(id)).name).toBe("Marketing");
  const names = async (...query) => (await billingGroups.list(...query)).data.map(({ name }) => name);
  expect(await names(1, 1)).toEqual(["Marketing"]);
  expect(await names(...Array(5), { date_modified: "desc" })).toEqual(["Marketing", "Support"]);
  expect(await refused(lob.postcards.create({ ...POSTCARD, billing_group_id: "bg_0" }))).toMatch(
    "billing group not found",
  );
});

test("a webhook that fails is sent again, ever later", async () => {
  const { world, lob } = await newLob();
  const receiver = await newReceiver(() => 500);
  await world.webhooks.add({ service: "lob", url: receiver.url });
  await lob.addresses.create(ADA);
  await world.settle();
  const counts = [];
  for (const wait of ["1m", "1m", "2m"]) {
    await world.clock.advance(wait);
    await world.settle();
    counts.push(receiver.deliveries.length);
  }
  expect(counts).toEqual([2, 2, 3]);
  expect(receiver.deliveries[0].headers["lob-signature-timestamp"]).toMatch(/^\d{13}$/);
});

test("the company has its customers' addresses, and a letter about the failed renewal that can still be cancelled", async () => {
  const { act, lob } = await newLob({ preset: "company" });
  const { data } = await lob.addresses.list(100);
  for (const { email, company, address } of Object.values(CUSTOMERS)) {
    expect(data.find((one) => one.email === email)).toMatchObject({
      company: company.toUpperCase(),
      address_zip: address.postalCode,
    });
  }
  const { customer } = STORIES.failedRenewal;
  const [waiting, certified] = (await lob.letters.list()).data;
  expect(certified.tracking_events.at(-1).name).toBe("Delivered");
  expect((await act("read_mail", { id: waiting.id })).file.html).toContain(`Dear ${customer.contact}`);
  expect((await lob.letters.cancel(waiting.id)).deleted).toBe(true);
  expect([(await lob.postcards.list()).count, (await lob.checks.list()).count]).toEqual([3, 1]);
});
