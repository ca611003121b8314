import { describe, expect, test } from "vitest";
import { newReceiver } from "../../support/receiver.ts";
import { stripeFor } from "../../support/stripe.ts";
import { HOSTS } from "../../support/worlds.ts";

describe.each(HOSTS)("customers (%s)", (_, newWorld) => {
  test("are created, changed, listed and deleted, with a signed event for each change", async () => {
    const world = await newWorld();
    const stripe = stripeFor(world);
    const receiver = await newReceiver();
    const { secret } = await world.webhooks.add({ service: "stripe", url: receiver.url });

    const { id } = await stripe.customers.create({ email: "ada@example.com", metadata: { a: "1", b: "2" } });
    expect((await stripe.customers.update(id, { metadata: { a: "", c: "3" } })).metadata).toEqual({ b: "2", c: "3" });
    expect((await stripe.customers.list({ email: "ada@example.com" })).data).toMatchObject([{ id }]);
    await stripe.customers.del(id);
    expect(await stripe.customers.retrieve(id)).toEqual({ id, object: "customer", deleted: true });

    await world.settle();
    const events = receiver.deliveries.map(({ body, headers }) =>
      stripe.webhooks.constructEvent(body, headers["stripe-signature"], secret),
    );
    expect(events.map(({ type }) => type)).toEqual(["customer.created", "customer.updated", "customer.deleted"]);
  });
});
