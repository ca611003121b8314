import type { StripeContext } from "./api/context.ts";
import type {
  Charge,
  CheckoutSession,
  Customer,
  Invoice,
  PaymentIntent,
  PaymentMethod,
  Refund,
  SetupIntent,
  Subscription,
} from "./objects.ts";

/** Lets a resource tell those that are built on it what happened, without importing them. See listeners.ts. */
export class Hook<Subject> {
  listeners: ((context: StripeContext, subject: Subject) => void)[] = [];

  run(context: StripeContext, subject: Subject): void {
    for (const listener of this.listeners) listener(context, subject);
  }
}

export type Release = { charge: Charge; amount: number };
export type InvoiceOutcome = { invoice: Invoice; outcome: "settled" | "failed" | "given_up" };
export type NewRefund = {
  charge: Charge;
  refund: Refund;
  params: { reverse_transfer?: boolean; refund_application_fee?: boolean };
};

/** An attempt to pay has had a result, even if that is only that the customer must act. */
export const paymentProgressed: Hook<PaymentIntent> = new Hook();
/** The customer has authenticated, and is about to be charged. A listener may refuse that. */
export const paymentResuming: Hook<PaymentIntent> = new Hook();
export const setupSucceeded: Hook<SetupIntent> = new Hook();
/** A charge's money has reached the balance. A listener may change the stored charge. */
export const chargeFunded: Hook<Charge> = new Hook();
/** A bank debit has cleared or bounced, or an authorization has lapsed. */
export const chargeResolved: Hook<Charge> = new Hook();
/** All or part of an authorization is let go, in an API version that records that as a refund. */
export const authorizationReleased: Hook<Release> = new Hook();
/** A refund is booked and not yet announced. A listener may change the stored refund. */
export const refunding: Hook<NewRefund> = new Hook();
export const fundsArrived: Hook<void> = new Hook();
/** A payment method is being detached, and can no longer be anything's default. */
export const detaching: Hook<PaymentMethod> = new Hook();
export const deletingCustomer: Hook<Customer> = new Hook();
/** An invoice is settled one way or another, has failed to be paid, or has fallen overdue. */
export const invoiceProgressed: Hook<InvoiceOutcome> = new Hook();
/** The period of a subscription that has a schedule is about to be billed. */
export const periodEnding: Hook<Subscription> = new Hook();
export const subscriptionEnded: Hook<Subscription> = new Hook();
export const checkoutCompleted: Hook<CheckoutSession> = new Hook();

/** Any event about a subscription has been sent. */
export const subscriptionAnnounced: Hook<object> = new Hook();
