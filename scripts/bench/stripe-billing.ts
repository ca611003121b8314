import Stripe from "stripe";
import { createWorld } from "../../client/index.ts";

/*
 * A year of monthly billing for 100 customers and for 1,000. It fails if the second costs over 12 times the first.
 * The worlds run in this process, so that the cost is CPU time, which other work on the machine does not add to.
 */

const MOST_TIMES = 12;
const INVOICES_EACH = 13;

/** Gives the milliseconds of CPU that the year took, without those of signing the customers up. */
async function billYear(customers: number): Promise<number> {
  await using world = await createWorld({ preset: "empty", services: ["stripe"] });
  const { hostname: host } = new URL(world.url);
  const httpClient = Stripe.createFetchHttpClient(world.fetch);
  const stripe = new Stripe(world.services.stripe.token, { host, port: 80, protocol: "http", httpClient });
  const price = await stripe.prices.create({
    currency: "usd",
    unit_amount: 1000,
    recurring: { interval: "month" },
    product_data: { name: "Team" },
  });
  const paid = new Map<unknown, number>();
  for (let count = 0; count < customers; count++) {
    const { id } = await stripe.customers.create({
      payment_method: "pm_card_visa",
      invoice_settings: { default_payment_method: "pm_card_visa" },
    });
    await stripe.subscriptions.create({ customer: id, items: [{ price: price.id }] });
    paid.set(id, 0);
  }

  const start = process.cpuUsage();
  await world.clock.advance("367d");
  const { system, user } = process.cpuUsage(start);

  for await (const { customer } of stripe.invoices.list({ status: "paid", limit: 100 }))
    paid.set(customer, (paid.get(customer) ?? 0) + 1);
  const wrong = [...paid].find(([, count]) => count !== INVOICES_EACH);
  if (wrong) throw new Error(`${wrong[0]} has ${wrong[1]} paid invoices, not ${INVOICES_EACH}`);
  return (user + system) / 1000;
}

// Compiling would otherwise add to the small run, and flatter the ratio.
await billYear(100);
const [small, large] = [await billYear(100), await billYear(1000)];
console.log(`100 customers: ${Math.round(small)} ms of CPU`);
console.log(`1,000 customers: ${Math.round(large)} ms of CPU`);
console.log(`${(large / small).toFixed(1)} times as much`);
if (large > MOST_TIMES * small) process.exitCode = 1;
