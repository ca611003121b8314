import { callService } from "../calls/call-service.ts";
import type { EdgeReply, HeaderMap } from "../http/messages.ts";
import { PLACEHOLDER } from "../services/input-schema.ts";
import { type FileAnswer, ToolError } from "../services/mcp-support.ts";
import type { Operation } from "../services/service.ts";
import type { Simulator } from "../services/simulator.ts";
import { summariesOf } from "../services/summaries.ts";
import type { Session } from "../sessions/session.ts";
import { validUtf8 } from "../util/bytes.ts";
import { own } from "../util/json.ts";
import { globMatches } from "../util/names.ts";
import { trimAnswer } from "./trim.ts";

/** The session that an MCP client is talking to, and where it reached the server. */
export interface Caller {
  session: Session;
  origin: string | undefined;
}

export interface NamedOperation {
  /** Such as `stripe.refunds.create`. */
  name: string;
  simulator: Simulator;
  operation: Operation;
  summary: string | undefined;
  isEveryday: boolean;
}

export interface ToolResult {
  text: string;
  /** Headers that matter, such as the link to the next page. */
  note?: string;
  resource?: FileAnswer["resource"];
  isError?: boolean;
  delayMs?: number | undefined;
}

export const CONNECTION_CLOSED =
  "The connection was closed before an answer came. The call may or may not have taken effect.";
const MAX_RESULT_CHARS = 100_000;
const USEFUL_HEADER = /^(retry-after|link|location)$/;

/** Loads only the services that the patterns could match. */
export async function operationsMatching(caller: Caller, patterns: string[]): Promise<NamedOperation[]> {
  const found: NamedOperation[] = [];
  for (const service of caller.session.services.names) {
    if (!patterns.some((pattern) => globMatches(pattern.split(".", 1).join(""), service))) continue;
    const simulator = await caller.session.services.load(service);
    const summaries = await summariesOf(simulator.service);
    const everyday = (await simulator.service.mcp?.())?.everyday?.split(/\s+/) ?? [];
    const operations = new Map(simulator.service.operations.toReversed().map((operation) => [operation.id, operation]));
    for (const operation of [...operations.values()].reverse()) {
      const name = `${service}.${operation.id}`;
      const wanted = patterns.some((pattern) => pattern === service || globMatches(pattern, name));
      if (!wanted || operation.auxiliary) continue;
      const isEveryday = everyday.some((pattern) => globMatches(pattern, operation.id));
      found.push({ name, simulator, operation, summary: summaries.get(operation.id), isEveryday });
    }
  }
  return found;
}

export const describeRoute = ({ operation: { method, path }, summary }: NamedOperation): string =>
  `${method} ${path}${summary ? `: ${summary}` : ""}`;

/** A media type does not say whether a file is text, so its bytes decide. */
function textOf({ body, headers }: EdgeReply): string {
  if (typeof body === "string") return body;
  return (body.includes(0) ? undefined : validUtf8(body)) ?? `[${body.length} bytes of ${headers["content-type"]}]`;
}

function resultOf(answer: EdgeReply, simulator: Simulator, trim: (text: string) => string): ToolResult {
  const { status, headers, delayMs } = answer;
  if (answer.disconnect)
    return {
      text: CONNECTION_CLOSED,
      isError: true,
      delayMs,
    };
  const isError = simulator.isError(answer);
  // Bytes are a file, which is shown as it was stored, even if it holds JSON.
  const isJson = !isError && typeof answer.body === "string" && /json/.test(headers["content-type"] ?? "");
  const text = textOf(answer);
  const whole = isJson ? trim(text) : text;
  const body =
    whole.length > MAX_RESULT_CHARS ? `${whole.slice(0, MAX_RESULT_CHARS)}\n[Cut off. Ask for a smaller page.]` : whole;
  const useful = Object.entries(headers).filter(([name]) => USEFUL_HEADER.test(name));
  const head = [`HTTP ${status}`, ...useful.map(([name, value]) => `${name}: ${value}`)].join("\n");
  return {
    text: isError || body === "" ? `${head}\n\n${body}` : body,
    ...(!isError && useful.length > 0 && { note: head }),
    isError,
    delayMs,
  };
}

/** Makes the HTTP call that the parameters stand for, so that faults and the journal see it like any other. */
export async function callOperation(
  caller: Caller,
  { simulator, operation }: NamedOperation,
  params: Record<string, unknown>,
  { headers, full }: { headers?: HeaderMap | undefined; full: boolean },
): Promise<ToolResult> {
  const rest = { ...params };
  const path = operation.path.replace(PLACEHOLDER, (_, name: string, several: string) => {
    const value = own(params, name);
    if (typeof value !== "string" && typeof value !== "number")
      throw new ToolError(`The parameter ${name} is required.`);
    delete rest[name];
    const encoded = encodeURIComponent(String(value).toWellFormed());
    return several ? encoded.replaceAll("%2F", "/") : encoded;
  });
  const onlyBody = Object.keys(rest).join() === "body" && Array.isArray(rest.body);
  const isEmpty = Object.keys(rest).length === 0 && operation.method !== "POST";
  const message = simulator.message({
    id: operation.id,
    method: operation.method,
    path,
    body: onlyBody ? rest.body : isEmpty ? undefined : rest,
    headers: { ...operation.toolHeaders, ...headers },
  });
  const { isClutter } = (await simulator.service.mcp?.()) ?? {};
  const answer = await callService(caller.session, { service: simulator.profile.name, message, origin: caller.origin });
  return resultOf(answer, simulator, (text) => (full ? text : trimAnswer(text, isClutter)));
}
