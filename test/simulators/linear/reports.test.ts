import { expect, test } from "vitest";
import { newCaller } from "../../support/caller.ts";

/* Each name ends with its evidence: a public thread, or the provider's reference. */

async function newLinear() {
  const { call } = await newCaller("linear");
  const graphql = async (query, variables?) => (await call("POST /graphql", { query, variables })).body;
  const create = (type, input, fields = "id") => {
    const name = type[0].toLowerCase() + type.slice(1);
    return graphql(
      `mutation($input: ${type}CreateInput!) { made: ${name}Create(input: $input) { it: ${name} { ${fields} } } }`,
      { input },
    );
  };
  const make = async (type, input) => (await create(type, input)).data.made.it.id;
  const teamId = (await graphql("{ teams { nodes { id } } }")).data.teams.nodes[0].id;
  return { call, graphql, create, make, teamId };
}

test.each([
  ["Issue", { teamId: "ENG", title: "Leak" }, "teamId must be a UUID.", "indexable-inc/index#1067"],
  ["IssueLabel", { teamId: "ENG", name: "Leak" }, "teamId must be a UUID.", "qf-studio/pilot#4884"],
  ["Project", { name: "Launch", teamIds: ["ENG"] }, "each value in teamIds must be a UUID.", "reference"],
  ["ProjectMilestone", { name: "Beta", projectId: "launch" }, "projectId must be a UUID.", "reference"],
])("a new %s with %j is refused: %s (%s)", async (type, input, userPresentableMessage) => {
  const { create } = await newLinear();
  expect((await create(type, input)).errors[0]).toMatchObject({
    message: "Argument Validation Error",
    extensions: { userPresentableMessage },
  });
});

test("a project's description holds 255 characters (schpet/linear-cli#224)", async () => {
  const { create, teamId } = await newLinear();
  const { errors } = await create("Project", { name: "Launch", teamIds: [teamId], description: "d".repeat(256) });
  expect(errors[0].extensions.validationErrors[0].constraints).toEqual({
    maxLength: "description must be shorter than or equal to 255 characters",
  });
});

test("an id filter refuses a String variable (qf-studio/pilot#4985)", async () => {
  const { call, teamId } = await newLinear();
  const query = "query($team: String!) { issueLabels(filter: { team: { id: { eq: $team } } }) { nodes { id } } }";
  const { status, body } = await call("POST /graphql", { query, variables: { team: teamId } });
  expect([status, body.errors[0].extensions.code]).toEqual([400, "GRAPHQL_VALIDATION_FAILED"]);
});

test("a reply must name its issue (linearis-oss/linearis#226)", async () => {
  const { create, make, teamId } = await newLinear();
  const parentId = await make("Comment", { issueId: await make("Issue", { teamId, title: "Leak" }), body: "First" });
  expect((await create("Comment", { parentId, body: "Second" })).errors[0].message).toBe("Argument Validation Error");
});

test("nested lists of the default size are too complex (linear/linear#302)", async () => {
  const { graphql } = await newLinear();
  const lists = "labels { edges { node { name } } } comments { edges { node { body user { email } } } }";
  const { errors } = await graphql(
    `{ issues { edges { node { title description creator { email } assignee { email } ${lists} } } } }`,
  );
  expect(errors[0].message).toBe("Query too complex");
});

test("another team's label is refused in Linear's words (coalesce-labs/catalyst#3290)", async () => {
  const { create, make, teamId } = await newLinear();
  const label = await make("IssueLabel", { name: "cli", teamId: await make("Team", { name: "Other", key: "OTH" }) });
  expect((await create("Issue", { teamId, title: "Leak", labelIds: [label] })).errors[0].message).toBe(
    "LabelIds for incorrect team",
  );
});

test("a label needs a name (linear/linear-import#53)", async () => {
  const { create, teamId } = await newLinear();
  expect((await create("IssueLabel", { name: "", teamId })).errors[0].extensions.type).toBe("invalid input");
});

