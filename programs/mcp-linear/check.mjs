import { randomUUID } from "node:crypto";
import { stdio, toolsOf } from "../support/mcp.mjs";
import { theRecord, world } from "../support/world.mjs";

const { tools, attempt, finish } = await toolsOf(stdio("mcp-linear"));
const [cycle] = (await world.records("linear", "cycles")).filter(({ endsAt }) => Date.parse(endsAt) > Date.now());
const [[, user], issues] = [await world.records("linear", "users"), await world.records("linear", "issues")];
const [other, parent] = issues.filter(({ teamId }) => teamId === cycle.teamId);

/** The record that tools of each kind act on. What a tool creates joins them, and any other kind gets an id of nothing. */
const ids = {
  Team: cycle.teamId,
  Cycle: cycle.id,
  User: user.id,
  Assignee: user.id,
  RelatedIssue: other.id,
  ParentIssue: parent.id,
};
const VALUES = {
  url: "http://127.0.0.1:9/zoo",
  color: "#336699",
  resourceTypes: ["Issue"],
  scopes: ["read"],
  priority: 1,
  position: 1,
};

function valueFor(tool, name, schema) {
  const kinds = Object.keys(ids).filter((kind) =>
    new RegExp(`^[a-z]+${kind}(ById|Stats|Secret|ContentHistory)?$`).test(tool),
  );
  if (name === "id") return ids[kinds[0]] ?? randomUUID();
  if (name === "teamIds") return [ids.Team];
  if (name.endsWith("Id")) return ids[name.slice(0, -2).replace(/^./, (first) => first.toUpperCase())] ?? randomUUID();
  if (/^redirectUri/.test(name)) return schema.type === "array" ? [VALUES.url] : VALUES.url;
  if (name.endsWith("At")) return name === "startsAt" ? "2040-01-01" : "2040-01-15";
  return VALUES[name] ?? schema.enum?.[0] ?? { boolean: true, object: {} }[schema.type] ?? `Zebra ${tool}`;
}

const CHANGES = { name: "Okapi", title: "Okapi", body: "Okapi", label: "Okapi", owner: true };
const INPUTS = {
  createTeam: () => ({ key: "ZOO" }),
  createWorkflowState: () => ({ type: "started" }),
  createComment: () => ({ issueId: ids.Issue }),
  createInitiative: () => ({ ownerId: user.id }),
  createDocument: () => ({ projectId: ids.Project }),
  // The server takes no loopback URL. A webhook that is off sends nothing.
  createWebhook: () => ({ teamId: ids.Team, url: "https://zoo.example/hook", enabled: false }),
  getComments: () => ({ issueId: ids.Issue }),
  addUserToTeam: () => ({ teamId: ids.NewTeam }),
  removeUserFromTeam: () => ({ teamId: ids.NewTeam }),
  archiveTeam: () => ({ id: ids.NewTeam }),
  updateTeam: () => ({ id: ids.NewTeam }),
  transferIssue: () => ({ issueId: issues.at(-1).id, teamId: ids.NewTeam }),
  addToFavorites: () => ({ entityId: ids.Issue }),
  removeFromFavorites: () => ({ entityId: ids.Issue }),
};
const MAKES = { createTeam: "NewTeam", createTeamLabel: "Label", addUserToTeam: "TeamMembership" };

// What a tool needs is made before it, and taken away after it.
const ORDER = [
  /^create(Team|Project|Issue)$/,
  /^create/,
  /^add/,
  /^(?!archive|unarchive|remove|delete|complete)/,
  /^(remove|complete)/,
  /^archive(?!Team|Project$|Issue)/,
  /^unarchive/,
  /^delete/,
  /./,
];
const rank = (tool) => ORDER.findIndex((pattern) => pattern.test(tool));
const named = tools.map(({ name, inputSchema }) => ({ tool: name.replace("linear_", ""), ...inputSchema }));

for (const { tool, required = [], properties = {} } of named.sort((a, b) => rank(a.tool) - rank(b.tool))) {
  const changes = Object.entries(CHANGES).filter(([name]) => tool.startsWith("update") && name in properties);
  const needed = required.map((name) => [name, valueFor(tool, name, properties[name])]);
  const answer = await attempt(`linear_${tool}`, {
    ...Object.fromEntries([...needed, ...changes]),
    ...INPUTS[tool]?.(),
  });
  const kind = MAKES[tool] ?? /^create(\w+)/.exec(tool)?.[1];
  if (kind && answer) ids[kind] = answer.id ?? Object.values(answer).find((value) => value?.id)?.id;
}

await theRecord("linear", "issues", {
  id: ids.Issue,
  title: "Okapi",
  priority: 1,
  assigneeId: user.id,
  parentId: parent.id,
  archivedAt: /^2/,
});
await theRecord("linear", "projects", { id: ids.Project, name: "Okapi" });
await theRecord("linear", "documents", { id: ids.Document, title: "Okapi" });
await theRecord("linear", "attachments", { issueId: ids.Issue, url: VALUES.url });
await finish("104 of 198");
