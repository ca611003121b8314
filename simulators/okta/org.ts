import { Random } from "../../world/index.ts";

const fixedId = (prefix: string, name: string): string => prefix + new Random(`okta/${name}`).text(17);

/** The ids of what every org starts with. */
export const ORG = {
  id: fixedId("00o", "org"),
  owner: fixedId("00u", "owner"),
  everyone: fixedId("00g", "everyone"),
  userType: fixedId("oty", "user type"),
  userSchema: fixedId("osc", "user schema"),
  accessPolicy: fixedId("rst", "access policy"),
  enrollmentPolicy: fixedId("rst", "enrollment policy"),
} as const;

/** What the presets sign in with. */
export const READY = {
  clientId: fixedId("0oa", "client"),
  clientSecret: new Random("okta/client secret").text(64),
  password: "Open-Sesame-2468",
} as const;
