import routes from "../../specs/lob/routes.json" with { type: "json" };
import { PAGE, type Service } from "../../world/index.ts";
import { quotaHeaders } from "../kit/quota-headers.ts";
import { actions } from "./actions.ts";
import { failure, usualHeaders } from "./api/errors.ts";
import { proofOperations } from "./mail/proofs.ts";
import { company } from "./preset.ts";
import { schema } from "./records.ts";
import { addressOperations } from "./resources/addresses.ts";
import { bankAccountOperations } from "./resources/bank-accounts.ts";
import { billingGroupOperations } from "./resources/billing-groups.ts";
import { campaignOperations } from "./resources/campaigns.ts";
import { cardOperations } from "./resources/cards.ts";
import { checkLine } from "./resources/checks.ts";
import { creativeOperations } from "./resources/creatives.ts";
import { intlTestValues, intlVerificationOperations } from "./resources/intl-verifications.ts";
import { letterLine } from "./resources/letters.ts";
import { lookupOperations } from "./resources/lookups.ts";
import { postcardLine } from "./resources/postcards.ts";
import { selfMailerLine } from "./resources/self-mailers.ts";
import { templateOperations } from "./resources/templates.ts";
import { uploadOperations } from "./resources/uploads.ts";
import { usTestValues, usVerificationOperations } from "./resources/us-verifications.ts";
import { webhooks } from "./webhooks.ts";

export const lob: Service = {
  schema,
  summaries: async () => (await import("./summaries.ts")).summaries,
  mcp: async () => ({
    everyday: `letters.* postcards.* checks.* addresses.* usVerifications.verifySingle`,
  }),
  recordFields: async () => (await import("../../specs/lob/record-fields.json", { with: { type: "json" } })).default,
  realOrigins: [[/^\/(?!v1\b)./, PAGE]],
  routes,
  operations: [
    ...addressOperations,
    ...usVerificationOperations,
    ...intlVerificationOperations,
    ...lookupOperations,
    ...[postcardLine, letterLine, checkLine, selfMailerLine].flatMap(({ operations }) => operations),
    ...proofOperations,
    ...bankAccountOperations,
    ...templateOperations,
    ...cardOperations,
    ...billingGroupOperations,
    ...campaignOperations,
    ...creativeOperations,
    ...uploadOperations,
  ],
  actions,
  testValues: {
    "US `primary_line` or `address`, under a test key": usTestValues,
    "International `primary_line` or `address`, under a test key": intlTestValues,
    "`address_prefix`, under a test key": { "1 s": "Ten suggestions", "0 suggestions": "None" },
  },
  presets: { company },
  webhooks,
  failure,
  routesEmptyIds: true,
  quotaHeaders,
  usualHeaders,
};
