import { iso, unsupported, z } from "../../../world/index.ts";
import type { Call } from "../api/call.ts";
import { invalid } from "../api/errors.ts";
import { appUrl, newSlugId, slugIdIn, slugOf } from "../api/links.ts";
import { lookups, mutationsOf } from "../api/operation.ts";
import { byId, color, label, markdown, moment, priority, uuid } from "../api/params.ts";
import { initiativeProjects, initiatives, projects, users } from "../records/index.ts";
import { patched } from "../records/kind.ts";
import type { Initiative } from "../records/shapes.ts";
import { INITIATIVE_STATUSES } from "../records/shapes.ts";
import { organizationEntity } from "./organization.ts";

initiatives.expose({
  alias: (call, text) => initiatives.store.find(call, "slug", slugIdIn(text)),
  event: ["owner"],
  brief: ["name", "url"],
  fields: {
    url: (call, { name, slugId }) => appUrl(call, `initiative/${slugOf(name)}-${slugId}`),
    creator: (call, { creatorId }) => users.ref(call, creatorId),
    owner: (call, { ownerId }) => users.ref(call, ownerId),
    organization: organizationEntity,
    // The editor's own form of the text is not kept.
    documentContent: (call, { content }) => (content ? unsupported(call, "Initiative.documentContent") : null),
    projects: (call, { id }) =>
      projects.listOf(
        call,
        initiativeProjects.under(call, "initiative", id).map(({ projectId }) => projectId),
      ),
  },
  constants: { frequencyResolution: "weekly", prioritySortOrder: 0 },
  unsupported: ["history"],
});

initiativeProjects.expose({
  teamIds: (call, { projectId }) => projects.store.get(call, projectId)?.teamIds ?? [],
  fields: {
    initiative: (call, { initiativeId }) => initiatives.ref(call, initiativeId),
    project: (call, { projectId }) => projects.ref(call, projectId),
  },
});

const updateInput = z
  .strictObject({
    name: label(80),
    description: z.string().max(255).nullable(),
    content: markdown.nullable(),
    icon: z.string().max(100).nullable(),
    color: color.nullable(),
    status: z.enum(INITIATIVE_STATUSES),
    priority,
    ownerId: uuid.nullable(),
    targetDate: moment.nullable(),
    sortOrder: z.number(),
  })
  .partial();

const createInput = updateInput.extend({ id: uuid.optional(), name: label(80) });

function withInput(call: Call, before: Initiative, input: z.output<typeof updateInput>): Initiative {
  if (input.ownerId) users.need(call, input.ownerId);
  const draft = patched(before, input);
  const since = (status: Initiative["status"], time: string | null): string | null =>
    draft.status === status ? (time ?? iso(call.now)) : null;
  return {
    ...draft,
    startedAt: draft.startedAt ?? since("Active", null),
    completedAt: since("Completed", draft.completedAt),
    canceledAt: since("Canceled", draft.canceledAt),
  };
}

const initiativeMutation = mutationsOf(initiatives);
const linkMutation = mutationsOf(initiativeProjects);
const linkInput = z.strictObject({
  id: uuid.optional(),
  initiativeId: uuid,
  projectId: uuid,
  sortOrder: z.number().default(0),
});

export const initiativeFields = [
  ...lookups(initiatives),
  ...lookups(initiativeProjects),

  initiativeMutation(
    "initiativeCreate",
    { params: { input: createInput }, summary: "Creates an initiative" },
    (call, { input: { id, ...input } }) => {
      const blank: Initiative = {
        ...initiatives.blank(call, id),
        name: input.name,
        slugId: newSlugId(call, "initiative"),
        description: null,
        content: null,
        icon: null,
        color: null,
        status: "Planned",
        priority: 0,
        creatorId: call.viewer.id,
        ownerId: null,
        targetDate: null,
        startedAt: null,
        completedAt: null,
        canceledAt: null,
        sortOrder: 0,
        trashed: null,
      };
      return initiatives.add(call, withInput(call, blank, input));
    },
  ),

  initiativeMutation(
    "initiativeUpdate",
    { params: { ...byId, input: updateInput }, summary: "Changes an initiative" },
    (call, { id, input }) => {
      const initiative = initiatives.need(call, id);
      return initiatives.change(call, initiative.id, withInput(call, initiative, input));
    },
  ),

  initiativeMutation("initiativeArchive", { params: byId, summary: "Archives an initiative" }, (call, { id }) =>
    initiatives.change(call, initiatives.needLive(call, id).id, { archivedAt: iso(call.now) }),
  ),

  initiativeMutation(
    "initiativeUnarchive",
    { params: byId, summary: "Brings an initiative back from the archive or the trash" },
    (call, { id }) => initiatives.change(call, initiatives.need(call, id).id, { archivedAt: null, trashed: null }),
  ),

  initiativeMutation(
    "initiativeDelete",
    { params: byId, summary: "Moves an initiative to the trash" },
    (call, { id }) =>
      initiatives.change(call, initiatives.need(call, id).id, { archivedAt: iso(call.now), trashed: true }),
  ),

  linkMutation(
    "initiativeToProjectCreate",
    { params: { input: linkInput }, summary: "Adds a project to an initiative" },
    (call, { input }) => {
      const [initiativeId, projectId] = [
        initiatives.needLive(call, input.initiativeId).id,
        projects.needLive(call, input.projectId).id,
      ];
      if (initiativeProjects.under(call, "project", projectId).some((other) => other.initiativeId === initiativeId))
        invalid("The project is already in the initiative.");
      return initiativeProjects.add(call, {
        ...initiativeProjects.blank(call, input.id),
        initiativeId,
        projectId,
        sortOrder: String(input.sortOrder),
      });
    },
  ),

  linkMutation(
    "initiativeToProjectDelete",
    { params: byId, summary: "Takes a project out of an initiative" },
    (call, { id }) => initiativeProjects.remove(call, initiativeProjects.need(call, id)),
  ),
];
