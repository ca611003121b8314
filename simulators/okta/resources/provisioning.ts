import { z } from "zod";
import type { Operation } from "../../../world/index.ts";
import { rejected } from "../api/errors.ts";
import { operation } from "../api/operation.ts";
import { noParams, text } from "../api/params.ts";
import { findApp } from "./app-credentials.ts";

/* Only apps from Okta's catalogue provision users. A bookmark or an OIDC app has a connection that leads nowhere. */

const NO_CONNECTION = { status: "UNKNOWN", profile: { authScheme: "UNKNOWN" } };

const onApp = <Params extends z.ZodType>(
  name: string,
  params: Params,
  run: (params: z.output<Params>) => object | undefined,
): Operation =>
  operation(`applicationApi.${name}ProvisioningConnectionForApplication`, params, (context, given, { id }) => {
    findApp(context, id);
    return run(given);
  });

export const provisioningOperations: Operation[] = [
  onApp("getDefault", noParams, () => NO_CONNECTION),
  onApp("updateDefault", z.object({ profile: z.object({ authScheme: text() }) }), ({ profile }) =>
    profile.authScheme === "UNKNOWN" ? NO_CONNECTION : rejected("connection", "Provisioning is not supported."),
  ),
  onApp("activateDefault", noParams, () => undefined),
  onApp("deactivateDefault", noParams, () => undefined),
];
