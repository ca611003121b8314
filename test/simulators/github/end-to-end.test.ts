import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Webhooks } from "@octokit/webhooks";
import { expect, test } from "vitest";
import { newGitHub, newShell, pluck, refusal } from "../../support/github.ts";
import { newReceiver } from "../../support/receiver.ts";

const edit = (folder, path, from, to) =>
  writeFileSync(join(folder, path), readFileSync(join(folder, path), "utf8").replace(from, to));

test("an agent goes from an issue to a merged pull request, past branch protection", async () => {
  const { world, api, client, tokenOf, remote, read } = await newGitHub({
    preset: "company",
    repo: "billing",
    auth: "strict",
  });
  const receiver = await newReceiver();
  const { secret } = await world.webhooks.add({
    service: "github",
    url: receiver.url,
    events: ["push", "pull_request", "issues"],
  });
  const { git, tryGit, folder } = newShell();

  await git("clone", remote(), ".");
  await git("switch", "-c", "round-tax");
  edit(folder, "src/invoices.js", "Math.floor", "Math.ceil");
  await git("commit", "-am", "Round tax");
  expect((await tryGit("push", "origin", "HEAD:main")).stderr).toMatch(
    /GH006[\s\S]*must be made through a pull request/,
  );
  await git("push", "origin", "HEAD");
  const { number: pull_number } = await api.pulls.create({
    head: "round-tax",
    base: "main",
    title: "Round tax",
    body: "Fixes #3",
  });
  edit(folder, "src/invoices.js", "Math.ceil", "Math.round");
  await git("commit", "-am", "Round to the nearest cent");
  await git("push", "origin", "HEAD");
  expect(await api.pulls.get({ pull_number })).toMatchObject({
    head: { sha: await git("rev-parse", "HEAD") },
    commits: 2,
    changed_files: 1,
    mergeable_state: "blocked",
  });

  expect(await refusal(api.pulls.merge({ pull_number }))).toMatch(/^405 .*At least 1 approving review/);
  expect(await refusal(api.pulls.createReview({ pull_number, event: "APPROVE" }))).toMatch(
    /^422 .*your own pull request/,
  );
  await client(await tokenOf("priya")).pulls.createReview({ pull_number, event: "APPROVE" });
  expect(await refusal(api.pulls.merge({ pull_number }))).toMatch(/^405 .*Required status check \\"test\\" is pending/);
  await world.act("github", "finish_workflow_run", { repository: "fernhill/billing" });
  const { sha } = await api.pulls.merge({ pull_number });

  expect(await api.issues.get({ issue_number: 3 })).toMatchObject({ state: "closed", state_reason: "completed" });
  expect(await read("src/invoices.js")).toContain("Math.round");
  await git("fetch");
  expect(await git("rev-parse", "origin/main", "origin/main^2")).toBe(`${sha}\n${await git("rev-parse", "HEAD")}`);
  expect(await tryGit("fsck", "--strict", "--full")).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(await world.records("github", "pull_requests")).toContainEqual(
    expect.objectContaining({ repository: "fernhill/billing", title: "Round tax", state: "closed", merged: true }),
  );

  await world.settle();
  const [webhooks, heard] = [new Webhooks({ secret }), []];
  webhooks.onAny(({ name, payload }) => heard.push([name, payload.action ?? payload.ref].join(" ")));
  for (const { headers, body } of receiver.deliveries) {
    await webhooks.verifyAndReceive({
      id: headers["x-github-delivery"],
      name: headers["x-github-event"],
      signature: headers["x-hub-signature-256"],
      payload: body,
    });
  }
  const pushed = "push refs/heads/round-tax";
  expect(heard).toEqual([
    pushed,
    "pull_request opened",
    pushed,
    "pull_request synchronize",
    "push refs/heads/main",
    "pull_request closed",
    "issues closed",
  ]);
  expect(receiver.deliveries[0].json()).toMatchObject({
    created: true,
    commits: [{ modified: ["src/invoices.js"], author: { username: "maya" } }],
    installation: { id: expect.any(Number) },
  });
});

test("a conflicting pull request is refused by every method, and main is intact", async () => {
  const { api, write, openPull, tip, remote } = await newGitHub();
  await write("main", "config.txt", "a\nb\nc\n");
  const pull = await openPull("theirs", "config.txt", "a\ntheirs\nc\n");
  await write("main", "kept.txt", "kept\n");
  expect((await api.pulls.get(pull)).mergeable).toBe(true);
  const main = await write("main", "config.txt", "a\nours\nc\n");

  expect(await api.pulls.get(pull)).toMatchObject({ mergeable: false, rebaseable: false, mergeable_state: "dirty" });
  for (const merge_method of ["merge", "squash", "rebase"])
    expect(await refusal(api.pulls.merge({ ...pull, merge_method }))).toMatch(/^405 .*not mergeable/);
  expect(await refusal(api.pulls.updateBranch(pull))).toMatch(/^422 .*merge conflict/);
  expect(await refusal(api.repos.merge({ base: "main", head: "theirs" }))).toMatch(/^409 .*Merge conflict/);
  expect(await tip()).toBe(main);

  const { git, tryGit } = newShell();
  await git("clone", remote(), ".");
  expect(await git("show", "main:config.txt", "main:kept.txt")).toBe("a\nours\nc\nkept");
  expect((await tryGit("merge", "origin/theirs")).stdout).toContain("CONFLICT (content)");
  await git("commit", "-am", "Resolve");
  await git("push");
  expect(await api.pulls.get(pull)).toMatchObject({ merged: true, merge_commit_sha: await tip() });
});

test("the company's code runs, and its stories are unfinished", async () => {
  const { api, remote } = await newGitHub({ preset: "company", repo: "billing" });
  expect(pluck(await api.repos.listForOrg(), "name")).toEqual(["billing", "webapp", "handbook"]);
  expect(pluck(await api.orgs.listMembers(), "login")).toEqual([
    "felix",
    "hana",
    "jonas",
    "leo",
    "maya",
    "noor",
    "priya",
    "tomas",
  ]);
  expect(await api.issues.get({ issue_number: 1 })).toMatchObject({
    state: "open",
    user: { login: "hana" },
    assignee: { login: "jonas" },
  });
  expect(await api.pulls.get({ pull_number: 2 })).toMatchObject({
    state: "open",
    mergeable_state: "blocked",
    requested_reviewers: [{ login: "priya" }],
  });
  expect(await api.issues.get({ repo: "webapp", issue_number: 1 })).toMatchObject({ state: "closed" });

  const { git, succeed } = newShell();
  await git("clone", remote(), ".");
  await git("fetch", "origin", "pull/2/merge");
  await git("checkout", "FETCH_HEAD");
  expect(await succeed(process.execPath, ["--test", "--test-reporter=tap"])).toContain("# pass 2");
});

test("the preset's waiting pull request merges after a review, and a grader sees it", async () => {
  const { world, api, client, tokenOf } = await newGitHub({ preset: "company", repo: "billing" });
  const changed = (collection, where) => ({ change: "changed", service: "github", collection, where });
  const assertions = [
    changed("pull_requests", { number: 2, merged: true }),
    changed("issues", { repository: "fernhill/billing", "user.login": "hana", state: "closed" }),
  ];
  expect((await world.check({ assertions })).passed).toBe(false);
  await client(await tokenOf("priya")).pulls.createReview({ pull_number: 2, event: "APPROVE" });
  await api.pulls.merge({ pull_number: 2 });
  expect((await world.check({ assertions })).passed).toBe(true);
});
