import { z } from "zod";
import { valueAt } from "../../../world/index.ts";
import { filled, listAt, pick, route, textAt } from "../../kit/vendor-tools.ts";
import {
  fieldsAmong,
  flag,
  inRepository,
  name,
  nested,
  onlyFields,
  pageOf,
  paging,
  reading,
  repositoryPath,
  text,
  writing,
} from "./arguments.ts";
import { commitView, fileView, releaseView, whole, written } from "./views.ts";

const paged = { ...inRepository, ...paging };

/** 0 if a Link header has no such page. */
const linkedPage = (link: string, rel: string): number =>
  Number(/[?&]page=(\d+)/.exec(link.split(",").find((part) => part.includes(`rel="${rel}"`)) ?? "")?.[1] ?? 0);

export const repositoryTools = [
  writing(
    "create_repository",
    "Creates a repository, of your own or in an organization. It is private unless told otherwise.",
    { name, description: text, organization: text, private: z.boolean().default(true), autoInit: flag },
    async (api, { organization, autoInit, ...fields }) =>
      written(
        await api.call(organization ? route`POST /orgs/${organization}/repos` : "POST /user/repos", {
          ...fields,
          auto_init: autoInit,
        }),
      ),
  ),

  writing(
    "fork_repository",
    "Forks a repository, to your account or an organization.",
    { ...inRepository, organization: text },
    async (api, input) => {
      await api.call(`POST ${repositoryPath(input)}/forks`, pick(input, "organization"));
      return "Fork is in progress";
    },
  ),

  reading("list_branches", "Lists a repository's branches.", paged, async (api, input) =>
    listAt(await api.call(`GET ${repositoryPath(input)}/branches`, pageOf(input))).map((branch) =>
      pick(branch, "name sha:commit.sha protected"),
    ),
  ),

  reading(
    "list_commits",
    "Lists the commits of the default branch, or of the branch, tag or commit in sha.",
    {
      ...paged,
      sha: text,
      author: text,
      path: text,
      since: text,
      until: text,
      fields: fieldsAmong("sha html_url commit author committer"),
    },
    async (api, input) => {
      const filters = filled(pick(input, "sha author path since until"));
      const commits = await api.call(`GET ${repositoryPath(input)}/commits`, { ...filters, ...pageOf(input) });
      return onlyFields(listAt(commits).map(commitView), input.fields);
    },
  ),

  reading(
    "get_commit",
    "Gets a commit, with the files that it changed, and their diffs if asked.",
    { ...paged, sha: name, detail: z.enum(["none", "stats", "full_patch"]).default("stats") },
    async (api, { detail, ...input }) => {
      const commit = await api.call(`GET ${repositoryPath(input)}/commits/${nested(input.sha)}`, pageOf(input));
      if (detail === "none") return commitView(commit);
      const stats = filled(pick(valueAt(commit, "stats"), "additions deletions total"));
      return {
        ...commitView(commit),
        stats,
        files: listAt(commit, "files").map((file) => fileView(file, detail === "full_patch")),
      };
    },
  ),

  reading("list_tags", "Lists a repository's tags.", paged, async (api, input) =>
    listAt(await api.call(`GET ${repositoryPath(input)}/tags`, pageOf(input))).map((tag) =>
      pick(tag, "name sha:commit.sha"),
    ),
  ),

  reading("get_tag", "Gets a tag by name.", { ...inRepository, tag: name }, async (api, input) => {
    const git = `GET ${repositoryPath(input)}/git`;
    const ref = await api.call(`${git}/ref/tags/${nested(input.tag)}`);
    return valueAt(ref, "object.type") === "tag" ? api.call(`${git}/tags/${textAt(ref, "object.sha")}`) : ref;
  }),

  reading(
    "list_releases",
    "Lists a repository's releases.",
    { ...paged, fields: fieldsAmong("id tag_name name body html_url published_at prerelease draft author") },
    async (api, input) =>
      onlyFields(
        listAt(await api.call(`GET ${repositoryPath(input)}/releases`, pageOf(input))).map(releaseView),
        input.fields,
      ),
  ),

  reading("get_latest_release", "Gets the newest published release.", inRepository, (api, input) =>
    api.call(`GET ${repositoryPath(input)}/releases/latest`).then(whole),
  ),

  reading("get_release_by_tag", "Gets the release of a tag.", { ...inRepository, tag: name }, (api, input) =>
    api.call(`GET ${repositoryPath(input)}/releases/tags/${nested(input.tag)}`).then(whole),
  ),

  reading(
    "list_repository_collaborators",
    "Lists who has access to a repository, with their roles.",
    { ...paged, affiliation: z.enum(["outside", "direct", "all"]).optional() },
    async (api, input) => {
      const { json, headers } = await api.send(`GET ${repositoryPath(input)}/collaborators`, {
        ...pick(input, "affiliation"),
        ...pageOf(input),
      });
      const pages = ["next", "prev", "first", "last"].map((rel) => [`${rel}Page`, linkedPage(headers.link ?? "", rel)]);
      return { items: listAt(json).map((user) => pick(user, "login id role_name")), ...Object.fromEntries(pages) };
    },
  ),
];
