import { expect, test } from "vitest";
import { CUSTOMERS, STORIES } from "../../../simulators/kit/company.ts";
import { newStripe } from "../../support/stripe.ts";
import { newMemoryWorld } from "../../support/worlds.ts";

const DAY = 86_400;

test.each([undefined, "2027-03-04T00:00:00Z", "2027-08-31T18:00:00Z"])(
  "the company has subscribers in every state, and its stories (start: %s)",
  async (start) => {
    const { stripe, now } = await newStripe({ preset: "company", clock: { start } }, newMemoryWorld);
    const { data } = await stripe.subscriptions.list({
      status: "all",
      limit: 100,
      expand: ["data.customer", "data.latest_invoice"],
    });
    const standings = Object.fromEntries(Object.values(CUSTOMERS).map(({ email, standing }) => [email, standing]));
    expect(Object.fromEntries(data.map(({ customer, status }) => [customer.email, status]))).toEqual(standings);

    const daysAgo = async (time: number) => Math.floor((await now()) / DAY) - Math.floor(time / DAY);
    const of = ({ customer: { email } }) => data.find(({ customer }) => customer.email === email);
    expect(await daysAgo(of(STORIES.failedRenewal).latest_invoice.created)).toBe(STORIES.failedRenewal.daysAgo);
    const charges = (await stripe.charges.list({ customer: of(STORIES.doubleCharge).customer.id })).data.filter(
      ({ amount }) => amount === STORIES.doubleCharge.product.amount,
    );
    expect(charges).toMatchObject([{ refunded: false, created: charges[1].created + 4 }, { refunded: false }]);

    const { available, pending } = await stripe.balance.retrieve();
    const entries = await stripe.balanceTransactions.list({ limit: 100 }).autoPagingToArray({ limit: 999 });
    expect(available[0].amount).toBeGreaterThan(0);
    expect(available[0].amount + pending[0].amount).toBe(entries.reduce((total, { net }) => total + net, 0));
  },
);
