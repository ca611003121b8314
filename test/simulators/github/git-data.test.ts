import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { base64, newGitHub, newShell, pluck, refusal } from "../../support/github.ts";

test("objects made through the API have the SHAs that git gives them", async () => {
  const { api, tip, remote } = await newGitHub();
  const [parent, author] = [await tip(), { name: "Ada", email: "ada@example.com", date: "2024-05-01T12:00:00+02:00" }];
  const blob = await api.git.createBlob({ content: "hello\n" });
  expect(blob.sha).toBe("ce013625030ba8dba906f756967f9e9ca394464a");
  const tree = await api.git.createTree({
    base_tree: parent,
    tree: [
      { path: "a/b.txt", mode: "100644", sha: blob.sha },
      { path: "a.sh", mode: "100755", content: "true" },
      { path: "README.md", mode: "100644", sha: null },
    ],
  });
  const commit = await api.git.createCommit({ message: "Add files\n", tree: tree.sha, parents: [parent], author });
  const tag = await api.git.createTag({ tag: "v1", message: "One\n", object: commit.sha, type: "commit" });
  await api.git.updateRef({ ref: "heads/main", sha: commit.sha });
  await api.git.createRef({ ref: "refs/tags/v1", sha: tag.sha });

  expect((await api.git.getBlob({ file_sha: blob.sha })).content).toBe(`${base64("hello\n")}\n`);
  expect(pluck((await api.git.getTree({ tree_sha: "main", recursive: "1" })).tree, "path")).toEqual([
    "a.sh",
    "a",
    "a/b.txt",
  ]);
  expect((await api.git.getCommit({ commit_sha: commit.sha })).author.date).toBe("2024-05-01T10:00:00Z");
  expect((await api.git.getTag({ tag_sha: tag.sha })).object.sha).toBe(commit.sha);
  const { git, succeed, tryGit } = newShell();
  await git("clone", remote(), ".");
  const identity = Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((part) =>
      Object.entries(author).map(([field, value]) => [`GIT_${part}_${field.toUpperCase()}`, value]),
    ),
  );
  expect(
    await succeed("git", ["commit-tree", await git("write-tree"), "-p", parent, "-m", "Add files"], identity),
  ).toBe(`${commit.sha}\n`);
  expect(await tryGit("fsck", "--strict", "--no-dangling")).toMatchObject({ code: 0, stderr: "" });

  expect(await refusal(api.git.updateRef({ ref: "heads/main", sha: parent }))).toMatch(/^422 .*not a fast forward/);
  for (const ref of ["refs/heads/main", "refs/heads/main/x", "refs/heads/a..b", "heads/x"])
    expect(await refusal(api.git.createRef({ ref, sha: parent }))).toMatch(/^422/);
  for (const path of ["../x", ".git/config", "a.sh/x"])
    expect(
      await refusal(api.git.createTree({ base_tree: tree.sha, tree: [{ path, mode: "100644", content: "" }] })),
    ).toMatch(/^422/);
  await api.repos.createInOrg({ name: "other", auto_init: true });
  expect(await refusal(api.git.getCommit({ repo: "other", commit_sha: commit.sha }))).toMatch(/^404/);
  await api.git.deleteRef({ ref: "tags/v1" });
  expect(pluck(await api.git.listMatchingRefs({ ref: "" }), "ref")).toEqual(["refs/heads/main"]);
});

test("a file is changed only by someone who names its current blob", async () => {
  const { api, write } = await newGitHub();
  await write("main", "docs/README.md", "Docs");
  await write("main", "app.py", "print()\n");
  const file = await api.repos.getReadmeInDirectory({ dir: "docs" });
  const change = { path: file.path, message: "m", content: "" };
  expect([await (await fetch(file.download_url)).text(), (await api.repos.getReadme()).path]).toEqual([
    "Docs",
    "README.md",
  ]);
  expect(await refusal(api.repos.createOrUpdateFileContents(change))).toMatch(/^422 .*sha/);
  expect(await refusal(api.repos.createOrUpdateFileContents({ ...change, sha: "0".repeat(40) }))).toMatch(/^409/);
  await api.repos.deleteFile({ ...change, sha: file.sha });
  expect(await refusal(api.repos.getContent({ path: "docs" }))).toMatch(/^404/);
  expect(await api.repos.listLanguages()).toEqual({ Python: 8 });
  expect(
    Object.keys(unzipSync(new Uint8Array(await api.repos.downloadZipballArchive({ ref: "main" })))).join(),
  ).toMatch(/README\.md,.*app\.py$/);
  expect(await api.repos.listCommits({ path: "docs", author: "maya" })).toHaveLength(2);
  expect(await api.repos.listContributors()).toMatchObject([{ login: "maya", contributions: 4 }]);
});

test("branches are compared and merged, and their patches apply", async () => {
  const { api, octokit, write, remote } = await newGitHub();
  await write("topic/x", "a.txt", "1\n");
  const head = await write("topic/x", "a.txt", "1\n2\n");
  await write("main", "b.txt", "b\n");
  expect(await api.repos.compareCommits({ base: "main", head: "topic/x" })).toMatchObject({
    status: "diverged",
    ahead_by: 2,
    behind_by: 1,
    files: [{ filename: "a.txt", status: "added", patch: "@@ -0,0 +1,2 @@\n+1\n+2" }],
  });
  expect((await api.repos.compareCommitsWithBasehead({ basehead: "main...main~1" })).status).toBe("behind");
  const { data } = await octokit.request("GET /repos/fernhill/app/compare/main...topic/x");
  expect(data.total_commits).toBe(2);
  expect(await api.repos.getCommit({ ref: head.slice(0, 7) })).toMatchObject({
    sha: head,
    stats: { additions: 1, deletions: 0 },
  });
  expect(pluck(await api.repos.listBranchesForHeadCommit({ commit_sha: head }), "name")).toEqual(["topic/x"]);

  const patch = await api.repos.compareCommits({ base: "main", head: "topic/x", mediaType: { format: "patch" } });
  const { git, succeed } = newShell();
  await git("clone", remote(), ".");
  await succeed("sh", ["-c", 'printf %s "$0" | git am', patch]);
  expect((await api.repos.merge({ base: "main", head: "topic/x" })).commit.tree.sha).toBe(
    await git("rev-parse", "HEAD^{tree}"),
  );
  expect(await api.repos.merge({ base: "main", head: "topic/x" })).toBe(204);
});

test("a renamed branch takes its pull requests and its place as the default along", async () => {
  const { api, tip, openPull } = await newGitHub();
  const [pull, main] = [await openPull("next", "c.txt", "c"), await tip()];
  await api.repos.renameBranch({ branch: "main", new_name: "release/1" });
  expect((await api.repos.getBranch({ branch: "release/1" })).commit.sha).toBe(main);
  expect(await api.pulls.get(pull)).toMatchObject({
    state: "open",
    base: { ref: "release/1", repo: { default_branch: "release/1" } },
  });
});
