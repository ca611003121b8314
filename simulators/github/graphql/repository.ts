import type * as GitHub from "@octokit/graphql-schema";
import { atLeast, enter, grantedRole, repoById } from "../api/access.ts";
import { keyIn, type RepoContext, sameName } from "../api/context.ts";
import { fail, notFound } from "../api/errors.ts";
import { findIssue, findLabel, findMilestone, labelsOf, pinnedIssues, stateIndex } from "../queries/issues.ts";
import { languagesOf } from "../queries/languages.ts";
import { licenseOf } from "../queries/licenses.ts";
import { collaboratorsOf } from "../queries/people.ts";
import { protectionsOf } from "../queries/protection.ts";
import { findPull } from "../queries/pulls.ts";
import { branchRef, identityOf, isEmpty } from "../queries/refs.ts";
import { affiliationOf, allowsForking, forkCount, starCount, watchersOf } from "../queries/repositories.ts";
import { rulesetsOf } from "../queries/rulesets.ts";
import {
  type Interest,
  type Issue,
  issues,
  pulls,
  type Repository,
  repositories,
  stars,
  users,
  type Who,
} from "../records/index.ts";
import { type Listed, listed, listThreads, none, type Ordered, ordered, type ThreadArgs } from "./connections.ts";
import { datesOf, type Fields, type Graph, holds, idsOf, linksIn, type RepoGraph, type Thread } from "./context.ts";
import { listRefs, objectAtExpression, objectNode, refNode } from "./git.ts";
import { labelNode, listLabels, listMilestones, milestoneNode } from "./labels.ts";
import { actorNode, listActors, listRepositories, type RepositoryArgs } from "./people.ts";
import { protectionNode, rulesetNode } from "./protection.ts";
import { releaseFields } from "./releases.ts";
import { templateFields } from "./templates.ts";
import { threadNode } from "./threads.ts";

const settingFields = (context: RepoGraph, repo: Repository): Fields<GitHub.Repository> => ({
  hasIssuesEnabled: repo.has_issues,
  hasWikiEnabled: repo.has_wiki,
  hasProjectsEnabled: repo.has_projects,
  hasDiscussionsEnabled: repo.has_discussions,
  hasPullRequestsEnabled: true,
  hasVulnerabilityAlertsEnabled: repo.vulnerability_alerts,
  mergeCommitAllowed: repo.allow_merge_commit,
  squashMergeAllowed: repo.allow_squash_merge,
  rebaseMergeAllowed: repo.allow_rebase_merge,
  autoMergeAllowed: repo.allow_auto_merge,
  allowUpdateBranch: repo.allow_update_branch,
  deleteBranchOnMerge: repo.delete_branch_on_merge,
  mergeCommitTitle: repo.merge_commit_title,
  mergeCommitMessage: repo.merge_commit_message,
  squashMergeCommitTitle: repo.squash_merge_commit_title,
  squashMergeCommitMessage: repo.squash_merge_commit_message,
  webCommitSignoffRequired: repo.web_commit_signoff_required,
  forkingAllowed: () => allowsForking(context, repo),
  branchProtectionRules: () => listed(protectionsOf(context), (protection) => protectionNode(context, protection)),
  rulesets: ({ includeParents: _ }: { includeParents: boolean }) =>
    listed(rulesetsOf(context), (ruleset) => rulesetNode(context, ruleset)),
});

function peopleFields(context: RepoGraph, repo: Repository): Fields<GitHub.Repository> {
  const people = ({ query }: { query?: string }): Listed<Who> =>
    listActors(context, collaboratorsOf(context, repo), query);
  const starred = (): Interest[] => stars.all(context, { where: ["repo", repo.id] });
  return {
    assignableUsers: people,
    mentionableUsers: people,
    suggestedActors: ({ capabilities: _, query }: { capabilities: string[]; query?: string }) => people({ query }),
    collaborators({ query, login }: { query?: string; login?: string }) {
      if (!atLeast(context.role, "write")) fail(403, "Must have push access to view repository collaborators.");
      const matching = collaboratorsOf(context, repo).filter(
        (user) => holds(query, user.login) && sameName(login ?? user.login, user.login),
      );
      return listed(matching, (user) => actorNode(context, user), {
        edge: (user) => ({ permission: grantedRole(context, repo, user).toUpperCase() }),
      });
    },
    stargazerCount: () => starCount(context, repo),
    stargazers: ({ orderBy }: Ordered) =>
      listed(
        ordered(starred(), orderBy, { STARRED_AT: ({ created_at }) => created_at }),
        ({ user }) => actorNode(context, user),
        { edge: ({ created_at }) => ({ starredAt: created_at }) },
      ),
    watchers: () =>
      listActors(
        context,
        watchersOf(context, repo).map(({ user }) => user),
      ),
    viewerHasStarred: () => stars.get(context, keyIn(context, context.actor.id)) !== undefined,
    viewerPermission: context.grant ? null : context.role.toUpperCase(),
    viewerCanAdminister: context.role === "admin",
    viewerDefaultCommitEmail: () => identityOf(context).email,
    viewerPossibleCommitEmails: () => users.get(context, context.actor.id)?.emails,
    viewerDefaultMergeMethod: repo.allow_merge_commit ? "MERGE" : repo.allow_squash_merge ? "SQUASH" : "REBASE",
  };
}

