import type { ServiceProfile } from "../../world/index.ts";
import { kalshiProfile } from "./profile.ts";

export const kalshi: ServiceProfile = { ...kalshiProfile, load: async () => (await import("./index.ts")).kalshi };
