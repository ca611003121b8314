import { fromUtf8, type Operation, type Result, validUtf8 } from "../../../world/index.ts";
import { pick } from "../../kit/fields.ts";
import { extensionOf } from "../../kit/media-types.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { enter, repoById, visibleRepos } from "../api/access.ts";
import { requireSignIn, tokenIn } from "../api/auth.ts";
import { type Call, type RepoContext, type Schemas, sameName } from "../api/context.ts";
import { fail, notFound } from "../api/errors.ts";
import { lastOfEach, listOf, pagingOf } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { direction, integer, name, optional, type Params, paging, text } from "../api/params.ts";
import { accepts } from "../api/replies.ts";
import { inRange, type Searchable, search } from "../api/search-query.ts";
import { parseSearch, termsIn } from "../api/search-syntax.ts";
import { log } from "../git/history.ts";
import type { Commit } from "../git/objects.ts";
import { baseName, filesUnder, type PathEntry } from "../git/trees.ts";
import { labelsOf } from "../queries/issues.ts";
import { languageOf } from "../queries/languages.ts";
import { accountOf, resolve } from "../queries/refs.ts";
import { type Hit, homesFor, MOST_RESULTS, searchIssues, whereabouts } from "../queries/search.ts";
import { searchAccounts, searchRepositories } from "../queries/search-owners.ts";
import type { Label } from "../records/index.ts";
import { commitView, entryView } from "../views/git.ts";
import { issueView, labelView } from "../views/issues.ts";
import { userView } from "../views/people.ts";
import { listedRepo, repoSummary } from "../views/repositories.ts";

const searching = { q: text.max(8000).trim().min(1), ...paging, ...optional({ sort: name, order: direction }) };
type Searching = Params<typeof searching>;

function results<T, View>(context: Call, hits: T[], view: (hit: T) => View, more: object = {}): Result {
  const { limit, page } = pagingOf(context);
  // Code search refuses the page that would pass the limit, and the others the page that starts past it.
  if ((context.request.path === "/search/code" ? page * limit : (page - 1) * limit + 1) > MOST_RESULTS)
    fail(422, `Only the first ${MOST_RESULTS} search results are available`);
  return listOf(context, hits.slice(0, MOST_RESULTS), (_, hit) => ({ ...view(hit), score: 1 }), "items", {
    total_count: hits.length,
    incomplete_results: false,
    ...more,
  });
}

/** Code and commits are sought on default branches. */
function onDefaultBranches<T>(
  context: Call,
  query: string,
  find: (home: RepoContext, tip: Commit) => Iterable<T>,
): (Hit & { found: T })[] {
  return homesFor(context, query).flatMap((home) => {
    const tip = resolve(home);
    return tip ? Array.from(find(home, tip), (found) => ({ home, found })) : [];
  });
}

/** The first two lines that hold a word of the query, which is all that gh shows of a result. */
function textMatches(content: string, query: string, object_url: string): Schemas["search-result-text-matches"] {
  const words = termsIn(parseSearch(query)).flatMap(({ key, value }) => (key || !value ? [] : value.toLowerCase()));
  const fragments = content.split("\n").map((fragment) => {
    const found = words
      .map((word) => [fragment.toLowerCase().indexOf(word), word.length] as const)
      .filter(([at]) => at >= 0);
    const matches = found.map(([at, length]) => ({
      text: fragment.slice(at, at + length),
      indices: [at, at + length],
    }));
    return { object_url, object_type: "FileContent", property: "content", fragment, matches };
  });
  return fragments.filter(({ matches }) => matches.length > 0).slice(0, 2);
}

