import type { EmitterWebhookEvent } from "@octokit/webhooks";
import { unixSeconds } from "../../../world/index.ts";
import { isGranted } from "../api/access.ts";
import { inRepo, keyIn, newId, now, type RepoContext, webUrl } from "../api/context.ts";
import { fail } from "../api/errors.ts";
import { type Change, diffTrees, parentTree } from "../git/diff.ts";
import { commitsBetween, isFastForward } from "../git/history.ts";
import { mergeCommits } from "../git/merge.ts";
import { type Commit, EMPTY_TREE, type Identity, NO_SHA } from "../git/objects.ts";
import { editFiles } from "../git/trees.ts";
import { languagesOf } from "../queries/languages.ts";
import { licenseFileIn, licenseKeyOf } from "../queries/licenses.ts";
import { pushBlocker } from "../queries/protection.ts";
import {
  accountOf,
  branchesOf,
  branchOf,
  branchRef,
  identityOf,
  readRef,
  refProblem,
  requireCommits,
  resolve,
  shortRef,
} from "../queries/refs.ts";
import { starCount } from "../queries/repositories.ts";
import { rulesetPushBlocker } from "../queries/ruleset-blockers.ts";
import { refChanges, refs, type Who } from "../records/index.ts";
import { pushedCommitView } from "../views/git.ts";
import { userView } from "../views/people.ts";
import { repoView } from "../views/repositories.ts";
import type { Payload } from "../webhooks.ts";
import { emit } from "./events.ts";
import { changeRepo } from "./repositories.ts";

/* Every change of a ref comes through here, whether from git, the API or a merge. */

/** A commit that GitHub makes on someone's behalf. */
export function webCommit(
  context: RepoContext,
  tree: string,
  parents: string[],
  message: string,
  author: Who = context.actor,
): Commit {
  const identity = identityOf(context, author);
  return context.git.writeCommit({
    tree,
    parents,
    message,
    author: identity,
    committer: { ...identity, name: "GitHub", email: "noreply@github.com" },
  });
}

/** The SHA of a new merge commit, or undefined on a conflict. */
export function mergeCommit(context: RepoContext, ours: string, theirs: string, message: string): string | undefined {
  const { tree, conflicts } = mergeCommits(context.git, ours, theirs);
  return conflicts.length > 0 ? undefined : webCommit(context, tree, [ours, theirs], message).sha;
}

/** Commits text files to a branch. A new branch starts from the default one. */
export function commitFiles(
  context: RepoContext,
  branch: string,
  message: string,
  files: [path: string, text: string | null][],
): Commit {
  const parent = resolve(context, branchRef(branch)) ?? resolve(context);
  const tree = editFiles(context.git, parent?.tree ?? EMPTY_TREE, files);
  const author = identityOf(context);
  const commit = context.git.writeCommit({
    tree,
    parents: parent ? [parent.sha] : [],
    message,
    author,
    committer: author,
  });
  pushRef(context, branchRef(branch), commit.sha);
  return commit;
}

/** More would outgrow a webhook here. GitHub stops at 2,048. */
const COMMITS_IN_PAYLOAD = 100;

type PushedCommit = EmitterWebhookEvent<"push">["payload"]["commits"][number];

function pushPayload(
  context: RepoContext,
  ref: string,
  before: string | undefined,
  after: string | undefined,
  added: Commit[],
): Payload<"push"> {
  const { git, repo } = context;
  const others = branchesOf(context).filter(({ name }) => branchRef(name) !== ref);
  const elsewhere = [...(before ? [before] : []), ...others.map(({ sha }) => sha)];
  const fresh = new Set(after && added.length > 0 ? commitsBetween(git, elsewhere, after).map(({ sha }) => sha) : []);
  const base = others.find(({ sha }) => sha === after);
  const view = (commit: Commit): PushedCommit => {
    const changes = diffTrees(git, parentTree(git, commit), commit.tree).slice(
      0,
      3000 / Math.min(added.length + 1, COMMITS_IN_PAYLOAD),
    );
    const person = (identity: Identity): PushedCommit["author"] => ({
      name: identity.name,
      email: identity.email,
      username: accountOf(context, identity)?.login,
    });
    const isEdit = (change: Change): boolean => change.before?.path === change.after?.path;
    const pathsOn = (side: "before" | "after"): string[] =>
      changes.flatMap((change) => (isEdit(change) ? [] : (change[side]?.path ?? [])));
    return {
      ...pushedCommitView(commit),
      distinct: added.length === 0 || fresh.has(commit.sha),
      url: webUrl(repo, `/commit/${commit.sha}`),
      author: person(commit.author),
      committer: person(commit.committer),
      added: pathsOn("after"),
      removed: pathsOn("before"),
      modified: changes.filter(isEdit).map(({ path }) => path),
    };
  };
  const head = after && resolve(context, after);
  return {
    ref,
    before: before ?? NO_SHA,
    after: after ?? NO_SHA,
    created: !before,
    deleted: !after,
    forced: Boolean(before && after && !isFastForward(git, before, after)),
    base_ref: base ? branchRef(base.name) : null,
    compare: webUrl(repo, `/compare/${(before ?? NO_SHA).slice(0, 12)}...${(after ?? NO_SHA).slice(0, 12)}`),
    commits: added.slice(-COMMITS_IN_PAYLOAD).map(view),
    head_commit: head ? view(head) : null,
    pusher: { name: context.actor.login, email: identityOf(context).email },
    // A push alone gives these two times in seconds.
    repository: {
      ...repoView(context, repo),
      created_at: unixSeconds(Date.parse(repo.created_at)),
      pushed_at: unixSeconds(context.now),
      master_branch: repo.default_branch,
      owner: { ...userView(repo.owner), name: repo.owner.login, email: null },
      stargazers: starCount(context, repo),
      organization: repo.owner.type === "Organization" ? repo.owner.login : undefined,
    },
  };
}

