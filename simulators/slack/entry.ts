import type { ServiceProfile } from "../../world/index.ts";
import { slackProfile } from "./profile.ts";

export const slack: ServiceProfile = { ...slackProfile, load: async () => (await import("./index.ts")).slack };
