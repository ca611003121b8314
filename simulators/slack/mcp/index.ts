import type { McpSupport } from "../../../world/index.ts";
import { isClutter } from "./clutter.ts";

export const mcp: McpSupport = {
  everyday: `chat.postMessage chat.update chat.delete chat.scheduleMessage chat.getPermalink conversations.*
    reactions.add search.messages users.list users.info users.lookupByEmail users.profile.*
    usergroups.users.*`,
  isClutter,
  vendor: async () => (await import("./server.ts")).server,
};
