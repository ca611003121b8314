import { type Context, Sockets } from "../../../world/index.ts";
import { isOutside } from "../records.ts";

export const CHANNELS = [
  "orderbook_delta",
  "ticker",
  "trade",
  "fill",
  "market_positions",
  "user_orders",
  "order_group_updates",
  "market_lifecycle_v2",
] as const;
export type Channel = (typeof CHANNELS)[number];

export interface Subscription {
  sid: number;
  channel: Channel;
  /** Null for every market. */
  tickers: string[] | null;
  /** The number of its last message. */
  seq: number;
  /** Whether the No side of a book is priced in Yes. */
  inYes: boolean;
}

export interface Connection {
  subscriptions: Subscription[];
  lastSid: number;
  lockedTo: number | undefined;
}

export const sockets = new Sockets<Connection>();

const NUMBERED: readonly Channel[] = ["orderbook_delta", "trade", "order_group_updates", "market_lifecycle_v2"];

/** Sends one message of a subscription. The caller stores the connection, whose sequence number this moves. */
export function deliver(context: Context, socket: string, subscription: Subscription, type: string, msg: object): void {
  const { sid, channel } = subscription;
  subscription.seq++;
  sockets.send(
    context,
    socket,
    JSON.stringify({ type, sid, ...(NUMBERED.includes(channel) && { seq: subscription.seq }), msg }),
  );
}

/** `account` is set for news that is private to it. */
export function broadcast(
  context: Context,
  { channel, type, ticker, account }: { channel: Channel; type: string; ticker?: string; account?: number },
  message: (subscription: Subscription) => Record<string, unknown>,
): void {
  if (account !== undefined && isOutside(account)) return;
  for (const [socket, connection] of sockets.list(context)) {
    const subscription = connection.subscriptions.find((candidate) => candidate.channel === channel);
    if (!subscription || (ticker !== undefined && subscription.tickers?.includes(ticker) === false)) continue;
    if (account !== undefined && account !== (connection.lockedTo ?? account)) continue;
    deliver(context, socket, subscription, type, message(subscription));
    sockets.setState(context, socket, connection);
  }
}
