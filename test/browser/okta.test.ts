import { expect, test } from "vitest";
import { newPage } from "../support/browser.ts";
import { newOkta } from "../support/okta.ts";
import { newReceiver } from "../support/receiver.ts";

test("a browser signs in to Okta once, and its cookie signs it in again", async () => {
  const { world, relyingParty } = await newOkta({ preset: "company" });
  const [page, app, { begin }] = await Promise.all([newPage(), newReceiver(), relyingParty()]);
  const first = await begin({ redirect_uri: app.url });
  await page.goto(first.url.href);
  await page.getByLabel("Username").fill(world.env.OKTA_USERNAME);
  await page.getByLabel("Password").fill(world.env.OKTA_PASSWORD);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(/\/hooks\?code=/);
  expect((await first.finish({ location: new URL(page.url()) })).claims().name).toBe("Maya Okafor");

  await page.goto((await begin({ redirect_uri: app.url, response_mode: "form_post" })).url.href, {
    waitUntil: "commit",
  });
  await page.waitForURL(app.url);
  expect(app.deliveries.find(({ method }) => method === "POST").body).toMatch(/^code=\w+&state=/);
});
