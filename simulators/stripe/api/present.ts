import { isRecord, own, type Refusal, type Reply, unsupported } from "../../../world/index.ts";
import { paymentMethods } from "../records.ts";
import { asAccount, PLATFORM_ID } from "../settings.ts";
import { isReshaped, reshape } from "../versions.ts";
import { INCLUDABLE, VIEWS } from "../views.ts";
import type { StripeContext } from "./context.ts";
import { invalid, StripeError } from "./errors.ts";
import { forBrowser } from "./publishable.ts";
import { type ApiObject, findById } from "./resource.ts";

/** The paths of `expand`, as a tree. */
export type Expansions = Map<string, Expansions>;
type Fields = Record<string, unknown>;

const NONE: Expansions = new Map();

export function expansionsOf(paths: string[] = []): Expansions {
  if (paths.length === 0) return NONE;
  const root: Expansions = new Map();
  for (const path of paths) {
    const names = path.split(".");
    if (names.filter((name, at) => name !== "data" || at === 0).length > 4) {
      invalid(`You cannot expand more than 4 levels of a property. Property: ${path}`, { param: "expand" });
    }
    names.reduce((tree, name) => tree.get(name) ?? tree.set(name, new Map()).get(name) ?? tree, root);
  }
  return root;
}

/** The fields that hold an id which can be expanded, on whatever object has them. */
const EXPANDABLE = new Set(
  `account account_tax_ids application application_fee balance_transaction charge checkout_session configuration coupon
  credit_note customer customer_balance_transaction default_payment_method default_price default_source destination
  destination_payment destination_payment_refund discount discounts dispute failure_balance_transaction fee file invoice
  latest_attempt latest_charge latest_invoice latest_revision mandate on_behalf_of original_payout
  originating_transaction payment_intent payment_link payment_method payment_record pending_setup_intent plan price
  product promotion_code refund reversed_by review schedule setup_intent shipping_rate single_use_mandate source
  source_refund source_transaction source_transfer source_transfer_reversal subscription tax_code tax_rate test_clock
  transfer transfer_reversal feature quote subscription_schedule generated_sepa_debit generated_sepa_debit_mandate
cancellation_policy customer_communication customer_signature receipt refund_policy
  duplicate_charge_documentation service_documentation shipping_documentation uncategorized_file front back`.split(
    /\s+/,
  ),
);

/** Fields that are absent, not null, when they have no value. */
const SOMETIMES_ABSENT: Record<string, string[]> = {
  charge: ["transfer"],
  refund: ["failure_balance_transaction"],
  card: ["account", "customer"],
  bank_account: ["account", "customer"],
};

/** Fields within hashes that Stripe adds when they are expanded. */
const UNSIMULATED_INCLUDES = new Set(["breakdown", "currency_options", "line_items", "net_available", "taxes"]);

/** Users choose the ids of these, so the field's name says what it holds. */
const PREFIX_BY_FIELD: Record<string, string> = {
  product: "prod",
  price: "price",
  plan: "price",
  default_price: "price",
  coupon: "coupon",
};

/** All that is left of a deleted object, unless it is a discount. */
const isStub = ({ deleted, object }: Fields): boolean => deleted === true && object !== "discount";

const cannotExpand = (path: string): never => invalid(`This property cannot be expanded (${path}).`);

/** Connect's objects refer across accounts, as a transfer does to the payment that it made. */
function lookUp(
  context: StripeContext,
  owner: Fields,
  name: string,
  id: string,
): [StripeContext, ApiObject] | undefined {
  const others = [PLATFORM_ID, owner.account, owner.destination, owner._sender].filter((it) => typeof it === "string");
  for (const scope of [context, ...others.map((account) => asAccount(context, account))]) {
    const found = name.endsWith("payment_method")
      ? paymentMethods.get(scope, id)
      : findById(scope, id, own(PREFIX_BY_FIELD, name));
    if (found) return [scope, found];
  }
  return undefined;
}

function presentField(context: StripeContext, owner: Fields, name: string, value: unknown, tree: Expansions): unknown {
  if (Array.isArray(value)) return value.map((item) => presentField(context, owner, name, item, tree));
  if (typeof value !== "string") return present(context, value, tree);
  const found = lookUp(context, owner, name, value);
  if (found) return present(found[0], found[1], tree);
  unsupported(context, `expanding ${name}`);
  return value;
}

