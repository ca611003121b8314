import { bytesToHex, concatBytes, hexToBytes } from "@noble/hashes/utils.js";
import { type CryptoPort, concatenate, fromUtf8, Refusal, utf8, validUtf8 } from "../../../world/index.ts";
import { errorReply } from "../api/errors.ts";

export const OBJECT_TYPES = ["commit", "tree", "blob", "tag"] as const;
export type ObjectType = (typeof OBJECT_TYPES)[number];

export interface GitObject {
  type: ObjectType;
  data: Uint8Array;
}

export interface Identity {
  name: string;
  email: string;
  /** Unix seconds. */
  time: number;
  zone: string;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Identity;
  committer: Identity;
  message: string;
  signature?: string | undefined;
}

export interface Tag {
  object: string;
  type: ObjectType;
  tag: string;
  tagger: Identity;
  message: string;
}

export interface Entry {
  mode: string;
  sha: string;
}

export interface TreeEntry extends Entry {
  name: string;
}

/** Data that git itself would refuse. */
export class GitError extends Refusal {
  constructor(reason: string) {
    super(errorReply(422, reason), reason);
  }
}

export const MODE = { file: "100644", executable: "100755", link: "120000", submodule: "160000", tree: "40000" };
export const NO_SHA = "0".repeat(40);
export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export const isSha = (text: string): boolean => /^[0-9a-f]{40}$/.test(text);
export const isTree = (entry: Entry | undefined): boolean => entry?.mode === MODE.tree;
export const isRegular = ({ mode }: Entry): boolean => mode.startsWith("100");
export const isBinary = (data: Uint8Array): boolean => data.subarray(0, 8000).includes(0);
export const subjectOf = (message: string): string => message.split("\n", 1).join("");
export const bodyOf = (message: string): string => message.slice(subjectOf(message).length).trim();

export const typeOfEntry = ({ mode }: Entry): ObjectType =>
  mode === MODE.tree ? "tree" : mode === MODE.submodule ? "commit" : "blob";

export const hashObject = (crypto: CryptoPort, { type, data }: GitObject): string =>
  crypto.createHash("sha1").update(`${type} ${data.length}\0`).update(data).digest("hex");

function formatIdentity({ name, email, time, zone }: Identity): string {
  const clean = (text: string): string => text.replace(/[<>\n\0]/g, "").trim();
  return `${clean(name)} <${clean(email)}> ${time} ${zone}`;
}

function parseIdentity(line = ""): Identity {
  const [, name, email = "", time, zone = ""] = /^([^<]*)<([^<>]*)> (\d{1,11}) ([+-]\d{4})$/.exec(line) ?? [];
  if (name === undefined) throw new GitError("invalid author, committer or tagger line");
  return { name: name.trim(), email, time: Number(time), zone };
}

function parseHeaders(data: Uint8Array): { values(name: string): string[]; message: string } {
  const text = fromUtf8(data);
  const end = text.includes("\n\n") ? text.indexOf("\n\n") : text.length;
  const headers = text.slice(0, end).split(/\n(?! )/);
  return {
    values: (name) =>
      headers
        .filter((line) => line.startsWith(`${name} `))
        .map((line) => line.slice(name.length + 1).replaceAll("\n ", "\n")),
    message: text.slice(end + 2),
  };
}

export function encodeCommit({ tree, parents, author, committer, message, signature }: Omit<Commit, "sha">): string {
  if (message.includes("\0")) throw new GitError("a commit message cannot hold a NUL character");
  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${formatIdentity(author)}`,
    `committer ${formatIdentity(committer)}`,
    ...(signature ? [`gpgsig ${signature.replaceAll("\0", "").replaceAll("\n", "\n ")}`] : []),
  ];
  return `${headers.join("\n")}\n\n${message}`;
}

export function parseCommit(sha: string, data: Uint8Array): Commit {
  const { values, message } = parseHeaders(data);
  const [tree = ""] = values("tree");
  const parents = values("parent");
  if (![tree, ...parents].every(isSha)) throw new GitError(`commit ${sha} names an invalid tree or parent`);
  const [author, committer] = [parseIdentity(values("author")[0]), parseIdentity(values("committer")[0])];
  return { sha, tree, parents, author, committer, message, signature: values("gpgsig")[0] };
}

export function encodeTag({ object, type, tag, tagger, message }: Tag): Uint8Array {
  return utf8(`object ${object}\ntype ${type}\ntag ${tag}\ntagger ${formatIdentity(tagger)}\n\n${message}`);
}

export function parseTag(data: Uint8Array): Tag {
  const { values, message } = parseHeaders(data);
  const [object = ""] = values("object");
  const type = OBJECT_TYPES.find((known) => known === values("type")[0]);
  if (!type || !isSha(object)) throw new GitError("a tag names an invalid object");
  return {
    object,
    type,
    tag: values("tag")[0] ?? "",
    tagger: parseIdentity(values("tagger")[0] ?? "<> 0 +0000"),
    message,
  };
}

export const isEntryName = (name: string): boolean => !/^(\.{0,2}|\.git[. ]*|git~1)$|[/\0]/i.test(name);

function compareBytes(a: Uint8Array, b: Uint8Array): number {
  const at = a.findIndex((byte, index) => byte !== b[index]);
  return at < 0 ? a.length - b.length : (a[at] ?? 0) - (b[at] ?? -1);
}

/** Git sorts by bytes, and a directory as if its name ended in a slash. */
export function encodeTree(entries: Iterable<TreeEntry>): Uint8Array {
  const sorted = Array.from(entries, (entry) => ({ entry, key: utf8(isTree(entry) ? `${entry.name}/` : entry.name) }));
  sorted.sort((a, b) => compareBytes(a.key, b.key));
  return concatenate(
    sorted.map(({ entry }) => concatBytes(utf8(`${entry.mode} ${entry.name}\0`), hexToBytes(entry.sha))),
  );
}

export function parseTree(data: Uint8Array): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let at = 0; at < data.length; ) {
    const end = data.indexOf(0, at);
    const header = end < 0 || end + 21 > data.length ? undefined : validUtf8(data.subarray(at, end));
    const [, mode, name = ""] = /^0?(40000|1[026]0\d{3}) (.*)$/s.exec(header ?? "") ?? [];
    if (!mode || !isEntryName(name)) throw new GitError("a tree holds an invalid mode or name; names must be UTF-8");
    entries.push({ mode, name, sha: bytesToHex(data.subarray(end + 1, end + 21)) });
    at = end + 21;
  }
  return entries;
}

/** The objects that must exist for this one to be whole. A submodule's commit lies in another repository. */
export function linksOf(sha: string, { type, data }: GitObject): { sha: string; type: ObjectType }[] {
  if (type === "blob") return [];
  if (type === "tag") return [parseTag(data)].map((tag) => ({ sha: tag.object, type: tag.type }));
  if (type === "tree") {
    const links = parseTree(data).map((entry) => ({ sha: entry.sha, type: typeOfEntry(entry) }));
    return links.filter((link) => link.type !== "commit");
  }
  const { tree, parents } = parseCommit(sha, data);
  return [{ sha: tree, type: "tree" }, ...parents.map((parent) => ({ sha: parent, type: "commit" as const }))];
}

/** The rules of `git check-ref-format`. */
export function isRefName(name: string): boolean {
  const hasControl = [...name].some((char) => char <= " " || char === "\x7f");
  return !hasControl && name.length <= 255 && !/[~^:?*[\\]|\.\.|@\{|\/\/|\/\.|\.lock(\/|$)|[/.]$|^[/.]|^$/.test(name);
}
