import type { Context } from "../../../world/index.ts";
import { SELF } from "../../../world/index.ts";
import { atLeast, enter, findRepo } from "../api/access.ts";
import { type RepoContext, sameName } from "../api/context.ts";
import { lastOfEach } from "../api/lists.ts";
import { type Issue, isPull } from "../records/index.ts";
import { commentsOf } from "./comments.ts";
import { findIssue, logEvent, setState } from "./issue-changes.ts";
import { homeOf } from "./issue-views.ts";
import { eventsOf } from "./timeline.ts";

/** `#12`, `GH-12`, `owner/repo#12`, or an issue's address. */
const REFERENCE = String.raw`(?:(?<![\w/&])(?:#|GH-)|(?<![\w./-])(?:(?:${SELF}|https?://github\.(?:com|localhost))/)?([\w-]{1,39}/[\w.-]{1,100})(?:#|/(?:issues|pull)/))(\d{1,9})\b`;
const MENTIONS = new RegExp(REFERENCE, "gi");
const CLOSINGS = new RegExp(String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+${REFERENCE}`, "gi");
const MOST_REFERENCES = 50;

/** Nothing in code or in an HTML comment counts, such as a template's "Fixes #123". */
function prose(text: string): string {
  return text.replace(/```[\s\S]*?(```|$)|<!--[\s\S]*?(-->|$)|`[^`\n]*`/g, " ");
}

function referenced(context: RepoContext, pattern: RegExp, text: string | null): Issue[] {
  const found = [...prose(context.conceal(text ?? "")).matchAll(pattern)]
    .slice(0, MOST_REFERENCES)
    .flatMap(([, fullName, number]) => {
      const repo = fullName ? findRepo(context, fullName) : context.repo;
      return (repo && findIssue(repo === context.repo ? context : enter(context, repo), Number(number))) ?? [];
    });
  return lastOfEach(found, ({ id }) => id);
}

export const closedBy = (context: RepoContext, text: string | null): Issue[] =>
  referenced(context, CLOSINGS, text).filter((issue) => !isPull(issue));

/** For a commit that reached the default branch, or a pull request that was merged into it. */
export function closeByKeywords(context: RepoContext, text: string | null, commit: string | null): void {
  for (const issue of closedBy(context, text)) {
    const home = homeOf(context, issue);
    if (atLeast(home.role, "triage") && !home.repo.archived && issue.state === "open")
      setState(home, issue, "closed", "completed", commit);
  }
}

/** Notes, on each issue that the text mentions, that `source` mentioned it. */
export function crossReference(context: RepoContext, source: Issue, text: string | null): void {
  for (const issue of referenced(context, MENTIONS, text)) {
    const home = homeOf(context, issue);
    if (issue.id !== source.id && !eventsOf(home, issue).some(({ _source }) => _source === source.id))
      logEvent(home, issue, "cross-referenced", {}, { _source: source.id });
  }
}

/** Notes a pushed commit on each issue of its repository that its message mentions. */
export function referenceCommit(context: RepoContext, sha: string, message: string): void {
  for (const issue of referenced(context, MENTIONS, message)) {
    if (issue._repo === context.repo.id && !eventsOf(context, issue).some(({ commit_id }) => commit_id === sha))
      logEvent(context, issue, "referenced", {}, { commit_id: sha });
  }
}

export function mentions(context: Context, issue: Issue, login: string): boolean {
  const texts = [issue.body ?? "", ...commentsOf(context, issue).map(({ body }) => body)];
  return texts.some((text) =>
    prose(text)
      .match(/(?<!\w)@[\w-]+/g)
      ?.some((mention) => sameName(mention, `@${login}`)),
  );
}
