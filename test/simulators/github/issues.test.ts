import { expect, test } from "vitest";
import { newGitHub, pluck, refusal } from "../../support/github.ts";
import { newReceiver } from "../../support/receiver.ts";
import { newMemoryWorld } from "../../support/worlds.ts";

/** One issue is labelled and assigned to Sam. An outsider's issue mentions both. */
async function withTwoIssues(github) {
  const { api, person } = github;
  const [sam, outsider] = [await person("sam", "triage"), await person("out")];
  const one = { issue_number: (await api.issues.create({ title: "One", labels: ["bug"], assignees: ["sam"] })).number };
  const two = await outsider.issues.create({ title: "Two", body: "Like #1, @sam", labels: ["bug"] });
  return { api, sam, outsider, one, two };
}

test("an outsider cannot label an issue, close another's, or comment on a locked one", async () => {
  const { api, outsider, one, two } = await withTwoIssues(await newGitHub());
  expect(two.labels).toEqual([]);
  expect(await refusal(outsider.issues.update({ ...one, state: "closed" }))).toMatch(/^403/);
  await api.issues.lock(one);
  expect(await refusal(outsider.issues.createComment({ ...one, body: "Hi" }))).toMatch(/^403 .*locked/);
});

test("issues are filtered by label, people and state", async () => {
  const { api, sam, one } = await withTwoIssues(await newGitHub());
  const titles = async (filters) => pluck(await api.issues.listForRepo(filters), "title").join();
  expect([
    await titles(),
    await titles({ labels: "BUG" }),
    await titles({ assignee: "none" }),
    await titles({ mentioned: "sam", creator: "out" }),
  ]).toEqual(["Two,One", "One", "Two", "Two"]);
  expect(
    [await sam.issues.list(), await sam.issues.listForOrg(), await sam.issues.listForAuthenticatedUser()].map((list) =>
      pluck(list, "title").join(),
    ),
  ).toEqual(["One", "One", "One"]);
  await api.issues.update({ ...one, title: "First", state: "closed", state_reason: "not_planned" });
  expect([await titles(), await titles({ state: "all", direction: "asc" })]).toEqual(["Two", "First,Two"]);
});

test("only those with access can be assigned", async () => {
  const { api, one } = await withTwoIssues(await newGitHub());
  expect(await refusal(api.issues.create({ title: "x", assignees: ["out"] }))).toMatch(/^422 .*assignees/);
  expect([
    await api.issues.checkUserCanBeAssigned({ assignee: "sam" }),
    await api.issues.checkUserCanBeAssignedToIssue({ ...one, assignee: "sam" }),
  ]).toEqual([204, 204]);
  expect(pluck(await api.issues.listAssignees(), "login")).toEqual(["maya", "sam"]);
  await api.issues.addAssignees({ ...one, assignees: ["maya", "out"] });
  expect(pluck((await api.issues.removeAssignees({ ...one, assignees: ["sam"] })).assignees, "login")).toEqual([
    "maya",
  ]);
});

test("an issue's changes are logged and sent in order", async () => {
  const [github, receiver] = [await newGitHub(), await newReceiver()];
  await github.world.webhooks.add({ service: "github", url: receiver.url, events: ["issues"] });
  const { api, one } = await withTwoIssues(github);
  await api.issues.addAssignees({ ...one, assignees: ["maya", "out"] });
  await api.issues.removeAssignees({ ...one, assignees: ["sam"] });
  await api.issues.lock(one);
  await api.issues.unlock(one);
  await api.issues.update({ ...one, title: "First", state: "closed", state_reason: "not_planned" });

  const events = await api.issues.listEvents(one);
  expect(pluck(events, "event").join()).toBe("labeled,assigned,assigned,unassigned,locked,unlocked,renamed,closed");
  expect((await api.issues.listEventsForTimeline(one))[2]).toMatchObject({
    event: "cross-referenced",
    source: { issue: { number: 2 } },
  });
  expect(await api.issues.getEvent({ event_id: events[7].id })).toEqual((await api.issues.listEventsForRepo())[0]);
  await github.world.settle();
  const payloads = receiver.deliveries.map((delivery) => delivery.json());
  expect(pluck(payloads, "action").join()).toBe(
    "opened,labeled,assigned,opened,assigned,unassigned,locked,unlocked,edited,closed",
  );
  expect([payloads[0].issue.labels[0].name, payloads[8].changes]).toEqual(["bug", { title: { from: "One" } }]);
});

