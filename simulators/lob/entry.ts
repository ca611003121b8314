import type { ServiceProfile } from "../../world/index.ts";
import { lobProfile } from "./profile.ts";

export const lob: ServiceProfile = { ...lobProfile, load: async () => (await import("./index.ts")).lob };
