import Stripe from "stripe";
import type { Session } from "../../client/index.ts";

/** The official SDK, pointed at a session as a user would point it. A world in this process needs its own `fetch`. */
export function stripeFor(world: Session, config: Stripe.StripeConfig = {}) {
  const { hostname: host, port } = new URL(world.url);
  const transport = port ? {} : { httpClient: Stripe.createFetchHttpClient(world.fetch) };
  return new Stripe(world.services.stripe.token, { host, port: port || 80, protocol: "http", ...transport, ...config });
}
