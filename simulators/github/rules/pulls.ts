import { enter, findRepo, grantedRole, teamRole, withAncestors } from "../api/access.ts";
import { type RepoContext, sameName, who } from "../api/context.ts";
import { fail, invalid, violation } from "../api/errors.ts";
import { flag, issueBody, name, names, openOrClosed, optional, type Params, title } from "../api/params.ts";
import { isAncestor } from "../git/history.ts";
import { type CodeOwner, codeOwnersOf } from "../queries/code-owners.ts";
import { findAssignable, requireAuthorOr } from "../queries/issues.ts";
import { findTeam } from "../queries/people.ts";
import { refuseDuplicate, requestedTeams } from "../queries/pulls.ts";
import { branchTip, shortRef } from "../queries/refs.ts";
import { networkRepoOf } from "../queries/repositories.ts";
import { type Pull, type PullSide, pulls, type Repository, type Team, type Who } from "../records/index.ts";
import { teamView, userView } from "../views/people.ts";
import { newIssue } from "./issue-changes.ts";
import { announceIssue, crossReference, logEvent, saveIssue } from "./issue-events.ts";
import { updateIssue } from "./issues.ts";
import { measure, retarget } from "./pull-sync.ts";

function sideOf(context: RepoContext, repo: Repository | undefined, branch: string, field: string): PullSide {
  const ref = shortRef(branch);
  const sha = repo?._network === context.repo._network && branchTip(enter(context, repo), ref);
  return repo && sha
    ? { label: `${repo.owner.login}:${ref}`, ref, sha, user: repo.owner, repo_id: repo.id }
    : invalid("PullRequest", field);
}

/** A head is a branch here, or `owner:branch` in that owner's fork. */
function headOf(context: RepoContext, given: string, headRepo: string | undefined): PullSide {
  const parts = given.split(":");
  const owner = (parts.length > 1 && parts[0]) || context.repo.owner.login;
  const named = headRepo ? findRepo(context, headRepo.includes("/") ? headRepo : `${owner}/${headRepo}`) : undefined;
  const repo = named ?? (sameName(owner, context.repo.owner.login) ? context.repo : networkRepoOf(context, owner));
  return sideOf(context, repo, given.slice(given.lastIndexOf(":") + 1), "head");
}

export const pullCreation = {
  title,
  head: name,
  base: name,
  draft: flag.default(false),
  ...optional({ body: issueBody.nullable(), head_repo: name, maintainer_can_modify: flag }),
};

export function createPull(context: RepoContext, params: Params<typeof pullCreation>): Pull {
  const [base, head] = [
    sideOf(context, context.repo, params.base, "base"),
    headOf(context, params.head, params.head_repo),
  ];
  const isLocal = head.repo_id === base.repo_id;
  if (isLocal && !context.grant && grantedRole(context, context.repo, context.actor) === "none")
    violation("PullRequest", "must be a collaborator");
  refuseDuplicate(context, head, base.ref);
  const measures =
    measure(context, base.sha, head.sha) ??
    violation("PullRequest", `The ${head.ref} branch has no history in common with ${base.ref}`);
  if (measures.commits === 0)
    violation(
      "PullRequest",
      `No commits between ${isLocal ? `${base.ref} and ${head.ref}` : `${base.label} and ${head.label}`}`,
    );
  const pull = pulls.put<Pull>(context, {
    ...newIssue(context, params.title, params.body),
    head,
    base,
    draft: params.draft,
    maintainer_can_modify: !isLocal && (params.maintainer_can_modify ?? true),
    requested_reviewers: [],
    requested_teams: [],
    merged: false,
    merged_at: null,
    merged_by: null,
    ...measures,
    _lastPusher: context.actor.id,
  });
  announceIssue(context, pull, "opened");
  crossReference(context, pull, pull.body);
  if (!pull.draft) requestCodeOwners(context, pull);
  return pull;
}

/** Leaves out the `earlier` owners, who have been asked before. */
export function requestCodeOwners(context: RepoContext, pull: Pull, earlier: CodeOwner[] = []): void {
  const owners = codeOwnersOf(context, pull)
    .flat()
    .filter(({ handle }) => !earlier.some((owner) => owner.handle === handle));
  requestReviews(
    context,
    pull,
    owners.flatMap(({ user }) => (user && user.id !== pull.user.id ? [user] : [])),
    owners.flatMap(({ team }) => team ?? []),
  );
}