function searchCode(context: Call, { q }: Searching): Result {
  requireSignIn(context);
  const kind: Searchable<Hit & { found: PathEntry }> = {
    qualifiers: {
      ...whereabouts(context),
      language: ({ found }, value) => sameName(languageOf(found.path) ?? "", value),
      path: ({ found }, value) =>
        value === "/" ? !found.path.includes("/") : found.path.startsWith(value.replace(/^\//, "")),
      filename: ({ found }, value) => baseName(found.path).toLowerCase().includes(value.toLowerCase()),
      extension: ({ found }, value) => sameName(extensionOf(baseName(found.path)), value.replace(/^\./, "")),
    },
    texts: {
      file: ({ home, found }) => validUtf8(home.git.read(found.sha).data) ?? "",
      path: ({ found }) => found.path,
    },
    usual: ["file"],
    partial: true,
    sorts: {},
  };
  return results(
    context,
    search(
      context,
      kind,
      onDefaultBranches(context, q, ({ git }, tip) => filesUnder(git, tip.tree)),
      q,
      undefined,
      "asc",
    ),
    ({ home, found }) => {
      const { name: file, path, sha, url, git_url, html_url } = entryView(home, home.repo.default_branch, found);
      const text_matches = accepts(context, "text-match")
        ? textMatches(fromUtf8(home.git.read(sha).data), q, url)
        : undefined;
      return { name: file, path, sha, url, git_url, html_url, repository: repoSummary(home.repo), text_matches };
    },
  );
}

function searchCommits(context: Call, { q, sort = "committer-date", order }: Searching): Result {
  const kind: Searchable<Hit & { found: Commit }> = {
    qualifiers: {
      ...whereabouts(context),
      hash: ({ found }, value) => found.sha.startsWith(value),
      merge: ({ found }, value) => String(found.parents.length > 1) === value,
    },
    texts: { message: ({ found }) => found.message },
    sorts: {},
  };
  for (const part of ["author", "committer"] as const) {
    kind.qualifiers[part] = ({ found }, login) => sameName(accountOf(context, found[part])?.login ?? "", login);
    kind.qualifiers[`${part}-email`] = ({ found }, email) => sameName(found[part].email, email);
    kind.qualifiers[`${part}-date`] = ({ found }, range) => inRange(range, timestamp(found[part].time * 1000));
    kind.sorts[`${part}-date`] = ({ found }) => found[part].time;
  }
  const hits = search(
    context,
    kind,
    onDefaultBranches(context, q, ({ git }, tip) => log(git, [tip.sha])),
    q,
    sort,
    order,
  );
  return results(context, hits, ({ home, found }) => ({
    ...commitView(home, found),
    repository: repoSummary(home.repo),
  }));
}

/** A fine-grained token, or the App's for a user, must say whether it seeks issues or pull requests. */
function ofOneKind(context: Call, query: string): string {
  const mustChoose = context.throughApp || tokenIn(context.request)?.startsWith("github_pat_");
  return mustChoose && !/\b(is|type):(issue|pr|pull-request)\b/.test(query)
    ? fail(422, "Query must include 'is:issue' or 'is:pull-request'")
    : query;
}

export const searchOperations: Operation[] = [
  operation(
    "search.issuesAndPullRequests",
    "GET /search/issues",
    { params: searching },
    (context, { q, sort, order }) =>
      results(
        context,
        searchIssues(context, ofOneKind(context, q), sort, order),
        ({ home, issue }) => ({
          ...issueView(home, issue),
          closed_by: undefined,
        }),
        { search_type: "lexical" },
      ),
  ),
  operation("search.repos", "GET /search/repositories", { params: searching }, (context, { q, sort, order }) =>
    results(context, searchRepositories(context, q, sort, order), ({ home }) => listedRepo(context, home.repo)),
  ),
  operation(
    "search.topics",
    "GET /search/topics",
    { summary: "Searches the topics that repositories have", params: { q: searching.q, ...paging } },
    (context, { q }) => {
      const topics = lastOfEach(
        visibleRepos(context).flatMap((repo) => repo.topics.map((topic) => ({ topic, repo }))),
        ({ topic }) => topic,
      );
      const kind: Searchable<(typeof topics)[number]> = {
        qualifiers: {},
        texts: { name: ({ topic }) => topic },
        partial: true,
        sorts: {},
      };
      const blank = {
        display_name: null,
        short_description: null,
        description: null,
        created_by: null,
        released: null,
        featured: false,
        curated: false,
      };
      return results(context, search(context, kind, topics, q), ({ topic, repo }) => ({
        name: topic,
        ...blank,
        ...pick(repo, "created_at", "updated_at"),
      }));
    },
  ),
  operation("search.code", "GET /search/code", { params: searching }, searchCode),
  operation("search.commits", "GET /search/commits", { params: searching }, searchCommits),
  operation("search.users", "GET /search/users", { params: searching }, (context, { q, sort, order }) =>
    results(context, searchAccounts(context, q, sort, order), userView),
  ),
  operation(
    "search.labels",
    "GET /search/labels",
    { params: { ...searching, repository_id: integer } },
    (context, { q, sort, order, repository_id }) => {
      const kind: Searchable<Label> = {
        qualifiers: {},
        texts: { name: (label) => label.name, description: (label) => label.description ?? "" },
        partial: true,
        sorts: { created: ({ id }) => id },
      };
      return results(
        context,
        search(context, kind, labelsOf(enter(context, repoById(context, repository_id) ?? notFound())), q, sort, order),
        (label) => labelView(context, label),
      );
    },
  ),
];
