import type { z } from "zod";
import type { HeaderMap } from "../http/messages.ts";

/** What a service adds to MCP, beyond the tools that are derived from its operations. */
export interface McpSupport {
  /** Whether a field is of no use to an agent, and so is left out of a trimmed answer. */
  isClutter?(name: string, value: unknown, parent: Record<string, unknown>): boolean;
  /** The operations that most work needs, which search puts before the rare ones. Separated by spaces, and may hold `*`. */
  everyday?: string;
  vendor?(): Promise<VendorServer>;
}

/** The provider's own MCP server, which is served at `/mcp` under the service's URL, and at its real host. */
export interface VendorServer {
  name: string;
  host: string;
  tools: readonly VendorTool[];
  /** The API's headers for a client that sent these. Without `authorization`, calls use the main credential. */
  apiHeaders(given: HeaderMap): HeaderMap;
  /** What a tool says when the API refuses one of its calls. */
  explain(answer: ApiAnswer): string;
}

/** What the simulated API answered to a tool's call. */
export interface ApiAnswer {
  status: number;
  headers: HeaderMap;
  text: string;
  /** Undefined if the answer is not JSON. */
  json: unknown;
  isError: boolean;
}

/** How a tool calls the simulated API. */
export interface ApiCallOptions {
  headers?: HeaderMap;
  /** The statuses that the tool handles itself. Any other refusal ends the tool with an error. */
  allow?: number | number[];
}

/** An operation, as a vendor's generic tools describe it. */
export interface FoundOperation {
  method: string;
  path: string;
  summary: string | undefined;
  inputSchema(): Record<string, unknown>;
}

/** A tool's only way to the session: ordinary calls, which faults, the journal and the grader see. */
export interface ToolApi {
  /** `route` is such as `"GET /user"`. Parameters that are undefined are left out. */
  send(route: string, params?: object, options?: ApiCallOptions): Promise<ApiAnswer>;
  /** Like `send`, but gives only the answer's JSON. */
  call(route: string, params?: object): Promise<unknown>;
  /** The simulated operations that fit some words, best first. With no words, all of them. */
  search(query: string): Promise<FoundOperation[]>;
}

/** A mistake that the agent can mend, which it is told of as the tool's result. */
export class ToolError extends Error {}

/** A tool's answer that is a file as well as a text. */
export class FileAnswer {
  constructor(
    readonly text: string,
    readonly resource: { uri: string; mimeType: string } & ({ text: string } | { blob: string }),
  ) {}
}

/** One tool of a vendor's own MCP server. */
export interface VendorTool {
  name: string;
  description: string;
  readOnly: boolean;
  input: z.ZodType;
  /** Gives a text, a `FileAnswer`, or a value to send as JSON. Throws `Unsupported` for what is not simulated. */
  run(api: ToolApi, input: unknown): Promise<unknown>;
}
