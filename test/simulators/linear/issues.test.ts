import { LinearClient } from "@linear/sdk";
import { LinearClient as OlderClient } from "linear-sdk-88";
import { expect, test } from "vitest";
import { STORIES } from "../../../simulators/kit/company.ts";
import { each, named, newLinear, refused } from "../../support/linear.ts";

test.each([
  ["104.2.0", LinearClient],
  ["88.3.0", OlderClient],
])("@linear/sdk %s triages the company's inbox", async (_, Client) => {
  const { linear, team, stateId, listen } = await newLinear({ preset: "company" }, Client);
  const events = await listen();
  const inbox = () => team.issues({ filter: { state: { type: { eq: "triage" } } } });
  const [repeat, fresh] = (await inbox()).nodes;
  expect([repeat.identifier, fresh.identifier]).toEqual(["ENG-13", "ENG-12"]);

  const found = await linear.searchIssues("hour clock change", { filter: { id: { neq: repeat.id } } });
  expect(found.nodes.map(({ identifier }) => identifier)).toEqual(["ENG-9"]);
  await linear.createIssueRelation({ issueId: repeat.id, relatedIssueId: found.nodes[0].id, type: "duplicate" });

  const [tomas] = (await linear.users({ filter: { email: { startsWith: "tomas@" } } })).nodes;
  const bug = await named(linear.issueLabels(), "Bug");
  const cycle = await team.activeCycle;
  const project = await named(linear.projects(), "Waitlists");
  await fresh.update({
    priority: 2,
    assigneeId: tomas.id,
    labelIds: [bug.id],
    cycleId: cycle.id,
    projectId: project.id,
  });
  await linear.createComment({ issueId: fresh.id, body: "Accepted" });

  expect((await inbox()).nodes).toEqual([]);
  const accepted = await linear.issue("ENG-12");
  expect(accepted).toMatchObject({ priorityLabel: "High", stateId: stateId("Todo"), triagedAt: expect.any(Date) });
  expect((await accepted.assignee).name).toBe("Tomas Herrera");
  expect(await each(accepted.comments(), "body")).toEqual(["Accepted"]);
  expect(await each(cycle.issues(), "identifier")).toContain("ENG-12");
  expect((await accepted.history()).nodes).toMatchObject([
    { fromStateId: stateId("Triage"), toStateId: stateId("Todo"), toPriority: 2, addedLabelIds: [bug.id] },
  ]);
  expect((await (await linear.issue("ENG-13")).state).type).toBe("duplicate");
  expect((await events()).map(({ type, action }) => `${type} ${action}`)).toEqual([
    "Issue update",
    "Issue update",
    "Comment create",
    "Issue update",
  ]);

  // Each release selects nearly every field of these, and the largest page must stay within the complexity limit.
  const lists = `issues teams users projects cycles comments documents attachments projectUpdates projectMilestones
    issueLabels workflowStates teamMemberships projectStatuses issueRelations`;
  for (const list of lists.split(/\s+/)) {
    expect((await linear[list]({ first: 250 })).nodes.length, list).toBeGreaterThan(0);
  }
  expect((await linear.organization).urlKey).toBe("fernhill");
});

test("the company preset has its stories", async () => {
  const { linear } = await newLinear({ preset: "company" });
  for (const { linearIssue } of Object.values(STORIES)) {
    expect((await linear.issue(linearIssue.identifier)).title).toBe(linearIssue.title);
  }
  const felix = await named(linear.users(), "Felix Brandt");
  expect(await each(felix.assignedIssues(), "identifier")).toEqual(["ENG-8", "ENG-6"]);
  const fixed = await linear.issueVcsBranchSearch(STORIES.doubleCharge.pullRequest.branch);
  expect(await each(fixed.attachments(), "url")).toEqual(["https://github.com/fernhill/billing/pull/2"]);
});

