import { expect, test } from "vitest";
import { newGitHub, pluck, refusal } from "../../support/github.ts";
import { call } from "../../support/http.ts";
import { newWorld } from "../../support/worlds.ts";

test("a user's profile is changed, and others see its public part", async () => {
  const { api, person } = await newGitHub();
  const sam = await person("sam");
  const { id } = await sam.users.updateAuthenticated({ bio: "Hello" });
  expect(await sam.users.getAuthenticated()).toMatchObject({ login: "sam", bio: "Hello", total_private_repos: 0 });
  expect(await api.users.getByUsername({ username: "SAM" })).not.toHaveProperty("plan");
  expect((await api.users.getById({ account_id: id })).login).toBe("sam");
  expect(pluck(await api.users.list({ since: id - 1 }), "login")).toEqual(["sam"]);
});

test("an email address belongs to one user", async () => {
  const { api, person } = await newGitHub();
  const sam = await person("sam");
  await sam.users.addEmailForAuthenticatedUser({ emails: ["a@example.com", "b@example.com"] });
  expect(await refusal(api.users.addEmailForAuthenticatedUser({ emails: ["a@example.com"] }))).toMatch(
    /^422 .*already in use/,
  );
  await sam.users.deleteEmailForAuthenticatedUser({ emails: ["a@example.com"] });
  expect(await sam.users.listEmailsForAuthenticatedUser()).toMatchObject([
    { primary: true },
    { email: "b@example.com", primary: false },
  ]);
});

test("an SSH key belongs to one user or one repository", async () => {
  const { api, person } = await newGitHub();
  const sam = await person("sam");
  const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample";
  const { id: key_id } = await sam.users.createPublicSshKeyForAuthenticatedUser({ key: `${key} laptop` });
  expect(await sam.users.getPublicSshKeyForAuthenticatedUser({ key_id })).toMatchObject({ key, title: "laptop" });
  expect(await api.users.listPublicKeysForUser({ username: "sam" })).toEqual([{ id: key_id, key }]);
  expect(await refusal(api.repos.createDeployKey({ key }))).toMatch(/^422 .*already in use/);
  await sam.users.deletePublicSshKeyForAuthenticatedUser({ key_id });
  expect(await sam.users.listPublicSshKeysForAuthenticatedUser()).toEqual([]);
  const deploy = { key_id: (await api.repos.createDeployKey({ key, read_only: true })).id };
  expect((await api.repos.getDeployKey(deploy)).read_only).toBe(true);
  await api.repos.deleteDeployKey(deploy);
  expect(await api.repos.listDeployKeys()).toEqual([]);
});

test("blocking ends following, and keeps someone out", async () => {
  const { api, person } = await newGitHub();
  const sam = await person("sam");
  const [ofMaya, ofSam] = [{ username: "maya" }, { username: "sam" }];
  await sam.users.follow(ofMaya);
  await api.users.follow(ofSam);
  await api.users.unfollow(ofSam);
  expect([
    await sam.users.checkPersonIsFollowedByAuthenticated(ofMaya),
    await api.users.checkFollowingForUser({ ...ofSam, target_user: "maya" }),
  ]).toEqual([204, 204]);
  expect(
    pluck(
      [...(await api.users.listFollowersForAuthenticatedUser()), ...(await api.users.listFollowingForUser(ofSam))],
      "login",
    ),
  ).toEqual(["sam", "maya"]);
  expect(await api.users.listFollowersForUser(ofSam)).toEqual([]);
  await api.users.block(ofSam);
  expect([await api.users.checkBlocked(ofSam), await sam.users.listFollowedByAuthenticatedUser()]).toEqual([204, []]);
  await api.users.unblock(ofSam);
  expect(await api.users.listBlockedByAuthenticatedUser()).toEqual([]);

  await api.orgs.blockUser(ofSam);
  expect(await api.orgs.checkBlockedUser(ofSam)).toBe(204);
  expect(await refusal(sam.issues.create({ title: "Spam" }))).toMatch(/^403 .*Blocked/);
  await api.orgs.unblockUser(ofSam);
  expect(await api.orgs.listBlockedUsers()).toEqual([]);
});