function trackerFields(context: RepoGraph): Fields<GitHub.Repository> {
  const numbered =
    (kind: string, find: (home: RepoContext, number: number) => Issue | undefined) =>
    ({ number }: { number: number }): Thread =>
      threadNode(
        context,
        find(context, number) ?? notFound(`Could not resolve to ${kind} with the number of ${number}.`),
      );
  const all = (collection: typeof issues | typeof pulls) => (args: ThreadArgs) =>
    listThreads(
      context,
      collection.all(context, { where: stateIndex(context, String(args.states) === "OPEN" ? "open" : "all") }),
      args,
    );
  return {
    issue: numbered("an Issue", (_, number) => issues.find(context, "number", keyIn(context, number))),
    pullRequest: numbered("a PullRequest", findPull),
    issueOrPullRequest: numbered("an issue or pull request", findIssue),
    issues: all(issues),
    pullRequests: all(pulls),
    pinnedIssues: () => listed(pinnedIssues(context), (issue) => ({ issue: () => threadNode(context, issue) })),
    label: ({ name }: { name: string }) =>
      [findLabel(context, name) ?? []].flat().map((label) => labelNode(context, label))[0],
    labels: (args: Ordered) => listLabels(context, labelsOf(context), args),
    milestone: ({ number }: { number: number }) =>
      [findMilestone(context, number) ?? []].flat().map((milestone) => milestoneNode(context, milestone))[0],
    milestones: (args: Ordered) => listMilestones(context, args),
    issueTypes: none,
    issueFields: none,
    projects: none,
    projectsV2: none,
    discussions: none,
    vulnerabilityAlerts: none,
    mergeQueue: null,
  };
}

function codeFields(context: RepoGraph, repo: Repository): Fields<GitHub.Repository> {
  return {
    isEmpty: () => isEmpty(context),
    defaultBranchRef: () => refNode(context, branchRef(repo.default_branch)),
    ref: ({ qualifiedName }: { qualifiedName: string }) => refNode(context, qualifiedName),
    refs: (args: { refPrefix: string }) => listRefs(context, args),
    object: ({ expression, oid }: { expression?: string; oid?: string }) =>
      expression ? objectAtExpression(context, expression) : objectNode(context, oid),
    primaryLanguage: repo.language && { name: repo.language },
    languages({ orderBy }: Ordered) {
      const sizes = Object.entries(languagesOf(context, ({ sha }) => context.git.read(sha).data.length));
      const more = { totalSize: sizes.reduce((sum, [, size]) => sum + size, 0) };
      return listed(ordered(sizes, orderBy, { SIZE: ([, size]) => size }), ([name]) => ({ name }), {
        keyOf: ([name]) => name,
        edge: ([, size]) => ({ size }),
        more,
      });
    },
    licenseInfo() {
      const license = licenseOf(repo);
      return license && { key: license.key, name: license.name, spdxId: license.spdx_id, nickname: null };
    },
  };
}

export function repositoryNode(base: Graph, repo: Repository | undefined): Fields<GitHub.Repository> | undefined {
  if (!repo) return undefined;
  const context = enter(base, repo);
  return {
    __typename: "Repository",
    ...idsOf("R", repo.id),
    ...datesOf(repo),
    ...linksIn(context),
    name: repo.name,
    nameWithOwner: repo.full_name,
    owner: () => actorNode(context, repo.owner),
    parent: () => repositoryNode(context, repoById(context, repo._parent)),
    templateRepository: () => repositoryNode(context, repoById(context, repo._template)),
    description: repo.description,
    homepageUrl: repo.homepage,
    sshUrl: `git@github.com:${repo.full_name}.git`,
    mirrorUrl: null,
    pushedAt: repo.pushed_at,
    diskUsage: 0,
    visibility: repo.private ? "PRIVATE" : "PUBLIC",
    isPrivate: repo.private,
    isFork: repo.fork,
    isArchived: repo.archived,
    // An archived repository cannot change.
    archivedAt: repo.archived ? repo.updated_at : null,
    isTemplate: repo.is_template,
    isInOrganization: repo.owner.type === "Organization",
    isUserConfigurationRepository: sameName(repo.name, repo.owner.login),
    isDisabled: false,
    isLocked: false,
    isMirror: false,
    forkCount: () => forkCount(context, repo),
    forks(args: RepositoryArgs & { affiliations?: string[] }) {
      const { affiliations } = args;
      const all = repositories.all(context, { where: ["parent", repo.id] });
      const isWanted = (fork: Repository): boolean =>
        !affiliations ||
        affiliationOf(context, fork, context.actor).some((each) => affiliations.includes(each.toUpperCase()));
      return listRepositories(context, all.filter(isWanted), args);
    },
    repositoryTopics: listed(repo.topics, (name) => ({ topic: { name } }), { keyOf: String }),
    ...settingFields(context, repo),
    ...peopleFields(context, repo),
    ...trackerFields(context),
    ...codeFields(context, repo),
    ...releaseFields(context),
    ...templateFields(context),
  };
}