test("labels and milestones stay in step with their issues", async () => {
  const { api } = await newGitHub();
  const { issues } = api;
  const milestone = { milestone_number: (await issues.createMilestone({ title: "v1" })).number };
  const one = { issue_number: (await issues.create({ title: "One", milestone: 1 })).number };
  await issues.createLabel({ name: "area/api", color: "00ff00" });
  expect(await refusal(issues.createLabel({ name: "Area/API" }))).toMatch(
    /^422 .*"resource":"Label","code":"already_exists","field":"name"/,
  );
  await issues.setLabels({ ...one, labels: ["area/api", "bug"] });
  await issues.addLabels({ ...one, labels: ["brand new", "question"] });
  await issues.updateLabel({ name: "area/api", new_name: "api" });
  await issues.deleteLabel({ name: "bug" });
  await issues.removeLabel({ ...one, name: "question" });
  for (const list of [await issues.listLabelsOnIssue(one), await issues.listLabelsForMilestone(milestone)])
    expect(pluck(list, "name")).toEqual(["api", "brand new"]);
  expect([(await issues.getLabel({ name: "brand new" })).color, (await issues.listLabelsForRepo()).length]).toEqual([
    "ededed",
    10,
  ]);
  await issues.removeAllLabels(one);
  expect(await refusal(issues.removeLabel({ ...one, name: "api" }))).toMatch(/^404 .*Label does not exist/);

  await issues.update({ ...one, state: "closed" });
  await issues.updateMilestone({ ...milestone, state: "closed" });
  expect(await issues.getMilestone(milestone)).toMatchObject({
    open_issues: 0,
    closed_issues: 1,
    closed_at: expect.any(String),
  });
  expect(await issues.listMilestones()).toEqual([]);
  await issues.deleteMilestone(milestone);
  expect((await issues.get(one)).milestone).toBeNull();
});

test("comments belong to their authors", async () => {
  const { api, person, tip } = await newGitHub();
  const sam = await person("sam");
  const one = { issue_number: (await api.issues.create({ title: "One" })).number };
  const comment = { comment_id: (await api.issues.createComment({ ...one, body: "First" })).id };
  const { created_at: since } = await sam.issues.createComment({ ...one, body: "Second" });
  expect(pluck(await api.issues.listComments({ ...one, since }), "author_association")).toEqual(["NONE"]);
  expect(await refusal(sam.issues.updateComment({ ...comment, body: "Mine" }))).toMatch(/^403/);
  await api.issues.updateComment({ ...comment, body: "Edited" });
  expect((await api.issues.getComment(comment)).body).toBe("Edited");
  await api.issues.deleteComment(comment);
  expect([pluck(await api.issues.listCommentsForRepo(), "body"), (await api.issues.get(one)).comments]).toEqual([
    ["Second"],
    1,
  ]);

  const commit_sha = await tip();
  const remark = { comment_id: (await sam.repos.createCommitComment({ commit_sha, body: "Why?" })).id };
  await sam.repos.updateCommitComment({ ...remark, body: "I see" });
  expect(await api.repos.listCommentsForCommit({ commit_sha })).toEqual([await api.repos.getCommitComment(remark)]);
  await api.repos.deleteCommitComment(remark);
  expect(await api.repos.listCommitCommentsForRepo()).toEqual([]);
});

test("each person reacts once in each way, to anything", async () => {
  const { api, openPull, tip } = await newGitHub();
  const pull = await openPull("x", "a.txt", "a\n");
  const subjects = {
    Issue: { issue_number: 1 },
    IssueComment: { comment_id: (await api.issues.createComment({ issue_number: 1, body: "a" })).id },
    CommitComment: { comment_id: (await api.repos.createCommitComment({ commit_sha: "main", body: "a" })).id },
    PullRequestReviewComment: {
      comment_id: (
        await api.pulls.createReviewComment({ ...pull, body: "a", commit_id: await tip("x"), path: "a.txt", line: 1 })
      ).id,
    },
    Release: { release_id: (await api.repos.createRelease({ tag_name: "v1" })).id },
  };
  for (const [kind, subject] of Object.entries(subjects)) {
    const react = async (content) => (await api.reactions[`createFor${kind}`]({ ...subject, content })).id;
    const [reaction_id, again] = [await react("heart"), await react("heart"), await react("+1")];
    await api.reactions[`deleteFor${kind.replace("Review", "")}`]({ ...subject, reaction_id });
    expect([again, pluck(await api.reactions[`listFor${kind}`](subject), "content")]).toEqual([reaction_id, ["+1"]]);
  }
  expect((await api.issues.get(subjects.Issue)).reactions).toMatchObject({ total_count: 1, "+1": 1, heart: 0 });
});

