import type * as GitHub from "@octokit/graphql-schema";
import { keyIn, newId } from "../../api/context.ts";
import { fail } from "../../api/errors.ts";
import { blankProtection, REVIEW_DEFAULTS, requirePaidPlan } from "../../queries/rulesets.ts";
import { type Allowed, apps, type Protection, protections, type ReviewRules } from "../../records/index.ts";
import { type Fields, type Graph, idOfNode, type RepoGraph } from "../context.ts";
import { lookUpRepo, lookUpRule, lookUpTeam, lookUpUser, unresolved } from "../nodes.ts";
import { protectionNode } from "../protection.ts";
import { allow, type Mutations } from "./shared.ts";

type Switches =
  | "allowsDeletions"
  | "allowsForcePushes"
  | "blocksCreations"
  | "dismissesStaleReviews"
  | "isAdminEnforced"
  | "lockAllowsFetchAndMerge"
  | "lockBranch"
  | "requireLastPushApproval"
  | "requiresApprovingReviews"
  | "requiresCodeOwnerReviews"
  | "requiresCommitSignatures"
  | "requiresConversationResolution"
  | "requiresLinearHistory"
  | "requiresStatusChecks"
  | "requiresStrictStatusChecks"
  | "restrictsPushes"
  | "restrictsReviewDismissals";

type RuleInput = Partial<
  Record<Switches, boolean> &
    Record<
      "pushActorIds" | "reviewDismissalActorIds" | "bypassPullRequestActorIds" | "requiredStatusCheckContexts",
      string[]
    >
> & {
  pattern?: string;
  requiredApprovingReviewCount?: number;
  requiredStatusChecks?: { context: string }[];
};

function allowedBy(context: Graph, ids: string[] | undefined): Allowed | undefined {
  return (
    ids && {
      users: ids.filter((id) => !/^[TA]_/.test(id)).map((id) => lookUpUser(context, id).id),
      teams: ids.filter((id) => id.startsWith("T_")).map((id) => lookUpTeam(context, id).id),
      apps: ids
        .filter((id) => id.startsWith("A_"))
        .map((id) => (apps.get(context, idOfNode(id, "A")) ?? unresolved(id)).slug),
    }
  );
}

const NO_ONE: Allowed = { users: [], teams: [], apps: [] };

function reviewRulesOf(context: Graph, before: ReviewRules | null, input: RuleInput): ReviewRules | null {
  const current = before ?? REVIEW_DEFAULTS;
  const dismissers = allowedBy(context, input.reviewDismissalActorIds) ?? current.dismissal_restrictions;
  const rules = {
    dismiss_stale_reviews: input.dismissesStaleReviews ?? current.dismiss_stale_reviews,
    require_code_owner_reviews: input.requiresCodeOwnerReviews ?? current.require_code_owner_reviews,
    require_last_push_approval: input.requireLastPushApproval ?? current.require_last_push_approval,
    required_approving_review_count: input.requiredApprovingReviewCount ?? current.required_approving_review_count,
    dismissal_restrictions:
      (input.restrictsReviewDismissals ?? current.dismissal_restrictions) ? (dismissers ?? NO_ONE) : undefined,
    bypass_pull_request_allowances:
      allowedBy(context, input.bypassPullRequestActorIds) ?? current.bypass_pull_request_allowances,
  };
  return (input.requiresApprovingReviews ?? before) ? rules : null;
}

function save(
  context: RepoGraph,
  before: Protection,
  input: RuleInput,
): Fields<GitHub.UpdateBranchProtectionRulePayload> {
  const {
    pattern: branch = before.branch,
    requiredStatusChecks,
    requiredStatusCheckContexts,
    requiresStrictStatusChecks,
  } = input;
  protections.delete(allow(context, "admin", "administration"), before.id);
  requirePaidPlan(context);
  if (protections.get(context, keyIn(context, branch))) fail(422, `Name already protected: ${branch}`);
  const named = requiredStatusChecks?.map((check) => check.context) ?? requiredStatusCheckContexts;
  const checks = {
    strict: requiresStrictStatusChecks ?? before.required_status_checks?.strict ?? false,
    checks: named?.map((check) => ({ context: check, app_id: null })) ?? before.required_status_checks?.checks ?? [],
  };
  const pushers = allowedBy(context, input.pushActorIds) ?? before.restrictions ?? NO_ONE;
  const protection = protections.put(context, {
    ...before,
    id: keyIn(context, branch),
    _firstId: before._firstId ?? before.id,
    branch,
    required_status_checks: (input.requiresStatusChecks ?? before.required_status_checks) ? checks : null,
    required_pull_request_reviews: reviewRulesOf(context, before.required_pull_request_reviews, input),
    restrictions: (input.restrictsPushes ?? before.restrictions) ? pushers : null,
    enforce_admins: input.isAdminEnforced ?? before.enforce_admins,
    required_signatures: input.requiresCommitSignatures ?? before.required_signatures,
    required_linear_history: input.requiresLinearHistory ?? before.required_linear_history,
    allow_force_pushes: input.allowsForcePushes ?? before.allow_force_pushes,
    allow_deletions: input.allowsDeletions ?? before.allow_deletions,
    block_creations: input.blocksCreations ?? before.block_creations,
    required_conversation_resolution: input.requiresConversationResolution ?? before.required_conversation_resolution,
    lock_branch: input.lockBranch ?? before.lock_branch,
    allow_fork_syncing: input.lockAllowsFetchAndMerge ?? before.allow_fork_syncing,
  });
  return { branchProtectionRule: protectionNode(context, protection) };
}

type OnRule = { branchProtectionRuleId: string };

export const protectionMutations: Mutations = {
  createBranchProtectionRule(base, input: RuleInput & { repositoryId: string }) {
    const context = lookUpRepo(base, input.repositoryId);
    // No branch can have this name, so the rule replaces none.
    return save(context, blankProtection(context, `~${newId(context, "branch_protection")}`), input);
  },
  updateBranchProtectionRule: (base, input: RuleInput & OnRule) =>
    save(...lookUpRule(base, input.branchProtectionRuleId), input),
  deleteBranchProtectionRule(base, { branchProtectionRuleId }: OnRule) {
    const [context, { id }] = lookUpRule(base, branchProtectionRuleId);
    protections.delete(allow(context, "admin", "administration"), id);
    return {};
  },
};