interface RefMove {
  ref: string;
  /** Undefined for a tag. */
  branch: string | undefined;
  /** Undefined where the ref is new, or is deleted. */
  before: string | undefined;
  after: string | undefined;
  /** The commits that a branch has gained, oldest first. */
  added: Commit[];
  isDefault: boolean;
}

/** What follows a push lies in rules that push themselves, so listeners.ts adds them here. */
export const pushListeners: ((context: RepoContext, move: RefMove) => void)[] = [];

/** Sets or deletes a ref, with none of a push's consequences. */
export function storeRef(context: RepoContext, ref: string, target: string | undefined): void {
  if (target) refs.put(context, { id: keyIn(context, ref), ...inRepo(context), ref, sha: target });
  else refs.delete(context, keyIn(context, ref));
}

/** Sets or deletes a ref, sends its webhooks, and tells the listeners. */
export function moveRef(context: RepoContext, ref: string, after: string | undefined): void {
  const { git, repo } = context;
  const before = readRef(context, ref);
  if (before === after) return;
  const branch = branchOf(ref);
  const known = before ? [before] : branchesOf(context).map(({ sha }) => sha);
  const added = branch && after ? commitsBetween(git, known, after) : [];
  storeRef(context, ref, after);
  // The first branch of an empty repository becomes its default.
  changeRepo(context, { pushed_at: now(context), ...(branch && known.length === 0 && { default_branch: branch }) });
  if (shortRef(ref) === ref) return;
  refChanges.put(context, {
    id: newId(context, "ref_change"),
    ...inRepo(context),
    ref,
    before: before ?? null,
    after: after ?? null,
    user: context.actor,
    created_at: now(context),
  });
  const isDefault = branch === repo.default_branch;
  if (isDefault) {
    const file = licenseFileIn(git, resolve(context)?.tree ?? EMPTY_TREE);
    changeRepo(context, {
      language: Object.keys(languagesOf(context))[0] ?? null,
      license: file && licenseKeyOf(git, file),
    });
  }

  const named = { ref: shortRef(ref), ref_type: branch ? "branch" : "tag", pusher_type: "user" };
  if (!before)
    emit(context, "create", () => ({ ...named, master_branch: repo.default_branch, description: repo.description }));
  if (!after) emit(context, "delete", () => named);
  emit(context, "push", () => pushPayload(context, ref, before, after, added));
  for (const listener of pushListeners) listener(context, { ref, branch, before, after, added, isDefault });
}

/** A workflow file that new commits write, if the caller is an App that may not. A merge only carries its parents' files. */
function forbiddenWorkflow(context: RepoContext, after: string): string | undefined {
  if (!context.grant || isGranted(context, "workflows", true)) return undefined;
  const { git } = context;
  const fresh = commitsBetween(
    git,
    branchesOf(context).map(({ sha }) => sha),
    after,
  );
  return fresh
    .filter(({ parents }) => parents.length < 2)
    .flatMap((commit) => diffTrees(git, parentTree(git, commit), commit.tree))
    .find(({ path }) => path.startsWith(".github/workflows/"))?.path;
}

/** Why the actor may not make this change, if they may not. */
export function pushProblem(
  context: RepoContext,
  ref: string,
  after: string | undefined,
): { reason: string; byProtection?: true; rules?: string; status?: number } | undefined {
  const branch = branchOf(ref);
  const malformed = after
    ? refProblem(context, ref, after)
    : ref.startsWith("refs/pull/") && "refs/pull/* is read-only.";
  if (malformed) return { reason: malformed };
  if (!after && branch === context.repo.default_branch) return { reason: "Cannot delete the default branch" };
  const workflow = branch && after && forbiddenWorkflow(context, after);
  if (workflow) {
    const reason = `refusing to allow a GitHub App to create or update workflow \`${workflow}\` without \`workflows\` permission`;
    return { reason, status: 403 };
  }
  const broken = rulesetPushBlocker(context, ref, after);
  if (broken) return { reason: `Repository rule violations found\n\n${broken}\n\n`, byProtection: true, rules: broken };
  const reason = branch && pushBlocker(context, branch, after);
  return reason ? { reason, byProtection: true } : undefined;
}

/** `moveRef` for a caller who must pass branch protection. */
export function pushRef(context: RepoContext, ref: string, after: string | undefined, protectedStatus = 422): void {
  const problem = pushProblem(context, ref, after);
  if (problem) fail(problem.byProtection ? protectedStatus : (problem.status ?? 422), problem.reason);
  moveRef(context, ref, after);
}

export function createRef(context: RepoContext, ref: string, target: string): void {
  requireCommits(context);
  if (readRef(context, ref)) fail(422, "Reference already exists");
  pushRef(context, ref, target);
}

export function updateRef(context: RepoContext, ref: string, target: string, force: boolean): void {
  const before = readRef(context, ref) ?? fail(422, "Reference does not exist");
  if (!force && context.git.find(target) && !isFastForward(context.git, before, target))
    fail(422, "Update is not a fast forward");
  pushRef(context, ref, target);
}
