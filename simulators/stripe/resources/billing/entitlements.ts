import type Stripe from "stripe";
import { valueAt } from "../../../../world/index.ts";
import type { StripeContext } from "../../api/context.ts";
import { newId } from "../../api/context.ts";
import { invalid } from "../../api/errors.ts";
import { emit, remove, revise } from "../../api/events.ts";
import { listOf, listOperation, paging } from "../../api/lists.ts";
import { operation, retrieveOperation } from "../../api/operation.ts";
import { boolean, metadata, newMetadata, optional, text, textUpTo } from "../../api/params.ts";
import { resource, worldJob } from "../../api/resource.ts";
import type { Wire } from "../../objects.ts";
import { products, subscriptions } from "../../records.ts";
import { newest } from "../../views.ts";

type Feature = Wire<Stripe.Entitlements.Feature> & { created?: number };
type Entitlement = Wire<Stripe.Entitlements.ActiveEntitlement> & { _customer: string; created?: number };
type ProductFeature = Wire<Stripe.ProductFeature> & { _product: string; created?: number };

const features = resource<Feature, "lookup_key">("features", {
  noun: "feature",
  prefixes: ["feat"],
  indexes: { lookup_key: (feature) => feature.lookup_key },
});

const productFeatures = resource<ProductFeature, "product">("product_features", {
  noun: "product feature",
  prefixes: ["prodft"],
  indexes: { product: (link) => link._product },
});

const entitlements = resource<Entitlement, "customer">("active_entitlements", {
  noun: "active entitlement",
  prefixes: ["ent"],
  indexes: { customer: (entitlement) => entitlement._customer },
});

const ENTITLING = ["active", "past_due", "trialing"];

const syncEntitlements = worldJob("sync_entitlements", (context, customer) => {
  const granted = subscriptions
    .all(context, { where: ["customer", customer] })
    .flatMap(({ items, status }) => (ENTITLING.includes(status) ? items.data : []))
    .flatMap(({ price }) => productFeatures.all(context, { where: ["product", price.product] }));
  const due = new Map(granted.map(({ entitlement_feature: { id, lookup_key } }) => [id, lookup_key]));
  const summary = (): Wire<Stripe.Entitlements.ActiveEntitlementSummary> => ({
    object: "entitlements.active_entitlement_summary",
    customer,
    entitlements: newest(context, entitlements, ["customer", customer], `/v1/customer/${customer}/entitlements`),
    livemode: false,
  });
  const before = summary();
  for (const held of entitlements.all(context, { where: ["customer", customer] })) {
    if (!due.delete(held.feature)) entitlements.delete(context, held.id);
  }
  for (const [feature, lookup_key] of due) {
    const id = newId(context, "ent_test");
    entitlements.put(context, {
      id,
      object: "entitlements.active_entitlement",
      feature,
      livemode: false,
      lookup_key,
      _customer: customer,
    });
  }
  emit(context, "entitlements.active_entitlement_summary.updated", summary(), before);
});

/** So a change to a product's features reaches its subscribers with their next period, as at Stripe. */
export function followSubscription(context: StripeContext, subscription: object): void {
  if (features.page(context, { limit: 1 }).records.length > 0)
    syncEntitlements.schedule(context, String(valueAt(subscription, "customer")));
}

const linkOf = productFeatures.under(products, "product");

const withFeature = (context: StripeContext, link: ProductFeature): ProductFeature => ({
  ...link,
  entitlement_feature: features.require(context, link.entitlement_feature.id),
});

export const entitlementOperations = [
  operation(
    "entitlements.features.create",
    "POST /v1/entitlements/features",
    { params: { lookup_key: textUpTo(80), name: textUpTo(80), metadata: metadata.optional() } },
    (context, params) => {
      if (features.all(context, { where: ["lookup_key", params.lookup_key] }).some(({ active }) => active))
        invalid(`A feature with the lookup key '${params.lookup_key}' already exists.`, { param: "lookup_key" });
      const id = newId(context, "feat_test");
      return features.put(context, {
        id,
        object: "entitlements.feature",
        active: true,
        livemode: false,
        ...params,
        metadata: newMetadata(params.metadata),
      });
    },
  ),

  retrieveOperation("entitlements.features.retrieve", "GET /v1/entitlements/features/{id}", features),

  operation(
    "entitlements.features.update",
    "POST /v1/entitlements/features/{id}",
    { params: optional({ active: boolean, metadata, name: textUpTo(80) }) },
    (context, params, { id }) => {
      const feature = features.need(context, id);
      if (!feature.active) invalid("An archived feature cannot be updated.");
      return revise(context, features, feature, params);
    },
  ),

  listOperation(
    "entitlements.features.list",
    "GET /v1/entitlements/features",
    features,
    optional({ archived: boolean, lookup_key: text }),
    (_, { archived, lookup_key }) => ({
      match: { lookup_key, active: archived === undefined ? undefined : !archived },
    }),
  ),

  operation(
    "products.createFeature",
    "POST /v1/products/{id}/features",
    { summary: "Entitles the product's subscribers to a feature", params: { entitlement_feature: text } },
    (context, params, { id }) => {
      const param = "entitlement_feature";
      const _product = products.need(context, id).id;
      const feature = features.need(context, params[param], param);
      if (!feature.active) invalid("An archived feature cannot be attached to a product.", { param });
      if (productFeatures.all(context, { where: ["product", id] }).some((link) => link[param].id === feature.id))
        invalid("This feature is already attached to the product.", { param });
      return productFeatures.put(context, {
        id: newId(context, "prodft"),
        object: "product_feature",
        entitlement_feature: feature,
        livemode: false,
        _product,
      });
    },
  ),

  operation(
    "products.retrieveFeature",
    "GET /v1/products/{productId}/features/{id}",
    {},
    (context, _, { id, productId }) => withFeature(context, linkOf(context, productId, id)),
  ),

  operation(
    "products.deleteFeature",
    "DELETE /v1/products/{productId}/features/{id}",
    {},
    (context, _, { id, productId }) => remove(context, productFeatures, linkOf(context, productId, id)),
  ),

  operation(
    "products.listFeatures",
    "GET /v1/products/{id}/features",
    { params: paging },
    (context, params, { id, request }) => {
      const links = productFeatures.all(context, { where: ["product", products.need(context, id).id], reverse: true });
      return listOf(
        links.map((link) => withFeature(context, link)),
        params,
        request.path,
      );
    },
  ),

  retrieveOperation(
    "entitlements.activeEntitlements.retrieve",
    "GET /v1/entitlements/active_entitlements/{id}",
    entitlements,
  ),

  listOperation("entitlements.activeEntitlements.list", "GET /v1/entitlements/active_entitlements", entitlements, {
    customer: text,
  }),
];