test("search honours qualifiers and what the caller may see, and refuses what it does not know", async () => {
  const { api, person } = await newGitHub({ preset: "company", repo: "billing" });
  const found = async (kind, q, field, more) => pluck((await api.search[kind]({ q, ...more })).items, field);
  const numbers = (q) => found("issuesAndPullRequests", `repo:fernhill/webapp ${q}`, "number");
  expect(await numbers("is:issue is:open -label:enhancement")).toEqual([3]);
  expect(await numbers('label:"good first issue",enhancement sort:created-asc')).toEqual([3, 4]);
  expect(await numbers("is:merged review:approved reviewed-by:priya merged:>2000-01-01")).toEqual([2]);
  expect(await numbers("slots in:title no:assignee author:hana comments:0")).toEqual([3]);
  expect(await numbers("author:@me")).toEqual([4]);
  expect(await refusal(numbers("project:a/1"))).toMatch(/^501 .*project:/);
  expect(await refusal(numbers("created:soon"))).toMatch(/^422/);
  expect(await found("repos", "org:fernhill language:javascript book", "name")).toEqual(["webapp"]);
  expect(await found("code", "randomUUID org:fernhill extension:js", "path")).toEqual(["src/charges.js"]);
  expect(await found("commits", "retry author:felix", "repository.name")).toEqual(["billing"]);
  expect(await found("users", "raman type:user", "login")).toEqual(["priya"]);
  expect(await found("labels", "good", "name", { repository_id: (await api.repos.get()).id })).toEqual([
    "good first issue",
  ]);
  expect((await (await person("sam")).search.issuesAndPullRequests({ q: "is:open" })).total_count).toBe(0);
});

test("a body comes as HTML or text on request, and Markdown that is not rendered is refused", async () => {
  const { api } = await newGitHub();
  const body = "Tom & Jerry\r\nrun `a < b_`\n\n\nin snake_case";
  const html =
    '<p dir="auto">Tom &amp; Jerry<br>\nrun <code class="notranslate">a &lt; b_</code></p>\n<p dir="auto">in snake_case</p>';
  const text = "Tom & Jerry\nrun a < b_\nin snake_case";
  const bodies = ({ body, body_html, body_text }) => [body, body_html, body_text];
  const as = (format) => ({ issue_number: 1, mediaType: { format } });
  expect(bodies(await api.issues.create({ title: "One", body, mediaType: { format: "full" } }))).toEqual([
    body,
    html,
    text,
  ]);
  expect(bodies(await api.issues.get(as("html")))).toEqual([undefined, html, undefined]);
  expect(bodies((await api.issues.listForRepo({ mediaType: { format: "text" } }))[0])).toEqual([
    undefined,
    undefined,
    text,
  ]);
  for (const markup of ["**bold**", "- item", "Title\n===", "See #1", "@maya", "<b>", "https://example.com", "_so_"])
    expect(await refusal(api.issues.createComment({ ...as("html"), body: markup }))).toMatch(/^501 .*html media type/);
  expect(await api.issues.listComments({ issue_number: 1 })).toEqual([]);
});

test("an imported issue keeps its dates and comments, and sends no webhook", async () => {
  const { api, octokit, world } = await newGitHub();
  const receiver = await newReceiver();
  await world.webhooks.add({ service: "github", url: receiver.url, events: ["issues", "issue_comment"] });
  const path = "/repos/fernhill/app/import/issues";
  const created_at = "2014-03-16T17:15:42Z";
  const issue = { title: "Old", body: "From Jira", created_at, closed: true, labels: ["bug", "BUG"] };
  const { data: started } = await octokit.request(`POST ${path}`, { issue, comments: [{ body: "Seen", created_at }] });
  await octokit.request(`POST ${path}`, { issue: { ...issue, assignee: "nobody" } });
  expect(started.status).toBe("pending");
  expect(Math.abs(Date.parse(started.created_at) - (await world.clock.now()))).toBeLessThan(5000);
  await world.clock.advance("2s");
  await world.settle();

  expect((await octokit.request(started.url)).data).toMatchObject({
    status: "imported",
    issue_url: expect.stringMatching(/issues\/1$/),
  });
  expect((await octokit.request(path)).data[1]).toMatchObject({ status: "failed", errors: [{ field: "assignee" }] });
  expect(await api.issues.listForRepo({ state: "all" })).toMatchObject([
    { state: "closed", created_at, comments: 1, labels: [{ name: "bug" }] },
  ]);
  expect(await api.issues.listComments({ issue_number: 1 })).toMatchObject([{ body: "Seen", created_at }]);
  expect(receiver.deliveries).toEqual([]);
});

