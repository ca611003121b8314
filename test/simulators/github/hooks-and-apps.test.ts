import { generateKeyPairSync } from "node:crypto";
import { createAppAuth } from "@octokit/auth-app";
import { Webhooks } from "@octokit/webhooks";
import { expect, test } from "vitest";
import { base64, newGitHub, octokitFor, pluck, refusal, withDefaults } from "../../support/github.ts";
import { payloadProblems } from "../../support/github-webhooks.ts";
import { newReceiver } from "../../support/receiver.ts";

test.each([
  ["repos", "Repo", ["ping", "issues"]],
  ["orgs", "Org", ["ping", "issues", "issues"]],
])("a hook made through %s hears its own events, logs them and redelivers", async (group, level, heard) => {
  const { api, world } = await newGitHub();
  const [hooks, receiver] = [
    api[group],
    await newReceiver(({ headers }) => (headers["x-github-event"] === "ping" ? 200 : 500)),
  ];
  const create = () =>
    hooks.createWebhook({
      name: "web",
      events: ["issues"],
      config: { url: receiver.url, content_type: "json", secret: "s3cret" },
    });
  const hook = { hook_id: (await create()).id };
  expect(await refusal(create())).toMatch(/^422 .*Hook already exists/);
  await api.repos.createInOrg({ name: "other" });
  for (const repo of ["app", "other"]) await api.issues.create({ repo, title: "Hello" });
  await world.clock.advance("1d");
  await world.settle();
  expect(pluck(receiver.deliveries, "headers.x-github-event")).toEqual(heard);
  for (const { body, headers } of receiver.deliveries)
    expect(await new Webhooks({ secret: "s3cret" }).verify(body, headers["x-hub-signature-256"])).toBe(true);

  const logged = async (status) => pluck(await hooks.listWebhookDeliveries({ ...hook, status }), "event");
  expect([await logged("success"), await logged("failure")]).toEqual([["ping"], heard.slice(1)]);
  const [{ id: delivery_id, guid }] = await hooks.listWebhookDeliveries(hook);
  expect(await hooks.getWebhookDelivery({ ...hook, delivery_id })).toMatchObject({
    status_code: 500,
    action: "opened",
    request: { payload: { issue: { title: "Hello" } } },
  });
  await hooks.redeliverWebhookDelivery({ ...hook, delivery_id });
  await world.settle();
  expect((await hooks.listWebhookDeliveries(hook))[0]).toMatchObject({ guid, redelivery: true });

  await hooks[`updateWebhookConfigFor${level}`]({ ...hook, content_type: "form" });
  expect(await hooks[`getWebhookConfigFor${level}`](hook)).toMatchObject({ content_type: "form", secret: "********" });
  await hooks.pingWebhook(hook);
  await world.settle();
  expect(JSON.parse(new URLSearchParams(receiver.deliveries.at(-1).body).get("payload"))).toMatchObject(hook);
  expect(await refusal(hooks.updateWebhook({ ...hook, events: ["pull_requests"] }))).toMatch(/^422 .*Invalid event/);
  expect(await refusal(hooks.updateWebhook({ ...hook, events: ["team_add"] }))).toMatch(/^501 .*team_add/);
  await hooks.updateWebhook({ ...hook, active: false });
  await api.issues.create({ title: "Unheard" });
  await world.settle();
  expect([(await hooks.getWebhook(hook)).active, receiver.deliveries.length]).toEqual([false, heard.length + 2]);
  await hooks.deleteWebhook(hook);
  expect(await hooks.listWebhooks()).toEqual([]);
});

async function installedApp() {
  const setup = await newGitHub({ auth: "strict" });
  const { world } = setup;
  const { appId, privateKey, installationId } = await world.act("github", "install_app");
  const appWith = (key) =>
    withDefaults(octokitFor(world, { authStrategy: createAppAuth, auth: { appId, privateKey: key, installationId } }), {
      owner: "fernhill",
      org: "fernhill",
      repo: "app",
      installation_id: installationId,
    });
  return { ...setup, appId, installationId, appWith, app: appWith(privateKey) };
}

