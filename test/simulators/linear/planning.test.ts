import { expect, test } from "vitest";
import { each, named, newLinear, refused } from "../../support/linear.ts";

// A Wednesday, ten days before the clocks change in New York.
const clock = { start: "2031-02-26T12:00:00Z" };

const spans = async (team) =>
  (await team.cycles()).nodes
    .toReversed()
    .map(
      ({ number, startsAt, endsAt }) =>
        `${number} ${startsAt.toISOString().slice(5, 13)} ${endsAt.toISOString().slice(5, 13)}`,
    );

test("cycles roll with the clock, in the team's timezone, and carry unfinished issues", async () => {
  const { world, linear, team, file, stateId, listen } = await newLinear({ clock });
  await team.update({ cyclesEnabled: true, timezone: "America/New_York" });
  expect(await spans(team)).toEqual(["1 02-24T05 03-10T04", "2 03-10T04 03-24T04", "3 03-24T04 04-07T04"]);
  const [started, done, idle] = [
    await file({ stateId: stateId("In Progress") }),
    await file({ stateId: stateId("Done") }),
    await file(),
  ];
  const first = await linear.cycle("ENG°1");
  expect([started.cycleId, done.cycleId, idle.cycleId]).toEqual([first.id, first.id, undefined]);
  expect(first).toMatchObject({ isActive: true, progress: 0.625 });

  const events = await listen();
  await world.clock.advance("14d");
  expect(await linear.cycle(first.id)).toMatchObject({ isPrevious: true, isActive: false, completedAt: first.endsAt });
  expect(await each(first.uncompletedIssuesUponClose(), "id")).toEqual([started.id]);
  expect((await (await linear.issue(started.id)).cycle).number).toBe(2);
  expect((await events()).map(({ type, action, actor }) => [type, action, actor])).toEqual([
    ["Cycle", "create", undefined],
    ["Cycle", "update", undefined],
    ["Issue", "update", undefined],
  ]);
  expect((await spans(team)).at(-1)).toBe("4 04-07T04 04-21T04");
  expect(await refused(idle.update({ cycleId: first.id }))).toMatch("completed cycle");
  await world.clock.advance("365d");
  expect(
    await each(
      linear.cycles({ filter: { isActive: { eq: true }, issues: { some: { number: { eq: 1 } } } } }),
      "number",
    ),
  ).toEqual([28]);
});

test("cycles are rescheduled, shifted, started early and turned off", async () => {
  const { linear, team, file } = await newLinear({ clock });
  await team.update({ cyclesEnabled: true, cycleDuration: 1, cycleCooldownTime: 1 });
  expect(await spans(team)).toEqual(["1 02-24T00 03-03T00", "2 03-10T00 03-17T00", "3 03-24T00 03-31T00"]);
  const [third, second, first] = (await team.cycles()).nodes;
  expect(await refused(first.update({ startsAt: "2031-02-25" }))).toMatch("active cycle's start");
  expect(await refused(first.update({ endsAt: "2031-03-18" }))).toMatch("no room for cycle 2");
  expect(await refused(third.update({ endsAt: "9999" }))).toMatch("10 years ahead");
  await first.update({ endsAt: "2031-03-11", name: "Long" });
  await linear.cycleShiftAll({ id: second.id, daysToShift: 1 });
  expect(await spans(team)).toEqual(["1 02-24T00 03-11T00", "2 03-12T00 03-18T00", "3 03-25T00 04-01T00"]);

  const issue = await file({ cycleId: first.id });
  expect(await refused(linear.cycleStartUpcomingCycleToday(third.id))).toMatch("Only the next");
  await linear.cycleStartUpcomingCycleToday(second.id);
  expect((await spans(team)).slice(0, 2)).toEqual(["1 02-24T00 02-26T00", "2 02-26T00 03-18T00"]);
  expect((await linear.issue(issue.id)).cycleId).toBe(second.id);
  await second.archive();
  expect((await linear.issue(issue.id)).cycleId).toBeUndefined();

  expect(await refused(linear.deleteTeamCycles(team.id))).toMatch("Disable");
  await team.update({ cyclesEnabled: false });
  expect(await spans(team)).toEqual(["1 02-24T00 02-26T00"]);
  await linear.deleteTeamCycles(team.id);
  expect(await spans(team)).toEqual([]);
});

test("a project's progress, milestones and health come from its issues and updates", async () => {
  const { world, linear, team, file, stateId } = await newLinear({ clock });
  const me = await linear.viewer;
  const project = await (await linear.createProject({ name: "Launch", teamIds: [team.id], leadId: me.id })).project;
  expect(await each(project.members(), "id")).toEqual([me.id]);
  const milestone = async (name, targetDate) =>
    (await linear.createProjectMilestone({ projectId: project.id, name, targetDate })).projectMilestone;
  const [alpha, beta] = [await milestone("Alpha", null), await milestone("Beta", "2031-03-01")];
  expect([alpha.status, beta.status]).toEqual(["next", "unstarted"]);
  expect(await refused(beta.update({ name: "Alpha" }))).toMatch("already has a milestone");
  expect(await refused(file({ projectMilestoneId: alpha.id }))).toMatch("not in the issue's project");
  const planned = (state, estimate, { id }) =>
    file({ projectId: project.id, projectMilestoneId: id, stateId: stateId(state), estimate });
  await planned("Done", 3, alpha);
  await planned("In Progress", 4, beta);
  await planned("Canceled", 9, beta);
  expect(await linear.project(project.url.split("/").at(-1))).toMatchObject({
    scope: 7,
    progress: 4 / 7,
    state: "backlog",
  });
  await world.clock.advance("5d");
  await beta.update({ description: "Late" });
  expect((await linear.projectMilestones()).nodes).toMatchObject([
    { status: "overdue", progress: 25, description: "Late" },
    { status: "done", progress: 100 },
  ]);
  await beta.delete();
  expect(await each(project.issues({ filter: { projectMilestone: { null: true } } }), "number")).toEqual([3, 2]);

  const health = async () => (await linear.project(project.id)).health;
  const report = async (input) =>
    (await linear.createProjectUpdate({ projectId: project.id, body: "News", ...input })).projectUpdate;
  const [calm, worried] = [await report({}), await report({ health: "atRisk" })];
  await worried.update({ health: "offTrack" });
  expect(await health()).toBe("offTrack");
  await worried.archive();
  expect(await health()).toBe("onTrack");
  await worried.unarchive();
  await linear.deleteProjectUpdate(calm.id);
  expect(await each(linear.projectUpdates(), "health")).toEqual(["offTrack"]);
  await linear.createComment({ projectUpdateId: worried.id, body: "Why?" });
  expect((await linear.projectUpdate(worried.id)).commentCount).toBe(1);
});

