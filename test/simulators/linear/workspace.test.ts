import { LinearWebhookClient as OlderVerifier } from "linear-sdk-88/webhooks";
import { expect, test } from "vitest";
import { each, named, newLinear, post, refused, verified } from "../../support/linear.ts";
import { newReceiver } from "../../support/receiver.ts";

test("keys: lenient, strict, missing and misused", async () => {
  const query = { query: "{ viewer { displayName } }" };
  const { world, clientFor } = await newLinear();
  expect((await clientFor("lin_api_fake").viewer).displayName).toBe("maya");
  expect((await post(world, query, { authorization: "Bearer lin_oauth_fake" })).data.viewer.displayName).toBe("maya");
  expect(await post(world, query, {})).toMatchObject({
    status: 401,
    errors: [{ extensions: { code: "AUTHENTICATION_ERROR" } }],
  });
  const misused = await post(world, query, { authorization: `Bearer ${world.env.LINEAR_API_KEY}` });
  expect(misused.errors[0].message).toMatch("Remove the Bearer prefix");
  const strict = await newLinear({ auth: "strict" });
  expect(await refused(strict.clientFor("lin_api_fake").viewer)).toMatch(/^AuthenticationError/);
});

test("offboarding: a suspended user loses their key, and cannot be assigned", async () => {
  const { linear, as, act, file } = await newLinear({ preset: "company" });
  const theirs = await as("felix");
  const felix = await theirs.viewer;
  expect((await (await theirs.updateUser("me", { statusLabel: "Leaving" })).user).statusLabel).toBe("Leaving");
  expect(await refused(theirs.suspendUser("me"))).toMatch(/^Forbidden/);
  expect(await refused(linear.userChangeRole("me", "user"))).toMatch("one active admin");
  await linear.suspendUser(felix.id);
  expect(await refused(theirs.viewer)).toMatch(/^AuthenticationError/);
  expect(await refused(file({ assigneeId: felix.id }))).toMatch("suspended");
  await expect(act("comment", { user: "felix", issue: "ENG-1", body: "Hi" })).rejects.toThrow("suspended");
  expect(await each(linear.users(), "id")).toHaveLength(7);
  expect(await each(linear.users({ includeDisabled: true, filter: { active: { eq: false } } }), "id")).toEqual([
    felix.id,
  ]);
  await linear.unsuspendUser(felix.id);
  await linear.userChangeRole(felix.id, "admin");
  expect((await theirs.user(felix.id)).admin).toBe(true);
});

test("a private team is hidden from those outside it", async () => {
  const { linear, as, file } = await newLinear({ preset: "company" });
  const secret = await (await linear.createTeam({ name: "Security", private: true })).team;
  const hidden = await file({ teamId: secret.id, title: "Rotate the keys", parentId: "ENG-2" });
  await linear.createComment({ issueId: hidden.id, body: "Quietly" });
  const { issueRelationId } = await linear.createIssueRelation({
    issueId: "ENG-2",
    relatedIssueId: hidden.id,
    type: "blocks",
  });
  const jonas = await as("jonas");
  const userId = (await jonas.viewer).id;
  expect(await refused(jonas.issue("SEC-1"))).toMatch("Could not find referenced Issue.");
  expect(await each(jonas.teams(), "key")).toEqual(["SUP", "ENG"]);
  expect(await each(jonas.administrableTeams(), "key")).toEqual(["ENG"]);
  expect(await each(jonas.comments(), "body")).not.toContain("Quietly");
  expect(await each(jonas.searchIssues("rotate"), "id")).toEqual([]);
  expect(await each(jonas.issues({ filter: { children: { some: { title: { contains: "Rotate" } } } } }), "id")).toEqual(
    [],
  );
  expect(await each((await jonas.issue("ENG-2")).relations(), "id")).toEqual([]);
  expect(await refused(jonas.issueRelation(issueRelationId))).toMatch("Could not find");
  expect(await refused(hidden.update({ assigneeId: userId }))).toMatch("no access");

  const membership = await (await linear.createTeamMembership({ teamId: secret.id, userId })).teamMembership;
  expect((await jonas.issue("SEC-1")).title).toBe("Rotate the keys");
  await membership.update({ sortOrder: 9 });
  expect(await each(linear.teamMemberships(), "sortOrder")).toContain(9);
  await membership.delete();
  expect(await refused(jonas.team(secret.id))).toMatch("Could not find");
});

test("a guest joins by an open invitation, and sees only their teams", async () => {
  const { linear, team, as, act } = await newLinear({ preset: "company" });
  const email = "ada@agency.example";
  const invite = async () =>
    (await linear.createOrganizationInvite({ email, role: "guest", teamIds: [team.id] })).organizationInvite;
  await (await invite()).delete();
  await expect(act("accept_invite", { email, name: "Ada" })).rejects.toThrow("no open invitation");
  await invite();
  expect(await refused(invite())).toMatch("already invited");
  await act("accept_invite", { email, name: "Ada" });
  expect(await each(linear.organizationInvites(), "acceptedAt")).toEqual([expect.any(Date)]);
  expect(await each((await as(email)).teams(), "key")).toEqual(["ENG"]);
});

