import { expect, test } from "vitest";
import { newPage } from "../support/browser.ts";
import { newReceiver } from "../support/receiver.ts";
import { newStripe } from "../support/stripe.ts";

async function enterCard(page, number: string) {
  await page.getByLabel("Card number").fill(number);
  await page.getByLabel("Expiration").fill("12 / 34");
  await page.getByLabel("CVC").fill("123");
}

test("a buyer subscribes through Checkout and 3-D Secure, and then cancels in the portal", async () => {
  const { stripe, monthly } = await newStripe();
  const [page, shop] = [await newPage(), await newReceiver()];
  const line_items = [{ price: (await monthly(2900)).id, quantity: 1 }];
  const { id, url } = await stripe.checkout.sessions.create({
    mode: "subscription",
    line_items,
    success_url: `${shop.url}?session={CHECKOUT_SESSION_ID}`,
  });

  await page.goto(url);
  await page.getByLabel("Email").fill("ada@example.com");
  await enterCard(page, "4000 0000 0000 0002");
  await page.getByRole("button", { name: "Subscribe" }).click();
  expect(await page.getByRole("alert").textContent()).toBe("Your card was declined.");
  await enterCard(page, "4000 0025 0000 3155");
  await page.getByRole("button", { name: "Subscribe" }).click();
  await page.getByRole("button", { name: "Complete" }).click();
  await page.waitForURL(`${shop.url}?session=${id}`);
  const { customer, subscription } = await stripe.checkout.sessions.retrieve(id, { expand: ["subscription"] });
  expect(subscription.status).toBe("active");

  await page.goto((await stripe.billingPortal.sessions.create({ customer })).url);
  await page.getByRole("button", { name: "Cancel subscription" }).click();
  await page.getByRole("button", { name: "Renew subscription" }).waitFor();
  expect((await stripe.subscriptions.retrieve(subscription.id)).cancel_at).toBe(
    subscription.items.data[0].current_period_end,
  );
});

test("a buyer pays through a payment link, and a customer on an invoice's page", async () => {
  const { stripe } = await newStripe();
  const page = await newPage();
  const price_data = { currency: "usd", unit_amount: 1200, product_data: { name: "Tea" } };
  const link = await stripe.paymentLinks.create({ line_items: [{ price_data, quantity: 1 }] });
  await page.goto(`${link.url}?prefilled_email=ada@example.com`);
  await enterCard(page, "4242424242424242");
  await page.getByRole("button", { name: "Pay" }).click();
  await page.getByText("Thank you").waitFor();

  const { id } = await stripe.invoices.create({ customer: (await stripe.customers.create()).id });
  await stripe.invoices.addLines(id, { lines: [{ amount: 800, description: "Cake" }] });
  await page.goto((await stripe.invoices.finalizeInvoice(id)).hosted_invoice_url);
  await enterCard(page, "4242424242424242");
  await page.getByRole("button", { name: "Pay" }).click();
  await page.getByText("paid", { exact: true }).waitFor();
  expect((await stripe.charges.list()).data.map(({ amount }) => amount)).toEqual([800, 1200]);
});
