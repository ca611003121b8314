import { z } from "zod";
import type { Context, Operation } from "../../../world/index.ts";
import { invalid, notFound, rejected } from "../api/errors.ts";
import { API, link } from "../api/links.ts";
import { operation, type Target } from "../api/operation.ts";
import { names, noParams, text } from "../api/params.ts";
import { Resource } from "../api/resource.ts";
import { ORG } from "../org.ts";
import {
  type Child,
  children,
  deleteWhere,
  groups,
  type RoleAssignment,
  roleAssignments,
  type Stamped,
  shown,
  stamped,
  under,
  users,
} from "../records.ts";
import { customRole, type Labelled, labelled, labelParams } from "./custom-roles.ts";

const api = "resourceSetApi";
const sets = children<Labelled>("resource_sets");
const resources = children<Stamped & Child & { orn: string }>("resource_set_resources");

const urlOf = (id: string | undefined): string => `${API}/iam/resource-sets/${id}`;

const view = (set: Labelled): object => ({
  ...shown(set),
  _links: {
    bindings: link(`${urlOf(set.id)}/bindings`),
    self: link(urlOf(set.id)),
    resources: link(`${urlOf(set.id)}/resources`),
  },
});

const set = new Resource({
  api,
  kind: "IAMPolicy",
  collection: sets,
  view,
  isNamed: ({ label }, name) => label === name,
});
const resource = new Resource({
  api,
  kind: "Resource",
  collection: resources,
  view: shown,
  parent: (context, id) => set.find(context, { id }).id,
});

const build = labelled("iam", "a resource set");

/** A resource is named by its ORN, or by its URL in the API. */
function ornOf(name: string): string {
  if (/^orn:\w+:\w+:\w+:\S+$/.test(name)) return name;
  const [, kind, rest = ""] =
    /\/api\/v1\/(users|groups|apps)((?:\/\w+){0,2})$/.exec(name) ??
    invalid("resources", `${name} is neither an ORN nor a resource's URL`);
  return `orn:okta:${kind === "apps" ? "idp" : "directory"}:${ORG.id}:${kind}${rest.replace("/users", "/contained_resources").replaceAll("/", ":")}`;
}

function addResources(context: Context, parentId: string, given: string[]): void {
  const held = under(context, resources, parentId).map(({ orn }) => orn);
  for (const orn of new Set(given.map(ornOf)))
    if (!held.includes(orn)) resources.put(context, { ...stamped(context, "ire"), parentId, orn });
}

/** A binding is the assignments that share a custom role and a set. */
const boundTo = (context: Context, setId: string, roleId?: string): RoleAssignment[] =>
  roleAssignments.all(context).filter((held) => held["resource-set"] === setId && (roleId ?? held.role) === held.role);

function bind(context: Context, setId: string, role: Labelled, members: string[]): object {
  for (const member of members) {
    const parentId = member.slice(member.lastIndexOf("/") + 1);
    const assignmentType = users.get(context, parentId)
      ? "USER"
      : groups.get(context, parentId)
        ? "GROUP"
        : invalid("members", `${member} is not a user's or a group's URL`);
    if (boundTo(context, setId, role.id).some((held) => held.parentId === parentId)) continue;
    const binding = { role: role.id, "resource-set": setId };
    roleAssignments.put(context, {
      ...stamped(context, "irb"),
      parentId,
      type: "CUSTOM",
      label: role.label,
      assignmentType,
      targetGroupIds: [],
      ...binding,
    });
  }
  return {
    _links: {
      self: link(`${urlOf(setId)}/bindings/${role.id}`),
      bindings: link(`${urlOf(setId)}/bindings`),
      "resource-set": link(urlOf(setId)),
    },
  };
}

