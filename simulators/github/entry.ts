import type { ServiceProfile } from "../../world/index.ts";
import { githubProfile } from "./profile.ts";

export const github: ServiceProfile = { ...githubProfile, load: async () => (await import("./index.ts")).github };
