import { z } from "zod";
import { certain, type ToolApi, valueAt } from "../../../world/index.ts";
import { type Fields, filled, graphql, mistake, pick, refuseArguments, textAt } from "../../kit/vendor-tools.ts";
import { act, byId, idOf, name, PROJECT, page, paging, reading, save, text, withId, writing } from "./queries.ts";

const COMMENT = "id body createdAt updatedAt parentId quotedText resolvedAt author: user { id name }";

const subject = z.object({
  issueId: text,
  projectId: text,
  statusUpdateId: text,
  statusUpdateType: z.enum(["project", "initiative"]).optional(),
  initiativeId: text,
  documentId: text,
  milestoneId: text,
});

/** The field of a comment that holds what it is about, and that record's id. */
async function subjectOf(api: ToolApi, given: z.output<typeof subject>): Promise<[field: string, id: string]> {
  refuseArguments({
    ...pick(given, "initiativeId documentId milestoneId"),
    statusUpdateType: given.statusUpdateType === "initiative",
  });
  const { issueId, projectId, statusUpdateId } = given;
  if (Object.keys(filled({ issueId, projectId, statusUpdateId })).length !== 1)
    mistake("Give exactly one of issueId, projectId and statusUpdateId.");
  if (issueId) return ["issue", textAt(await byId(api, "issue", issueId, "id"), "id")];
  return projectId
    ? ["project", await idOf(api, PROJECT, projectId)]
    : ["projectUpdate", certain(statusUpdateId, "statusUpdateId")];
}

export const commentTools = [
  reading(
    "list_comments",
    "Lists the comments on an issue, a project or a status update.",
    { ...paging, ...subject.shape },
    async (api, input) => {
      const [field, id] = await subjectOf(api, input);
      const { nodes, more } = await page(
        api,
        { type: "Comment", list: "comments" },
        COMMENT,
        { [field]: withId(id) },
        input,
      );
      return { comments: nodes, ...more };
    },
  ),

  writing(
    "save_comment",
    "Comments on an issue, a project or a status update. With parentId it replies to a comment, and with id it changes one.",
    { body: z.string().describe("Markdown"), id: text, parentId: text, ...subject.shape },
    async (api, { id, body, parentId, ...input }) => {
      if (id !== undefined) return save(api, "comment", id, { body }, COMMENT);
      let place: Fields;
      if (parentId === undefined) {
        const [field, subjectId] = await subjectOf(api, input);
        place = { [`${field}Id`]: subjectId };
      } else {
        const parent = await graphql(
          api,
          "query($id: String) { comment(id: $id) { issueId projectId projectUpdateId } }",
          { id: parentId },
        );
        place = { parentId, ...filled(pick(valueAt(parent, "comment"), "issueId projectId projectUpdateId")) };
      }
      return save(api, "comment", undefined, { body, ...place }, COMMENT);
    },
  ),

  writing("delete_comment", "Deletes a comment.", { id: name }, (api, { id }) => act(api, "commentDelete", id)),
];
