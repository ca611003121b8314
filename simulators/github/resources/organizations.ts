import { z } from "zod";
import { type Operation, respond } from "../../../world/index.ts";
import { enter, membershipOf } from "../api/access.ts";
import { type Call, now, type Schemas } from "../api/context.ts";
import { listOf, listSince } from "../api/lists.ts";
import { type OrgCall, operation, orgOperations } from "../api/operation.ts";
import { flag, integer, optional, paging, refuseChanges, text } from "../api/params.ts";
import { userAt } from "../queries/people.ts";
import { orgScope } from "../queries/scopes.ts";
import {
  installations,
  memberships,
  type Organization,
  organizations,
  repositories,
  teams,
  type Who,
} from "../records/index.ts";
import { deleteTeam } from "../rules/collaborators.ts";
import { deleteRepository, deleteScope } from "../rules/deletions.ts";
import { firstBranchOf, settings } from "../settings.ts";
import { holdingsOf, type OrgView, orgProfile, orgSummary } from "../views/people.ts";

/** Settings that an organisation here always has, and that nothing can change. */
const FIXED_POLICIES = {
  two_factor_requirement_enabled: false,
  members_can_create_internal_repositories: false,
  members_can_create_pages: true,
  members_can_create_public_pages: true,
  members_can_create_private_pages: true,
  members_can_create_teams: true,
  members_can_delete_repositories: true,
  members_can_change_repo_visibility: true,
  members_can_invite_outside_collaborators: true,
  members_can_delete_issues: false,
  members_can_view_dependency_insights: true,
  readers_can_create_discussions: true,
  deploy_keys_enabled_for_repositories: true,
  display_commenter_full_name_setting_enabled: false,
  advanced_security_enabled_for_new_repositories: false,
  dependabot_alerts_enabled_for_new_repositories: false,
  dependabot_security_updates_enabled_for_new_repositories: false,
  dependency_graph_enabled_for_new_repositories: false,
  secret_scanning_enabled_for_new_repositories: false,
  secret_scanning_push_protection_enabled_for_new_repositories: false,
  secret_scanning_push_protection_custom_link_enabled: false,
  secret_scanning_push_protection_custom_link: null,
  secret_scanning_validity_checks_enabled: false,
};

const policiesOf = ({
  members_can_create_repositories: mayCreate,
}: Organization): Partial<Schemas["organization-full"]> => ({
  ...FIXED_POLICIES,
  members_allowed_repository_creation_type: mayCreate ? "all" : "none",
  members_can_create_public_repositories: mayCreate,
  members_can_create_private_repositories: mayCreate,
});

function orgView(context: OrgCall, org: Organization): OrgView {
  if (context.standing === "anyone") return orgProfile(context, org);
  const { plan } = settings.of(context);
  const seats = memberships.count(context, { where: ["org", org.id] });
  return {
    ...org,
    ...orgProfile(context, org),
    ...holdingsOf(context, org).closed,
    ...policiesOf(org),
    default_repository_branch: firstBranchOf(context, org.default_repository_branch),
    plan: {
      name: plan,
      space: 976_562_499,
      private_repos: plan === "free" ? 10_000 : 999_999,
      filled_seats: seats,
      seats,
    },
  };
}

function orgsOf(context: Call, user: Who, hiddenToo: boolean): Organization[] {
  return memberships
    .all(context, { where: ["user", user.id] })
    .filter((membership) => membershipOf(context, membership.organization, user) && (hiddenToo || membership.public))
    .map(({ organization }) => organizations.require(context, organization.id));
}

const line = text.max(255);
const changes = optional({
  name: line,
  description: text.max(160),
  company: line,
  email: line,
  billing_email: line,
  location: line,
  blog: line,
  twitter_username: line,
  default_repository_permission: z.enum(["none", "read", "write", "admin"]),
  has_organization_projects: flag,
  has_repository_projects: flag,
  members_can_create_repositories: flag,
  members_can_fork_private_repositories: flag,
  web_commit_signoff_required: flag,
});

const orgOperation = orgOperations("organization_administration");

export const organizationOperations: Operation[] = [
  orgOperation("orgs.get", "GET /", {}, (context) => orgView(context, context.org)),
  orgOperation("orgs.update", "PATCH /", { role: "admin", params: changes }, (context, params) => {
    const org = organizations.put(context, { ...context.org, ...params, updated_at: now(context) });
    refuseChanges(context, policiesOf(org));
    return orgView(context, org);
  }),
  orgOperation("orgs.delete", "DELETE /", { role: "admin" }, (context) => {
    const { id } = context.org;
    for (const repo of repositories.all(context, { where: ["owner", id] })) deleteRepository(enter(context, repo));
    for (const team of teams.all(context, { where: ["org", id] }))
      if (team.parent_team_id === null) deleteTeam(context, team);
    for (const membership of memberships.all(context, { where: ["org", id] }))
      memberships.delete(context, membership.id);
    for (const installation of installations.all(context, { where: ["account", id] }))
      installations.delete(context, installation.id);
    deleteScope(context, orgScope(context.org));
    organizations.delete(context, id);
    return respond(202, {});
  }),
  operation("orgs.list", "GET /organizations", { params: { ...paging, since: integer.optional() } }, (context) =>
    listSince(context, organizations.all(context), orgSummary),
  ),
  operation("orgs.listForAuthenticatedUser", "GET /user/orgs", { auth: "user", params: paging }, (context) =>
    listOf(context, orgsOf(context, context.actor, true), orgSummary),
  ),
  operation("orgs.listForUser", "GET /users/{username}/orgs", { params: paging }, (context, _, { username }) =>
    listOf(context, orgsOf(context, userAt(context, username), false), orgSummary),
  ),
];
