// An action runs straight from the repository, with no install or build, so it is JavaScript and has no dependency.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";

/** @param {string} name */
export const input = (name) => (process.env[`INPUT_${name.toUpperCase()}`] ?? "").trim();

/** @param {string} name */
export const savedState = (name) => process.env[`STATE_${name}`];

/** @param {"add-mask" | "error" | "warning"} command @param {string} text */
export function say(command, text) {
  console.log(`::${command}::${text.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A")}`);
}

/** The runner masks a line at a time. @param {string} secret */
export function mask(secret) {
  for (const line of secret.split("\n")) if (line.trim()) say("add-mask", line);
}

/** @param {"GITHUB_ENV" | "GITHUB_OUTPUT" | "GITHUB_STATE"} file @param {Record<string, string>} values */
export function record(file, values) {
  const end = randomUUID();
  const entries = Object.entries(values).map(([name, value]) => `${name}<<${end}\n${value}\n${end}\n`);
  appendFileSync(process.env[file] ?? "", entries.join(""));
}

export class HttpError extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @template T
 * @param {string} method @param {string} url @param {string} token @param {unknown} [body]
 * @returns {Promise<T>}
 */
export async function request(method, url, token, body) {
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const { origin } = new URL(url);
  const response = await fetch(url, {
    method,
    headers,
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  }).catch((error) => {
    throw new HttpError(`Cannot reach ${origin}: ${error.cause?.message ?? error.message}`, 0);
  });
  const text = await response.text();
  if (response.ok) return JSON.parse(text || "null");
  const [, reason = text.slice(0, 300)] = /"(?:detail|message)":\s*"((?:[^"\\]|\\.)*)"/.exec(text) ?? [];
  throw new HttpError(`${origin} answered ${response.status}: ${reason}`, response.status);
}

/** @param {() => Promise<void>} step */
export async function runStep(step) {
  try {
    await step();
  } catch (error) {
    say("error", error instanceof Error ? error.message : String(error));
    process.exitCode = 1;
  }
}
