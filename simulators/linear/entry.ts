import type { ServiceProfile } from "../../world/index.ts";
import { linearProfile } from "./profile.ts";

export const linear: ServiceProfile = { ...linearProfile, load: async () => (await import("./index.ts")).linear };
