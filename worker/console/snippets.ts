import type { ServiceConnection } from "../../world/meta.ts";

const quoted = JSON.stringify;

const SDK_SNIPPETS: Record<string, (connection: ServiceConnection, url: URL) => string> = {
  stripe: ({ token }, { hostname, port, protocol }) => `import Stripe from "stripe";

const stripe = new Stripe(${quoted(token)}, {
  host: ${quoted(hostname)}, port: ${port || (protocol === "https:" ? 443 : 80)}, protocol: ${quoted(protocol.slice(0, -1))},
});
console.log(await stripe.customers.list());`,
  github: ({ url, token }) => `import { Octokit } from "@octokit/rest";

const octokit = new Octokit({ baseUrl: ${quoted(url)}, auth: ${quoted(token)} });
console.log((await octokit.rest.users.getAuthenticated()).data);`,
  slack: ({ url, token }) => `import { WebClient } from "@slack/web-api";

const slack = new WebClient(${quoted(token)}, { slackApiUrl: ${quoted(`${url}/api/`)} });
console.log(await slack.conversations.list());`,
  linear: ({ url, token }) => `import { LinearClient } from "@linear/sdk";

const linear = new LinearClient({ apiKey: ${quoted(token)}, apiUrl: ${quoted(`${url}/graphql`)} });
console.log((await linear.viewer).name);`,
  resend: ({ url, token }) => `import { Resend } from "resend";

const resend = new Resend(${quoted(token)}, { baseUrl: ${quoted(url)} });
console.log(await resend.emails.list());`,
  okta: ({ url, token }) => `import okta from "@okta/okta-sdk-nodejs";

const client = new okta.Client({ orgUrl: ${quoted(url)}, token: ${quoted(token)}, cacheMiddleware: null });
console.log(await client.userApi.getUser({ userId: "me" }));`,
  lob: ({ url, token }) => `import { AddressesApi, Configuration } from "@lob/lob-typescript-sdk";

const addresses = new AddressesApi(new Configuration({ username: ${quoted(token)}, basePath: ${quoted(`${url}/v1`)} }));
console.log(await addresses.list());`,
};

/** A program that calls the service through its official SDK, or with `fetch` where that takes more than a line. */
export function snippetFor(service: string, connection: ServiceConnection): string {
  const plain = `const call = (path, init) => fetch(${quoted(connection.url)} + path, {
  ...init, headers: { "content-type": "application/json", ...${quoted(connection.headers)} },
});`;
  return Object.hasOwn(SDK_SNIPPETS, service)
    ? (SDK_SNIPPETS[service]?.(connection, new URL(connection.url)) ?? plain)
    : plain;
}
