import type { NamedRoute, Operation, RouteText } from "../../world/index.ts";
import { certain, encodeForm, endpoint, own } from "../../world/index.ts";
import { authenticate } from "./api/auth.ts";
import type { StripeContext } from "./api/context.ts";
import { missing } from "./api/errors.ts";
import { operation } from "./api/operation.ts";
import type { Discount } from "./objects.ts";
import { charges, customers, discounts, disputes, refunds, subscriptions } from "./records.ts";

/* Routes that Stripe still answers, and that its current SDKs no longer call. */

type Owner = (context: StripeContext, id: string) => string | null | undefined;

const customerOfSubscription: Owner = (context, id) => subscriptions.get(context, id)?.customer;
const chargeOfRefund: Owner = (context, id) => refunds.get(context, id)?.charge;

interface Alias {
  /** The path's placeholder that becomes a parameter of the same name. With `owner`, it must own `{id}` instead. */
  parent?: string;
  owner?: Owner;
  query?: string;
}

const SUBSCRIPTION = { parent: "customer", owner: customerOfSubscription };
const REFUND = { parent: "charge", owner: chargeOfRefund };

const sourceAliases = (folder: string, object: string): [RouteText, string, Alias?][] => [
  [`GET /v1/customers/{id}/${folder}`, "customers.listSources", { query: `object=${object}` }],
  [`POST /v1/customers/{id}/${folder}`, "customers.createSource"],
  [`GET /v1/customers/{customerId}/${folder}/{id}`, "customers.retrieveSource"],
  [`POST /v1/customers/{customerId}/${folder}/{id}`, "customers.updateSource"],
  [`DELETE /v1/customers/{customerId}/${folder}/{id}`, "customers.deleteSource"],
];

const ALIASES: [RouteText, operation: string, Alias?][] = [
  ["GET /v1/customers/{customer}/subscriptions", "subscriptions.list", { parent: "customer" }],
  ["POST /v1/customers/{customer}/subscriptions", "subscriptions.create", { parent: "customer" }],
  ["GET /v1/customers/{customer}/subscriptions/{id}", "subscriptions.retrieve", SUBSCRIPTION],
  ["POST /v1/customers/{customer}/subscriptions/{id}", "subscriptions.update", SUBSCRIPTION],
  ["DELETE /v1/customers/{customer}/subscriptions/{id}", "subscriptions.cancel", SUBSCRIPTION],
  ["DELETE /v1/customers/{customer}/subscriptions/{id}/discount", "subscriptions.deleteDiscount", SUBSCRIPTION],
  ["GET /v1/charges/{charge}/refunds", "refunds.list", { parent: "charge" }],
  ["POST /v1/charges/{charge}/refunds", "refunds.create", { parent: "charge" }],
  ["GET /v1/charges/{charge}/refunds/{id}", "refunds.retrieve", REFUND],
  ["POST /v1/charges/{charge}/refunds/{id}", "refunds.update", REFUND],
  ["GET /v1/balance/history", "balanceTransactions.list"],
  ["GET /v1/balance/history/{id}", "balanceTransactions.retrieve"],
  ...sourceAliases("cards", "card"),
  ...sourceAliases("bank_accounts", "bank_account"),
  ["POST /v1/customers/{customerId}/bank_accounts/{id}/verify", "customers.verifySource"],
  ["POST /v1/accounts/{id}/bank_accounts", "accounts.createExternalAccount"],
  ["GET /v1/accounts/{accountId}/bank_accounts/{id}", "accounts.retrieveExternalAccount"],
  ["POST /v1/accounts/{accountId}/bank_accounts/{id}", "accounts.updateExternalAccount"],
  ["DELETE /v1/accounts/{accountId}/bank_accounts/{id}", "accounts.deleteExternalAccount"],
  ["GET /v1/accounts/{id}/people", "accounts.listPersons"],
  ["POST /v1/accounts/{id}/people", "accounts.createPerson"],
  ["GET /v1/accounts/{accountId}/people/{id}", "accounts.retrievePerson"],
  ["POST /v1/accounts/{accountId}/people/{id}", "accounts.updatePerson"],
  ["DELETE /v1/accounts/{accountId}/people/{id}", "accounts.deletePerson"],
];

