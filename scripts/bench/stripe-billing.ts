import { parseArgs } from "node:util";
import Stripe from "stripe";
import { createWorld, type Session, startLocal, Worldlet } from "../../client/index.ts";

/* A year of monthly billing for 100 customers and for 1,000. It fails if the second costs over 12 times the first. */

const MOST_TIMES = 12;
const { values } = parseArgs({ options: { workerd: { type: "boolean", default: false } } });
const server = values.workerd ? await startLocal() : undefined;

function newWorld(): Promise<Session> {
  const options = { preset: "empty" as const, services: ["stripe"] };
  return server ? new Worldlet({ url: server.url }).sessions.create(options) : createWorld(options);
}

/** Gives the milliseconds that the year took, without those of signing the customers up. */
async function billYear(customers: number): Promise<number> {
  await using world = await newWorld();
  const { hostname: host, port } = new URL(world.url);
  const httpClient = Stripe.createFetchHttpClient(world.fetch);
  const stripe = new Stripe(world.services.stripe.token, { host, port: port || 80, protocol: "http", httpClient });
  const price = await stripe.prices.create({
    currency: "usd",
    unit_amount: 1000,
    recurring: { interval: "month" },
    product_data: { name: "Team" },
  });
  for (let count = 0; count < customers; count++) {
    const { id } = await stripe.customers.create({
      payment_method: "pm_card_visa",
      invoice_settings: { default_payment_method: "pm_card_visa" },
    });
    await stripe.subscriptions.create({ customer: id, items: [{ price: price.id }] });
  }
  const start = performance.now();
  await world.clock.advance("367d");
  const elapsed = performance.now() - start;
  const payments = (await world.state()).stripe?.charges;
  if (payments !== 13 * customers) throw new Error(`${customers} customers made ${payments} payments, not 13 each`);
  return elapsed;
}

try {
  await billYear(30);
  const [small, large] = [await billYear(100), await billYear(1000)];
  console.log(
    `100 customers: ${Math.round(small)} ms\n1,000 customers: ${Math.round(large)} ms\n${(large / small).toFixed(1)} times as long`,
  );
  if (large > MOST_TIMES * small) process.exitCode = 1;
} finally {
  await server?.stop();
}
