import { jsonOr } from "../api/input.ts";
import { callService, type ServiceCall } from "../calls/call-service.ts";
import { Unsupported } from "../context.ts";
import { bodyText, type EdgeReply } from "../http/messages.ts";
import { problem } from "../http/problem.ts";
import { inputSchemaOf } from "../services/input-schema.ts";
import { FileAnswer, type ToolApi, ToolError, type VendorServer, type VendorTool } from "../services/mcp-support.ts";
import type { Simulator } from "../services/simulator.ts";
import type { Session } from "../sessions/session.ts";
import { EPISODE } from "../store/keys.ts";
import { episodeTools } from "./episode-tools.ts";
import { CONNECTION_CLOSED, operationsMatching, type ToolResult } from "./operations.ts";
import { search } from "./search.ts";
import { type Tool, tool } from "./tools.ts";
import { serveTools } from "./transport.ts";

/** One request to a provider's own MCP server. */
interface Visit {
  session: Session;
  simulator: Simulator;
  vendor: VendorServer;
  call: ServiceCall;
}

function apiFor({ session, simulator, vendor, call }: Visit, onDelay: (ms: number) => void): ToolApi {
  const { name, hosts } = simulator.profile;
  const send: ToolApi["send"] = async (route, params, { headers, allow } = {}) => {
    const [method = "", path = ""] = route.split(" ");
    const body = params && Object.fromEntries(Object.entries(params).filter(([, value]) => value !== undefined));
    const message = simulator.message({
      method,
      path,
      body,
      headers: { ...vendor.apiHeaders(call.message.headers), ...headers },
    });
    const reply = await callService(session, { ...call, message, realHost: call.realHost && hosts[0] });
    onDelay(reply.delayMs ?? 0);
    if (reply.disconnect) throw new ToolError(CONNECTION_CLOSED);
    const text = bodyText(reply);
    const isError = simulator.isError(reply);
    const isJson = text !== "" && /json/.test(reply.headers["content-type"] ?? "");
    const unreadable = (): never => {
      throw new ToolError(`The API's answer, with status ${reply.status}, could not be read.`);
    };
    const answer = {
      status: reply.status,
      headers: reply.headers,
      text,
      json: isJson ? jsonOr(text, unreadable) : undefined,
      isError,
    };
    if (isError && ![allow].flat().includes(reply.status)) throw new ToolError(vendor.explain(answer));
    return answer;
  };
  return {
    send,
    async call(route, params) {
      const { status, text, json } = await send(route, params);
      if (json === undefined && text !== "")
        throw new ToolError(`The API's answer, with status ${status}, is not JSON.`);
      return json;
    },
    async search(query) {
      const found = search(await operationsMatching({ session, origin: call.origin }, [name]), query);
      return found.map(({ operation, summary }) => ({
        method: operation.method,
        path: operation.path,
        summary,
        inputSchema: () => inputSchemaOf(operation),
      }));
    },
  };
}

/** Puts the attempt in the journal as any other call that is not simulated, so that an episode gets that label. */
async function journalUnsupported({ session, call }: Visit, toolName: string, error: Unsupported): Promise<void> {
  const handle = (): never => {
    throw error;
  };
  await callService(session, { ...call, operation: { id: `mcp.${toolName}`, method: "POST", path: "/mcp", handle } });
}

function toolOf(visit: Visit, { name, description, readOnly, input, run }: VendorTool): Tool {
  const served = tool(name, description, input, async (parsed): Promise<ToolResult> => {
    let delayMs = 0;
    try {
      const answer = await run(
        apiFor(visit, (ms) => {
          delayMs += ms;
        }),
        parsed,
      );
      if (answer instanceof FileAnswer) return { text: answer.text, resource: answer.resource, delayMs };
      return { text: typeof answer === "string" ? answer : JSON.stringify(answer), delayMs };
    } catch (error) {
      if (error instanceof Unsupported) await journalUnsupported(visit, name, error);
      else if (!(error instanceof ToolError)) throw error;
      return { text: error.message, isError: true, delayMs };
    }
  });
  return { ...served, readOnly };
}

/** Undefined if the call is not for the provider's own MCP server, or there is none. */
export async function serveVendor(session: Session, call: ServiceCall): Promise<EdgeReply | undefined> {
  const simulator = await session.services.load(call.service);
  const vendor = await (await simulator.service.mcp?.())?.vendor?.();
  const { message, realHost } = call;
  if (!vendor || (realHost !== undefined && realHost !== vendor.host)) return undefined;
  if (realHost !== undefined && message.headers.authorization === undefined) {
    const refusal = problem(401, "Send the service's token as `Authorization: Bearer`. Signing in is not simulated.");
    return { ...refusal, headers: { ...refusal.headers, "www-authenticate": "Bearer" } };
  }
  return serveTools(message, async () => {
    const onlyReads = /\/readonly\/?$/.test(message.path) || message.headers["x-mcp-readonly"] === "true";
    const offered = vendor.tools.filter(({ readOnly }) => readOnly || !onlyReads);
    const isEpisode = session.world.view().read(EPISODE) !== undefined;
    return {
      name: vendor.name,
      tools: [
        ...offered.map((each) => toolOf({ session, simulator, vendor, call }, each)),
        ...(isEpisode ? episodeTools({ session, origin: call.origin }) : []),
      ],
    };
  });
}