/** Such as `legacy.get.customers.cards.id`. */
const nameOf = (route: string): string =>
  `legacy.${route
    .toLowerCase()
    .replace(/ (\/v1)?/, "")
    .replace(/\{(?!id\})\w+\}\/?|[{}]/g, "")
    .replace(/\/$/, "")
    .replaceAll("/", ".")}`;

function aliasOf(route: RouteText, target: Operation, { parent, owner, query }: Alias = {}): Operation {
  return endpoint(nameOf(route), route, (base, { request }) => {
    const { id, ...others } = request.pathParams;
    const parentId = parent && own(others, parent);
    if (owner) {
      const child = certain(id, `{id} in ${route}`);
      if (owner({ ...base, ...authenticate(base, request, target.id) }, child) !== parentId)
        missing("object", child, "id", 404);
    }
    const added = parent && !owner ? encodeForm({ [parent]: parentId }) : query;
    return target.handle(base, { ...request, query: [request.query, added].filter(Boolean).join("&") });
  });
}

const auxiliary = { auxiliary: true };

const discountOr404 = (context: StripeContext, id: string | undefined, owner: string): Discount =>
  discounts.get(context, id) ?? missing("discount", owner, "id", 404);

const nestedReads = [
  operation("customers.retrieveDiscount", "GET /v1/customers/{id}/discount", auxiliary, (context, _, { id }) =>
    discountOr404(context, customers.need(context, id).discount?.id, id),
  ),
  operation(
    "subscriptions.retrieveDiscount",
    "GET /v1/customers/{customer}/subscriptions/{id}/discount",
    auxiliary,
    (context, _, { customer, id }) => {
      const subscription = subscriptions.need(context, id);
      return discountOr404(context, subscription.customer === customer ? subscription.discounts[0] : undefined, id);
    },
  ),
  operation(
    "charges.retrieveDispute",
    "GET /v1/charges/{id}/dispute",
    auxiliary,
    (context, _, { id }) =>
      disputes.get(context, charges.need(context, id)._dispute) ?? missing("dispute", id, "charge", 404),
  ),
];

export const legacyOperations = (operations: Operation[]): Operation[] => [
  ...nestedReads,
  ...ALIASES.flatMap(([route, name, alias]) =>
    operations.filter(({ id }) => id === name).map((target) => aliasOf(route, target, alias)),
  ),
];

/** These answer 501, where a 404 would say that Stripe has no such route. */
export const legacyRoutes: NamedRoute[] = [
  "GET /oauth/authorize",
  "POST /oauth/deauthorize",
  "POST /oauth/token",
  "POST /v1/application_fees/{id}/refund",
  "POST /v1/charges/{id}/dispute",
  "POST /v1/charges/{id}/dispute/close",
  "POST /v1/charges/{id}/refund",
  "GET /v1/issuing/settlements",
  "GET /v1/issuing/settlements/{id}",
  "POST /v1/issuing/settlements/{id}",
  "POST /v1/link_account_sessions",
  "GET /v1/link_account_sessions/{id}",
  "GET /v1/linked_accounts",
  "GET /v1/linked_accounts/{id}",
  "POST /v1/linked_accounts/{id}/disconnect",
  "GET /v1/linked_accounts/{id}/owners",
  "POST /v1/linked_accounts/{id}/refresh",
  "GET /v1/sources/{source}/mandate_notifications/{id}",
  "GET /v1/sources/{source}/source_transactions/{id}",
  "GET /v1/subscription_items/{id}/usage_record_summaries",
].map((route) => ({ id: nameOf(route), method: route.replace(/ .*/, ""), path: route.replace(/.* /, "") }));
