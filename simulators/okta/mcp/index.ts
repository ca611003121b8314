import type { McpSupport } from "../../../world/index.ts";

export const mcp: McpSupport = {
  everyday: `userApi.*User userApi.listUsers userApi.*Password userApi.resetFactors userApi.revokeUserSessions
    userApi.listUserGroups userApi.listAppLinks groupApi.*Group groupApi.listGroups groupApi.listGroupUsers
    applicationApi.*User* applicationApi.listApplications roleAssignmentApi.*User systemLogApi.*`,

  // The links of users and groups only lead to other operations. Elsewhere, a link may be all that names a thing.
  isClutter: (name, _value, parent) => name === "_links" && "profile" in parent && "lastUpdated" in parent,
};
