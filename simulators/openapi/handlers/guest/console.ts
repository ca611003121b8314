export type Send = (method: string, path: string, body?: unknown, headers?: Record<string, string>) => unknown;

export interface RouteDescription {
  operation: string | undefined;
  summary: string | undefined;
  required: string[];
  parameters: string[];
}

type Values = Record<string, unknown>;

/** Each step gives a new builder. */
interface RouteBuilder {
  method(method: string): RouteBuilder;
  path(values: Values): RouteBuilder;
  query(values: Values): RouteBuilder;
  headers(values: Record<string, string>): RouteBuilder;
  body(body: unknown): RouteBuilder;
  missing(): string[];
  ready(): boolean;
  help(): RouteDescription;
  send(): Promise<unknown>;
}

export interface ConsoleTools {
  client: Record<string, unknown>;
  route(path: string): RouteBuilder;
  /** A value as JSON, which has no Maps, cycles or functions. */
  present(value: unknown): unknown;
}

/** What the REPL and scenarios have beside the contexts. */
export function createConsoleTools(
  send: Send,
  describeRoute: (method: string, path: string) => RouteDescription,
): ConsoleTools {
  const withBody = (method: string) => (path: string, body?: unknown, headers?: Record<string, string>) =>
    send(method, path, body, headers);
  const bodiless = (method: string) => (path: string, headers?: Record<string, string>) =>
    send(method, path, undefined, headers);
  const client = Object.fromEntries([
    ...["post", "put", "patch"].map((name) => [name, withBody(name.toUpperCase())]),
    ...["get", "head", "delete", "options", "trace"].map((name) => [name, bodiless(name.toUpperCase())]),
  ]);

  interface Draft {
    method: string;
    path: Record<string, unknown>;
    query: Record<string, unknown>;
    headers: Record<string, string>;
    body?: unknown;
  }

  function routeBuilder(template: string, draft: Draft): RouteBuilder {
    const change = (changes: Partial<Draft>): RouteBuilder => routeBuilder(template, { ...draft, ...changes });
    const given = Object.keys({ ...draft.path, ...draft.query, ...draft.headers }).map((name) => name.toLowerCase());
    const missing = (): string[] =>
      describeRoute(draft.method, template).required.filter((name) => !given.includes(name.toLowerCase()));
    return {
      method: (method) => change({ method: method.toUpperCase() }),
      path: (values) => change({ path: { ...draft.path, ...values } }),
      query: (values) => change({ query: { ...draft.query, ...values } }),
      headers: (values) => change({ headers: { ...draft.headers, ...values } }),
      body: (body) => change({ body }),
      missing,
      ready: () => missing().length === 0,
      help: () => describeRoute(draft.method, template),
      async send() {
        if (missing().length > 0) throw new Error(`${draft.method} ${template} still needs ${missing().join(", ")}`);
        const path = template.replace(/\{([^}]*)\}/g, (_, name: string) =>
          encodeURIComponent(String(draft.path[name])),
        );
        const query = Object.entries(draft.query).flatMap(([name, values]) =>
          [values].flat().map((value) => `${encodeURIComponent(name)}=${encodeURIComponent(String(value))}`),
        );
        return send(draft.method, query.length > 0 ? `${path}?${query.join("&")}` : path, draft.body, draft.headers);
      },
    };
  }

  function present(value: unknown, parents: unknown[] = []): unknown {
    if (typeof value === "function") return `[Function ${value.name}]`;
    if (typeof value === "bigint" || typeof value === "symbol" || value instanceof RegExp || value instanceof Error)
      return String(value);
    if (typeof value !== "object" || value === null || value instanceof Date) return value;
    if (parents.includes(value)) return "[Circular]";
    if (parents.length > 20) return "[Object]";
    const inner = (child: unknown): unknown => present(child, [...parents, value]);
    if (Array.isArray(value) || value instanceof Set) return Array.from(value, inner);
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return Object.fromEntries(entries.map(([key, child]) => [String(key).replace("__private_", "#"), inner(child)]));
  }

  return { client, route: (path) => routeBuilder(path, { method: "GET", path: {}, query: {}, headers: {} }), present };
}
