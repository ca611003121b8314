/** @import { Apis, Issue } from "./shapes.js" */
import { need } from "./look-up.js";

/**
 * @param {Apis} apis
 * @param {string} id
 * @param {object} input
 */
export const updateIssue = ({ linear }, id, input) =>
  linear("mutation ($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }", {
    id,
    input,
  });

/**
 * @param {Apis} apis
 * @param {Issue} issue
 */
export function finishIssue(apis, { id, team }) {
  const done = team.states.nodes.find(({ name }) => name === "Done");
  return updateIssue(apis, id, { stateId: need(done, "the status Done").id });
}

/**
 * @param {Apis} apis
 * @param {Issue} issue
 * @param {string} body
 */
export const commentOn = ({ linear }, { id: issueId }, body) =>
  linear("mutation ($input: CommentCreateInput!) { commentCreate(input: $input) { success } }", {
    input: { issueId, body },
  });

/**
 * @param {Apis} apis
 * @param {{ to: string, subject: string, text: string }} mail
 */
export const mailFromBilling = ({ resend }, mail) =>
  resend("POST /emails", { from: "billing@fernhill.example", ...mail });