test("a membership gives access once it is accepted, and its removal takes everything away", async () => {
  const { api, person } = await newGitHub();
  const [sam, ofSam] = [await person("sam"), { username: "sam" }];
  await api.repos.update({ private: true });
  expect((await api.orgs.setMembershipForUser(ofSam)).state).toBe("pending");
  expect(await refusal(sam.repos.get())).toMatch(/^404/);
  expect(await sam.orgs.listMembershipsForAuthenticatedUser({ state: "pending" })).toHaveLength(1);
  await sam.orgs.updateMembershipForAuthenticatedUser({ state: "active" });
  expect([
    await sam.orgs.getMembershipForAuthenticatedUser(),
    await api.orgs.getMembershipForUser(ofSam),
  ]).toMatchObject([{ state: "active" }, { role: "member" }]);
  expect((await sam.repos.get()).permissions).toMatchObject({ pull: true, push: false });
  expect(await refusal(sam.orgs.update({ name: "Mine" }))).toMatch(/^403/);
  await api.orgs.update({ default_repository_permission: "write" });
  expect([(await sam.orgs.get()).default_repository_permission, (await sam.repos.get()).permissions.push]).toEqual([
    "write",
    true,
  ]);

  await api.repos.addCollaborator(ofSam);
  await api.orgs.removeMember(ofSam);
  expect([await refusal(sam.repos.get()), await sam.orgs.listForAuthenticatedUser()]).toEqual([
    expect.stringMatching(/^404/),
    [],
  ]);
  expect(await refusal(api.orgs.removeMembershipForUser({ username: "maya" }))).toMatch(/^403 .*last owner/);
  await api.orgs.setMembershipForUser(ofSam);
  expect(await api.orgs.removeMembershipForUser(ofSam)).toBe(204);
});

test("a member makes their membership public, and hides it again", async () => {
  const { api, person } = await newGitHub();
  const [sam, ofSam] = [await person("sam"), { username: "sam" }];
  await api.orgs.setMembershipForUser(ofSam);
  await sam.orgs.updateMembershipForAuthenticatedUser({ state: "active" });
  await sam.orgs.setPublicMembershipForAuthenticatedUser(ofSam);
  expect([await api.orgs.checkMembershipForUser(ofSam), await api.orgs.checkPublicMembershipForUser(ofSam)]).toEqual([
    204, 204,
  ]);
  expect(pluck([...(await api.orgs.listPublicMembers()), ...(await api.orgs.listForUser(ofSam))], "login")).toEqual([
    "sam",
    "fernhill",
  ]);
  await sam.orgs.removePublicMembershipForAuthenticatedUser(ofSam);
  expect(await api.orgs.listPublicMembers()).toEqual([]);
});

test("an organisation is deleted with its repositories", async () => {
  const { api, world } = await newGitHub();
  await world.act("github", "create_organization", { login: "other" });
  await api.orgs.delete();
  expect([pluck(await api.orgs.list(), "login"), await world.records("github", "repositories")]).toEqual([
    ["other"],
    [],
  ]);
});

test("a team's members, and its children's, get its repositories", async () => {
  const { api, person } = await newGitHub();
  const sam = await person("sam", "pull");
  const parent = await api.teams.create({ name: "Core Team", privacy: "closed" });
  const child = await api.teams.create({ name: "web", parent_team_id: parent.id });
  const [core, web] = [{ team_slug: "core-team" }, { team_slug: "web", username: "sam" }];
  expect(await refusal(api.teams.create({ name: "core team" }))).toMatch(/^422 .*unique/);
  expect(await refusal(api.teams.updateInOrg({ ...core, parent_team_id: child.id }))).toMatch(/^422 .*parent_team_id/);
  expect((await api.teams.updateInOrg({ ...core, description: "Ours" })).description).toBe("Ours");
  await api.teams.addOrUpdateMembershipForUserInOrg(web);
  await api.teams.addOrUpdateRepoPermissionsInOrg({ ...core, permission: "maintain" });

  expect((await sam.repos.get()).permissions).toMatchObject({ maintain: true, admin: false });
  expect(await api.teams.getByName(core)).toMatchObject({ members_count: 2, repos_count: 1 });
  expect(await api.teams.getMembershipForUserInOrg(web)).toMatchObject({ role: "member", state: "active" });
  expect(pluck(await api.teams.listMembersInOrg({ ...core, role: "maintainer" }), "login")).toEqual(["maya"]);
  expect(
    pluck([...(await sam.teams.listForAuthenticatedUser()), ...(await api.teams.listChildInOrg(core))], "slug"),
  ).toEqual(["web", "core-team", "web"]);
  expect(await api.teams.checkPermissionsForRepoInOrg({ team_slug: "web" })).toBe(204);
  expect([...(await api.teams.listReposInOrg(core)), ...(await api.repos.listTeams())]).toMatchObject([
    { role_name: "maintain" },
    { permission: "maintain" },
  ]);

  await api.teams.removeMembershipForUserInOrg(web);
  expect((await sam.repos.get()).permissions.push).toBe(false);
  await api.teams.removeRepoInOrg(core);
  expect(await refusal(api.teams.checkPermissionsForRepoInOrg(core))).toMatch(/^404/);
  await api.teams.deleteInOrg(core);
  expect(await api.teams.list()).toEqual([]);
});

