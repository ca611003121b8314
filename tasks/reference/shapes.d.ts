/* The parts of the providers' answers that the solutions read. */

/** Takes "METHOD /path", or for Slack a method's name and for Linear a query. */
export type Api = <Answer>(route: string, body?: object) => Promise<Answer>;

export type Apis = Record<
  "stripe" | "github" | "slack" | "slackAsOwner" | "linear" | "resend" | "paypal" | "kalshi" | "okta" | "lob",
  Api
> & {
  /** Lets simulated time pass, and gives the new time in milliseconds. */
  wait(seconds: number): Promise<number>;
};

/** By task. Each takes the prompt on one line, and may give an answer. */
export type Solutions = Record<string, (apis: Apis, prompt: string) => Promise<unknown>>;

export interface Made {
  id: string;
}

export interface List<Item> {
  data: Item[];
}

export interface Nodes<Item> {
  nodes: Item[];
}

export interface Customer extends Made {
  name: string;
  address: { line1: string; city: string; state: string; postal_code: string };
  metadata: { contact: string };
}

export interface Invoice extends Made {
  description: string | null;
  amount_remaining: number;
  hosted_invoice_url: string;
}

export interface Subscription extends Made {
  items: List<Made & { price: { lookup_key: string } }>;
}

export interface Message {
  ts: string;
  user: string;
  text: string;
}

export interface Mail extends Made {
  from: string;
  to: string[];
  text: string;
}

export interface Address extends Made {
  description: string;
  name: string;
  company: string;
  email: string | null;
}

export interface Issue extends Made {
  identifier: string;
  description: string;
  team: { states: Nodes<Made & { name: string }> };
  comments: Nodes<{ body: string }>;
  attachments: Nodes<{ url: string }>;
}

export interface PurchaseUnit {
  items: { name: string; quantity: string; unit_amount: { currency_code: string; value: string } }[];
  payments: { captures: Made[]; authorizations: Made[] };
}

/** The part of `fetch` that the agent uses. */
export type Send = (
  url: string,
  request: { method: string; headers: Record<string, string>; body?: string },
) => Promise<Pick<Response, "ok" | "status" | "text"> & { headers: Pick<Headers, "get"> }>;
