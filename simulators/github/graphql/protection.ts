import type * as GitHub from "@octokit/graphql-schema";
import { appNamed } from "../api/auth.ts";
import { nodeId } from "../api/context.ts";
import { type Allowed, apps, type Protection, type Ruleset, teams, users } from "../records/index.ts";
import { appNode } from "./checks.ts";
import { type Listed, listed, none } from "./connections.ts";
import { datesOf, type Fields, idsOf, type Node, type RepoGraph, within } from "./context.ts";
import { actorNode, teamNode } from "./people.ts";
export const ruleNodeId = ({ id, _firstId }: Protection): string => nodeId("BPR", _firstId ?? id);

function allowances(context: RepoGraph, given: Allowed | null | undefined): Listed<Node> {
  const actors = [
    ...(given?.users ?? []).map((id) => actorNode(context, users.require(context, id))),
    ...(given?.teams ?? []).flatMap((id) => teams.get(context, id) ?? []).map((team) => teamNode(context, team)),
    ...(given?.apps ?? []).map((slug) => appNode(appNamed(context, slug))),
  ];
  return listed(actors, (actor) => ({ actor }));
}

/** Serves as a BranchProtectionRule and as a RefUpdateRule. */
export function protectionNode(
  context: RepoGraph,
  protection: Protection,
): Fields<GitHub.BranchProtectionRule & Omit<GitHub.RefUpdateRule, "__typename">> {
  const { required_status_checks: checks, required_pull_request_reviews: approvals, restrictions } = protection;
  return {
    __typename: "BranchProtectionRule",
    id: ruleNodeId(protection),
    ...within(context),
    pattern: protection.branch,
    allowsDeletions: protection.allow_deletions,
    allowsForcePushes: protection.allow_force_pushes,
    blocksCreations: protection.block_creations,
    isAdminEnforced: protection.enforce_admins,
    lockBranch: protection.lock_branch,
    lockAllowsFetchAndMerge: protection.allow_fork_syncing,
    requiresCommitSignatures: protection.required_signatures,
    requiresSignatures: protection.required_signatures,
    requiresLinearHistory: protection.required_linear_history,
    requiresConversationResolution: protection.required_conversation_resolution,
    requiresApprovingReviews: approvals !== null,
    requiredApprovingReviewCount: approvals?.required_approving_review_count,
    dismissesStaleReviews: approvals?.dismiss_stale_reviews ?? false,
    requiresCodeOwnerReviews: approvals?.require_code_owner_reviews ?? false,
    requireLastPushApproval: approvals?.require_last_push_approval ?? false,
    requiresStatusChecks: checks !== null,
    requiresStrictStatusChecks: checks?.strict ?? false,
    requiredStatusCheckContexts: checks?.checks.map((check) => check.context) ?? [],
    requiredStatusChecks:
      checks?.checks.map((check) => ({
        context: check.context,
        app: () => [apps.get(context, check.app_id ?? undefined) ?? []].flat().map(appNode)[0],
      })) ?? [],
    requiresDeployments: false,
    requiredDeploymentEnvironments: [],
    restrictsPushes: restrictions !== null,
    pushAllowances: () => allowances(context, restrictions),
    restrictsReviewDismissals: approvals?.dismissal_restrictions !== undefined,
    reviewDismissalAllowances: () => allowances(context, approvals?.dismissal_restrictions),
    bypassPullRequestAllowances: () => allowances(context, approvals?.bypass_pull_request_allowances),
    bypassForcePushAllowances: none,
  };
}

export const rulesetNode = (context: RepoGraph, ruleset: Ruleset): Fields<GitHub.RepositoryRuleset> => ({
  ...idsOf("RRS", ruleset.id),
  ...datesOf(ruleset),
  name: ruleset.name,
  target: ruleset.target.toUpperCase(),
  enforcement: ruleset.enforcement.toUpperCase(),
  source: () => context.repositoryNode(context, context.repo),
  conditions: { refName: ruleset.conditions?.ref_name },
  rules: listed(ruleset.rules, ({ type }) => ({ type: type.toUpperCase() }), { keyOf: ({ type }) => type }),
});
