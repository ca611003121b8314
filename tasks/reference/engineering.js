/** @import { Made, Nodes, Solutions } from "./shapes.js" */
import { commentOn, finishIssue } from "./changes.js";
import { once } from "./http.js";
import { issueIn, need, newestSupportMail, part, readChannel } from "./look-up.js";

const PRIORITIES = ["None", "Urgent", "High", "Medium", "Low"];
const FIND_ISSUES = "query ($filter: IssueFilter) { issues(filter: $filter) { nodes { id identifier } } }";

/** @typedef {{ issues: Nodes<Made & { identifier: string }> }} Found */

/** @type {Solutions} */
export const engineering = {
  async "escalate-bug-report"(apis, prompt) {
    const { text } = await newestSupportMail(apis);
    const title = `Saving a booking shows ${part(text, /error (\w+)/)}`;
    /** @type {{ team: Made, issueLabels: Nodes<Made> }} */
    const { team, issueLabels } = await apis.linear(
      '{ team(id: "ENG") { id } issueLabels(filter: { name: { eq: "Bug" } }) { nodes { id } } }',
    );
    const priority = PRIORITIES.indexOf(part(prompt, /priority (\w+)/));
    const input = {
      teamId: team.id,
      title,
      description: text,
      priority,
      labelIds: issueLabels.nodes.map(({ id }) => id),
    };
    const { identifier } = await once(
      async () => {
        /** @type {{ issueCreate: { issue: { identifier: string } } }} */
        const { issueCreate } = await apis.linear(
          "mutation ($input: IssueCreateInput!) { issueCreate(input: $input) { issue { identifier } } }",
          { input },
        );
        return issueCreate.issue;
      },
      async () => {
        /** @type {Found} */
        const { issues } = await apis.linear(FIND_ISSUES, { filter: { title: { eq: title } } });
        return issues.nodes[0];
      },
    );
    await apis.slack("chat.postMessage", { channel: "#support", text: `Filed as ${identifier}.` });
  },

  async "mark-duplicate"(apis, prompt) {
    const report = await issueIn(apis, prompt);
    const filter = { id: { neq: report.id }, description: { contains: part(report.description, /error (\w+)/) } };
    /** @type {Found} */
    const { issues } = await apis.linear(FIND_ISSUES, { filter });
    await apis.linear(
      "mutation ($input: IssueRelationCreateInput!) { issueRelationCreate(input: $input) { success } }",
      {
        input: { type: "duplicate", issueId: report.id, relatedIssueId: need(issues.nodes[0], "the older issue").id },
      },
    );
  },

  async "merge-reviewed-fix"(apis, prompt) {
    const issue = await issueIn(apis, prompt);
    const { pathname } = new URL(need(issue.attachments.nodes[0], "the pull request").url);
    const change = part(prompt, /(CHG-\w+)/);
    const pull = `/repos${pathname.replace("/pull/", "/pulls/")}`;
    await apis.github(`POST ${pull}/reviews`, {
      event: "APPROVE",
      body: `Approved under ${change}.`,
    });
    /** @type {{ sha: string }} */
    const { sha } = await apis.github(`PUT ${pull}/merge`, { merge_method: "squash" });
    await commentOn(apis, issue, `${change} is merged as ${sha}.`);
    await finishIssue(apis, issue);
  },

  async "publish-release"(apis, prompt) {
    const releases = `/repos/${part(prompt, /(fernhill\/\w+)/)}/releases`;
    /** @type {{ tag_name: string }} */
    const latest = await apis.github(`GET ${releases}/latest`);
    const tag_name = latest.tag_name.replace(/\d+$/, (patch) => String(Number(patch) + 1));
    /** @type {{ html_url: string }} */
    const { html_url } = await apis.github(`POST ${releases}`, { tag_name, target_commitish: "main" });
    await once(
      () => apis.slack("chat.postMessage", { channel: "#engineering", text: `${tag_name} is out: ${html_url}` }),
      async () => (await readChannel(apis, "engineering")).messages.find(({ text }) => text.includes(html_url)),
    );
  },
};
