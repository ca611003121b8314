import type * as GitHub from "@octokit/graphql-schema";
import { fromUtf8 } from "../../../world/index.ts";
import {
  canSee,
  findRepo,
  isGranted,
  membershipOf,
  repoById,
  teamsOf,
  visibleRepos,
  withAncestors,
} from "../api/access.ts";
import { appNamed } from "../api/auth.ts";
import { nodeId, sameName } from "../api/context.ts";
import { passes } from "../api/lists.ts";
import type { TreeEntry } from "../git/objects.ts";
import { membersOf, teamMembers } from "../queries/people.ts";
import { affiliationOf, gitOfGist, starCount } from "../queries/repositories.ts";
import {
  type Account,
  follows,
  type Gist,
  gists,
  type Issue,
  issues,
  memberships,
  organizations,
  pulls,
  type Repository,
  repositories,
  stars,
  type Team,
  teamMemberships,
  teamRepositories,
  teams,
  type User,
  users,
  type Who,
} from "../records/index.ts";
import { childTeamsOf } from "../rules/collaborators.ts";
import { accountNodeId, userView } from "../views/people.ts";
import {
  BY_DATE,
  type Listed,
  listed,
  listThreads,
  none,
  type Ordered,
  ordered,
  type ThreadArgs,
} from "./connections.ts";
import { datesOf, type Fields, type Graph, holds, idsOf, linksAt } from "./context.ts";
export interface RepositoryArgs extends Ordered {
  privacy?: string;
  visibility?: string;
  isFork?: boolean;
  isArchived?: boolean;
  isLocked?: boolean;
  hasIssuesEnabled?: boolean;
}

export function listRepositories(
  context: Graph,
  all: Repository[],
  { privacy, visibility, isFork, isArchived, isLocked, hasIssuesEnabled, orderBy }: RepositoryArgs,
): Listed<Repository> {
  const matching = all.filter(
    (repo) =>
      canSee(context, repo) &&
      !isLocked &&
      passes(visibility ?? privacy, repo.private ? "PRIVATE" : "PUBLIC") &&
      passes(isFork, repo.fork) &&
      passes(isArchived, repo.archived) &&
      passes(hasIssuesEnabled, repo.has_issues),
  );
  const inOrder = ordered(matching, orderBy, {
    ...BY_DATE,
    PUSHED_AT: ({ pushed_at }) => pushed_at,
    NAME: ({ name }) => name.toLowerCase(),
    STARGAZERS: (repo) => starCount(context, repo),
  });
  return listed(inOrder, (repo) => context.repositoryNode(context, repo));
}

export const listActors = (context: Graph, accounts: Who[], query?: string): Listed<Who> =>
  listed(
    accounts.filter(({ id, login }) => holds(query, login, users.get(context, id)?.name)),
    (account) => actorNode(context, account),
  );

export const canSeeTeam = (context: Graph, team: Team): boolean => {
  const membership = membershipOf(context, team.organization, context.actor);
  if (!membership) return context.grant?.account === team.organization.id && isGranted(context, "members", false);
  return (
    team.privacy === "closed" ||
    membership.role === "admin" ||
    teamsOf(context, context.actor).some(({ id }) => id === team.id)
  );
};