test("a commit that mentions an issue shows in its timeline, once", async () => {
  const { api, write } = await newGitHub();
  await api.issues.create({ title: "One" });
  const commit_id = await write("fix", "a.txt", "a", "Start on #1");
  await api.repos.merge({ base: "main", head: "fix" });
  expect(await api.issues.listEventsForTimeline({ issue_number: 1 })).toMatchObject([
    { event: "referenced", commit_id },
  ]);
});

test("a repository's comments take a direction only with a sort", async () => {
  const { api } = await newGitHub();
  await api.issues.create({ title: "One" });
  for (const body of ["a", "b"]) await api.issues.createComment({ issue_number: 1, body });
  const bodies = async (params) => pluck(await api.issues.listCommentsForRepo(params), "body").join();
  expect([await bodies({ direction: "desc" }), await bodies({ sort: "created", direction: "desc" })]).toEqual([
    "a,b",
    "b,a",
  ]);
});

test("a duplicate's original must be an issue that the caller can see", async () => {
  const { api, person } = await newGitHub();
  await api.repos.createInOrg({ name: "secret", private: true });
  const hidden = await api.issues.create({ repo: "secret", title: "Hidden" });
  const [original, out] = [await api.issues.create({ title: "Original" }), await person("out")];
  const again = { issue_number: (await out.issues.create({ title: "Again" })).number };
  const close = (duplicate_issue_id, state_reason = "duplicate") =>
    out.issues.update({ ...again, state: "closed", state_reason, duplicate_issue_id });
  for (const id of [original.number, hidden.id]) expect(await refusal(close(id))).toMatch(/^422 .*duplicate_issue_id/);
  await close(hidden.id, "completed");
  await out.issues.update({ ...again, state: "open" });
  await close(original.id);
  expect((await close(original.id)).state_reason).toBe("duplicate");
  expect(pluck(await api.issues.listEvents(again), "event").join()).toBe("closed,reopened,closed,marked_as_duplicate");
});

test("what is imported takes its place by date, in every list that is sorted by date", async () => {
  const { api, octokit, world } = await newGitHub();
  await api.issues.create({ title: "New" });
  await api.issues.createComment({ issue_number: 1, body: "new" });
  const created_at = "2014-03-16T17:15:42Z";
  await octokit.request("POST /repos/fernhill/app/import/issues", {
    issue: { title: "Old", body: "b", created_at },
    comments: [{ body: "old", created_at }],
  });
  await world.clock.advance("2s");
  await world.settle();
  for (const filters of [{}, { creator: "maya" }])
    expect(pluck(await api.issues.listForRepo(filters), "title")).toEqual(["New", "Old"]);
  const { repository } = await octokit.graphql(`{ repository(owner: "fernhill", name: "app") {
    issues(first: 2, orderBy: { field: CREATED_AT, direction: DESC }) { nodes { title } } } }`);
  expect(pluck(repository.issues.nodes, "title")).toEqual(["New", "Old"]);
  expect(pluck(await api.issues.listCommentsForRepo(), "body")).toEqual(["new", "old"]);
  expect(pluck(await api.issues.listCommentsForRepo({ sort: "created" }), "body")).toEqual(["old", "new"]);
});

test("a long filtered list pages to its end, with no link to a last page", async () => {
  const { api, octokit } = await newGitHub({ host: newMemoryWorld });
  for (let at = 1; at <= 510; at++) await api.issues.create({ title: "t", labels: at % 10 === 0 ? ["bug"] : [] });
  const bugs = { owner: "fernhill", repo: "app", labels: "bug", per_page: 20 };
  const relations = async (params) =>
    (await octokit.rest.issues.listForRepo({ ...bugs, ...params })).headers.link.match(/(?<=rel=")\w+/g).join();
  expect([await relations(), await relations({ page: 3 }), await relations({ sort: "updated" })]).toEqual([
    "next",
    "prev",
    "next",
  ]);
  expect(pluck(await octokit.paginate(octokit.rest.issues.listForRepo, bugs), "number")).toEqual(
    Array.from({ length: 51 }, (_, at) => 510 - at * 10),
  );
});
