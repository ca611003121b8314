import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { profileNamed } from "../../fidelity/services.ts";
import { InProcessHost } from "../../node/in-process.ts";
import { stripeFor } from "../support/stripe.ts";
import { newMemoryWorld } from "../support/worlds.ts";

export const stripeProfile = profileNamed("stripe");

/** Stripe's simulator with a bug: `plant` may change each answer, given as `{status, body}`, of the operations named. */
export function buggyStripe(operations: RegExp, plant) {
  const alter = (operation) => ({
    ...operation,
    handle(context, request) {
      const reply = operation.handle(context, request);
      const answer = { status: reply.status, body: JSON.parse(reply.body) };
      plant(answer);
      return { ...reply, status: answer.status, body: JSON.stringify(answer.body) };
    },
  });
  return withOperations((all) =>
    all.map((operation) => (operations.test(operation.id) ? alter(operation) : operation)),
  );
}

export const withOperations = (change) => ({
  ...stripeProfile,
  async load() {
    const service = await stripeProfile.load();
    return { ...service, operations: change(service.operations) };
  },
});

/** A customer pays, is partly refunded and is then declined. Its seed and clock are not those of a replay's world. */
export async function shopSession(makeWorld = newMemoryWorld) {
  const world = await makeWorld({ services: ["stripe"], seed: 7, clock: { start: "2025-03-04T10:00:00Z" } });
  const stripe = stripeFor(world, { maxNetworkRetries: 0 });
  const customer = await stripe.customers.create({ email: "ada@example.com", metadata: { plan: "team" } });
  const payment = { amount: 2500, currency: "usd", confirm: true, off_session: true, customer: customer.id };
  const { id, latest_charge } = await stripe.paymentIntents.create({ ...payment, payment_method: "pm_card_visa" });
  await world.clock.advance("2m");
  await stripe.refunds.create({ payment_intent: id, amount: 400 });
  await stripe.charges.retrieve(latest_charge);
  await stripe.paymentIntents.create({ ...payment, payment_method: "pm_card_chargeDeclined" }).catch(() => {});
  await stripe.customers.list();
  return { world, stripe, customer };
}

const START = Date.UTC(2025, 0, 1);
export const seconds = (offset: number) => START / 1000 + offset;

/** A HAR entry. `call` is a method and a URL, or a path at Stripe. A request's body is a form if it is text. */
export function entry(
  call: string,
  sent,
  status: number,
  answer?,
  { at = 0, time = 0, headers = {}, answered = {} } = {},
) {
  const [method, target] = call.split(" ");
  const pairs = (map) => Object.entries(map).map(([name, value]) => ({ name, value }));
  const text = (body) => (typeof body === "string" ? body : JSON.stringify(body));
  const mimeType = typeof sent === "string" ? "application/x-www-form-urlencoded" : "application/json";
  return {
    startedDateTime: new Date(START + at * 1000).toISOString(),
    time,
    request: {
      method,
      url: new URL(target, "https://api.stripe.com").href,
      headers: pairs(headers),
      ...(sent && { postData: { mimeType, text: text(sent) } }),
    },
    response: { status, headers: pairs(answered), content: { mimeType: "application/json", text: text(answer) } },
  };
}

export const har = (entries) => JSON.stringify({ log: { version: "1.2", entries } });

/** A second server on loopback, which plays the provider's sandbox. `requests` lists what reached it. */
export async function newSandbox(profile = stripeProfile, onRequest = (_call: string): unknown => undefined) {
  const host = new InProcessHost([profile]);
  const world = await host.createWorld({ preset: "empty", seed: 99, clock: { mode: "manual" } });
  const send = host.fetcher();
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    requests.push(`${request.method} ${request.url}`);
    await onRequest(requests.at(-1));
    const { method, headers } = request;
    const answer = await send(`http://${headers.host}${request.url}`, {
      method,
      headers,
      body: body.length ? body : undefined,
    });
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(async () => {
    server.closeAllConnections();
    server.close();
    await world.delete();
  });
  return { world, requests, url: `http://127.0.0.1:${server.address().port}`, key: world.services[profile.name].token };
}
