import type * as GitHub from "@octokit/graphql-schema";
import { fromUtf8 } from "../../../world/index.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { keyIn, nodeId } from "../api/context.ts";
import { fail, notFound } from "../api/errors.ts";
import { lastOfEach } from "../api/lists.ts";
import { diffFiles, type FileDiff, parentTree, totalsOf } from "../git/diff.ts";
import { commitsBetween } from "../git/history.ts";
import {
  bodyOf,
  type Commit,
  type Entry,
  type Identity,
  isBinary,
  parseTag,
  subjectOf,
  typeOfEntry,
} from "../git/objects.ts";
import type { Ref } from "../git/protocol.ts";
import { baseName, entryAt } from "../git/trees.ts";
import { comparisonStatus, filteredLog, findSide } from "../queries/commits.ts";
import { protectionOf } from "../queries/protection.ts";
import { pullsWithCommit } from "../queries/pulls.ts";
import { accountOf, branchOf, branchRef, commitNamed, readRef, refsOf, resolve, shortRef } from "../queries/refs.ts";
import { pulls } from "../records/index.ts";
import { suitesOn } from "../rules/checks.ts";
import { combinedStatusNode, rollupNode, suiteNode } from "./checks.ts";
import { type Listed, listed, listThreads, type Order, type Ordered, ordered, type ThreadArgs } from "./connections.ts";
import { type Fields, holds, idOfNode, linksIn, type RepoGraph, readable, within } from "./context.ts";
import { actorNode } from "./people.ts";
import { protectionNode } from "./protection.ts";

function objectFields(context: RepoGraph, prefix: string, oid: string): Fields<GitHub.GitObject> {
  const { url, resourcePath } = linksIn(context, `/commit/${oid}`);
  const id = nodeId(prefix, prefix === "C" ? keyIn(context, oid) : oid);
  return {
    id,
    oid,
    abbreviatedOid: oid.slice(0, 7),
    commitUrl: url,
    commitResourcePath: resourcePath,
    ...within(context),
  };
}

const dateOf = ({ time }: Identity): string => timestamp(time * 1000);

function gitActor(context: RepoGraph, identity: Identity): Fields<GitHub.GitActor> {
  const account = accountOf(context, identity);
  return { ...identity, date: dateOf(identity), user: account?.type === "User" ? actorNode(context, account) : null };
}

function authorsOf({ author, message }: Commit): Identity[] {
  const named = Array.from(
    message.matchAll(/^co-authored-by: ([^<\n]*)<([^>\n]*)>/gim),
    ([, name = "", email = ""]) => ({ ...author, name: name.trim(), email }),
  );
  return lastOfEach([author, ...named], ({ email }) => email);
}

interface HistoryArgs {
  path?: string;
  since?: string;
  until?: string;
  author?: { id?: string; emails?: string[] };
}

function historyOf(
  context: RepoGraph,
  tip: string,
  { path, since, until, author: { id, emails } = {} }: HistoryArgs,
): Commit[] {
  const isWanted = ({ author }: Commit): boolean =>
    id ? String(accountOf(context, author)?.id) === idOfNode(id, "U") : (emails?.includes(author.email) ?? true);
  return filteredLog(context, tip, { path, since, until }).filter(isWanted);
}

export function commitNode(context: RepoGraph, commit: Commit): Fields<GitHub.Commit> {
  const { sha, message, author, committer } = commit;
  const { git } = context;
  const files = (): FileDiff[] => diffFiles(git, parentTree(git, commit), commit.tree);
  const view = (each: Commit): Fields<GitHub.Commit> => commitNode(context, each);
  return {
    __typename: "Commit",
    ...objectFields(context, "C", sha),
    ...linksIn(context, `/commit/${sha}`),
    message: message.trimEnd(),
    messageHeadline: subjectOf(message),
    messageBody: bodyOf(message),
    authoredDate: dateOf(author),
    committedDate: dateOf(committer),
    pushedDate: null,
    authoredByCommitter: author.email === committer.email,
    committedViaWeb: committer.email === "noreply@github.com",
    author: () => gitActor(context, author),
    committer: () => gitActor(context, committer),
    authors: () => listed(authorsOf(commit), (each) => gitActor(context, each), { keyOf: ({ email }) => email }),
    ...(!commit.signature && { signature: null }),
    additions: () => totalsOf(files()).additions,
    deletions: () => totalsOf(files()).deletions,
    changedFiles: () => files().length,
    changedFilesIfAvailable: () => files().length,
    parents: () =>
      listed(
        commit.parents.map((parent) => git.commit(parent)),
        view,
      ),
    history: (args: HistoryArgs) => listed(historyOf(context, sha, args), view),
    tree: () => objectNode(context, commit.tree),
    file: ({ path }: { path: string }) =>
      entryNode(
        context,
        path,
        entryAt(git, commit.tree, path) ?? notFound(`Could not resolve file for path '${path}'.`),
      ),
    tarballUrl: linksIn(context, `/legacy.tar.gz/${sha}`).url,
    zipballUrl: linksIn(context, `/legacy.zip/${sha}`).url,
    associatedPullRequests: (args: ThreadArgs) =>
      listThreads(context, pullsWithCommit(readable(context, "pull_requests"), sha), args),
    status: () => combinedStatusNode(context, sha),
    statusCheckRollup: () => rollupNode(context, sha),
    checkSuites: () => listed(suitesOn(context, sha), (suite) => suiteNode(context, suite)),
  };
}