test("an issue's times follow its status, and an update that changes nothing is no update", async () => {
  const { linear, file, stateId } = await newLinear();
  const issue = await file({ title: "Fix the café's <b>menu</b>", dueDate: "2031-02-03" });
  expect(issue).toMatchObject({
    identifier: "ENG-1",
    stateId: stateId("Backlog"),
    dueDate: "2031-02-03",
    branchName: "maya/eng-1-fix-the-cafes-b-menu-b",
    url: "https://linear.app/fernhill/issue/ENG-1/fix-the-cafes-b-menu-b",
  });
  const moveTo = async (name) => {
    const moved = await (await linear.updateIssue("eng-1", { stateId: stateId(name) })).issue;
    return ["startedAt", "completedAt", "canceledAt"].filter((time) => moved[time]).join();
  };
  expect(await moveTo("In Progress")).toBe("startedAt");
  expect(await moveTo("Done")).toBe("startedAt,completedAt");
  expect(await moveTo("Canceled")).toBe("startedAt,canceledAt");
  expect(await moveTo("Todo")).toBe("");
  const { updatedAt } = await linear.issue("ENG-1");
  expect((await (await issue.update({ title: issue.title })).issue).updatedAt).toEqual(updatedAt);
  expect((await linear.issuePriorityValues).map(({ label }) => label)[1]).toBe("Urgent");

  const old = { createdAt: new Date("2020-01-01"), completedAt: new Date("2020-02-01") };
  expect(await file({ ...old, stateId: stateId("Done") })).toMatchObject(old);
  expect(await each(linear.issues(), "identifier")).toEqual(["ENG-1", "ENG-2"]);
});

test("bad input names its cause, and leaves nothing", async () => {
  const { linear, team, file, stateId } = await newLinear();
  const other = await (await linear.createTeam({ name: "Design" })).team;
  for (const [input, message] of [
    [{ title: " " }, "title should not be empty"],
    [{ priority: 5 }, "priority must not be greater than 4"],
    [{ teamId: "ENG" }, "teamId must be a UUID"],
    [{ assigneeId: team.id }, "Could not find referenced User."],
    [{ teamId: other.id, stateId: stateId("Todo") }, "does not belong to the issue's team"],
    [{ stateId: stateId("Duplicate") }, "duplicate relation"],
    [{ createdAt: "P1D" }, "must be in the past"],
    [{ completedAt: "-P1D" }, "needs a completed status"],
  ]) {
    expect(await refused(file(input))).toMatch(new RegExp(`^InvalidInput: .*${message}`));
  }
  expect(await refused(file({ dueDate: "2031-02-30" }))).toMatch(/ISO 8601/);
  const issues = [
    { teamId: team.id, title: "Good" },
    { teamId: team.id, title: "Bad", parentId: "ENG-9" },
  ];
  expect(await refused(linear.createIssueBatch({ issues }))).toMatch("Could not find referenced Issue.");
  const first = await file({ stateId: null, labelIds: null, templateId: null });
  expect(first.identifier).toBe("ENG-1");
  expect(await refused(first.update({ title: null }))).toMatch("title");
  expect(await refused(file({ id: first.id }))).toMatch("already exists");
});