test("an App signs in with its key, and finds its installations", async () => {
  const { api, world, appId, installationId, appWith, app } = await installedApp();
  const stranger = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
  expect(await refusal(appWith(stranger).apps.getAuthenticated())).toMatch(/^401/);
  expect(await refusal(api.apps.getAuthenticated())).toMatch(/^401/);
  expect([await app.apps.getAuthenticated(), await api.apps.getBySlug({ app_slug: "fernhill-ci" })]).toMatchObject([
    { id: appId, installations_count: 1 },
    { id: appId },
  ]);
  const found = [
    await app.apps.getInstallation(),
    await app.apps.getOrgInstallation(),
    await app.apps.getRepoInstallation(),
    ...(await app.apps.listInstallations()),
    ...(await api.orgs.listAppInstallations()).installations,
  ];
  expect(pluck(found, "id")).toEqual(Array(5).fill(installationId));
  expect(await app.apps.listInstallations({ since: "2999-01-01T00:00:00Z" })).toEqual([]);
  const personal = await world.act("github", "install_app", { account: "maya" });
  expect((await app.apps.getUserInstallation({ username: "maya" })).id).toBe(personal.installationId);
});

test("an App's tokens are bound by permissions, repositories and time", async () => {
  const { api, world, client, tip, appId, app } = await installedApp();
  const check = { name: "lint", head_sha: await tip() };
  expect(await refusal(api.checks.create(check))).toMatch(/^403 .*GitHub App/);
  expect((await app.checks.create(check)).app.id).toBe(appId);
  await api.repos.createInOrg({ name: "secret", private: true });
  const issue = async () =>
    client(
      (await app.apps.createInstallationAccessToken({ repositories: ["app"], permissions: { issues: "write" } })).token,
    );
  const [narrow, revoked] = [await issue(), await issue()];
  expect((await narrow.issues.create({ title: "By a bot" })).user).toMatchObject({
    login: "fernhill-ci[bot]",
    type: "Bot",
  });
  expect(pluck((await narrow.apps.listReposAccessibleToInstallation()).repositories, "name")).toEqual(["app"]);
  expect(await refusal(narrow.checks.create(check))).toMatch(/^403 .*not accessible by integration/);
  expect(await refusal(narrow.repos.get({ repo: "secret" }))).toMatch(/^404/);
  const writeWith = async (permissions) =>
    client((await app.apps.createInstallationAccessToken({ permissions })).token).repos.createOrUpdateFileContents(
      workflow,
    );
  const workflow = { path: ".github/workflows/ci.yml", message: "Add CI", content: base64("on: push") };
  expect(await refusal(writeWith({ contents: "write" }))).toMatch(/^403 .*`workflows` permission/);
  await writeWith({ contents: "write", workflows: "write" });
  await revoked.apps.revokeInstallationAccessToken();
  expect(await refusal(revoked.repos.get())).toMatch(/^401/);
  await app.apps.suspendInstallation();
  expect(await refusal(narrow.repos.get())).toMatch(/^403 .*suspended/);
  await app.apps.unsuspendInstallation();
  await world.clock.advance("61m");
  expect(await refusal(narrow.repos.get())).toMatch(/^401/);
  await app.apps.deleteInstallation();
  expect(await refusal(issue())).toMatch(/^404/);
});

test("a push tells new commits from those seen on another branch, and a broken payload fails the audit", async () => {
  const { api, world, openPull, tip } = await newGitHub();
  const pull = await openPull("fix", "a.txt", "a");
  const receiver = await newReceiver();
  await world.webhooks.add({ service: "github", url: receiver.url, events: ["push", "public"] });
  await api.pulls.merge(pull);
  await api.git.createRef({ ref: "refs/tags/v1", sha: await tip() });
  expect((await api.repos.update({ private: true, description: "" })).description).toBeNull();
  await api.repos.update({ private: false });
  await world.settle();
  const payloads = (event) =>
    receiver.deliveries.filter(({ headers }) => headers["x-github-event"] === event).map(({ json }) => json());
  const [merge, tag] = ["refs/heads/main", "refs/tags/v1"].map((ref) =>
    payloads("push").find((push) => push.ref === ref),
  );
  expect(pluck(merge.commits, "distinct")).toEqual([false, true]);
  expect([merge.base_ref, tag.base_ref, tag.repository.owner.name]).toEqual([null, "refs/heads/main", "fernhill"]);
  expect(payloads("public")).toHaveLength(1);
  expect(payloadProblems("push", { ...merge, forced: "no" })).toEqual([expect.stringContaining("forced is string")]);
});