function findBinding(
  context: Context,
  setName: string,
  roleName: string,
): { setId: string; role: Labelled; members: RoleAssignment[] } {
  const [{ id: setId }, role] = [set.find(context, { id: setName }), customRole.find(context, { id: roleName })];
  const members = boundTo(context, setId, role.id);
  return members.length > 0 ? { setId, role, members } : notFound(roleName, "Binding");
}

const findMember = (context: Context, { id, parent, root }: Target): RoleAssignment =>
  findBinding(context, root, parent).members.find((member) => member.id === id) ?? notFound(id, "BindingMember");

const memberView = ({ id, created, lastUpdated, assignmentType, parentId }: RoleAssignment): object => ({
  ...{ id, created, lastUpdated },
  _links: { self: link(`${API}/${assignmentType.toLowerCase()}s/${parentId}`) },
});

const additions = z.object({ additions: names });

export const resourceSetOperations: Operation[] = [
  set.create("createResourceSet", labelParams.extend({ resources: names.min(1) }), (context, params, place) => {
    const record = build(context, params, place);
    addResources(context, record.id, params.resources);
    return record;
  }),
  set.get("getResourceSet"),
  set.replace("replaceResourceSet", labelParams, build),
  set.delete("deleteResourceSet", (context, { id }) => {
    deleteWhere(context, resources, "parent", id);
    for (const held of boundTo(context, id)) roleAssignments.delete(context, held.id);
  }),
  operation(`${api}.listResourceSets`, noParams, (context) => ({
    "resource-sets": sets.all(context).map(view),
    _links: {},
  })),

  set.on("listResourceSetResources", noParams, (context, { id }) => ({
    resources: under(context, resources, id).map(shown),
    _links: { "resource-set": link(urlOf(id)) },
  })),
  set.on("addResourceSetResources", additions, (context, record, params) => {
    addResources(context, record.id, params.additions);
    return view(record);
  }),
  resource.get("getResourceSetResource"),
  resource.delete("deleteResourceSetResource"),

  set.on(
    "createResourceSetBinding",
    z.object({ role: text(), members: names.default([]) }),
    (context, { id }, params) => {
      const role = customRole.find(context, { id: params.role });
      if (params.members.length === 0) invalid("members", "The field cannot be left blank");
      if (boundTo(context, id, role.id).length > 0) rejected("role", "The role is already bound to this resource set.");
      return bind(context, id, role, params.members);
    },
  ),
  set.on("listBindings", noParams, (context, { id }) => ({
    roles: [...new Set(boundTo(context, id).map(({ role }) => role))].map((role) => ({
      id: role,
      _links: { self: link(`${API}/iam/roles/${role}`), members: link(`${urlOf(id)}/bindings/${role}/members`) },
    })),
    _links: { "resource-set": link(urlOf(id)), self: link(`${urlOf(id)}/bindings`) },
  })),
  operation(`${api}.getBinding`, noParams, (context, _, { id, root }) => {
    const { setId, role } = findBinding(context, root, id);
    const self = `${urlOf(setId)}/bindings/${role.id}`;
    return {
      id: role.id,
      _links: { self: link(self), members: link(`${self}/members`), "resource-set": link(urlOf(setId)) },
    };
  }),
  operation(`${api}.deleteBinding`, noParams, (context, _, { id, root }) => {
    for (const member of findBinding(context, root, id).members) roleAssignments.delete(context, member.id);
  }),
  operation(`${api}.addMembersToBinding`, additions, (context, params, { id, root }) => {
    const { setId, role } = findBinding(context, root, id);
    return bind(context, setId, role, params.additions);
  }),
  operation(`${api}.listMembersOfBinding`, noParams, (context, _, { id, root }) => ({
    members: findBinding(context, root, id).members.map(memberView),
    _links: {},
  })),
  operation(`${api}.getMemberOfBinding`, noParams, (context, _, target) => memberView(findMember(context, target))),
  operation(
    `${api}.unassignMemberFromBinding`,
    noParams,
    (context, _, target) => void roleAssignments.delete(context, findMember(context, target).id),
  ),
];
