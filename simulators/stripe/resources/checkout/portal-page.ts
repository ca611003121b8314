import { type Html, html, page, type Reply, redirect } from "../../../../world/index.ts";
import { digestOf, hiddenInput, isStale, shownInput } from "../../../kit/shown.ts";
import type { StripeContext } from "../../api/context.ts";
import { invalid } from "../../api/errors.ts";
import { formatMoney } from "../../api/money.ts";
import { accountPage, orRetry } from "../../api/pages.ts";
import { methodLabel } from "../../buyer/methods.ts";
import type { Choice } from "../../buyer/places.ts";
import type { PaymentMethod, PortalSession, Price, Subscription } from "../../objects.ts";
import { customers, invoices, portalConfigurations, portalSessions } from "../../records.ts";
import { merchantOf } from "../../settings.ts";
import { formatDay } from "../billing/calendar.ts";
import { defaultMethod } from "../billing/invoice-flow.ts";
import { costOf, productName } from "../billing/pricing.ts";
import { periodOf } from "../billing/subscription-periods.ts";
import {
  alert,
  amountRow,
  amountShown,
  cardFromForm,
  cardInputs,
  dueInput,
  type Fields,
  input,
  select,
} from "./forms.ts";
import { offeredPrices, portalStep, running, type Step, usePortal } from "./portal-steps.ts";

const button = (step: Step["step"], label: string, testId: string = step): Html =>
  html`<button name="step" value="${step}" data-testid="${testId}">${label}</button>`;

/** Such as "3 × Team, $240.00 every 3 months". */
function describePlan(context: StripeContext, price: Price, quantity: number | undefined, currency: string): string {
  const { interval, interval_count: count = 1, usage_type } = price.recurring ?? {};
  const cost =
    usage_type === "metered" ? "billed by usage" : formatMoney(costOf(price, quantity ?? 1, currency), currency);
  const times = (quantity ?? 1) === 1 ? "" : `${quantity} × `;
  return `${times}${productName(context, price)}, ${cost} ${count === 1 ? `a ${interval}` : `every ${count} ${interval}s`}`;
}

const describeItems = (context: StripeContext, { currency, items }: Subscription): Html[] =>
  items.data.map(({ price, quantity }) => html`<p>${describePlan(context, price, quantity, currency)}</p>`);

const describeMethod = ({ card, type }: PaymentMethod): string =>
  card ? `${card.brand} ending in ${card.last4}` : methodLabel(type);

/** All that the portal's forms change. */
function stateOf(context: StripeContext, { customer: id }: PortalSession): unknown {
  const { email, invoice_settings, name, phone } = customers.need(context, id);
  const plans = running(context, id).map(({ id, cancel_at, items }) => [
    id,
    cancel_at,
    items.data.map(({ price, quantity }) => [price.id, quantity ?? null]),
  ]);
  return [email, invoice_settings.default_payment_method, name ?? null, phone ?? null, plans];
}

function subscriptionForm(
  context: StripeContext,
  subscription: Subscription,
  session: PortalSession,
  fields: Fields,
): Html {
  const { id, cancel_at, currency, items } = subscription;
  const portal = portalConfigurations.require(context, session.configuration);
  const offers = (feature: "subscription_cancel" | "subscription_update"): boolean =>
    portal.features[feature].enabled && (!session.flow || session.flow.type.startsWith(feature));
  const [item] = items.data;
  const entered = fields.subscription === id ? fields : {};
  const changeInputs = (): Html => {
    const others = offeredPrices(context, portal, subscription).filter((price) => price.id !== item?.price.id);
    const choices = [...(item ? [item.price] : []), ...others].map(
      (price): Choice => [price.id, describePlan(context, price, 1, currency)],
    );
    const counts =
      item?.quantity !== undefined && portal.features.subscription_update.default_allowed_updates.includes("quantity");
    return html`${select("Plan", "price", choices, entered.price)}${counts && input("Quantity", "quantity", { quantity: String(item.quantity), ...entered })}
${dueInput(0)}${button("update_subscription", "Update subscription")}`;
  };
  return html`<form method="post">${hiddenInput("subscription", id)}${shownInput(stateOf(context, session))}
<h2>${items.data.map(({ price }) => productName(context, price)).join(", ")}</h2>${describeItems(context, subscription)}
<p>${subscription.status}. ${cancel_at ? `Ends on ${formatDay(cancel_at)}` : `Renews on ${formatDay(periodOf(subscription).end)}`}.</p>
${offers("subscription_update") && items.data.length === 1 && changeInputs()}
${offers("subscription_cancel") && (cancel_at ? button("renew_subscription", "Renew subscription") : button("cancel_subscription", "Cancel subscription"))}</form>`;
}

const returnLink = (context: StripeContext, { return_url }: PortalSession): Html =>
  html`${return_url && html`<p><a href="${return_url}" data-testid="return-to-business-link">Return to ${merchantOf(context).name}</a></p>`}`;

