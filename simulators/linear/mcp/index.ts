import type { McpSupport } from "../../../world/index.ts";

export const mcp: McpSupport = {
  everyday: `issue issues issueCreate issueUpdate issueArchive issueDelete issue*Label issueRelationCreate
    searchIssues comments commentCreate project projects projectCreate projectUpdate projectUpdateCreate
    cycles teams users userSuspend workflowStates document documents`,
  vendor: async () => (await import("./server.ts")).server,
};