test("sub-issues inherit a project, close with their family, and go to the trash with their parent", async () => {
  const { world, linear, team, file, stateId } = await newLinear();
  const { projectId } = await linear.createProject({ name: "Launch", teamIds: [team.id] });
  const parent = await file({ projectId });
  const child = (title) => ({ teamId: team.id, title, parentId: "ENG-1" });
  const { issues } = await linear.createIssueBatch({ issues: [child("One"), child("Two")] });
  expect(issues.map((issue) => issue.projectId)).toEqual([projectId, projectId]);
  expect(await refused(parent.update({ parentId: "ENG-2" }))).toMatch("its own ancestor");

  await team.update({ autoCloseParentIssues: true, autoCloseChildIssues: true });
  await linear.updateIssueBatch(
    issues.map(({ id }) => id),
    { stateId: stateId("Done") },
  );
  expect((await linear.issue("ENG-1")).stateId).toBe(stateId("Done"));
  await linear.updateIssueBatch([parent.id, issues[0].id], { stateId: stateId("Todo") });
  await parent.update({ stateId: stateId("Canceled") });
  expect(await each(parent.children(), "stateId")).toEqual([stateId("Done"), stateId("Canceled")]);

  expect((await linear.team("ENG")).issueCount).toBe(3);
  await parent.archive();
  expect((await linear.team("ENG")).issueCount).toBe(0);
  expect(await each(linear.issues(), "id")).toEqual([]);
  expect(await each(linear.issues({ includeArchived: true }), "id")).toHaveLength(3);
  await parent.unarchive();
  expect(await each(linear.issues(), "id")).toHaveLength(3);

  await linear.createComment({ issueId: "ENG-2", body: "Soon gone" });
  await linear.deleteIssue("ENG-3", { permanentlyDelete: true });
  expect((await (await parent.delete()).entity).trashed).toBe(true);
  await world.clock.advance("29d");
  expect(await each(linear.issues({ includeArchived: true }), "trashed")).toEqual([true, true]);
  await world.clock.advance("2d");
  expect(await each(linear.issues({ includeArchived: true }), "id")).toEqual([]);
  expect(await each(linear.comments(), "id")).toEqual([]);
});

test("a closed issue is archived after the team's period", async () => {
  const { world, linear, team, file, stateId } = await newLinear();
  await team.update({ autoArchivePeriod: 1 });
  await file({ stateId: stateId("Done") });
  await (await file({ stateId: stateId("Done") })).update({ stateId: stateId("Todo") });
  await world.clock.advance("32d");
  expect(await each(linear.issues(), "identifier")).toEqual(["ENG-2"]);
  expect((await linear.issue("ENG-1")).autoArchivedAt).toBeInstanceOf(Date);
});

test("a move or a new team key gives a new identifier, and the old one still works", async () => {
  const { linear, team, file, stateId } = await newLinear();
  const design = await (await linear.createTeam({ name: "Design", issueEstimationType: "fibonacci" })).team;
  const label = async (name, teamId) => (await linear.createIssueLabel({ name, teamId })).issueLabelId;
  const [ours, theirs, only] = [await label("ui", team.id), await label("ui", design.id), await label("db", team.id)];
  const issue = await file({ stateId: stateId("In Review"), labelIds: [ours, only] });
  await issue.update({ teamId: design.id, estimate: 7 });
  await design.update({ key: "ux" });
  const moved = await linear.issue("ENG-1");
  expect(moved).toMatchObject({
    identifier: "UX-1",
    previousIdentifiers: ["ENG-1", "DES-1"],
    labelIds: [theirs],
    estimate: 8,
  });
  expect((await moved.state).name).toBe("In Progress");
  expect((await file()).identifier).toBe("ENG-2");
});

test("a pair of issues has one relation, and a duplicate closes and reopens", async () => {
  const { linear, file, stateId } = await newLinear();
  const [first, second] = [await file(), await file()];
  const relate = async (issueId, relatedIssueId, type) =>
    (await linear.createIssueRelation({ issueId, relatedIssueId, type })).issueRelationId;
  const having = (name) => each(linear.issues({ filter: { [name]: { eq: true } } }), "identifier");
  expect(await refused(relate("ENG-1", "ENG-1", "blocks"))).toMatch("itself");
  expect(await relate("ENG-1", "ENG-2", "blocks")).toBe(await relate("ENG-1", "ENG-2", "blocks"));
  expect(await having("hasBlockedByRelations")).toEqual(["ENG-2"]);
  await first.update({ stateId: stateId("Done") });
  expect(await having("hasBlockingRelations")).toEqual([]);
  expect(await having("hasRelatedRelations")).toEqual(["ENG-2", "ENG-1"]);

  const id = await relate("ENG-2", "ENG-1", "related");
  await linear.updateIssueRelation(id, { type: "duplicate" });
  expect(await each(linear.issueRelations(), "id")).toEqual([id]);
  expect(await each(first.inverseRelations(), "type")).toEqual(["duplicate"]);
  expect((await (await linear.issueRelation(id)).issue).stateId).toBe(stateId("Duplicate"));
  await linear.deleteIssueRelation(id);
  expect((await linear.issue(second.id)).stateId).toBe(stateId("Backlog"));
});

