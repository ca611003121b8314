import { expect, test } from "vitest";
import { base64, newGitHub, pluck, refusal } from "../../support/github.ts";

const idOf = async (github, path = "") => (await github.call(`GET ~${path}`)).node_id;

test("auto-merge waits for the required check, and merges as whoever enabled it", async () => {
  const github = await newGitHub();
  const { api, mutate, openPull, protect } = github;
  const pull = await openPull("x", "a.txt", "a\n");
  await api.repos.update({ allow_auto_merge: true });
  await protect({ required_status_checks: { strict: false, contexts: ["test"] } });
  await mutate("enablePullRequestAutoMerge", { pullRequestId: await idOf(github, "/pulls/1"), mergeMethod: "SQUASH" });
  expect(await api.pulls.get(pull)).toMatchObject({ merged: false, auto_merge: { merge_method: "squash" } });
  await (await github.person("sam", "push")).repos.createCommitStatus({ sha: "x", state: "success", context: "test" });
  expect(await api.pulls.get(pull)).toMatchObject({ merged: true, merged_by: { login: "maya" }, auto_merge: null });
});

test("a revert undoes a merge and keeps what came after", async () => {
  const github = await newGitHub();
  const { api, mutate, openPull, write } = github;
  await api.pulls.merge(await openPull("x", "a.txt", "a\n"));
  await write("main", "later.txt", "b\n");
  await mutate("revertPullRequest", { pullRequestId: await idOf(github, "/pulls/1") });
  expect(await api.pulls.listFiles({ pull_number: 2 })).toMatchObject([{ filename: "a.txt", status: "removed" }]);
});

test("a transferred issue takes its comments along and redirects, and a deleted one is gone", async () => {
  const { api, mutate, send } = await newGitHub();
  const [moved, deleted] = [
    await api.issues.create({ title: "a", labels: ["bug"] }),
    await api.issues.create({ title: "b" }),
  ];
  await api.issues.createComment({ issue_number: 1, body: "Hi" });
  await mutate("transferIssue", {
    issueId: moved.node_id,
    repositoryId: (await api.repos.createInOrg({ name: "other" })).node_id,
  });
  await mutate("deleteIssue", { issueId: deleted.node_id });
  expect(await api.issues.listComments({ repo: "other", issue_number: 1 })).toMatchObject([{ body: "Hi" }]);
  expect((await send("GET ~/issues/1")).body).toMatchObject({
    repository_url: expect.stringMatching(/other$/),
    labels: [{ name: "bug" }],
  });
  expect((await send("GET ~/issues/2")).status).toBe(410);
});

test("merging a linked branch closes its issue", async () => {
  const { api, mutate, openPull, tip, select } = await newGitHub();
  await mutate("createLinkedBranch", {
    issueId: (await api.issues.create({ title: "No greeting!" })).node_id,
    oid: await tip(),
  });
  await api.pulls.merge(await openPull("1-no-greeting", "a.txt", "a\n"));
  const { issue } = await select(
    "issue(number: 1) { state timelineItems(last: 1, itemTypes: CLOSED_EVENT) { nodes { ... on ClosedEvent { closer { __typename } } } } }",
  );
  expect(issue).toEqual({ state: "CLOSED", timelineItems: { nodes: [{ closer: { __typename: "PullRequest" } }] } });
});

test("a commit on a branch must name the head that it follows", async () => {
  const { mutate, tip, read } = await newGitHub();
  const input = {
    branch: { repositoryNameWithOwner: "fernhill/app", branchName: "main" },
    expectedHeadOid: await tip(),
    message: { headline: "Greet" },
    fileChanges: { additions: [{ path: "a/b.txt", contents: base64("hello") }], deletions: [{ path: "README.md" }] },
  };
  await mutate("createCommitOnBranch", input);
  expect([await read("a/b.txt"), await refusal(read("README.md"))]).toEqual(["hello", expect.stringMatching(/^404/)]);
  await expect(mutate("createCommitOnBranch", input)).rejects.toMatchObject({ errors: [{ type: "STALE_DATA" }] });
});

test("a protection rule's pattern guards each branch that it matches, and keeps its id when it changes", async () => {
  const github = await newGitHub();
  const { mutate, write, select } = github;
  await write("release/1", "a.txt", "a");
  const input = {
    repositoryId: await idOf(github),
    pattern: "release/*",
    isAdminEnforced: true,
    requiresApprovingReviews: true,
  };
  const { id } = (await mutate("createBranchProtectionRule", input, "branchProtectionRule { id }"))
    .branchProtectionRule;
  expect(await refusal(write("release/1", "a.txt", "b"))).toMatch(/through a pull request/);
  await mutate("updateBranchProtectionRule", { branchProtectionRuleId: id, pattern: "main" });
  await write("release/1", "a.txt", "b");
  expect(
    (await select("defaultBranchRef { branchProtectionRule { id } }")).defaultBranchRef.branchProtectionRule,
  ).toEqual({ id });
});

test("a review is built thread by thread, and others see it once it is submitted", async () => {
  const github = await newGitHub();
  const { api, mutate, openPull } = github;
  const pull = await openPull("x", "a.txt", "a\nb\n");
  const pullRequestId = await idOf(github, "/pulls/1");
  const { thread } = await mutate(
    "addPullRequestReviewThread",
    { pullRequestId, path: "a.txt", line: 2, body: "Why?" },
    "thread { id }",
  );
  expect(await api.pulls.listReviewComments(pull)).toEqual([]);
  await mutate("submitPullRequestReview", { pullRequestId, event: "COMMENT" });
  await mutate("addPullRequestReviewThreadReply", { pullRequestReviewThreadId: thread.id, body: "Because" });
  expect(pluck(await api.pulls.listReviewComments(pull), "body")).toEqual(["Why?", "Because"]);
});

test("a review mutation that names no pull request and no review says so", async () => {
  const { mutate } = await newGitHub();
  await expect(mutate("submitPullRequestReview", { event: "COMMENT" })).rejects.toThrow(/either pullRequestId or/);
});

test("a sub-issue is named by its id or by its page's address", async () => {
  const { api, mutate } = await newGitHub();
  const { node_id: issueId } = await api.issues.create({ title: "parent" });
  const add = (input) => mutate("addSubIssue", { issueId, ...input });
  await add({ subIssueId: (await api.issues.create({ title: "a" })).node_id });
  await add({ subIssueUrl: (await api.issues.create({ title: "b" })).html_url });
  await api.issues.create({ title: "c" });
  await add({ subIssueUrl: "https://github.com/fernhill/app/issues/4" });
  expect(pluck(await api.issues.listSubIssues({ issue_number: 1 }), "title")).toEqual(["a", "b", "c"]);
  await expect(add({ subIssueUrl: "https://github.com/fernhill/app/issues/9" })).rejects.toMatchObject({
    errors: [{ type: "NOT_FOUND" }],
  });
  await expect(add({})).rejects.toThrow(/either subIssueId or subIssueUrl/);
});

test("a mutation's null clears a milestone, and an absent one keeps it", async () => {
  const { api, mutate } = await newGitHub();
  const { node_id: id } = await api.issues.create({
    title: "a",
    milestone: (await api.issues.createMilestone({ title: "M" })).number,
  });
  const milestoneAfter = async (input) =>
    (await mutate("updateIssue", { id, ...input }, "issue { milestone { title } }")).issue.milestone;
  expect([await milestoneAfter({ title: "b" }), await milestoneAfter({ milestoneId: null })]).toEqual([
    { title: "M" },
    null,
  ]);
});