test("a project's target date is filtered by, and cannot be before its start", async () => {
  const { linear, team } = await newLinear();
  const project = await (await linear.createProject({ name: "Launch", teamIds: [team.id], targetDate: "2040-01-01" }))
    .project;
  expect(await each(linear.projects({ filter: { targetDate: { eq: "2040-01-01" } } }), "name")).toEqual(["Launch"]);
  expect(await refused(linear.updateProject(project.id, { startDate: "2041-01-01" }))).toMatch("before the start");
});

test("a project's status is archived only when no live project has it", async () => {
  const { linear, team } = await newLinear();
  const project = await (await linear.createProject({ name: "Launch", teamIds: [team.id] })).project;
  const shipped = await (
    await linear.createProjectStatus({ name: "Out", type: "completed", color: "#000", position: 9 })
  ).status;
  await shipped.update({ name: "Shipped" });
  expect((await (await linear.updateProject(project.id, { statusId: shipped.id })).project).completedAt).toBeInstanceOf(
    Date,
  );
  expect(await refused(shipped.archive())).toMatch("projects in Shipped");
  expect(await refused((await named(linear.projectStatuses(), "Planned")).archive())).toMatch("last status");

  await linear.archiveProject(project.id);
  await shipped.archive();
  expect(await each(linear.projectStatuses(), "name")).not.toContain("Shipped");
  await shipped.unarchive();
  expect((await (await project.delete()).entity).trashed).toBe(true);
  await project.unarchive();
  expect(await each(linear.projects({ filter: { status: { name: { eq: "Shipped" } } } }), "id")).toEqual([project.id]);
});

test("a project's label is retired, restored, renamed and deleted", async () => {
  const { linear, team } = await newLinear();
  const project = await (await linear.createProject({ name: "Launch", teamIds: [team.id] })).project;
  const label = await (await linear.createProjectLabel({ name: "Q1" })).projectLabel;
  await linear.projectLabelRetire(label.id);
  expect(await refused(linear.projectAddLabel(project.id, label.id))).toMatch("retired");
  await linear.projectLabelRestore(label.id);
  await linear.projectAddLabel(project.id, label.id);
  await label.update({ name: "Q2" });
  expect(await each(project.labels(), "name")).toEqual(["Q2"]);
  expect((await (await linear.projectRemoveLabel(project.id, label.id)).project).labelIds).toEqual([]);
  await label.delete();
  expect(await each(linear.projectLabels(), "id")).toEqual([]);
});

test("documents have one home, and search ranks titles above bodies", async () => {
  const { linear, team } = await newLinear({ preset: "company" });
  expect(await refused(linear.createDocument({ title: "Homeless" }))).toMatch("Exactly one of");
  const notes = await (await linear.createDocument({ title: "Notes", content: "On waitlists", teamId: team.id }))
    .document;
  expect(await each(linear.searchDocuments("waitlists"), "title")).toEqual(["How waitlists work", "Notes"]);
  await notes.update({ issueId: "ENG-1" });
  expect(await linear.document(notes.slugId)).toMatchObject({
    teamId: undefined,
    issueId: (await linear.issue("ENG-1")).id,
  });
  await notes.delete();
  expect(await each(linear.documents(), "title")).toEqual(["How waitlists work"]);
  await notes.unarchive();
  expect((await linear.searchDocuments("WAITLISTS")).totalCount).toBe(2);
});

test("issues and projects are searched by words, within a filter or a team", async () => {
  const { linear, team, raw } = await newLinear({ preset: "company" });
  const started = await linear.searchIssues("waitlist", { filter: { state: { type: { eq: "started" } } } });
  expect([started.totalCount, started.nodes.length]).toEqual([1, 1]);
  expect(await each(linear.searchProjects("cancelled slots"), "name")).toEqual(["Waitlists"]);
  expect(await each(linear.searchIssues("idempotency"), "identifier")).toEqual([]);
  expect(await each(linear.searchIssues("idempotency", { includeComments: true }), "identifier")).toEqual(["ENG-1"]);
  expect(await each(linear.searchIssues("renewal", { teamId: team.id }), "identifier")).toEqual([]);
  expect((await raw('{ issueSearch(query: "sup-1") { nodes { identifier } } }')).issueSearch.nodes).toEqual([
    { identifier: "SUP-1" },
  ]);
});