test("label groups, retirement and deletion", async () => {
  const { linear, team, file } = await newLinear();
  const label = async (input) => (await linear.createIssueLabel(input)).issueLabel;
  const group = await label({ name: "Size", isGroup: true, color: "#111111" });
  const [small, large] = [
    await label({ name: "S", parentId: group.id }),
    await label({ name: "L", parentId: group.id }),
  ];
  expect(small.color).toBe("#111111");
  expect(await refused(label({ name: "bug", teamId: team.id }))).toMatch("already exists");
  const issue = await file({ labelIds: [small.id] });
  expect(await refused(linear.issueAddLabel(issue.id, group.id))).toMatch("label group");
  expect(await refused(linear.issueAddLabel(issue.id, large.id))).toMatch("Only one label");
  await group.update({ groupType: "multiSelect" });
  await linear.issueLabelRetire(group.id);
  expect(await refused(linear.issueAddLabel(issue.id, large.id))).toMatch("retired");
  await linear.issueLabelRestore(group.id);
  await linear.issueAddLabel(issue.id, large.id);
  expect((await (await linear.issueRemoveLabel(issue.id, small.id)).issue).labelIds).toEqual([large.id]);
  await large.delete();
  expect((await linear.issue(issue.id)).labelIds).toEqual([]);
});

test("a thread has one level of replies, is edited by its author, and is resolved", async () => {
  const { linear, act, as } = await newLinear({ preset: "company" });
  const hana = await as("hana");
  const root = await (await linear.createComment({ issueId: "ENG-2", body: "Who takes these?" })).comment;
  const reply = await act("comment", { user: "priya", issue: "ENG-2", body: "I do", parentId: root.id });
  expect(await refused(linear.createComment({ issueId: "ENG-2", parentId: reply.id, body: "x" }))).toMatch(
    "is a reply",
  );
  expect(await refused(linear.createComment({ issueId: "ENG-1", parentId: root.id, body: "x" }))).toMatch("same issue");
  expect(await refused(hana.updateComment(root.id, { body: "Mine" }))).toMatch(/^Forbidden/);
  expect((await (await root.update({ body: "Who?" })).comment).editedAt).toBeInstanceOf(Date);

  await linear.commentResolve(root.id);
  expect((await (await linear.commentUnresolve(root.id)).comment).resolvedAt).toBeUndefined();
  expect(
    (await (await linear.commentResolve(root.id, { resolvingCommentId: reply.id })).comment).resolvingCommentId,
  ).toBe(reply.id);
  await linear.deleteComment(reply.id);
  expect((await linear.comment({ id: root.id })).resolvedAt).toBeUndefined();
});

test("commenting subscribes to an issue, as asking does", async () => {
  const { linear, act } = await newLinear({ preset: "company" });
  const issue = await linear.issue("ENG-2");
  await linear.createComment({ issueId: "ENG-2", body: "Who takes these?" });
  await act("comment", { user: "priya", issue: "ENG-2", body: "I do" });
  await linear.issueSubscribe("ENG-2", { userEmail: "leo@fernhill.example" });
  await linear.issueUnsubscribe("ENG-2");
  expect(await each(issue.subscribers(), "displayName")).toEqual(["leo", "priya"]);
});

test("a reaction is made once, and taken back", async () => {
  const { linear, as } = await newLinear({ preset: "company" });
  const hana = await as("hana");
  const root = await (await linear.createComment({ issueId: "ENG-2", body: "Who takes these?" })).comment;
  const react = async () => (await hana.createReaction({ commentId: root.id, emoji: "eyes" })).reaction;
  const reaction = await react();
  expect((await react()).id).toBe(reaction.id);
  expect((await linear.comment({ hash: root.url.split("#comment-")[1] })).reactionData).toMatchObject([
    { emoji: "eyes" },
  ]);
  await hana.deleteReaction(reaction.id);
  expect((await linear.comment({ id: root.id })).reactions).toEqual([]);
});

