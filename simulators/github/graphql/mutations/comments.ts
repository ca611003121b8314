import type * as GitHub from "@octokit/graphql-schema";
import { z } from "zod";
import { type Collection, Unsupported } from "../../../../world/index.ts";
import { issueOf, requireAuthorOr } from "../../queries/issues.ts";
import {
  type Comment,
  issueComments,
  REACTIONS,
  reactions,
  releases,
  reviewComments,
  reviews,
} from "../../records/index.ts";
import { addComment, deleteComment, editComment, react } from "../../rules/comments.ts";
import type { Fields, Graph, RepoGraph } from "../context.ts";
import { lookUp, lookUpThread, nodeWith } from "../nodes.ts";
import { threadNode } from "../threads.ts";
import { commentNode, REACTION_NAMES, reactionFields, reactionNode } from "../writings.ts";
import { allow, type Mutations } from "./shared.ts";

const PERMISSIONS = "issues pull_requests";

/** Where the reactions to a node are kept. */
function reactable(base: Graph, id: string): [RepoGraph, string] {
  const under = <T extends { id: number }>(folder: string, [context, record]: [RepoGraph, T]): [RepoGraph, string] => [
    context,
    `${folder}/${record.id}`,
  ];
  if (id.startsWith("IC_")) return under("issues/comments", lookUp(base, issueComments, "IC", id));
  if (id.startsWith("PRRC_")) return under("pulls/comments", lookUp(base, reviewComments, "PRRC", id));
  if (id.startsWith("PRR_")) return under("reviews", lookUp(base, reviews, "PRR", id));
  if (id.startsWith("RE_")) return under("releases", lookUp(base, releases, "RE", id));
  const [context, issue] = lookUpThread(base, id);
  return [context, `issues/${issue.number}`];
}

const reacting =
  (keep: boolean) =>
  (base: Graph, { subjectId, content }: { subjectId: string; content: string }) => {
    const [context, subject] = reactable(base, subjectId);
    const kind = z.enum(REACTIONS).parse(REACTIONS[REACTION_NAMES.indexOf(content)]);
    const { reaction } = react(allow(context, "read", PERMISSIONS), subject, kind);
    if (!keep) reactions.delete(context, reaction.id);
    return {
      ...reactionFields(context, subject),
      reaction: reactionNode(context, reaction),
      subject: () => nodeWith(base, subjectId),
    };
  };

function minimize(
  base: Graph,
  { subjectId, classifier }: { subjectId: string; classifier?: string },
): Fields<GitHub.MinimizeCommentPayload & GitHub.UnminimizeCommentPayload> {
  const change = <T extends Comment, Index extends string>(collection: Collection<T, Index>, prefix: string): void => {
    const [context, comment] = lookUp(base, collection, prefix, subjectId);
    requireAuthorOr(allow(context, "read", PERMISSIONS), "write", comment);
    collection.put(context, { ...comment, minimized_reason: classifier?.toLowerCase().replace("_", "-") });
  };
  if (subjectId.startsWith("PRR_")) throw new Unsupported("minimizing a review");
  if (subjectId.startsWith("PRRC_")) change(reviewComments, "PRRC");
  else change(issueComments, "IC");
  const node = nodeWith(base, subjectId);
  return { minimizedComment: node, unminimizedComment: node };
}

export const commentMutations: Mutations = {
  addComment(base, { subjectId, body }: { subjectId: string; body: string }) {
    const [context, issue] = lookUpThread(base, subjectId);
    const comment = addComment(allow(context, "read", PERMISSIONS), issue, body);
    const edge = { node: commentNode(context, comment), cursor: "" };
    return { commentEdge: edge, timelineEdge: edge, subject: threadNode(context, issueOf(context, comment)) };
  },
  updateIssueComment(base, { id, body }: { id: string; body: string }) {
    const [context, comment] = lookUp(base, issueComments, "IC", id);
    return { issueComment: commentNode(context, editComment(allow(context, "read", PERMISSIONS), comment, body)) };
  },
  deleteIssueComment(base, { id }: { id: string }) {
    const [context, comment] = lookUp(base, issueComments, "IC", id);
    deleteComment(allow(context, "read", PERMISSIONS), comment);
    return {};
  },
  minimizeComment: minimize,
  unminimizeComment: minimize,
  addReaction: reacting(true),
  removeReaction: reacting(false),
};
