import { z } from "zod";
import { fromUtf8, type Operation, type Result, respond, unsupported } from "../../../world/index.ts";
import { authorize, enter } from "../api/access.ts";
import { type Call, type RepoCall, type RepoContext, type Schemas, webUrl } from "../api/context.ts";
import { fail, notFound } from "../api/errors.ts";
import { download, operation, repoAt, repoOperations } from "../api/operation.ts";
import { name, optional, type Params, person, text } from "../api/params.ts";
import { accepts, Streamed } from "../api/replies.ts";
import { tarball, zipball } from "../git/archive.ts";
import { EMPTY_TREE, isRegular, isTree, MODE, typeOfEntry } from "../git/objects.ts";
import { baseName, editTree, entryAt, type PathEntry } from "../git/trees.ts";
import { licenseFileIn, licenseKeyOf, licenseOf } from "../queries/licenses.ts";
import { branchRef, decodeContent, identityFrom, isEmpty, resolve, shortRef, wrappedBase64 } from "../queries/refs.ts";
import { pushRef } from "../rules/pushes.ts";
import { entryView, gistFile, gitCommitView, rawFile } from "../views/git.ts";

const INLINE_BYTES = 1024 * 1024;

const childrenOf = ({ git }: RepoContext, folder: PathEntry): PathEntry[] =>
  git.tree(folder.sha).map((child) => ({ ...child, path: folder.path ? `${folder.path}/${child.name}` : child.name }));

type Entry = ReturnType<typeof entryView>;
type Content = Entry & { entries?: Entry[] } & Partial<
    Pick<Schemas["content-file"], "content" | "encoding" | "target" | "submodule_git_url">
  >;

function contentView(context: RepoCall, ref: string, entry: PathEntry): Content | Entry[] | Result {
  const view = entryView(context, ref, entry);
  if (isTree(entry)) {
    const entries = childrenOf(context, entry)
      .slice(0, 1000)
      .map((child) => entryView(context, ref, child));
    return accepts(context, "object") ? { ...view, entries } : entries;
  }
  if (entry.mode === MODE.submodule) return { ...view, submodule_git_url: "" };
  const { data } = context.git.read(entry.sha);
  if (accepts(context, "raw")) return rawFile(data);
  if (accepts(context, "html")) unsupported(context, "files rendered as HTML");
  if (entry.mode === MODE.link) return { ...view, target: fromUtf8(data) };
  return {
    ...view,
    ...(data.length > INLINE_BYTES
      ? { content: "", encoding: "none" }
      : { content: wrappedBase64(data), encoding: "base64" }),
  };
}

function entryNamed(context: RepoContext, ref: string, path: string): PathEntry {
  if (isEmpty(context)) notFound("This repository is empty.");
  const commit = resolve(context, ref) ?? notFound(`No commit found for the ref ${ref}`);
  return {
    ...(entryAt(context.git, commit.tree, path) ?? notFound()),
    path: path.split("/").filter(Boolean).join("/"),
  };
}

function license(context: RepoCall, ref: string): Result | Pick<Schemas["license-content"], "license"> {
  const file = licenseFileIn(context.git, (resolve(context, ref) ?? notFound()).tree) ?? notFound();
  const content = contentView(context, ref, { ...file, path: file.name });
  return accepts(context, "raw")
    ? rawFile(context.git.read(file.sha).data)
    : Object.assign({ license: licenseOf({ license: licenseKeyOf(context.git, file) }) }, content);
}

function readme(context: RepoCall, ref: string, folders: string[]): ReturnType<typeof contentView> {
  const { tree } = resolve(context, ref) ?? notFound();
  const candidates = folders
    .filter((path) => isTree(entryAt(context.git, tree, path)))
    .flatMap((path) => childrenOf(context, entryNamed(context, ref, path)));
  return contentView(
    context,
    ref,
    candidates.find((entry) => isRegular(entry) && /^readme(\.|$)/i.test(baseName(entry.path))) ?? notFound(),
  );
}

const change = { message: text, ...optional({ sha: text, branch: name, author: person, committer: person }) };

/** Commits one file, or without content deletes it. The caller must name the blob that they are replacing. */
function commitFile(context: RepoCall, path: string, params: Params<typeof change>, content?: Uint8Array): Result {
  const { git } = context;
  const branch = shortRef(params.branch ?? context.repo.default_branch);
  const parent = resolve(context, branchRef(branch));
  if (!parent && !isEmpty(context)) notFound(`Branch ${branch} not found`);
  if (path.startsWith("/")) fail(422, "path cannot start with a slash");
  const current = parent && entryAt(git, parent.tree, path);
  if (!current && !content) notFound();
  if (current && !params.sha) fail(422, 'Invalid request.\n\n"sha" wasn\'t supplied.');
  if (current && (current.sha !== params.sha || isTree(current))) fail(409, `${path} does not match ${params.sha}`);
  const entry = content && {
    path,
    mode: current && isRegular(current) ? current.mode : MODE.file,
    sha: git.write("blob", content),
  };
  const tree = editTree(git, parent?.tree ?? EMPTY_TREE, new Map([[path, entry ?? null]]));
  const committer = identityFrom(context, params.committer);
  const commit = git.writeCommit({
    tree,
    parents: parent ? [parent.sha] : [],
    message: params.message,
    author: identityFrom(context, params.author, committer),
    committer,
  });
  pushRef(context, branchRef(branch), commit.sha, 409);
  return respond(current ? 200 : 201, {
    content: entry ? entryView(context, params.branch ?? branch, entry) : null,
    commit: gitCommitView(context, commit),
  });
}