export function setDraft(context: RepoContext, pull: Pull, draft: boolean): void {
  requireAuthorOr(context, "write", pull);
  if (pull.state !== "open") violation("PullRequest", "The pull request is closed.");
  if (pull.draft === draft) return;
  saveIssue(context, pull, { draft });
  logEvent(context, pull, draft ? "convert_to_draft" : "ready_for_review");
  announceIssue(context, pull, draft ? "converted_to_draft" : "ready_for_review");
  if (!draft) requestCodeOwners(context, pull);
}

export const pullChanges = optional({
  title,
  body: issueBody.nullable(),
  state: openOrClosed,
  base: name,
  maintainer_can_modify: flag,
});

export function updatePull(
  context: RepoContext,
  pull: Pull,
  { base, maintainer_can_modify, ...params }: Params<typeof pullChanges>,
): Pull {
  const wasOpen = pull.state === "open";
  updateIssue(context, pull, params);
  if (maintainer_can_modify !== undefined && pull.head.repo_id !== pull.base.repo_id)
    saveIssue(context, pull, { maintainer_can_modify });
  if (base === undefined || base === pull.base.ref) return pull;
  const refuse = (message: string): never => invalid("PullRequest", "base", "invalid", message);
  requireAuthorOr(context, "write", pull);
  if (!wasOpen) refuse("Cannot change the base branch of a closed pull request.");
  const tip = branchTip(context, base) ?? refuse(`Proposed base branch '${base}' was not found`);
  if (isAncestor(context.git, pull.head.sha, tip))
    refuse(`There are no new commits between base branch '${base}' and head branch '${pull.head.ref}'`);
  refuseDuplicate(context, pull.head, base);
  retarget(context, pull, base);
  return pull;
}

function noteRequest(context: RepoContext, pull: Pull, action: string, changes: Partial<Pull>, subject: object): void {
  saveIssue(context, pull, changes);
  logEvent(context, pull, action, { review_requester: userView(context.actor), ...subject });
  announceIssue(context, pull, action, subject);
}

function requestReviews(context: RepoContext, pull: Pull, people: Who[], groups: Team[]): void {
  for (const user of people) {
    if (user.id === pull.user.id) fail(422, "Review cannot be requested from pull request author.");
    if (pull.requested_reviewers.some(({ id }) => id === user.id)) continue;
    noteRequest(
      context,
      pull,
      "review_requested",
      { requested_reviewers: [...pull.requested_reviewers, who(user)] },
      { requested_reviewer: userView(user) },
    );
  }
  for (const team of groups) {
    if (pull.requested_teams.some(({ id }) => id === team.id)) continue;
    noteRequest(
      context,
      pull,
      "review_requested",
      { requested_teams: [...pull.requested_teams, { id: team.id, slug: team.slug }] },
      { requested_team: teamView(context, team) },
    );
  }
}

export function withdrawRequests(context: RepoContext, pull: Pull, logins: string[], slugs: string[]): void {
  for (const user of pull.requested_reviewers.filter(({ login }) => logins.some((given) => sameName(given, login)))) {
    noteRequest(
      context,
      pull,
      "review_request_removed",
      { requested_reviewers: pull.requested_reviewers.filter(({ id }) => id !== user.id) },
      { requested_reviewer: userView(user) },
    );
  }
  for (const team of requestedTeams(context, pull).filter(({ slug }) => slugs.includes(slug))) {
    noteRequest(
      context,
      pull,
      "review_request_removed",
      { requested_teams: pull.requested_teams.filter(({ id }) => id !== team.id) },
      { requested_team: teamView(context, team) },
    );
  }
}

export const reviewers = { reviewers: names.default([]), team_reviewers: names.default([]) };

export function requestByName(context: RepoContext, pull: Pull, params: Params<typeof reviewers>): void {
  const { repo } = context;
  requireAuthorOr(context, "triage", pull);
  const refuse = (): never =>
    fail(
      422,
      `Reviews may only be requested from collaborators. One or more of the users or teams you specified is not a collaborator of the ${repo.full_name} repository.`,
    );
  const groups = params.team_reviewers.map((slug) => findTeam(context, repo.owner, slug) ?? refuse());
  if (groups.some((team) => teamRole(context, withAncestors(context, team), repo) === "none")) refuse();
  requestReviews(
    context,
    pull,
    params.reviewers.map((login) => findAssignable(context, login) ?? refuse()),
    groups,
  );
}
