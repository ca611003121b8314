import { z } from "zod";
import { type Context, type Operation, unsupported } from "../../../world/index.ts";
import { forbidden, notFound, taken } from "../api/errors.ts";
import { type Dialect, filterOf, only } from "../api/filter.ts";
import { API, link, logo } from "../api/links.ts";
import { listed } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { freeFields, noParams, pageParams, searchParams, startsWith } from "../api/params.ts";
import { groupsOf, join, leave, membersOf, settle } from "../directory/memberships.ts";
import { checkProfile } from "../directory/profiles.ts";
import { findUser, userView } from "../directory/users.ts";
import {
  appGroups,
  deleteWhere,
  type Fields,
  type Group,
  groupRules,
  groups,
  memberships,
  pairId,
  roleAssignments,
  stamped,
  touch,
  under,
  users,
} from "../records.ts";
import { emit, groupParty } from "../webhooks.ts";

export const findGroup = (context: Context, id: string): Group => groups.get(context, id) ?? notFound(id, "UserGroup");

function editableGroup(context: Context, id: string): Group {
  const group = findGroup(context, id);
  return group.type === "BUILT_IN" ? forbidden("Okta manages a built-in group and its members.") : group;
}

export const groupView = (group: Group): object => ({
  ...group,
  profile: { description: null, ...group.profile },
  _links: {
    logo: [logo("group", "medium"), logo("group", "large")],
    users: link(`${API}/groups/${group.id}/users`),
    apps: link(`${API}/groups/${group.id}/apps`),
  },
});

const statsOf = (context: Context, { id }: Group): object => ({
  usersCount: memberships.count(context, { where: ["group", id] }),
  appsCount: appGroups.count(context, { where: ["group", id] }),
  groupPushMappingsCount: 0,
  hasAdminPrivilege: under(context, roleAssignments, id).length > 0,
});

function profileFor(context: Context, id: string, given: Fields): Group["profile"] {
  const profile = checkProfile(context, "group", given);
  const name = String(profile.name);
  if ((groups.find(context, "name", name.toLowerCase())?.id ?? id) !== id) taken("name");
  return { ...profile, name };
}

const groupParams = z.object({ profile: freeFields });
const FILTER = only("id", "type", "lastUpdated", "lastMembershipUpdated");
const SEARCH: Dialect = {
  ignoresCase: true,
  allows: (attribute) =>
    /^(profile\.\w+|source\.id|id|type|created|lastUpdated|lastMembershipUpdated)$/.test(attribute),
};

export const groupOperations: Operation[] = [
  operation("groupApi.createGroup", groupParams, (context, { profile }) => {
    const stamp = stamped(context, "00g");
    const group: Group = {
      ...stamp,
      lastMembershipUpdated: stamp.created,
      objectClass: ["okta:user_group"],
      type: "OKTA_GROUP",
      profile: profileFor(context, stamp.id, profile),
    };
    emit(context, "group.lifecycle.create", [groupParty(group)]);
    return groupView(groups.put(context, group));
  }),

  operation("groupApi.getGroup", noParams, (context, _, { id }) => groupView(findGroup(context, id))),

  operation(
    "groupApi.listGroups",
    searchParams,
    (context, { q, filter, search, expand, sortBy, sortOrder }, { request }) => {
      if (expand && expand !== "stats") unsupported(context, `expanding a group's ${expand}`);
      const tests = [filterOf(filter, FILTER), filterOf(search, SEARCH)];
      return listed(context, request, groups, {
        ...(search && { sortBy, sortOrder }),
        usual: q ? 300 : 10_000,
        filter: (group) => startsWith(q, group.profile.name) && tests.every((holds) => holds(group)),
        view: (group) => ({ ...groupView(group), ...(expand && { _embedded: { stats: statsOf(context, group) } }) }),
      });
    },
  ),

  operation("groupApi.replaceGroup", groupParams, (context, { profile }, { id }) => {
    const group = touch(context, { ...editableGroup(context, id), profile: profileFor(context, id, profile) });
    emit(context, "group.profile.update", [groupParty(groups.put(context, group))]);
    for (const user of membersOf(context, id)) settle(context, user);
    return groupView(group);
  }),

  operation("groupApi.deleteGroup", noParams, (context, _, { id }) => {
    const group = editableGroup(context, id);
    const members = membersOf(context, id);
    for (const rule of groupRules.all(context)) {
      if (rule.actions.assignUserToGroups.groupIds.includes(id))
        groupRules.put(context, { ...rule, status: "INVALID" });
    }
    deleteWhere(context, memberships, "group", id);
    deleteWhere(context, appGroups, "group", id);
    deleteWhere(context, roleAssignments, "parent", id);
    groups.delete(context, id);
    emit(context, "group.lifecycle.delete", [groupParty(group)]);
    for (const user of members) settle(context, user);
  }),

  operation("groupApi.listGroupUsers", pageParams, (context, _, { id, request }) =>
    listed(context, request, memberships, {
      where: ["group", findGroup(context, id).id],
      usual: 1000,
      view: ({ userId }) => userView(users.require(context, userId), "listed"),
    }),
  ),

  operation("groupApi.assignUserToGroup", noParams, (context, _, { id, parent }) => {
    const [group, user] = [editableGroup(context, parent), findUser(context, id)];
    join(context, group.id, user);
    settle(context, user);
  }),

  operation("groupApi.unassignUserFromGroup", noParams, (context, _, { id, parent }) => {
    const [group, user] = [editableGroup(context, parent), findUser(context, id)];
    // A rule would put the user straight back, so they become one of its exceptions.
    for (const ruleId of memberships.get(context, pairId(group.id, user.id))?.ruleIds ?? []) {
      groupRules.update(context, ruleId, ({ conditions }) => {
        conditions.people = { users: { exclude: [...(conditions.people?.users.exclude ?? []), user.id] } };
      });
    }
    leave(context, group.id, user);
    settle(context, user);
  }),

  operation("userApi.listUserGroups", noParams, (context, _, { id }) =>
    groupsOf(context, findUser(context, id).id).map(groupView),
  ),
];