export function teamNode(context: Graph, team: Team): Fields<GitHub.Team> {
  const { id, name, slug, organization, description } = team;
  return {
    __typename: "Team",
    ...idsOf("T", id),
    ...datesOf(team),
    ...linksAt(context, `/orgs/${organization.login}/teams/${slug}`),
    name,
    slug,
    description,
    combinedSlug: `${organization.login}/${slug}`,
    privacy: team.privacy === "closed" ? "VISIBLE" : "SECRET",
    notificationSetting: team.notification_setting.toUpperCase(),
    organization: () => actorNode(context, organization),
    parentTeam: () =>
      withAncestors(context, team)
        .slice(1, 2)
        .map((parent) => teamNode(context, parent))[0],
    childTeams: () => listed(childTeamsOf(context, team), (child) => teamNode(context, child)),
    members({ membership, query }: { membership: string; query?: string }) {
      const roleOf = (user: Who): string | undefined => teamMemberships.get(context, `${id}/${user.id}`)?.role;
      const members = teamMembers(context, team).filter(
        (user) => holds(query, user.login) && ["ALL", roleOf(user) ? "IMMEDIATE" : "CHILD_TEAM"].includes(membership),
      );
      return listed(members, (user) => actorNode(context, user), {
        edge: (user) => ({ role: (roleOf(user) ?? "member").toUpperCase() }),
      });
    },
    repositories: () =>
      listed(
        teamRepositories.all(context, { where: ["team", id] }).filter(({ _repo }) => repoById(context, _repo)),
        ({ _repo }) => context.repositoryNode(context, repoById(context, _repo)),
        { edge: ({ role_name }) => ({ permission: role_name.toUpperCase() }) },
      ),
  };
}

export function gistNode(context: Graph, gist: Gist): Fields<GitHub.Gist> {
  const git = gitOfGist(context, gist);
  const fileNode = ({ name, sha }: TreeEntry): Fields<GitHub.GistFile> => {
    const { data } = git.read(sha);
    return {
      name,
      size: data.length,
      isTruncated: false,
      text: ({ truncate }: { truncate?: number }) => fromUtf8(data).slice(0, truncate),
    };
  };
  return {
    __typename: "Gist",
    id: nodeId("G", gist.id),
    ...datesOf(gist),
    ...linksAt(context, `/${gist.id}`),
    name: gist.id,
    description: gist.description,
    isPublic: gist.public,
    isFork: gist._parent !== undefined,
    owner: () => actorNode(context, gist.owner),
    files: ({ limit }: { limit?: number }) => git.tree(git.commit(gist._head).tree).slice(0, limit).map(fileNode),
  };
}

function userFields(context: Graph, account: Who): Fields<GitHub.User> {
  const { id } = account;
  const profile = (): User | undefined => users.get(context, id);
  const authored = (collection: typeof issues | typeof pulls) => (args: ThreadArgs) => {
    const all = visibleRepos(context).flatMap((repo): Issue[] => collection.all(context, { where: ["repo", repo.id] }));
    return listThreads(
      context,
      all.filter(({ user }) => user.id === id),
      args,
    );
  };
  const orgs = (): Who[] =>
    memberships
      .all(context, { where: ["user", id] })
      .filter(
        (each) => each.state === "active" && (each.public || membershipOf(context, each.organization, context.actor)),
      )
      .map(({ organization }) => organization);
  return {
    bio: () => profile()?.bio,
    company: () => profile()?.company,
    isHireable: () => profile()?.hireable ?? false,
    isViewer: id === context.actor.id,
    isSiteAdmin: false,
    isEmployee: false,
    status: null,
    organizations: () => listActors(context, orgs()),
    organization: ({ login }: { login: string }) =>
      optionalActor(
        context,
        orgs().find((org) => sameName(org.login, login)),
      ),
    followers: () =>
      listActors(
        context,
        follows.all(context, { where: ["target", id] }).map(({ user }) => user),
      ),
    following: () =>
      listActors(
        context,
        follows.all(context, { where: ["user", id] }).map(({ target }) => target),
      ),
    issues: authored(issues),
    pullRequests: authored(pulls),
    starredRepositories: () =>
      listRepositories(
        context,
        stars.all(context, { where: ["user", id] }).flatMap(({ _repo }) => repoById(context, _repo) ?? []),
        {},
      ),
    gists({ privacy = "PUBLIC", orderBy }: Ordered & { privacy?: string }) {
      const shown = gists
        .all(context, { where: ["owner", id] })
        .filter(
          (gist) =>
            (gist.public || id === context.actor.id) && ["ALL", gist.public ? "PUBLIC" : "SECRET"].includes(privacy),
        );
      return listed(ordered(shown, orderBy, BY_DATE), (gist) => gistNode(context, gist));
    },
  };
}

