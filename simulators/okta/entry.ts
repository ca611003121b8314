import type { ServiceProfile } from "../../world/index.ts";
import { oktaProfile } from "./profile.ts";

export const okta: ServiceProfile = { ...oktaProfile, load: async () => (await import("./index.ts")).okta };
