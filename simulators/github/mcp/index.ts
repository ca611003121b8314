import type { McpSupport } from "../../../world/index.ts";
import { isClutter } from "./clutter.ts";

export const mcp: McpSupport = {
  everyday: `issues.create issues.get issues.update issues.listForRepo issues.*Comment issues.listComments
    issues.add* issues.removeLabel pulls.* search.* git.*Ref repos.get repos.update repos.delete
    repos.createInOrg repos.listForOrg repos.*Collaborator repos.listCollaborators repos.*Content*
    repos.listCommits repos.getCommit repos.compareCommits* repos.listBranches repos.*Release
    repos.getCombinedStatusForRef repos.updateBranchProtection checks.listForRef orgs.*Member
    orgs.listMembers teams.*Member* actions.listWorkflowRunsForRepo actions.createWorkflowDispatch
    actions.reRunWorkflow`,
  isClutter,
  vendor: async () => (await import("./server.ts")).server,
};
