import type { HeaderMap } from "./http.ts";
import type { JournalEntry } from "./journal.ts";
import type { ServiceProfile } from "./service.ts";
import { VERSION } from "./version.ts";

const pairs = (entries: Iterable<[string, string]>): { name: string; value: string }[] =>
  Array.from(entries, ([name, value]) => ({ name, value }));

const common = (headers: HeaderMap): object => ({
  httpVersion: "HTTP/1.1",
  cookies: [],
  headers: pairs(Object.entries(headers)),
  headersSize: -1,
  bodySize: -1,
});

function harEntry({ at, service, operation, request, response, fault }: JournalEntry, host: string): object {
  const { method, path, query, headers, body } = request;
  return {
    startedDateTime: at,
    time: 0,
    request: {
      method,
      url: `https://${host}${path}${query && `?${query}`}`,
      ...common(headers),
      queryString: pairs(new URLSearchParams(query)),
      ...(body && { postData: { mimeType: headers["content-type"] ?? "", text: body } }),
    },
    response: {
      status: response.status,
      statusText: "",
      ...common(response.headers),
      content: { size: response.body.length, mimeType: response.headers["content-type"] ?? "", text: response.body },
      redirectURL: response.headers.location ?? "",
    },
    cache: {},
    timings: { send: 0, wait: 0, receive: 0 },
    _service: service,
    _operation: operation,
    _fault: fault,
  };
}

/** A page of the journal as HAR 1.2, addressed to the providers' real hosts. `_next` is the cursor of the next page. */
export function toHar(
  { data, next }: { data: JournalEntry[]; next: string | null },
  profiles: ServiceProfile[],
): object {
  const hostOf = (service: string): string =>
    profiles.find(({ name }) => name === service)?.hosts[0] ?? `${service}.invalid`;
  const entries = data.filter(({ source }) => source === "api").map((entry) => harEntry(entry, hostOf(entry.service)));
  return { log: { version: "1.2", creator: { name: "worldlet", version: VERSION }, entries, _next: next } };
}
