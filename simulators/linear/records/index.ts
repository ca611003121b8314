import { type Context, Schema } from "../../../world/index.ts";
import type { Call } from "../api/call.ts";
import type { Stored } from "./entity.ts";
import { announce } from "./events.ts";
import { Kind, type Workspace } from "./kind.ts";
import type * as Linear from "./shapes.ts";

export const schema = new Schema();

const pair = (teamId: string, userId: string): string => `${teamId} ${userId}`;

export const membershipOf = (call: Call, teamId: string, userId: string): Linear.Membership | undefined =>
  memberships.store.find(call, "pair", pair(teamId, userId));

/** A private team is for its members, and a guest has only the teams that they were added to. */
export function hasAccess(call: Call, user: Linear.User, teamId: string): boolean {
  const isOpen = !user.guest && teams.store.get(call, teamId)?.private === false;
  return isOpen || membershipOf(call, teamId, user.id) !== undefined;
}

export function organizationOf(context: Context): Linear.Organization {
  const [organization] = organizations.store.scan(context);
  if (!organization) throw new Error("The Linear preset made no workspace");
  return organization;
}

const workspace: Workspace = {
  canSee: (call, teamId) => !call.viewer || hasAccess(call, call.viewer, teamId),
  announce: (call, change) =>
    announce(call, change, () => ({
      organizationId: organizationOf(call).id,
      actor: call.viewer && { ...users.entity(call, call.viewer).brief(), type: "user" },
      isPublic: change.teamIds?.some((id) => teams.store.get(call, id)?.private === false) ?? true,
    })),
};

type Key<T> = (record: T) => string | null | string[];

const time = (text: string): number => Date.parse(text);
const order = ({ createdAt }: Stored): number => time(createdAt);

function kind<T extends Stored, Index extends string = never>(
  type: string,
  name: string,
  indexes?: Record<Index, Key<T>>,
  options: { kind?: "log"; bookkeeping?: string[] } = {},
): Kind<T, Index> {
  return new Kind(
    type,
    schema.collection<T, Index>(name, { order, ...(indexes && { indexes }), ...options }),
    workspace,
  );
}

export const apiKeys = schema.collection<{ id: string; userId: string }>("api_keys", { kind: "private" });

export const organizations = kind<Linear.Organization>("Organization", "organizations");

export const users = kind<Linear.User, "email" | "displayName">("User", "users", {
  email: (user) => user.email,
  displayName: (user) => user.displayName.toLowerCase(),
});

export const invites = kind<Linear.Invite, "email">("OrganizationInvite", "organization_invites", {
  email: (invite) => invite.email,
});

export const teams = kind<Linear.Team, "key">("Team", "teams", { key: (team) => team.key });

export const memberships = kind<Linear.Membership, "team" | "user" | "pair">("TeamMembership", "team_memberships", {
  team: ({ teamId }) => teamId,
  user: ({ userId }) => userId,
  pair: ({ teamId, userId }) => pair(teamId, userId),
});

export const states = kind<Linear.WorkflowState, "team">("WorkflowState", "workflow_states", {
  team: (state) => state.teamId,
});

const issueIndexes = {
  identifier: (issue) => [issue.identifier, ...issue.previousIdentifiers],
  team: (issue) => issue.teamId,
  archivedInTeam: (issue) => issue.archivedAt && issue.teamId,
  state: (issue) => issue.stateId,
  creator: (issue) => issue.creatorId,
  assignee: (issue) => issue.assigneeId,
  parent: (issue) => issue.parentId,
  project: (issue) => issue.projectId,
  milestone: (issue) => issue.projectMilestoneId,
  cycle: (issue) => issue.cycleId,
  label: (issue) => issue.labelIds,
} satisfies Record<string, Key<Linear.Issue>>;

export const issues = new Kind(
  "Issue",
  schema.collection<Linear.Issue, keyof typeof issueIndexes | "updated">("issues", {
    order,
    indexes: { ...issueIndexes, updated: { by: () => "all", order: (issue) => time(issue.updatedAt) } },
    bookkeeping: ["subscriberIds"],
  }),
  workspace,
  "updated",
);

export const history = kind<Linear.HistoryEntry, "issue">(
  "IssueHistory",
  "issue_history",
  { issue: (entry) => entry.issueId },
  { kind: "log" },
);

export const relations = kind<Linear.Relation, "issue" | "related">("IssueRelation", "issue_relations", {
  issue: (relation) => relation.issueId,
  related: (relation) => relation.relatedIssueId,
});

export const comments = kind<Linear.Comment, "subject" | "parent">("Comment", "comments", {
  subject: (comment) => comment.issueId ?? comment.projectId ?? comment.projectUpdateId,
  parent: (comment) => comment.parentId,
});

export const reactions = kind<Linear.Reaction, "subject">("Reaction", "reactions", {
  subject: (reaction) => reaction.commentId ?? reaction.issueId ?? reaction.projectUpdateId,
});

export type Labels = Kind<Linear.Label, "name" | "parent">;

const labels = (type: string, name: string): Labels =>
  kind<Linear.Label, "name" | "parent">(
    type,
    name,
    {
      name: (label) => label.name.toLowerCase(),
      parent: (label) => label.parentId,
    },
    { bookkeeping: ["lastAppliedAt"] },
  );

export const issueLabels = labels("IssueLabel", "issue_labels");
export const projectLabels = labels("ProjectLabel", "project_labels");

export const statuses = kind<Linear.ProjectStatus>("ProjectStatus", "project_statuses");

export const projects = kind<Linear.Project, "slug" | "team" | "status" | "label">("Project", "projects", {
  slug: (project) => project.slugId,
  team: (project) => project.teamIds,
  status: (project) => project.statusId,
  label: (project) => project.labelIds,
});

export const initiatives = kind<Linear.Initiative, "slug">("Initiative", "initiatives", {
  slug: ({ slugId }) => slugId,
});

export const initiativeProjects = kind<Linear.InitiativeProject, "initiative" | "project">(
  "InitiativeToProject",
  "initiative_to_projects",
  {
    initiative: ({ initiativeId }) => initiativeId,
    project: ({ projectId }) => projectId,
  },
);

export const milestones = kind<Linear.Milestone, "project">("ProjectMilestone", "project_milestones", {
  project: (milestone) => milestone.projectId,
});

export const projectUpdates = kind<Linear.ProjectUpdate, "project">("ProjectUpdate", "project_updates", {
  project: (update) => update.projectId,
});

export const cycles = kind<Linear.Cycle, "team" | "open">("Cycle", "cycles", {
  team: (cycle) => cycle.teamId,
  open: (cycle) => (cycle.completedAt === null && cycle.archivedAt === null ? cycle.teamId : null),
});

export const attachments = kind<Linear.Attachment, "issue" | "url">("Attachment", "attachments", {
  issue: (attachment) => attachment.issueId,
  url: (attachment) => attachment.url,
});

export const documents = kind<Linear.Document, "slug" | "home">("Document", "documents", {
  slug: (document) => document.slugId,
  home: (document) => document.projectId ?? document.issueId ?? document.cycleId ?? document.teamId,
});

export const webhookEndpoints = kind<Linear.Webhook>("Webhook", "webhooks");

export const webhookFailures = kind<Linear.WebhookFailure, "webhook">(
  "WebhookFailureEvent",
  "webhook_failures",
  { webhook: (failure) => failure.webhookId },
  { kind: "log" },
);
