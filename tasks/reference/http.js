/** @import { Api, Apis, Send } from "./shapes.js" */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const ATTEMPTS = 5;

/** Slack and Linear refuse with the status 200. */
const REFUSAL = /^\{"(ok":false|errors":)/;

/** Most of Slack's methods that read ignore a JSON body. */
const SLACK_READ = /\.(get|history|info|list|lookupByEmail|members|messages|replies)$/;

/** The services that do a POST once, however often it is sent with the same value in this header. */
const IDEMPOTENCY_HEADERS = new Map([
  ["stripe", "idempotency-key"],
  ["lob", "idempotency-key"],
  ["resend", "idempotency-key"],
  ["paypal", "paypal-request-id"],
]);

/** A call failed in a way that leaves open whether it took effect. */
class LostAnswer extends Error {}

/**
 * @param {string} service
 * @param {object | undefined} body
 * @returns {{ body?: string, headers: Record<string, string> }}
 */
function encode(service, body) {
  if (!body) return { headers: {} };
  if (service !== "stripe") return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const form = new URLSearchParams();
  for (const [name, value] of Object.entries(body)) form.set(name, String(value));
  return { body: form.toString(), headers: { "content-type": "application/x-www-form-urlencoded" } };
}

/**
 * @param {NodeJS.ProcessEnv} env
 * @param {Send} send
 * @returns {Apis}
 */
export function connect(env, send) {
  /** @type {Record<string, { url: string, headers: Record<string, string> }>} */
  const services = JSON.parse(env.WORLDLET_SERVICES ?? "{}");

  /** @type {(service: string, prefix?: string, extra?: Record<string, string>) => Api} */
  const api =
    (service, prefix = "", extra = {}) =>
    async (route, content) => {
      const [method = "", path = ""] = route.split(" ");
      const connection = services[service];
      if (!connection) throw new Error(`WORLDLET_SERVICES has no ${service}.`);
      const keyHeader = method === "POST" ? IDEMPOTENCY_HEADERS.get(service) : undefined;
      const { body, headers: type } = encode(service, content);
      const headers = {
        ...connection.headers,
        ...type,
        ...extra,
        ...(keyHeader && { [keyHeader]: randomUUID() }),
      };
      for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
        const response = await send(connection.url + prefix + path, { method, headers, body }).catch(() => undefined);
        const text = await response?.text();
        if (response?.ok && !REFUSAL.test(text ?? "")) return JSON.parse(text || "null");
        if (response?.status === 429) await sleep(1000 * Number(response.headers.get("retry-after") ?? 1));
        else if (response && response.status < 500) throw new Error(`${service} refused ${route}: ${text}`);
        else if (method === "POST" && !keyHeader) break;
      }
      throw new LostAnswer(`${service} did not answer ${route}.`);
    };

  /** @type {(call: Api) => Api} */
  const slack =
    (call) =>
    (method, params = {}) => {
      if (!SLACK_READ.test(method)) return call(`POST /api/${method}`, params);
      const given = Object.entries(params).filter(([, value]) => value !== undefined);
      return call(`GET /api/${method}?${new URLSearchParams(given)}`);
    };

  /**
   * @template T
   * @param {string} query
   * @param {object} [variables]
   * @returns {Promise<T>}
   */
  async function linear(query, variables) {
    /** @type {{ data: T }} */
    const { data } = await api("linear")("POST /graphql", { query, variables });
    return data;
  }

  /** @param {number} seconds */
  async function wait(seconds) {
    const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "wait", arguments: { seconds } } };
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const response = await send(env.WORLDLET_MCP_URL ?? "", { method: "POST", headers, body: JSON.stringify(message) });
    return Date.parse(/\d{4}-[\d:.T-]+Z/.exec(await response.text())?.[0] ?? "");
  }

  return {
    wait,
    stripe: api("stripe", "/v1"),
    github: api("github"),
    resend: api("resend"),
    paypal: api("paypal"),
    kalshi: api("kalshi", "/trade-api/v2"),
    okta: api("okta", "/api/v1"),
    lob: api("lob", "/v1"),
    slack: slack(api("slack")),
    slackAsOwner: slack(api("slack", "", { authorization: `Bearer ${env.SLACK_USER_TOKEN}` })),
    linear,
  };
}

/**
 * For a change that has no idempotency key: after a lost answer, looks whether it happened before trying again.
 * @template T
 * @param {() => Promise<T>} change
 * @param {() => Promise<T | undefined>} outcome
 * @returns {Promise<T>}
 */
export async function once(change, outcome) {
  try {
    return await change();
  } catch (error) {
    if (!(error instanceof LostAnswer)) throw error;
    return (await outcome()) ?? change();
  }
}
