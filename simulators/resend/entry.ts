import type { ServiceProfile } from "../../world/index.ts";
import { resendProfile } from "./profile.ts";

export const resend: ServiceProfile = { ...resendProfile, load: async () => (await import("./index.ts")).resend };
