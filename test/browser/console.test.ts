import { Resend } from "resend";
import { expect, test } from "vitest";
import { startLocal } from "../../node/index.ts";
import { newPage } from "../support/browser.ts";
import { HOSTILE, openConsole, photograph } from "../support/console.ts";
import { call } from "../support/http.ts";
import { eventually, runCli, scratchFolder, startProgram } from "../support/processes.ts";
import { newReceiver } from "../support/receiver.ts";
import { withShelter } from "../support/shelter.ts";
import { stripeFor } from "../support/stripe.ts";
import { newWorld, server } from "../support/worlds.ts";

test("the timeline follows calls live, and can be walked with the keyboard", async () => {
  const world = await newWorld({ name: "fernhill/billing#2", preset: "company" });
  const { page, troubles, sees, view } = await openConsole(world);
  await sees("No calls yet");
  expect(page.url()).not.toContain(world.token);

  const stripe = stripeFor(world);
  const { id: customer } = await stripe.customers.create({ name: "Ada", email: "ada@example.com" });
  const payment = { amount: 4500, currency: "usd", customer, confirm: true, off_session: true };
  await stripe.paymentIntents.create({ ...payment, payment_method: "pm_card_chargeDeclined" }).catch(() => {});
  await world.faults.add({
    service: "stripe",
    match: { operation: "paymentIntents.create" },
    effect: { type: "error", status: 503, after: true },
    times: 1,
  });
  const { id } = await stripe.paymentIntents.create({ ...payment, payment_method: "pm_card_visa" });
  await stripe.refunds.create({ payment_intent: id, amount: 500 });
  await page.getByRole("button", { name: /v1\/refunds/ }).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await sees("from fault_1");
  expect(await page.getByRole("list", { name: "Changed records" }).textContent()).toContain(`payment_intents ${id}`);
  await photograph(page, "console");

  await view("Services");
  const { simulated, total } = (await server().services.get("stripe")).fidelity.operations;
  await sees(`${simulated} of ${total} simulated`);
  expect(await page.locator("pre", { hasText: "new Stripe" }).textContent()).toContain(world.services.stripe.token);
  expect(troubles).toEqual([]);
});