function home(context: StripeContext, session: PortalSession, fields: Fields = {}, problem?: string): Reply {
  const { flow } = session;
  const customer = customers.need(context, session.customer);
  const { features } = portalConfigurations.require(context, session.configuration);
  const subscriptions = running(context, customer.id);
  const methods = new Set(
    (subscriptions.length > 0 ? subscriptions : [undefined]).flatMap((subscription) => {
      const method = defaultMethod(context, customer.id, subscription);
      return method ? [describeMethod(method)] : [];
    }),
  );
  const subject = (flow?.subscription_cancel ?? flow?.subscription_update ?? flow?.subscription_update_confirm)
    ?.subscription;
  const history = invoices.page(context, {
    where: ["customer", customer.id],
    reverse: true,
    limit: 24,
    filter: ({ status }) => status !== "draft",
  }).records;
  const details = (["name", "email", "phone"] as const).map(
    (name) =>
      features.customer_update.allowed_updates.includes(name) &&
      input(name, name, { [name]: customer[name] ?? "", ...fields }),
  );
  const shown = shownInput(stateOf(context, session));
  const content = html`${alert(problem)}
${subscriptions.map((subscription) => (!flow || subscription.id === subject) && subscriptionForm(context, subscription, session, fields))}
${features.payment_method_update.enabled && !subject && html`<form method="post">${shown}<h2>Payment method</h2><p>${[...methods].join(", ") || "None"}</p>${cardInputs(fields)}${button("update_payment_method", "Save card")}</form>`}
${features.customer_update.enabled && !flow && html`<form method="post">${shown}<h2>Billing information</h2>${details}${button("update_details", "Save details")}</form>`}
${features.invoice_history.enabled && !flow && html`<h2>Invoices</h2><table>${history.map((invoice) => html`<tr><td><a href="${invoice.hosted_invoice_url}">${invoice.number}</a></td><td>${invoice.status}</td><td>${formatMoney(invoice.total, invoice.currency)}</td></tr>`)}</table>`}
${returnLink(context, session)}`;
  return page("Billing", content, problem ? 400 : 200);
}

/** What a change of plan would charge now, found by making it and undoing it. */
function previewChange(context: StripeContext, session: PortalSession, step: Step): { due: number; page: Reply } {
  const earlier = new Set(running(context, session.customer).map(({ latest_invoice }) => latest_invoice));
  const shown = shownInput(stateOf(context, session));
  return context.tx.rehearse(() => {
    const after = usePortal(context, session, step, () => invalid("A change of plan takes no card."));
    if (after.object !== "subscription") invalid("Choose a subscription.");
    const due = earlier.has(after.latest_invoice) ? 0 : invoices.require(context, after.latest_invoice).amount_due;
    const content = html`${describeItems(context, after)}<table>${amountRow("Total due today", due, after.currency)}</table>
<form method="post">${hiddenInput("subscription", after.id)}${hiddenInput("price", step.price)}${hiddenInput("quantity", step.quantity)}${shown}${dueInput(due)}
${button("update_subscription", "Confirm", "confirm")}</form>${returnLink(context, session)}`;
    return { due, page: page("Confirm your updates", content) };
  });
}

function show(context: StripeContext, id: string): Reply {
  const session = portalSessions.need(context, id);
  const proposal = session.flow?.subscription_update_confirm;
  if (!proposal) return home(context, session);
  const { price, quantity } = proposal.items[0] ?? {};
  const step: Step = {
    step: "update_subscription",
    subscription: proposal.subscription,
    price: price ?? undefined,
    quantity,
  };
  return orRetry(
    context,
    () => previewChange(context, session, step).page,
    (problem) => home(context, session, {}, problem),
  );
}

function leave({ url, _last }: PortalSession): Reply {
  const { type, redirect: next, hosted_confirmation: confirmation } = _last?.after ?? {};
  if (type === "hosted_confirmation")
    return page("Done", html`<p>${confirmation?.custom_message ?? "Your changes are saved."}</p>`);
  return redirect(next ? new URL(next.return_url).href : url);
}

function submit(context: StripeContext, id: string, fields: Fields): Reply {
  const session = portalSessions.need(context, id);
  const form = digestOf(fields);
  if (isStale(fields, stateOf(context, session))) {
    if (session._last?.form === form) return leave(session);
    return home(
      context,
      session,
      {},
      "Your billing details have changed since that page was shown. Nothing was saved.",
    );
  }
  const attempt = (): Reply => {
    const step = portalStep.safeParse(fields).data ?? invalid("Check what you entered.");
    const expected = amountShown(fields);
    if (step.step === "update_subscription" && expected !== undefined) {
      const preview = previewChange(context, session, step);
      if (preview.due !== expected) return preview.page;
    }
    usePortal(context, session, step, () => cardFromForm(context, fields));
    const _last = { form, after: session.flow?.after_completion };
    return leave(portalSessions.put(context, { ...session, flow: null, _last }));
  };
  return orRetry(context, attempt, (problem) => home(context, session, fields, problem));
}

export const portalPages = accountPage("portal", show, submit);