function archive(context: RepoCall, ref: string, write: typeof tarball, type: string, folder?: string): Result {
  const { repo, git } = context;
  const commit = resolve(context, ref.replace(/^\/$/, "HEAD")) ?? notFound();
  return respond(
    200,
    new Streamed(write(git, commit, folder ?? `${repo.owner.login}-${repo.name}-${commit.sha.slice(0, 7)}`)),
    {
      "content-type": type,
      etag: `"${commit.sha}"`,
    },
  );
}

/** The web's archives have a folder that is named for the ref, without a version's `v`. */
function webArchive(context: RepoCall, file: string): Result {
  const [, ref = "", format] = /^(.+)\.(tar\.gz|zip)$/.exec(file) ?? notFound();
  const name = ref.replace(/^refs\/(heads|tags)\//, "").replace(/^v(?=\d)/, "");
  const folder = `${context.repo.name}-${name.replaceAll("/", "-")}`;
  return format === "zip"
    ? archive(context, ref, zipball, "application/zip", folder)
    : archive(context, ref, tarball, "application/x-gzip", folder);
}

/** GitHub redirects to another host, with a link that needs no token. Here the link is the same origin's. */
function redirectToArchive(context: RepoCall, ref: string, format: string): Result {
  const commit = resolve(context, ref.replace(/^\/$/, "HEAD")) ?? notFound();
  return respond(302, undefined, { location: webUrl(context.repo, `/legacy.${format}/${commit.sha}`) });
}

function readableRepo(call: Call, owner: string, repo: string): RepoCall {
  const context = enter(call, repoAt(call, owner, repo));
  authorize(context, "read", "contents", false);
  return context;
}

function sendFile(context: RepoCall, place: string): Result {
  // Both the ref and the path may hold slashes.
  const parts = place.split("/");
  const split = parts.findIndex((_, at) => resolve(context, parts.slice(0, at).join("/")));
  const entry =
    split < 0 ? notFound() : entryNamed(context, parts.slice(0, split).join("/"), parts.slice(split).join("/"));
  return typeOfEntry(entry) === "blob" ? rawFile(context.git.read(entry.sha).data) : notFound();
}

const atRef = { ref: name.optional() };
const repoOperation = repoOperations("contents");

export const contentOperations: Operation[] = [
  repoOperation(
    "repos.getContent",
    "GET /contents/{path+}",
    { params: atRef },
    (context, { ref = context.repo.default_branch }, { path }) =>
      contentView(context, ref, entryNamed(context, ref, path)),
  ),
  repoOperation("repos.getReadme", "GET /readme", { params: atRef }, (context, { ref = context.repo.default_branch }) =>
    readme(context, ref, [".github", "", "docs"]),
  ),
  repoOperation(
    "licenses.getForRepo",
    "GET /license",
    { summary: "Gives the repository's licence file, and which licence it is", params: atRef },
    (context, { ref = context.repo.default_branch }) => license(context, ref),
  ),
  repoOperation(
    "repos.getReadmeInDirectory",
    "GET /readme/{dir+}",
    { params: atRef },
    (context, { ref = context.repo.default_branch }, { dir }) => readme(context, ref, [dir]),
  ),
  repoOperation(
    "repos.createOrUpdateFileContents",
    "PUT /contents/{path+}",
    { params: { content: z.string(), ...change } },
    (context, params, { path }) => commitFile(context, path, params, decodeContent(params.content)),
  ),
  repoOperation("repos.deleteFile", "DELETE /contents/{path+}", { params: change }, (context, params, { path }) =>
    commitFile(context, path, params),
  ),
  repoOperation("repos.downloadTarballArchive", "GET /tarball/{ref+}", {}, (context, _, { ref }) =>
    redirectToArchive(context, ref, "tar.gz"),
  ),
  repoOperation("repos.downloadZipballArchive", "GET /zipball/{ref+}", {}, (context, _, { ref }) =>
    redirectToArchive(context, ref, "zip"),
  ),

  download("downloads.tarball", "GET /legacy.tar.gz/{ref+}", { auxiliary: true }, (context, _, { ref }) =>
    archive(context, ref, tarball, "application/x-gzip"),
  ),
  download("downloads.zipball", "GET /legacy.zip/{ref+}", { auxiliary: true }, (context, _, { ref }) =>
    archive(context, ref, zipball, "application/zip"),
  ),
  download("downloads.archive", "GET /archive/{file+}", { auxiliary: true }, (context, _, { file }) =>
    webArchive(context, file),
  ),
  // A gist's files lie under its owner and id, as a repository's do.
  operation(
    "downloads.file",
    "GET /{owner}/{repo}/raw/{place+}",
    { auxiliary: true },
    (context, _, { repo, place, owner }) =>
      gistFile(context, repo, place) ?? sendFile(readableRepo(context, owner, repo), place),
  ),
];
