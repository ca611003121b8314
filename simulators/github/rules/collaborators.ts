import type { Context } from "../../../world/index.ts";
import { enter, grantedRole, requireRole } from "../api/access.ts";
import { type GitHubContext, inRepo, keyIn, type RepoContext, who } from "../api/context.ts";
import { invalid } from "../api/errors.ts";
import { role } from "../api/params.ts";
import { threadsOf } from "../queries/issues.ts";
import { teamsIn } from "../queries/people.ts";
import {
  collaborators,
  type Repository,
  type Role,
  type Team,
  teamMemberships,
  teamRepositories,
  teams,
  type Who,
} from "../records/index.ts";
import { teamView, userView } from "../views/people.ts";
import { repoView } from "../views/repositories.ts";
import type { Payload } from "../webhooks.ts";
import { emit, emitInOrg } from "./events.ts";
import { setAssignees } from "./issue-changes.ts";

/** The older `permission` field knows three roles. */
export const baseRole = (role: Role): Role => (role === "maintain" ? "write" : role === "triage" ? "read" : role);

export function addCollaborator(context: RepoContext, user: Who, role_name: Role): void {
  const id = keyIn(context, user.id);
  const before = collaborators.get(context, id)?.role_name;
  collaborators.put(context, { id, ...inRepo(context), user: who(user), role_name });
  if (before !== role_name)
    emit(context, "member", () => ({
      action: before ? "edited" : "added",
      member: userView(user),
      changes: before
        ? { permission: { from: before, to: role_name } }
        : { permission: { to: baseRole(role_name) }, role_name: { to: role_name } },
    }));
}

/** Whoever has no access left to a repository is taken off its issues and pull requests. */
export function unassignIfLockedOut(context: RepoContext, user: Who): void {
  if (grantedRole(context, context.repo, user) !== "none") return;
  for (const issue of threadsOf(context)) {
    const others = issue.assignees.filter(({ id }) => id !== user.id);
    setAssignees(context, issue, others);
  }
}

export const childTeamsOf = (context: Context, team: Team): Team[] =>
  teamsIn(context, team.organization).filter(({ parent_team_id }) => parent_team_id === team.id);

export function announceTeam(
  context: GitHubContext,
  team: Team,
  type: "team" | "membership",
  action: string,
  more: () => Payload<"team" | "membership"> = () => ({}),
): void {
  emitInOrg(context, team.organization, type, () => ({ action, team: teamView(context, team), ...more() }));
}

export function deleteTeam(context: GitHubContext, team: Team): void {
  for (const child of childTeamsOf(context, team)) deleteTeam(context, child);
  announceTeam(context, team, "team", "deleted");
  for (const { id } of teamMemberships.all(context, { where: ["team", team.id] })) teamMemberships.delete(context, id);
  for (const { id } of teamRepositories.all(context, { where: ["team", team.id] }))
    teamRepositories.delete(context, id);
  teams.delete(context, team.id);
}

export function grantRepo(context: GitHubContext, team: Team, repo: Repository, given?: Role): void {
  if (repo.owner.id !== team.organization.id) invalid("TeamMember", "repository", "not_owned");
  if (!context.grant) requireRole(enter(context, repo), "admin");
  const id = `${repo.id}/${team.id}`;
  if (!teamRepositories.get(context, id))
    announceTeam(context, team, "team", "added_to_repository", () => ({ repository: repoView(context, repo) }));
  teamRepositories.put(context, {
    id,
    repository: repo.full_name,
    _repo: repo.id,
    team_id: team.id,
    role_name: given ?? role.parse(team.permission),
  });
}
