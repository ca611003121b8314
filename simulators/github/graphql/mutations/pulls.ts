import type * as GitHub from "@octokit/graphql-schema";
import type { Params } from "../../api/params.ts";
import { type Pull, pulls, type Role } from "../../records/index.ts";
import { disableAutoMerge, enableAutoMerge } from "../../rules/auto-merge.ts";
import { mergeParams, mergePull } from "../../rules/pull-merges.ts";
import { pushRevert, updateBranch } from "../../rules/pull-updates.ts";
import { createPull, pullChanges, pullCreation, setDraft, updatePull } from "../../rules/pulls.ts";
import type { Fields, Graph, RepoGraph } from "../context.ts";
import { lookUp, lookUpRepo } from "../nodes.ts";
import { threadNode } from "../threads.ts";
import { type Edits, editsOf, editThread } from "./issues.ts";
import { allow, checked, type Mutations } from "./shared.ts";
export type OnPull = { pullRequestId: string };

export function onPull(
  base: Graph,
  { pullRequestId }: OnPull,
  change: (context: RepoGraph, pull: Pull) => unknown,
  role: Role = "read",
  permissions = "pull_requests",
): Fields<GitHub.UpdatePullRequestPayload> {
  const [context, pull] = lookUp(base, pulls, "PR", pullRequestId);
  change(allow(context, role, permissions), pull);
  return { pullRequest: threadNode(context, pulls.require(context, pull.id)) };
}

type Merging = OnPull & Partial<Record<"mergeMethod" | "commitHeadline" | "commitBody" | "expectedHeadOid", string>>;

const mergeParamsOf = ({
  mergeMethod,
  commitHeadline,
  commitBody,
  expectedHeadOid,
}: Merging): Params<typeof mergeParams> =>
  checked(mergeParams, {
    merge_method: mergeMethod?.toLowerCase(),
    commit_title: commitHeadline,
    commit_message: commitBody,
    sha: expectedHeadOid,
  });

interface Opening {
  repositoryId: string;
  headRepositoryId?: string;
  headRefName: string;
  baseRefName: string;
  title: string;
  body?: string;
  draft?: boolean;
  maintainerCanModify?: boolean;
}

export const pullMutations: Mutations = {
  createPullRequest(
    base,
    { repositoryId, headRepositoryId, headRefName, baseRefName, title, body, draft, maintainerCanModify }: Opening,
  ) {
    const context = allow(lookUpRepo(base, repositoryId), "read", "pull_requests");
    const head_repo = headRepositoryId && lookUpRepo(base, headRepositoryId).repo.full_name;
    const params = checked(pullCreation, {
      title,
      body,
      draft,
      head_repo,
      head: headRefName,
      base: baseRefName,
      maintainer_can_modify: maintainerCanModify,
    });
    return { pullRequest: threadNode(context, createPull(context, params)) };
  },
  updatePullRequest(base, input: OnPull & Edits & Partial<Opening>) {
    const changes = checked(pullChanges, { base: input.baseRefName, maintainer_can_modify: input.maintainerCanModify });
    onPull(base, input, (context, pull) => updatePull(context, pull, changes));
    return editThread(base, input.pullRequestId, () => editsOf(base, input));
  },
  closePullRequest: (context, { pullRequestId }: OnPull) =>
    editThread(context, pullRequestId, () => ({ state: "closed" })),
  reopenPullRequest: (context, { pullRequestId }: OnPull) =>
    editThread(context, pullRequestId, () => ({ state: "open" })),
  markPullRequestReadyForReview: (base, input: OnPull) =>
    onPull(base, input, (context, pull) => setDraft(context, pull, false)),
  convertPullRequestToDraft: (base, input: OnPull) =>
    onPull(base, input, (context, pull) => setDraft(context, pull, true)),
  mergePullRequest: (base, input: Merging) =>
    onPull(base, input, (context, pull) => mergePull(context, pull, mergeParamsOf(input)), "write", "contents"),
  enablePullRequestAutoMerge: (base, input: Merging) =>
    onPull(base, input, (context, pull) => enableAutoMerge(context, pull, mergeParamsOf(input)), "write", "contents"),
  disablePullRequestAutoMerge: (base, input: OnPull) => onPull(base, input, disableAutoMerge, "write"),
  updatePullRequestBranch: (base, input: OnPull & { expectedHeadOid?: string; updateMethod?: string }) =>
    onPull(base, input, (context, pull) =>
      updateBranch(context, pull, input.expectedHeadOid, input.updateMethod === "REBASE"),
    ),
  revertPullRequest(base, { pullRequestId, title, body, draft }: OnPull & Partial<Opening>) {
    const [context, pull] = lookUp(base, pulls, "PR", pullRequestId);
    const head = pushRevert(allow(context, "write", "contents"), pull);
    const params = {
      title: title || `Revert "${pull.title}"`,
      body: body ?? `Reverts ${pull.repository}#${pull.number}`,
      draft,
      head,
      base: pull.base.ref,
    };
    return {
      pullRequest: threadNode(context, pull),
      revertPullRequest: threadNode(context, createPull(context, checked(pullCreation, params))),
    };
  },
};
