import type { ServiceProfile } from "../../world/index.ts";
import { stripeProfile } from "./profile.ts";

export const stripe: ServiceProfile = { ...stripeProfile, load: async () => (await import("./index.ts")).stripe };
