import type * as GitHub from "@octokit/graphql-schema";
import { enter, findRepo } from "../../api/access.ts";
import { fail, notFound } from "../../api/errors.ts";
import { MODE } from "../../git/objects.ts";
import { editTree, entryAt, type TreeEdits } from "../../git/trees.ts";
import { branchRef, decodeContent, resolve, shortRef } from "../../queries/refs.ts";
import { refs } from "../../records/index.ts";
import { createRef, pushRef, updateRef, webCommit } from "../../rules/pushes.ts";
import { type Fields, type Graph, type RepoGraph, TypedError } from "../context.ts";
import { commitNode, refNode } from "../git.ts";
import { lookUp, lookUpRepo } from "../nodes.ts";
import { allow, type Mutations } from "./shared.ts";

function writableRef(base: Graph, id: string): [RepoGraph, string] {
  const [context, { ref }] = lookUp(base, refs, "REF", id);
  return [allow(context, "write", "contents"), ref];
}

interface Committing {
  branch: Partial<Record<"id" | "repositoryNameWithOwner" | "branchName", string>>;
  expectedHeadOid: string;
  message: { headline: string; body?: string };
  fileChanges?: { additions?: { path: string; contents: string }[]; deletions?: { path: string }[] };
}

function branchNamed(
  base: Graph,
  { id, repositoryNameWithOwner = "", branchName = "" }: Committing["branch"],
): [RepoGraph, string] {
  if (id) return writableRef(base, id);
  const repo =
    findRepo(base, repositoryNameWithOwner) ??
    notFound(`Could not resolve to a Repository with the name '${repositoryNameWithOwner}'.`);
  return [allow(enter(base, repo), "write", "contents"), branchRef(shortRef(branchName))];
}

function commitOnBranch(
  base: Graph,
  { branch, expectedHeadOid, message, fileChanges: { additions = [], deletions = [] } = {} }: Committing,
): Fields<GitHub.CreateCommitOnBranchPayload> {
  const [context, ref] = branchNamed(base, branch);
  const { git } = context;
  const tip = resolve(context, ref) ?? notFound("Branch not found");
  if (tip.sha !== expectedHeadOid)
    throw new TypedError(
      "STALE_DATA",
      `Expected branch to point to "${expectedHeadOid}" but it did not.  Pull and try again.`,
    );
  const edits: TreeEdits = new Map();
  for (const { path } of deletions) {
    if (!entryAt(git, tip.tree, path))
      fail(422, `A path was requested for deletion which does not exist as of commit oid \`${tip.sha}\``);
    edits.set(path, null);
  }
  for (const { path, contents } of additions)
    edits.set(path, { mode: MODE.file, sha: git.write("blob", decodeContent(contents)) });
  if (edits.size < additions.length + deletions.length) fail(422, "Paths in fileChanges must be unique.");
  const commit = webCommit(
    context,
    editTree(git, tip.tree, edits),
    [tip.sha],
    [message.headline, message.body].filter(Boolean).join("\n\n"),
  );
  pushRef(context, ref, commit.sha);
  return { commit: commitNode(context, commit), ref: refNode(context, ref) };
}

export const refMutations: Mutations = {
  createCommitOnBranch: commitOnBranch,
  createRef(base, { repositoryId, name, oid }: Record<"repositoryId" | "name" | "oid", string>) {
    const context = allow(lookUpRepo(base, repositoryId), "write", "contents");
    createRef(context, name, oid);
    return { ref: refNode(context, name) };
  },
  updateRef(base, { refId, oid, force }: { refId: string; oid: string; force: boolean }) {
    const [context, ref] = writableRef(base, refId);
    updateRef(context, ref, oid, force);
    return { ref: refNode(context, ref) };
  },
  deleteRef(base, { refId }: { refId: string }) {
    pushRef(...writableRef(base, refId), undefined);
    return {};
  },
};