const entryNode = (context: RepoGraph, path: string, entry: Entry): Fields<GitHub.TreeEntry> => ({
  ...within(context),
  name: baseName(path),
  path,
  extension: /\.[^./]+$/.exec(path)?.[0] ?? "",
  type: typeOfEntry(entry),
  mode: Number.parseInt(entry.mode, 8),
  oid: entry.sha,
  size: () => (typeOfEntry(entry) === "blob" ? context.git.read(entry.sha).data.length : 0),
  object: () => objectNode(context, entry.sha, path),
});

/** `path` is where a tree lies, for its entries' paths. */
export function objectNode(
  context: RepoGraph,
  oid: string | undefined,
  path = "",
): Fields<GitHub.Blob> | Fields<GitHub.Commit> | Fields<GitHub.Tag> | Fields<GitHub.Tree> | undefined {
  const { git } = readable(context, "contents");
  const object = oid && git.find(oid);
  if (!object) return undefined;
  const { type, data } = object;
  if (type === "commit") return commitNode(context, context.git.commit(oid));
  if (type === "blob")
    return {
      __typename: "Blob",
      ...objectFields(context, "B", oid),
      text: () => (isBinary(data) ? null : fromUtf8(data)),
      byteSize: data.length,
      isBinary: isBinary(data),
      isTruncated: false,
    };
  if (type === "tree")
    return {
      __typename: "Tree",
      ...objectFields(context, "TREE", oid),
      entries: () =>
        context.git.tree(oid).map((entry) => entryNode(context, path ? `${path}/${entry.name}` : entry.name, entry)),
    };
  const tag = parseTag(data);
  return {
    __typename: "Tag",
    ...objectFields(context, "TA", oid),
    name: tag.tag,
    message: tag.message,
    tagger: () => gitActor(context, tag.tagger),
    target: () => objectNode(context, tag.object),
  };
}

/** A revision, or with `revision:path` what lies there. */
export function objectAtExpression(context: RepoGraph, expression: string): Fields<GitHub.GitObject> | undefined {
  const [revision, path] = expression.split(":");
  const commit = resolve(context, revision);
  return objectNode(
    context,
    path === undefined ? commit?.sha : commit && entryAt(context.git, commit.tree, path)?.sha,
    path?.replace(/\/$/, ""),
  );
}

function comparisonNode(context: RepoGraph, base: string, headRef: string): Fields<GitHub.Comparison> {
  const [from, to] = [
    commitNamed(context, base).sha,
    findSide(context, headRef)?.sha ?? notFound(`Could not resolve head ref '${headRef}'.`),
  ];
  const [ahead, behindBy] = [commitsBetween(context.git, [from], to), commitsBetween(context.git, [to], from).length];
  return {
    aheadBy: ahead.length,
    behindBy,
    status: comparisonStatus(ahead.length, behindBy).toUpperCase(),
    baseTarget: () => objectNode(context, from),
    headTarget: () => objectNode(context, to),
    commits: listed(ahead, (commit) => commitNode(context, commit)),
  };
}

export function refNode(context: RepoGraph, given: string, prefix?: string): Fields<GitHub.Ref> | undefined {
  const ref = [given, `refs/${given}`, branchRef(given), `refs/tags/${given}`].find((each) => readRef(context, each));
  if (!ref) return undefined;
  const name = prefix ? ref.slice(prefix.length) : shortRef(ref);
  const rule = (): Fields<GitHub.BranchProtectionRule> | undefined => {
    const protection = protectionOf(context, branchOf(ref));
    return protection && protectionNode(context, protection);
  };
  return {
    __typename: "Ref",
    id: nodeId("REF", keyIn(context, ref)),
    ...within(context),
    name,
    prefix: ref.slice(0, ref.length - name.length),
    target: () => objectNode(context, readRef(context, ref)),
    branchProtectionRule: rule,
    refUpdateRule: rule,
    compare: ({ headRef }: { headRef: string }) => comparisonNode(context, ref, headRef),
    associatedPullRequests: (args: ThreadArgs) =>
      listThreads(
        context,
        pulls
          .all(context, { where: ["repo", context.repo.id] })
          .filter(({ head }) => head.repo_id === context.repo.id && branchRef(head.ref) === ref),
        args,
      ),
  };
}

export function listRefs(
  context: RepoGraph,
  {
    refPrefix,
    query,
    orderBy,
    direction,
  }: Ordered & { refPrefix: string; query?: string; direction?: Order["direction"] },
): Listed<Ref> {
  if (!refPrefix.endsWith("/")) fail(422, "refPrefix must end with a /");
  const matching = refsOf(context).filter(
    ({ ref }) => ref.startsWith(refPrefix) && holds(query, ref.slice(refPrefix.length)),
  );
  const inOrder = ordered(matching, orderBy ?? (direction && { field: "ALPHABETICAL", direction }), {
    ALPHABETICAL: ({ ref }) => ref,
    TAG_COMMIT_DATE: ({ ref }) => (branchOf(ref) ? ref : (resolve(context, ref)?.committer.time ?? 0)),
  });
  return listed(inOrder, ({ ref }) => refNode(context, ref, refPrefix));
}