test("an issue has one attachment for a URL", async () => {
  const { linear, file, raw } = await newLinear();
  const issue = await file();
  const url = "https://errors.example/1";
  const { attachmentId: id } = await linear.createAttachment({
    issueId: "ENG-1",
    url,
    title: "Crash",
    metadata: { count: 1 },
  });
  const again = await linear.createAttachment({
    issueId: "ENG-1",
    url,
    title: "Crash",
    metadata: { count: 2 },
    commentBody: "Again",
  });
  expect(await again.attachment).toMatchObject({ id, metadata: { count: 2 } });
  expect(await each(issue.comments(), "body")).toEqual(["Again"]);
  expect(await refused(linear.attachmentLinkURL(issue.id, url))).toMatch("already linked");
  await linear.updateAttachment(id, { title: "Fixed" });
  expect(await each(linear.attachmentsForURL(url), "title")).toEqual(["Fixed"]);
  expect(await raw(`{ attachmentIssue(id: "${id}") { number } }`)).toEqual({ attachmentIssue: { number: 1 } });
  await linear.attachmentLinkURL(issue.id, "https://a.example/", { title: "Link" });
  await linear.attachmentLinkGitHubPR(issue.id, "https://github.com/a/b/pull/1", { title: "Pull" });
  await linear.attachmentLinkGitHubIssue(issue.id, "https://github.com/a/b/issues/2", { title: "Report" });
  await linear.deleteAttachment(id);
  expect(await each(linear.attachments(), "title")).toEqual(["Report", "Pull", "Link"]);
});

test("a filter that an index serves gives the pages that reading every issue does", async () => {
  const { linear } = await newLinear({ preset: "company" });
  const { id } = await linear.issue("ENG-3");
  await (await linear.issue("ENG-4")).update({ parentId: id });
  const { nodes: labels } = await linear.issueLabels({ filter: { name: { in: ["Bug", "Feature"] } } });
  await (await linear.issue("ENG-9")).update({ labelIds: labels.map((label) => label.id) });
  async function walk(filter, args) {
    const connection = await linear.issues({ filter, ...args });
    while (connection.pageInfo.hasNextPage && args.first) await connection.fetchNext();
    return each(connection, "identifier");
  }
  for (const filter of [
    { id: { in: [id, "ENG-3", "SUP-1", "ENG-9", "ENG-999"] } },
    { parent: { id: { eq: "ENG-3" } } },
    { team: { key: { eq: "SUP" } } },
    { and: [{ state: { type: { neq: "completed" } } }, { team: { key: { eq: "ENG" } } }] },
    { assignee: { or: [{ null: true }, { email: { startsWith: "felix" } }] } },
    { assignee: { null: false }, priority: { gt: 0 } },
    { project: { name: { eq: "Waitlists" } } },
    { labels: { name: { eq: "Bug" } } },
    { labels: { some: { name: { in: ["Bug", "Feature"] } } } },
    { labels: { name: { neq: "Bug" }, length: { gt: 0 } } },
    { cycle: { isActive: { eq: true } } },
    { creator: { email: { contains: "a" } } },
  ]) {
    for (const args of [{ first: 4 }, { last: 3 }, { first: 4, orderBy: "updatedAt" }]) {
      const found = await walk(filter, args);
      expect(found).not.toEqual([]);
      // No index serves an `or`.
      expect(found).toEqual(await walk({ or: [filter] }, args));
    }
  }
  for (const issueId of [id, "ENG-9"]) await linear.createComment({ issueId, body: `On ${issueId}` });
  const filter = { issue: { id: { eq: id } }, body: { startsWith: "On " } };
  expect(await each(linear.comments({ filter }), "body")).toEqual([`On ${id}`]);
});
