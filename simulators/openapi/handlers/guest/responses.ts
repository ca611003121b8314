import type { Ask, GuestResponse, Representation } from "./protocol.ts";

export type ResponseBuilders = Record<string, GuestResponse>;

/** `$.response[status]`: immutable, chainable, and itself the response. */
export function createResponses(ask: Ask): ResponseBuilders {
  const JSON_TYPES = ["application/json", "text/json", "text/x-json", "application/xml", "text/xml"];

  function cookieText(name: string, value: string, options: Record<string, unknown>): string {
    const { path, domain, maxAge, expires, httpOnly, secure, sameSite } = options;
    const site = sameSite === undefined ? undefined : String(sameSite).replace(/^./, (first) => first.toUpperCase());
    const valued = {
      Path: path,
      Domain: domain,
      "Max-Age": maxAge,
      Expires: expires instanceof Date ? expires.toUTCString() : expires,
      SameSite: site,
    };
    const attributes = Object.entries(valued).flatMap(([attribute, given]) =>
      given === undefined ? [] : [`${attribute}=${given}`],
    );
    return [`${name}=${value}`, ...attributes, ...(httpOnly ? ["HttpOnly"] : []), ...(secure ? ["Secure"] : [])].join(
      "; ",
    );
  }

  function builder(response: GuestResponse): GuestResponse {
    const offer = (types: string[], body: unknown, binary?: boolean): GuestResponse => {
      const others = (response.content ?? []).filter(({ type }) => !types.includes(type));
      return builder({
        ...response,
        content: [...others, ...types.map((type): Representation => ({ type, body, binary }))],
      });
    };
    const header = (name: string, value: string | string[]): GuestResponse =>
      builder({ ...response, headers: { ...response.headers, [name]: value } });
    const fromSpec = (made: GuestResponse): GuestResponse =>
      builder({ ...made, headers: { ...made.headers, ...response.headers } });
    return Object.assign(
      Object.create({
        match: (type: string, body: unknown) => offer([type], body),
        json: (body: unknown) => offer(JSON_TYPES, body),
        text: (body: unknown) => offer(["text/plain"], body),
        html: (body: unknown) => offer(["text/html"], body),
        xml: (body: unknown) => offer(["application/xml", "text/xml"], body),
        binary: (body: string | Uint8Array) =>
          offer(
            ["application/octet-stream"],
            typeof body === "string"
              ? body
              : ask("btoa", Array.from(body, (byte) => String.fromCharCode(byte)).join("")),
            true,
          ),
        header,
        cookie: (name: string, value: string, options = {}) =>
          header("set-cookie", [...[response.headers["set-cookie"] ?? []].flat(), cookieText(name, value, options)]),
        empty: () => builder({ ...response, content: [] }),
        example: (name: string) => fromSpec(ask("example", response.status, name)),
        random: async () => fromSpec(ask("random", response.status, String(Math.random()))),
        async stream(events: AsyncIterable<unknown>) {
          const type = ask<string>("streamType", response.status);
          let text = "";
          for await (const event of events) {
            text +=
              type === "text/event-stream"
                ? `data: ${JSON.stringify(event)}\n\n`
                : `${type.endsWith("json-seq") ? "\x1e" : ""}${JSON.stringify(event)}\n`;
          }
          return offer([type], text);
        },
      }),
      response,
    );
  }

  return new Proxy(
    {},
    {
      get: (_, status) =>
        builder({ status: Number.parseInt(String(status).replace(/xx/i, "00"), 10) || 200, headers: {} }),
    },
  );
}
