/** @import { Send } from "./shapes.js" */
import { text } from "node:stream/consumers";

/**
 * A request on a kept-alive connection. Node takes longer to load `fetch` than a whole episode takes without it, and
 * `import "node:http"` would load it too.
 * @type {Send}
 */
export async function send(url, { method, headers, body }) {
  const { request } = url.startsWith("https:")
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  /** @type {import("node:http").IncomingMessage} */
  const response = await new Promise((resolve, reject) =>
    request(url, { method, headers: { "user-agent": "worldlet-reference", ...headers } }, resolve)
      .on("error", reject)
      .end(body),
  );
  const status = response.statusCode ?? 0;
  const headerNamed = (/** @type {string} */ name) => response.headers[name]?.toString() ?? null;
  return { ok: status < 300, status, headers: { get: headerNamed }, text: () => text(response) };
}
