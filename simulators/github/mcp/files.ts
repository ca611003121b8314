import { z } from "zod";
import { FileAnswer, fromBase64, fromUtf8, type ToolApi, toBase64, utf8, valueAt } from "../../../world/index.ts";
import { type Fields, listAt, mistake, pick, textAt } from "../../kit/vendor-tools.ts";
import {
  fieldsAmong,
  flag,
  type InRepository,
  inRepository,
  name,
  nested,
  onlyFields,
  reading,
  repositoryPath,
  text,
  writing,
} from "./arguments.ts";
import { view, whole } from "./views.ts";

const onBranch = { ...inRepository, branch: name, message: name };

/** From the default branch, unless another is named. */
async function createBranch(api: ToolApi, input: InRepository & { branch: string }, from?: string): Promise<unknown> {
  const repository = repositoryPath(input);
  const source = from ?? textAt(await api.call(`GET ${repository}`), "default_branch");
  const sha = valueAt(await api.call(`GET ${repository}/git/ref/heads/${nested(source)}`), "object.sha");
  return api.call(`POST ${repository}/git/refs`, { ref: `refs/heads/${input.branch}`, sha });
}

/** Makes one commit of these changes to the tree, and moves the branch to it. */
async function commitTo(
  api: ToolApi,
  input: InRepository & { branch: string; message: string },
  tip: unknown,
  entries: Fields[],
): Promise<{ commit: unknown; ref: unknown }> {
  const git = `${repositoryPath(input)}/git`;
  const parent = textAt(tip, "object.sha");
  const base_tree = valueAt(await api.call(`GET ${git}/commits/${parent}`), "tree.sha");
  const changes = entries.map((entry) => ({ mode: "100644", type: "blob", ...entry }));
  const tree = valueAt(await api.call(`POST ${git}/trees`, { base_tree, tree: changes }), "sha");
  const commit = await api.call(`POST ${git}/commits`, { message: input.message, tree, parents: [parent] });
  return { commit, ref: await api.call(`PATCH ${git}/refs/heads/${nested(input.branch)}`, pick(commit, "sha")) };
}

const tipRoute = (input: InRepository & { branch: string }): string =>
  `GET ${repositoryPath(input)}/git/ref/heads/${nested(input.branch)}`;

function fileAnswer(file: unknown, uri: string): FileAnswer | string {
  const sha = textAt(file, "sha");
  const blob = textAt(file, "content").replaceAll("\n", "");
  if (blob === "" && valueAt(file, "size"))
    return `File ${textAt(file, "path")} is too large to display (${textAt(file, "size")} bytes). Its download URL is ${textAt(file, "download_url")} (SHA: ${sha})`;
  const bytes = fromBase64(blob) ?? mistake("The file's content could not be read.");
  if (bytes.includes(0))
    return new FileAnswer(`successfully downloaded binary file (SHA: ${sha})`, {
      uri,
      mimeType: "application/octet-stream",
      blob,
    });
  const kind = blob === "" ? "empty" : "text";
  return new FileAnswer(`successfully downloaded ${kind} file (SHA: ${sha})`, {
    uri,
    mimeType: "text/plain; charset=utf-8",
    text: fromUtf8(bytes),
  });
}

/** A path that names nothing may be the end of one that does. */
async function pathsEndingIn(api: ToolApi, tree: string, path: string): Promise<string> {
  const end = path.replace(/^\/+|\/+$/g, "");
  const matches = listAt(await api.call(`GET ${tree}`, { recursive: 1 }), "tree")
    .map((entry) => textAt(entry, "path"))
    .filter((known) => known.endsWith(end));
  if (matches.length === 0) mistake("Failed to get file contents. The path names no file or directory.");
  return `Resolved potential matches in the repository tree (matching files: ${JSON.stringify(matches.slice(0, 3))}).`;
}

/** The branch's ref, which is made if need be. Git's API takes nothing in an empty repository, so that gets a README. */
async function ensureBranch(api: ToolApi, input: InRepository & { branch: string }): Promise<unknown> {
  const { status, json, isError } = await api.send(tipRoute(input), undefined, { allow: [404, 409] });
  if (status !== 409) return isError ? createBranch(api, input) : json;
  await api.call(`PUT ${repositoryPath(input)}/contents/README.md`, { message: "Initial commit", content: "" });
  return ensureBranch(api, input);
}

export const fileTools = [
  reading(
    "get_file_contents",
    "Reads a file, or lists a folder, at a branch, tag or commit.",
    {
      ...inRepository,
      path: z.string().default("/"),
      ref: text,
      sha: text,
      fields: fieldsAmong("type name path size sha url git_url html_url download_url"),
    },
    async (api, { path, ref, sha, fields, ...input }) => {
      const repository = repositoryPath(input);
      const revision = nested(sha || ref?.replace(/^refs\//, "") || "HEAD");
      const commit = textAt(await api.call(`GET ${repository}/commits/${revision}`), "sha");
      const contents = `GET ${repository}/contents/${nested(path)}`;
      const { json: found, isError } = await api.send(contents, { ref: commit }, { allow: 404 });
      if (isError) return pathsEndingIn(api, `${repository}/git/trees/${commit}`, path);
      if (Array.isArray(found))
        return onlyFields(
          found.map((entry) => view(entry, "type name path size sha url git_url html_url", "download_url")),
          fields,
        );
      return fileAnswer(
        found,
        `repo://${nested(`${input.owner}/${input.repo}`)}/sha/${commit}/contents/${nested(path)}`,
      );
    },
  ),

  writing(
    "create_or_update_file",
    "Commits one file to a branch. To change a file that exists, give its current sha.",
    { ...onBranch, path: name, content: z.string().describe("Plain text"), sha: text, allow_symlink_write: flag },
    async (api, input) => {
      const params = { ...pick(input, "branch message sha"), content: toBase64(utf8(input.content)) };
      const saved = await api.call(`PUT ${repositoryPath(input)}/contents/${nested(input.path)}`, params);
      return {
        content: view(valueAt(saved, "content"), "name path sha html_url", "size"),
        commit: view(valueAt(saved, "commit"), "sha", "message html_url author"),
      };
    },
  ),

  writing(
    "push_files",
    "Commits several files to a branch at once, and creates the branch if there is none.",
    { ...onBranch, files: z.array(z.object({ path: name, content: z.string() })) },
    async (api, input) => (await commitTo(api, input, await ensureBranch(api, input), input.files)).ref,
  ),

  writing("delete_file", "Commits the removal of a file.", { ...onBranch, path: name }, async (api, input) => {
    const { commit } = await commitTo(api, input, await api.call(tipRoute(input)), [{ path: input.path, sha: null }]);
    return { commit: whole(commit), content: null };
  }),

  writing(
    "create_branch",
    "Creates a branch, from the default branch or another.",
    { ...inRepository, branch: name, from_branch: text },
    (api, input) => createBranch(api, input, input.from_branch || undefined),
  ),
];