test("a team's status is archived only when it is empty, and not the last of its type", async () => {
  const { linear, team, file, stateId } = await newLinear();
  const state = { teamId: team.id, name: "Icebox", type: "backlog", color: "#aabbcc" };
  const icebox = await (await linear.createWorkflowState(state)).workflowState;
  expect(await refused(linear.createWorkflowState(state))).toMatch("already has a status");
  await icebox.update({ name: "Someday" });
  await team.update({ defaultIssueStateId: icebox.id });
  const issue = await file();
  expect(await refused(icebox.archive())).toMatch("issues in Someday");
  expect(await refused(linear.archiveWorkflowState(stateId("Todo")))).toMatch("last status");
  expect(await refused(linear.updateWorkflowState(stateId("Duplicate"), { name: "Twin" }))).toMatch("reserved");
  await issue.archive();
  await icebox.archive();
  expect((await file()).stateId).toBe(stateId("Backlog"));
});

test("triage takes a team's new issues, and may require a priority", async () => {
  const { linear, team, file, stateId } = await newLinear();
  await team.update({ triageEnabled: true, requirePriorityToLeaveTriage: true });
  const incoming = await file();
  expect(incoming.stateId).toBe((await named(linear.workflowStates(), "Triage")).id);
  expect(await refused(incoming.update({ stateId: stateId("Todo") }))).toMatch("requires a priority");
});

test("a team has a key of its own, and is deleted and restored with its issues", async () => {
  const { linear, team, file } = await newLinear();
  expect(await refused(team.delete())).toMatch("last team");
  expect(await refused(linear.createTeam({ name: "Other", key: "eng" }))).toMatch("taken");
  await file();
  await file();
  await linear.createTeam({ name: "Engines" });
  await team.delete();
  expect([await each(linear.teams(), "key"), await each(linear.issues(), "number")]).toEqual([["ENG2"], []]);
  await team.unarchive();
  expect(await each(linear.issues(), "number")).toEqual([2, 1]);
});

test("a workspace's new URL key shows in its links, and the old one is remembered", async () => {
  const { linear, file } = await newLinear();
  await file();
  await linear.updateOrganization({ urlKey: "renamed" });
  expect((await linear.organization).previousUrlKeys).toEqual(["fernhill"]);
  expect((await linear.issue("ENG-1")).url).toMatch("linear.app/renamed/");
});

test("a webhook hears its team's resource types, signed for both SDKs' verifiers", async () => {
  const { world, linear, team, act, stateId } = await newLinear({ preset: "company" });
  const receiver = await newReceiver();
  const input = { url: receiver.url, resourceTypes: ["Issue"], teamId: team.id };
  const webhook = await (await linear.createWebhook(input)).webhook;
  expect(await refused(linear.createWebhook(input))).toMatch("already exists");
  expect(await refused(linear.createWebhook({ ...input, teamId: undefined }))).toMatch("allPublicTeams");

  await act("create_issue", { user: "leo", team: "SUP", title: "Another team's" });
  await act("create_issue", { user: "hana", team: "ENG", title: "Broken", labels: ["bug"] });
  await act("comment", { user: "hana", issue: "ENG-14", body: "Another type" });
  await act("update_issue", { user: "priya", issue: "ENG-14", state: "Todo" });
  await linear.deleteIssue("ENG-14");
  await world.settle();
  const [first] = receiver.deliveries;
  expect(first.headers["linear-event"]).toBe("Issue");
  expect(
    new OlderVerifier(webhook.secret).verify(
      Buffer.from(first.body),
      first.headers["linear-signature"],
      first.json().webhookTimestamp,
    ),
  ).toBe(true);
  expect(receiver.deliveries.splice(0).map((delivery) => verified(webhook.secret, delivery))).toMatchObject([
    {
      action: "create",
      webhookId: webhook.id,
      actor: { name: "Hana Sato", type: "user" },
      url: "https://linear.app/fernhill/issue/ENG-14/broken",
      data: { identifier: "ENG-14", team: { key: "ENG" }, state: { type: "triage" }, labels: [{ name: "Bug" }] },
    },
    {
      action: "update",
      updatedFrom: { stateId: stateId("Triage"), triagedAt: null },
      data: { state: { name: "Todo" } },
    },
    { action: "remove", data: { trashed: true } },
  ]);

  const { secret } = await linear.rotateSecretWebhook(webhook.id);
  await linear.updateIssue("ENG-1", { title: "Signed anew" });
  await world.settle();
  expect(() => verified(webhook.secret, receiver.deliveries[0])).toThrow("Invalid webhook signature");
  expect(verified(secret, receiver.deliveries[0]).data.title).toBe("Signed anew");
  await webhook.update({ enabled: false });
  await linear.updateIssue("ENG-1", { title: "Unheard" });
  await webhook.delete();
  await world.settle();
  expect([receiver.deliveries.length, await each(linear.webhooks(), "id")]).toEqual([1, []]);
});

test("a failed delivery is retried after a minute, an hour and six hours, and private teams stay private", async () => {
  const { world, linear, file } = await newLinear();
  const receiver = await newReceiver(() => 500);
  const { webhookId } = await linear.createWebhook({
    url: receiver.url,
    resourceTypes: ["Issue"],
    allPublicTeams: true,
  });
  await file({ teamId: (await linear.createTeam({ name: "Security", private: true })).teamId });
  await file();
  const counts = [];
  for (const wait of ["0s", "50s", "10s", "1h", "6h", "2d"]) {
    await world.clock.advance(wait);
    await world.settle();
    counts.push(receiver.deliveries.length);
  }
  expect(counts).toEqual([1, 1, 2, 3, 4, 4]);
  expect((await linear.webhook(webhookId)).failures.map(({ httpStatus }) => httpStatus)).toEqual([500, 500, 500, 500]);
});
