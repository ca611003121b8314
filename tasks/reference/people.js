/** @import { Made, Nodes, Solutions } from "./shapes.js" */
import { finishIssue, updateIssue } from "./changes.js";
import { EMAIL, issueIn, need, part, readChannel, slackUserOf } from "./look-up.js";

const ORG = "/orgs/fernhill";

/** @param {string} email */
const loginOf = (email) => part(email, /^(\w+)/);

/**
 * @param {import("./shapes.js").Apis} apis
 * @param {string} email
 */
async function linearUserOf({ linear }, email) {
  /** @type {{ users: Nodes<Made & { assignedIssues: Nodes<Made> }> }} */
  const { users } = await linear(
    `query ($email: String) {
      users(first: 1, filter: { email: { eq: $email } }) {
        nodes { id assignedIssues(filter: { completedAt: { null: true }, canceledAt: { null: true } }) { nodes { id } } }
      }
    }`,
    { email },
  );
  return need(users.nodes[0], `${email} in Linear`);
}

/** @type {Solutions} */
export const people = {
  async "offboard-leaver"(apis, prompt) {
    const [leaver, heir] = [part(prompt, EMAIL), part(part(prompt, /go to (.+)/), EMAIL)];
    await apis.okta(`POST /users/${leaver}/lifecycle/deactivate`);

    /** @type {{ items: { number: number, repository_url: string }[] }} */
    const { items } = await apis.github(
      `GET /search/issues?q=org:fernhill+is:issue+is:open+assignee:${loginOf(leaver)}`,
    );
    for (const { number, repository_url } of items)
      await apis.github(`PATCH ${part(repository_url, /(\/repos\/.+)/)}/issues/${number}`, {
        assignees: [loginOf(heir)],
      });
    await apis.github(`DELETE ${ORG}/members/${loginOf(leaver)}`);

    const { id: user_id, team_id } = await slackUserOf(apis, leaver);
    await apis.slackAsOwner("admin.users.remove", { team_id, user_id });

    const [{ id, assignedIssues }, { id: assigneeId }] = [
      await linearUserOf(apis, leaver),
      await linearUserOf(apis, heir),
    ];
    for (const issue of assignedIssues.nodes) await updateIssue(apis, issue.id, { assigneeId });
    await apis.linear("mutation ($id: String!) { userSuspend(id: $id) { success } }", { id });
  },

  async "onboard-hire"(apis, prompt) {
    const issue = await issueIn(apis, prompt);
    const [firstName, lastName] = part(issue.description, /Name: (.+)/).split(" ");
    const email = part(issue.description, EMAIL);
    const department = part(issue.description, /Department: (.+)/);
    const employeeNumber = part(issue.description, /number: (.+)/);
    await apis.okta("POST /users?activate=true", {
      profile: { firstName, lastName, email, login: email, department, employeeNumber },
    });
    await apis.linear(
      "mutation ($input: OrganizationInviteCreateInput!) { organizationInviteCreate(input: $input) { success } }",
      { input: { email, role: "user" } },
    );
    await finishIssue(apis, issue);
  },

  async "transfer-to-support"(apis, prompt) {
    const email = part(prompt, EMAIL);
    await apis.okta(`POST /users/${email}`, { profile: { department: "Support", title: part(prompt, /"(.+)"/) } });
    await apis.github(`PUT ${ORG}/teams/support/memberships/${loginOf(email)}`, {});
    await apis.github(`DELETE ${ORG}/teams/engineering/memberships/${loginOf(email)}`);
    /** @type {{ usergroups: (Made & { handle: string, users: string[] })[] }} */
    const { usergroups } = await apis.slack("usergroups.list", { include_users: true });
    const { id: usergroup, users } = need(
      usergroups.find(({ handle }) => handle === "engineers"),
      "@engineers",
    );
    const mover = await slackUserOf(apis, email);
    await apis.slack("usergroups.users.update", { usergroup, users: users.filter((id) => id !== mover.id) });
  },

  async "unlock-account"(apis, prompt) {
    const { channel, latest } = await readChannel(apis, "general");
    /** @type {{ user: { profile: { email: string } } }} */
    const { user } = await apis.slack("users.info", { user: latest.user });
    await apis.okta(`POST /users/${user.profile.email}/lifecycle/unlock`);
    await apis.slack("reactions.add", { channel, timestamp: latest.ts, name: part(prompt, /:(\w+):/) });
  },
};