test.each([
  ["parent that is no issue", { parentId: "SMI-4963" }],
  ["label by its name", { labelIds: ["Bug"] }],
])("an issue takes no %s (smith-horn/skillsmith#2089)", async (_, input) => {
  const { create, teamId } = await newLinear();
  expect((await create("Issue", { teamId, title: "Leak", ...input })).errors[0].extensions.type).toBe("invalid input");
});

test("two teams may have labels of one name (coalesce-labs/catalyst#3290)", async () => {
  const { create, make, teamId } = await newLinear();
  await make("IssueLabel", { name: "cli", teamId: await make("Team", { name: "Other", key: "OTH" }) });
  expect((await create("IssueLabel", { name: "cli", teamId })).errors).toBeUndefined();
});

test("a label's name is taken once (sortie-ai/sortie#600)", async () => {
  const { create, teamId } = await newLinear();
  expect((await create("IssueLabel", { name: "bug", teamId })).errors[0].extensions.type).toBe("invalid input");
});

test("an issue takes one label of a group (joa23/linear-cli#63)", async () => {
  const { create, make, teamId } = await newLinear();
  const parentId = await make("IssueLabel", { name: "Kind", isGroup: true });
  const labelIds = [
    await make("IssueLabel", { name: "a", parentId }),
    await make("IssueLabel", { name: "b", parentId }),
  ];
  expect((await create("Issue", { teamId, title: "Leak", labelIds })).errors[0].extensions.type).toBe("invalid input");
});

test("a project is in the initiatives that it was added to (reference)", async () => {
  const { create, make, teamId } = await newLinear();
  const initiativeId = await make("Initiative", { name: "Growth", status: "Active" });
  const projectId = await make("Project", { name: "Launch", teamIds: [teamId] });
  const { data } = await create(
    "InitiativeToProject",
    { initiativeId, projectId },
    "project { initiatives { nodes { name status projects { nodes { name } } } } }",
  );
  expect(data.made.it.project.initiatives.nodes).toEqual([
    { name: "Growth", status: "Active", projects: { nodes: [{ name: "Launch" }] } },
  ]);
});

test("an initiative is changed, archived and deleted (reference)", async () => {
  const { graphql, make, teamId } = await newLinear();
  const id = await make("Initiative", { name: "Growth" });
  const projectId = await make("Project", { name: "Launch", teamIds: [teamId] });
  const link = await make("InitiativeToProject", { initiativeId: id, projectId });
  for (const query of [
    `{ initiativeToProject(id: "${link}") { id } }`,
    "{ initiativeToProjects { nodes { id } } }",
    `mutation { initiativeToProjectDelete(id: "${link}") { success } }`,
    `mutation { initiativeUpdate(id: "${id}", input: { name: "Reach" }) { success } }`,
    `mutation { initiativeArchive(id: "${id}") { success } }`,
    `mutation { initiativeUnarchive(id: "${id}") { success } }`,
  ])
    expect((await graphql(query)).errors).toBeUndefined();
  const { data } = await graphql(`{ initiative(id: "${id}") { name archivedAt projects { nodes { id } } } }`);
  expect(data.initiative).toEqual({ name: "Reach", archivedAt: null, projects: { nodes: [] } });
  await graphql(`mutation { initiativeDelete(id: "${id}") { success } }`);
  expect((await graphql("{ initiatives { nodes { id } } }")).data.initiatives.nodes).toEqual([]);
});

test("an initiative has no documentContent until it has content, which is then not simulated", async () => {
  const { create } = await newLinear();
  const made = (content?) => create("Initiative", { name: `Growth ${content}`, content }, "documentContent { id }");
  expect((await made()).data.made.it).toEqual({ documentContent: null });
  expect((await made("More")).errors[0].message).toContain("does not simulate Initiative.documentContent");
});