test("an outsider is invited, and collaborates once they accept", async () => {
  const { api, person } = await newGitHub();
  const [sam, ofSam] = [await person("sam"), { username: "sam" }];
  const invite = async () => ({ invitation_id: (await api.repos.addCollaborator(ofSam)).id });
  await api.repos.deleteInvitation(await invite());
  await sam.repos.declineInvitationForAuthenticatedUser(await invite());
  expect(await api.repos.listInvitations()).toEqual([]);
  const invitation = await invite();
  await api.repos.updateInvitation({ ...invitation, permissions: "triage" });
  expect(await refusal(api.repos.checkCollaborator(ofSam))).toMatch(/^404/);
  expect(await sam.repos.listInvitationsForAuthenticatedUser()).toMatchObject([{ permissions: "triage" }]);
  await sam.repos.acceptInvitationForAuthenticatedUser(invitation);

  expect(await api.repos.checkCollaborator(ofSam)).toBe(204);
  expect(await api.repos.getCollaboratorPermissionLevel(ofSam)).toMatchObject({
    permission: "read",
    role_name: "triage",
  });
  expect(
    pluck(
      [
        ...(await api.repos.listCollaborators({ affiliation: "outside" })),
        ...(await api.orgs.listOutsideCollaborators()),
      ],
      "login",
    ),
  ).toEqual(["sam", "sam"]);
  expect(await refusal(sam.repos.createOrUpdateFileContents({ path: "a", message: "m", content: "" }))).toMatch(/^404/);
  await api.orgs.removeOutsideCollaborator(ofSam);
  await sam.repos.acceptInvitationForAuthenticatedUser(await invite());
  await api.repos.removeCollaborator(ofSam);
  expect(pluck(await api.repos.listCollaborators(), "login")).toEqual(["maya"]);
});

test("a team's parent can be named by its slug, and no team is an enterprise's", async () => {
  const { api } = await newGitHub();
  await api.teams.create({ name: "core", privacy: "closed" });
  expect((await api.teams.create({ name: "web", parent_team_slug: "core" })).parent?.slug).toBe("core");
  const move = (parent_team_slug) => api.teams.updateInOrg({ team_slug: "web", parent_team_slug });
  expect(await refusal(move("nope"))).toMatch(/^422 .*parent_team_slug/);
  expect((await move(null)).parent).toBeNull();
  expect(await api.teams.list({ team_type: "enterprise" })).toEqual([]);
});

test("a collaborator who loses all access is unassigned", async () => {
  const { api, person } = await newGitHub();
  await person("member", "push");
  const sam = await person("sam");
  const { id: invitation_id } = await api.repos.addCollaborator({ username: "sam" });
  await sam.repos.acceptInvitationForAuthenticatedUser({ invitation_id });
  expect(await api.orgs.listOutsideCollaborators({ filter: "2fa_disabled" })).toEqual([]);
  await api.issues.create({ title: "One", assignees: ["sam", "member"] });
  for (const username of ["sam", "member"]) await api.repos.removeCollaborator({ username });
  expect(pluck((await api.issues.get({ issue_number: 1 })).assignees, "login")).toEqual(["member"]);
});

test("someone who is removed from an organisation is unassigned from its issues", async () => {
  const world = await newWorld({ services: ["github"], preset: "company" });
  const github = (...request) => call(world, "github", ...request);
  const { number } = await (
    await github("POST", "/repos/fernhill/webapp/issues", { title: "A", assignees: ["felix", "maya"] })
  ).json();
  await github("DELETE", "/orgs/fernhill/members/felix");
  const { assignees } = await (await github("GET", `/repos/fernhill/webapp/issues/${number}`)).json();
  expect(assignees.map(({ login }) => login)).toEqual(["maya"]);
});
