import { expect, test } from "vitest";
import { CUSTOMERS, PEOPLE } from "../../simulators/kit/company.ts";
import { newWorld } from "../support/worlds.ts";

const sorted = (items, ...fields) =>
  items
    .map((item) =>
      fields
        .map((field) => field(item))
        .join(" ")
        .toLowerCase(),
    )
    .sort();
const having = (items, wanted) => items.filter((item) => JSON.stringify(item).includes(wanted));

/** Stripe and Slack count seconds, and the others write dates. */
const instant = (time) => (Number(time) ? Number(time) * 1000 : Date.parse(time));

function expectInOrder(events) {
  const timed = Object.entries(events).map(([name, time]) => [name, instant(time)]);
  expect(timed.filter(([, at]) => !(at > 0))).toEqual([]);
  expect(timed.toSorted(([, a], [, b]) => a - b).map(([name]) => name)).toEqual(Object.keys(events));
}

test("the company has the same people and customers in every service, and its stories hold together", async () => {
  const world = await newWorld({ preset: "company" });
  const all = (service, collection) => world.records(service, collection);

  const staff = Object.values(PEOPLE)
    .map(({ name, email }) => `${name} ${email}`.toLowerCase())
    .sort();
  const slackUsers = (await all("slack", "users")).filter(({ profile }) => profile.email);
  expect({
    okta: sorted(await all("okta", "users"), ({ profile: p }) => `${p.firstName} ${p.lastName} ${p.email}`),
    slack: sorted(slackUsers, ({ real_name, profile }) => `${real_name} ${profile.email}`),
    github: sorted(await all("github", "users"), ({ name, email }) => `${name} ${email}`),
    linear: sorted(await all("linear", "users"), ({ name, email }) => `${name} ${email}`),
  }).toEqual({ okta: staff, slack: staff, github: staff, linear: staff });

  const buyers = sorted(Object.values(CUSTOMERS), ({ contact, email }) => `${contact} ${email}`);
  // The first is the default buyer, whom the empty preset has too.
  const payers = (await all("paypal", "payers")).slice(1);
  const customers = await all("stripe", "customers");
  const addresses = (await all("lob", "addresses")).filter(({ email }) => email);
  expect({
    stripe: sorted(customers, ({ metadata, email }) => `${metadata.contact} ${email}`),
    resend: sorted(await all("resend", "contacts"), (c) => `${c.first_name} ${c.last_name} ${c.email}`),
    lob: sorted(addresses, ({ name, email }) => `${name} ${email}`),
    paypal: sorted(payers, ({ name, email_address }) => `${name.given_name} ${name.surname} ${email_address}`),
  }).toEqual({ paypal: buyers, stripe: buyers, resend: buyers, lob: buyers });
  expect(sorted(addresses, (a) => `${a.company} ${a.address_line1} ${a.address_zip}`)).toEqual(
    sorted(customers, ({ name, address }) => `${name} ${address.line1} ${address.postal_code}`),
  );

  const [messages, tickets, emails] = [
    await all("slack", "messages"),
    await all("linear", "issues"),
    await all("resend", "emails"),
  ];
  const [issues, pulls] = [await all("github", "issues"), await all("github", "pull_requests")];
  const ticket = (identifier) => tickets.find((candidate) => candidate.identifier === identifier);
  const chargesOf = async (email) => having(await all("stripe", "charges"), having(customers, email)[0].id);

  // Whatever is cited exists, and did at the time.
  const citations = [...messages.map((m) => [m.text, m.ts]), ...issues.map((i) => [i.body, i.created_at])].flatMap(
    ([text, time]) => (text.match(/(ENG|SUP)-\d+|fernhill\/\w+#\d+/g) ?? []).map((name) => [name, time]),
  );
  expect(new Set(citations.map(([name]) => name))).toEqual(new Set(["ENG-1", "ENG-2", "SUP-1", "fernhill/billing#2"]));
  for (const [name, cited] of citations) {
    const pull = pulls.find(({ repository, number }) => name === `${repository}#${number}`);
    expectInOrder({ [name]: ticket(name)?.createdAt ?? pull?.created_at, cited });
  }

  const twice = having(await chargesOf("grace@alder.example"), "Onboarding workshop");
  expect(twice).toMatchObject([1, 2].map(() => ({ amount: 45_000, paid: true, refunded: false })));
  const [{ url, issueId }] = await all("linear", "attachments");
  const fix = pulls.find(({ repository, number }) => url.endsWith(`/${repository}/pull/${number}`));
  expect([issueId, fix]).toMatchObject([
    ticket("ENG-1").id,
    { state: "open", body: expect.stringContaining("Fixes #1") },
  ]);
  expectInOrder({
    charge: twice[1].created,
    receipt: having(emails, "received $450.00")[1].created_at,
    complaint: having(await all("resend", "received_emails"), "grace@alder.example")[0].created_at,
    ticket: ticket("ENG-1").createdAt,
    issue: having(issues, "Alder Physiotherapy")[0].created_at,
    thread: having(messages, "($450)")[0].ts,
    fix: fix.created_at,
  });

  const [bounce] = having(emails, "could not collect $99.00");
  expect(bounce).toMatchObject({ to: ["owen@dunmore.example"], last_event: "bounced" });
  expectInOrder({
    failure: (await chargesOf("owen@dunmore.example")).find(({ paid, amount }) => !paid && amount === 9900).created,
    bounce: bounce.created_at,
    thread: having(messages, "renewal ($99)")[0].ts,
    ticket: ticket("SUP-1").createdAt,
    letter: having(await all("lob", "letters"), "owen@dunmore.example")[0].date_created,
  });

  for (const { email, created } of customers)
    expectInOrder({ signUp: created, welcome: having(emails, email)[0].created_at });
  for (const { purchase_units, create_time } of await all("paypal", "orders"))
    expectInOrder({ signUp: having(customers, purchase_units[0].custom_id)[0].created, purchase: create_time });
});