function checkExpansions(context: StripeContext, fields: Fields, tree: Expansions): void {
  if (isStub(fields)) return;
  const type = String(fields.object);
  for (const [name, below] of tree) {
    const value = own(fields, name);
    if (own(own(INCLUDABLE, type) ?? {}, name) === "unsupported") unsupported(context, `expanding ${type}.${name}`);
    else if (own(own(INCLUDABLE, type) ?? {}, name)) continue;
    else if (name === "breakdown" && value !== undefined) continue;
    else if (value === undefined && UNSIMULATED_INCLUDES.has(name)) unsupported(context, `expanding ${name}`);
    else if (value === undefined) {
      // A hash within an object may have optional fields.
      const possible = own(SOMETIMES_ABSENT, type)?.includes(name) || (!fields.object && EXPANDABLE.has(name));
      if (!possible) cannotExpand(name);
    } else if (!EXPANDABLE.has(name) && (typeof value !== "object" || (below.size === 0 && !holdsObjects(value)))) {
      cannotExpand(name);
    }
  }
}

const holdsObjects = (value: unknown): boolean => Array.isArray(value) || (isRecord(value) && "object" in value);

function inShape(context: StripeContext, record: Fields, type: string, tree: Expansions, live: boolean): Fields {
  const view = VIEWS.get(type);
  if (!view && !isReshaped(context)) return record;
  const fields = { ...record };
  if (live && view?.live) Object.assign(fields, view.live(context, String(fields.id), fields));
  if (view?.derived) Object.assign(fields, view.derived(fields));
  for (const [name, include] of view?.includable ?? []) {
    if (tree.has(name) && include !== "unsupported") fields[name] = include(context, String(fields.id), fields[name]);
    else if (name in fields) fields[name] = undefined;
  }
  if (view?.includableWithin) {
    const [parent, name] = view.includableWithin;
    const within = fields[parent];
    if (isRecord(within) && !tree.get(parent)?.has(name)) fields[parent] = { ...within, [name]: undefined };
  }
  reshape(context, fields);
  return fields;
}

/** The keys of these are users' own, and an event's data is a snapshot that has been presented already. */
const isVerbatim = (owner: Fields, name: string): boolean =>
  name === "metadata" || name === "payload" || (name === "data" && owner.object === "event");

/**
 * A stored value as the caller sees it: in their API version, expanded, and without the simulator's own fields. Parts
 * that need no change are not copied, which keeps events cheap to make and to compare.
 */
export function present(context: StripeContext, value: unknown, tree = NONE, live = true): unknown {
  if (Array.isArray(value)) return value.length === 0 ? value : value.map((item) => present(context, item, tree, live));
  if (!isRecord(value)) return value;
  const { object: type } = value;
  let fields = typeof type === "string" && !isStub(value) ? inShape(context, value, type, tree, live) : value;
  if (tree.size > 0) checkExpansions(context, fields, tree);

  const expands = tree.size > 0;
  const whole = expands ? { ...fields } : fields;
  for (const name in whole) {
    const child = whole[name];
    const below = expands ? tree.get(name) : undefined;
    let shown = child;
    if (name.startsWith("_")) shown = undefined;
    else if (below && EXPANDABLE.has(name)) shown = presentField(context, whole, name, child, below);
    else if (child && typeof child === "object" && !isVerbatim(whole, name))
      shown = present(context, child, below, live);
    if (shown === child) continue;
    if (fields === value) fields = { ...value };
    fields[name] = shown;
  }
  return fields;
}

export const visibleTo = ({ publishable }: StripeContext, shown: unknown): unknown =>
  publishable ? forBrowser(shown) : shown;

/** An error may hold objects too, such as the PaymentIntent that was declined. */
export function presentError(context: StripeContext, refusal: Refusal): Reply {
  if (!(refusal instanceof StripeError)) return refusal.reply;
  const log = context.request && { request_log_url: `https://dashboard.stripe.com/test/logs/${context.request.id}` };
  return {
    ...refusal.reply,
    body: JSON.stringify({ error: visibleTo(context, present(context, { ...refusal.error, ...log })) }),
  };
}
