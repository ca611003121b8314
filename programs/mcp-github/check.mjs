import assert from "node:assert/strict";
import { github } from "../support/github.mjs";
import { stdio, toolsOf } from "../support/mcp.mjs";
import { theRecord, world } from "../support/world.mjs";

process.env.GITHUB_PERSONAL_ACCESS_TOKEN = process.env.GITHUB_TOKEN;
const { use, finish } = await toolsOf(stdio("mcp-server-github"));

const { owner } = await use("create_repository", { name: "zoo", description: "Animals" });
const inZoo = (tool, input) => use(tool, { owner: owner.login, repo: "zoo", ...input });
const zoo = `/repos/${owner.login}/zoo`;
// The server passes its `autoInit` on under that name, which GitHub ignores, so the first commit is made here.
await inZoo("create_or_update_file", { branch: "main", message: "Start", path: "README.md", content: "# Zoo\n" });

const { number: issue_number } = await inZoo("create_issue", { title: "No zebra", body: "Add one", labels: ["bug"] });
await inZoo("update_issue", { issue_number, title: "No okapi", assignees: [owner.login] });
await inZoo("add_issue_comment", { issue_number, body: "On it" });
assert.equal((await inZoo("get_issue", { issue_number })).comments, 1);
assert.equal((await inZoo("list_issues", { labels: ["bug"] })).length, 1);

const branch = "okapi";
await inZoo("create_branch", { branch });
await inZoo("push_files", { branch, message: "Add", files: [{ path: "animals/okapi.txt", content: "stripes\n" }] });
await inZoo("create_or_update_file", { branch, message: "Describe", path: "animals/okapi.txt", content: "okapi é\n" });
await inZoo("create_or_update_file", { branch: "main", message: "Open", path: "hours.txt", content: "9 to 5\n" });

const pull = await inZoo("create_pull_request", { title: "Okapi", head: branch, base: "main", body: "Fixes #1" });
const inPull = (tool, input) => inZoo(tool, { pull_number: pull.number, ...input });
await inPull("update_pull_request_branch", { expected_head_sha: pull.head.sha });
assert.equal((await inZoo("get_file_contents", { path: "hours.txt", branch })).content, "9 to 5\n");
const { head } = await inPull("get_pull_request");
await github("POST", `${zoo}/statuses/${head.sha}`, { state: "success", context: "ci" });
assert.equal((await inPull("get_pull_request_status")).state, "success");
const [{ filename: path }] = await inPull("get_pull_request_files");
await inPull("create_pull_request_review", {
  event: "COMMENT",
  body: "Fine",
  comments: [{ path, line: 1, body: "é?" }],
});
assert.equal((await inPull("get_pull_request_comments"))[0].body, "é?");
assert.equal((await inPull("get_pull_request_reviews"))[0].state, "COMMENTED");
assert.equal((await inZoo("list_pull_requests", { state: "open" })).length, 1);
const { sha } = await inPull("merge_pull_request", { merge_method: "squash" });
assert.equal((await inZoo("list_commits"))[0].sha, sha);
assert.equal((await inZoo("get_file_contents", { path })).content, "okapi é\n");

await inZoo("fork_repository", { organization: "fernhill" });
const inRepository = `okapi repo:${owner.login}/zoo`;
assert.equal((await use("search_code", { q: inRepository })).items[0].path, path);
assert.equal((await use("search_issues", { q: `${inRepository} is:issue` })).total_count, 1);
assert.equal((await use("search_repositories", { query: "zoo" })).items[0].description, "Animals");
assert.equal((await use("search_users", { q: "leo" })).items[0].login, "leo");

await theRecord("github", "issues", { title: "No okapi", state: "closed" });
await theRecord("github", "repositories", { name: "zoo", fork: true });
assert.equal((await github("GET", `${zoo}/pulls/${pull.number}`)).merge_commit_sha, sha);
assert.deepEqual(
  (await world.calls()).flatMap(({ unsupported }) => unsupported),
  [],
);
await finish("26 of 26");