function organizationFields(context: Graph, org: Who): Fields<GitHub.Organization> {
  const standing = (): string | undefined => membershipOf(context, org, context.actor)?.role;
  const visibleTeams = (): Team[] =>
    teams.all(context, { where: ["org", org.id] }).filter((team) => canSeeTeam(context, team));
  return {
    description: () => organizations.get(context, org.id)?.description,
    isVerified: false,
    samlIdentityProvider: null,
    issueTypes: none,
    issueFields: none,
    viewerIsAMember: () => standing() !== undefined,
    viewerCanAdminister: () => standing() === "admin",
    membersWithRole: () =>
      listed(
        membersOf(context, org).filter((member) => member.public || standing() || context.grant?.account === org.id),
        ({ user }) => actorNode(context, user),
        { edge: ({ role }) => ({ role: role.toUpperCase() }) },
      ),
    team: ({ slug }: { slug: string }) =>
      visibleTeams()
        .filter((team) => team.slug === slug)
        .map((team) => teamNode(context, team))[0],
    teams({
      orderBy,
      query,
      rootTeamsOnly,
      userLogins,
    }: Ordered & { query?: string; rootTeamsOnly: boolean; userLogins?: string[] }) {
      const matching = visibleTeams().filter(
        (team) =>
          holds(query, team.name, team.slug) &&
          !(rootTeamsOnly && team.parent_team_id) &&
          (!userLogins || teamMembers(context, team).some(({ login }) => userLogins.includes(login))),
      );
      return listed(ordered(matching, orderBy, { NAME: ({ name }) => name.toLowerCase() }), (team) =>
        teamNode(context, team),
      );
    },
  };
}

type Affiliated = RepositoryArgs & { ownerAffiliations?: string[]; affiliations?: string[] };

/** `viewer` is a User even when it is an App's bot. */
export function actorNode(
  context: Graph,
  account: Who,
  type = account.type,
): Fields<GitHub.Bot> | Fields<GitHub.Organization> | Fields<GitHub.User> {
  const { id, login } = account;
  const profile = (): Account | undefined => users.get(context, id) ?? organizations.get(context, id);
  const isAffiliated = (repo: Repository, to: Who, wanted: string[] | undefined): boolean =>
    !wanted ||
    (repo.owner.id === to.id ? ["owner"] : affiliationOf(context, repo, to)).some((each) =>
      wanted.includes(each.toUpperCase()),
    );
  return {
    __typename: type,
    id: accountNodeId(account),
    databaseId: id,
    login: login.replace(/\[bot\]$/, ""),
    ...linksAt(context, `/${login}`),
    avatarUrl: ({ size }: { size?: number }) => `${userView(account).avatar_url}${size ? `?s=${size}` : ""}`,
    name: () => profile()?.name,
    email: () => profile()?.email ?? (type === "User" ? "" : null),
    location: () => profile()?.location,
    websiteUrl: () => profile()?.blog || null,
    twitterUsername: () => profile()?.twitter_username,
    createdAt: () => (profile() ?? appNamed(context)).created_at,
    updatedAt: () => (profile() ?? appNamed(context)).updated_at,
    repository: ({ name }: { name: string }) => context.repositoryNode(context, findRepo(context, `${login}/${name}`)),
    repositories(args: Affiliated) {
      const { ownerAffiliations = ["OWNER", "COLLABORATOR"], affiliations } = args;
      const all = repositories
        .all(context)
        .filter(
          (repo) => isAffiliated(repo, account, ownerAffiliations) && isAffiliated(repo, context.actor, affiliations),
        );
      return listRepositories(context, all, args);
    },
    projects: none,
    projectsV2: none,
    ...(type === "Organization" ? organizationFields(context, account) : userFields(context, account)),
  };
}

export const optionalActor = (context: Graph, account: Who | null | undefined): Fields<GitHub.Actor> | undefined =>
  account ? actorNode(context, account) : undefined;
