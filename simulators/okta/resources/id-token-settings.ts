import type { Context, Operation } from "../../../world/index.ts";
import { SELF, z } from "../../../world/index.ts";
import { notFound } from "../api/errors.ts";
import { operation } from "../api/operation.ts";
import { text } from "../api/params.ts";
import { checkedClaim } from "../oidc/claims.ts";
import type { App } from "../records.ts";
import { apps, claims, deleteWhere, newId, under } from "../records.ts";
import { findApp } from "./app-credentials.ts";

/* The admin console's own route for an OIDC app's ID tokens. It is in no reference, but Terraform's provider calls it. */

const tokenParams = z.object({
  issuerMode: z.enum(["DYNAMIC", "ORG_URL", "CUSTOM_URL"]).default("DYNAMIC"),
  name: text().optional(),
  valueType: z.enum(["GROUPS", "EXPRESSION"]).optional(),
  groupFilterType: z.enum(["STARTS_WITH", "EQUALS", "CONTAINS", "REGEX"]).optional(),
  value: text(1024).optional(),
});

interface TokenSettings extends Omit<z.output<typeof tokenParams>, "issuerMode" | "valueType"> {
  orgUrl: null;
  customUrl: null;
  issuerMode: string;
  valueType?: string;
}

function view(context: Context, app: App): TokenSettings {
  const [claim] = under(context, claims, app.id);
  return {
    orgUrl: null,
    customUrl: null,
    issuerMode: app.settings.oauthClient?.issuer_mode ?? notFound(app.id, "PublicClientApp"),
    ...(claim && {
      name: claim.name,
      valueType: claim.valueType,
      groupFilterType: claim.group_filter_type,
      value: claim.value,
    }),
  };
}

export const idTokenSettingOperations: Operation[] = [
  operation(
    "applicationApi.getIdTokenSettings",
    "GET /internal/apps/{appId}/settings/oauth/idToken",
    { auxiliary: true, summary: "Reads the issuer and the groups claim of an app's ID tokens" },
    (context, _, { appId }) => {
      const app = findApp(context, appId);
      return { issuer: SELF, audience: app.credentials.oauthClient?.client_id, ...view(context, app) };
    },
  ),
  operation(
    "applicationApi.updateIdTokenSettings",
    "POST /internal/apps/{appId}/settings/oauth/idToken",
    {
      params: tokenParams,
      auxiliary: true,
      summary: "Sets the groups claim that the org's own server puts in an app's ID tokens",
    },
    (context, { issuerMode, name, valueType, groupFilterType, value }, { appId }) => {
      const app = findApp(context, appId);
      if (app.settings.oauthClient) app.settings.oauthClient.issuer_mode = issuerMode;
      deleteWhere(context, claims, "parent", appId);
      if (name && valueType && value) {
        const fixed = { status: "ACTIVE", claimType: "IDENTITY", alwaysIncludeInToken: true, system: false } as const;
        const claim = {
          ...fixed,
          name,
          valueType,
          value,
          group_filter_type: groupFilterType,
          conditions: { scopes: ["groups"] },
        };
        claims.put(context, checkedClaim({ id: newId(context, "ocl"), parentId: appId, ...claim }));
      }
      return { issuer: null, audience: null, ...view(context, apps.put(context, app)) };
    },
  ),
];
