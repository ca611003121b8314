import type { ServiceProfile } from "../../world/index.ts";
import { paypalProfile } from "./profile.ts";

export const paypal: ServiceProfile = { ...paypalProfile, load: async () => (await import("./index.ts")).paypal };
