import { z } from "zod";
import { isRecord, type ToolApi, type VendorTool } from "../../../world/index.ts";
import { type Fields, listAt, pick } from "../../kit/vendor-tools.ts";
import { direction, fieldsAmong, name, onlyFields, pageOf, paging, reading, text } from "./arguments.ts";
import { commitView, repositoryView, userView, view, whole, withProseSanitized } from "./views.ts";

const common = { query: name.describe("Words and qualifiers, as on GitHub"), order: direction, ...paging };
const sortedBy = (known: string): z.ZodOptional<z.ZodEnum<Record<string, string>>> =>
  z.enum(known.split(" ")).optional();

interface Search {
  query: string;
  page: number;
  perPage: number;
  fields?: string[] | undefined;
}

async function search(api: ToolApi, kind: string, input: Search, show = whole): Promise<Fields> {
  const params = { q: input.query, ...pick(input, "sort order"), ...pageOf(input) };
  const headers = kind === "code" ? { accept: "application/vnd.github.v3.text-match+json" } : undefined;
  const { json: found } = await api.send(`GET /search/${kind}`, params, headers && { headers });
  return {
    ...pick(found, "total_count incomplete_results search_type"),
    items: onlyFields(listAt(found, "items").map(show), input.fields),
  };
}

const threadSearch = (toolName: string, description: string, kind: "issue" | "pr"): VendorTool =>
  reading(
    toolName,
    description,
    {
      ...common,
      owner: text,
      repo: text,
      sort: sortedBy(
        "comments reactions reactions-+1 reactions--1 reactions-smile reactions-thinking_face reactions-heart reactions-tada interactions created updated",
      ),
      fields: fieldsAmong(
        `number title body state state_reason draft locked html_url user author_association labels assignee assignees milestone comments reactions created_at updated_at closed_at closed_by repository_url pull_request${kind === "issue" ? " type field_values" : ""}`,
      ),
    },
    (api, { owner, repo, query, ...input }) => {
      const terms = query.split(/\s+/);
      const scope = owner && repo && !terms.some((term) => term.startsWith("repo:")) ? `repo:${owner}/${repo} ` : "";
      return search(
        api,
        "issues",
        {
          ...input,
          query: `${scope}${terms.includes(`is:${kind}`) ? "" : `is:${kind} `}${query}`,
        },
        (thread) => whole(isRecord(thread) ? withProseSanitized(thread) : thread),
      );
    },
  );

export const searchTools = [
  threadSearch("search_issues", "Finds issues.", "issue"),
  threadSearch("search_pull_requests", "Finds pull requests.", "pr"),

  reading(
    "search_code",
    "Finds files by the text in them.",
    { ...common, sort: text, fields: fieldsAmong("name path sha repository text_matches") },
    (api, input) =>
      search(api, "code", input, (file) => view(file, "name path sha repository:repository.full_name", "text_matches")),
  ),

  reading(
    "search_commits",
    "Finds commits by message, author or date.",
    { ...common, sort: sortedBy("author-date committer-date") },
    (api, input) =>
      search(api, "commits", input, (commit) => ({
        ...commitView(commit),
        repository: view(
          commit,
          "full_name:repository.full_name",
          "html_url:repository.html_url private:repository.private",
        ),
      })),
  ),

  reading(
    "search_repositories",
    "Finds repositories by name, description or topic.",
    { ...common, sort: sortedBy("stars forks help-wanted-issues updated"), minimal_output: z.boolean().default(true) },
    (api, input) => search(api, "repositories", input, input.minimal_output ? repositoryView : undefined),
  ),

  reading(
    "search_users",
    "Finds people by login, name or email.",
    { ...common, sort: sortedBy("followers repositories joined") },
    (api, input) =>
      search(
        api,
        "users",
        { ...input, query: /\btype:/.test(input.query) ? input.query : `type:user ${input.query}` },
        userView,
      ),
  ),
];