test("records, diff, deliveries, faults, clock, snapshot, reset and fork", async () => {
  const world = await newWorld();
  const receiver = await newReceiver();
  await world.webhooks.add({ service: "stripe", url: receiver.url, events: ["customer.created"] });
  const { id } = await stripeFor(world).customers.create({ name: "Ada" });
  const { page, troubles, sees, view, press } = await openConsole(world, { colorScheme: "dark" });

  await page.getByLabel("Snapshot name").fill("named");
  await page.keyboard.press("Enter");
  await sees("Took named");
  await stripeFor(world).customers.update(id, { name: HOSTILE });
  await view("Records");
  await page.getByLabel("Collection").selectOption("stripe/customers");
  await sees(HOSTILE);
  await view("Diff");
  await page.getByLabel("Since").selectOption("named");
  await page.getByRole("row", { name: /name "Ada" "<img/ }).waitFor();
  await photograph(page, "diff");

  await view("Deliveries");
  await press("Resend");
  await receiver.waitFor(2);
  await view("Faults");
  await page.getByRole("switch", { name: "stripe Outage" }).click();
  await sees("Outage is on");
  expect((await call(world, "stripe", "GET", "/v1/customers")).status).toBe(503);
  await photograph(page, "faults");
  await page.getByLabel("Advance by").fill("31d");
  await press("Advance");
  await sees("2026-07-02 09:00");

  await page.getByLabel("Reset to").selectOption("named");
  await press("Reset");
  await sees("Reset to named");
  expect((await stripeFor(world).customers.retrieve(id)).name).toBe("Ada");
  await press("Fork");
  await sees("This is the fork");
  await eventually(() => expect(page.url()).not.toContain(world.id));
  await view("Diff");
  await sees("Nothing has changed");
  expect([troubles, await page.evaluate("window.ran")]).toEqual([[], undefined]);
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(20, 23, 28)");
});

test("mail and Slack read as they would to a person, and their markup runs nothing", async () => {
  const world = await newWorld({ preset: "company" });
  const html = `<h1>Welcome</h1>${HOSTILE.replaceAll("window.", "top.")}`;
  const mail = { from: "hi@fernhill.example", to: "ada@buyer.example", subject: HOSTILE, html };
  await new Resend(world.env.RESEND_API_KEY, { baseUrl: world.env.RESEND_BASE_URL }).emails.send(mail);
  await world.act("slack", "send_message", { channel: "billing", text: `<!here> ${HOSTILE}` });
  const { page, troubles, view, sees } = await openConsole(world);

  await view("Inbox");
  await page.getByText(HOSTILE).first().click();
  await page.frameLocator("iframe").getByRole("heading", { name: "Welcome" }).waitFor();
  const reach = () => {
    try {
      return JSON.stringify(top.localStorage);
    } catch (error) {
      return error.name;
    }
  };
  expect(await page.frames()[1].evaluate(reach)).toBe("SecurityError");
  await photograph(page, "inbox");

  await view("Slack");
  await page.getByText("#billing").first().click();
  await page.getByRole("article").getByText("Hana Sato").first().waitFor();
  await sees(/@here <img src=x/);
  await photograph(page, "slack");
  expect([troubles, await page.evaluate("window.ran")]).toEqual([[], undefined]);
});

test("each service's snippet runs as it is copied", async () => {
  const world = await newWorld({ preset: "company" });
  const { page, view } = await openConsole(world);
  await view("Services");
  for (const { name, title } of await server().services.list()) {
    await page.locator("span.main", { hasText: title }).click();
    const snippet = await page
      .locator("pre", { hasText: name === "stripe" ? "new Stripe" : `/${name}` })
      .first()
      .textContent();
    const { code, stderr } = await startProgram(process.execPath, ["--input-type=module", "-e", snippet]).finished;
    expect(code, stderr).toBe(0);
    expect((await world.calls()).at(-1)).toMatchObject({ service: name, response: { status: 200 } });
  }
  await photograph(page, "services");
});

test("sessions are listed for the deployment's key only", async () => {
  await using keyed = await startLocal({ apiKey: "team-key" });
  await keyed.sessions.create({ name: HOSTILE });
  const { page, sees } = await openConsole({ url: keyed.url, consoleUrl: `${keyed.url}/console` });
  await page.getByLabel("Deployment key").fill("team-key");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: HOSTILE }).click();
  await sees("No calls yet");
});

test.each(["text/html", "image/svg+xml"])("a handler's %s runs, but cannot read the console's token", async (type) => {
  const script = `let found; try { found = JSON.stringify(localStorage); } catch (error) { found = error.name; } window.found = found;`;
  const markup = `<svg xmlns="http://www.w3.org/2000/svg"><script>${script}</script></svg>`;
  const handler = `export const GET = ($) => $.response[200].header("Content-Security-Policy", "").match("${type}", ${JSON.stringify(markup)});`;
  const { world } = await withShelter(await newWorld(), { "routes/page.ts": handler });
  const { page, sees } = await openConsole(world);
  await sees("No calls yet");
  expect(await page.evaluate("JSON.stringify(localStorage)")).toContain(world.token);
  await page.goto(`${world.services.shelter.url}/page`);
  expect(await page.evaluate("window.found")).toBe("SecurityError");
});

test("a front end on another origin can call a service, and cannot create a session", async () => {
  const world = await newWorld();
  const site = await newReceiver((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<p>A preview"),
  );
  const page = await newPage();
  await page.goto(site.url);
  const before = (await server().sessions.list()).length;
  const requestId = await page.evaluate(
    async ([{ url, headers }, origin]) => {
      await fetch(`${origin}/sessions`, { method: "POST", mode: "no-cors" });
      return (await fetch(`${url}/v1/customers`, { headers })).headers.get("request-id");
    },
    [world.services.stripe, server().url],
  );
  expect([requestId, (await server().sessions.list()).length]).toEqual([expect.stringMatching(/^req_/), before]);
});

test("a user's own simulator shows its calls and records", async () => {
  const folder = scratchFolder();
  await runCli(["scaffold", "widgets", folder]);
  await using own = await startLocal({ simulators: [folder] });
  const world = await own.sessions.create({ services: ["widgets"] });
  await call(world, "widgets", "POST", "/things", { name: "First of its kind" });
  const { page, troubles, sees, view } = await openConsole(world);
  await sees("/things");
  await view("Records");
  await page.getByLabel("Collection").selectOption("widgets/things");
  await sees("First of its kind");
  expect(troubles).toEqual([]);
});
