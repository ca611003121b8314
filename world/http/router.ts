export interface Route {
  method: string;
  /** `{name}` matches within one segment, as in `/files/{id}.json`. `{name+}` matches one or more segments. */
  path: string;
}

export interface Match<R> {
  route: R;
  pathParams: Record<string, string>;
}

interface Node<R> {
  literals: Map<string, Node<R>>;
  /** Most specific first. `texts` are the literal parts around the segment's placeholders. */
  patterns: { key: string; texts: string[]; node: Node<R> }[];
  rest?: Node<R>;
  routes: Map<string, { route: R; names: string[] }>;
}

const newNode = <R>(): Node<R> => ({ literals: new Map(), patterns: [], routes: new Map() });
const PLACEHOLDER = /\{[^}]*\}/g;

/** A route's identity: two routes that differ only in their placeholders' names are the same. */
export const routeKey = ({ method, path }: Route): string => `${method} ${path.replace(PLACEHOLDER, "{}")}`;

const segmentsOf = (path: string): string[] => (path.endsWith("/") ? path.slice(0, -1) : path).split("/").slice(1);

export function decodeSegment(segment: string): string {
  if (!segment.includes("%")) return segment;
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function capture(texts: string[], segment: string): string[] | undefined {
  const first = texts[0] ?? "";
  const last = texts.at(-1) ?? "";
  if (!segment.startsWith(first) || !segment.endsWith(last)) return undefined;
  let remaining = segment.slice(first.length, Math.max(first.length, segment.length - last.length));
  const values: string[] = [];
  for (const text of texts.slice(1, -1)) {
    const at = remaining.indexOf(text, 1);
    if (at < 0) return undefined;
    values.push(remaining.slice(0, at));
    remaining = remaining.slice(at + text.length);
  }
  return remaining === "" ? undefined : [...values, remaining];
}

/** Matches the segments from `at` on. `values` are those of the placeholders before them. */
function search<R>(
  node: Node<R>,
  method: string,
  segments: string[],
  at: number,
  values: string[],
): Match<R> | undefined {
  const segment = segments[at];
  if (segment === undefined) {
    const found = node.routes.get(method);
    if (!found) return undefined;
    const pathParams = Object.fromEntries(found.names.map((name, index) => [name, values[index] ?? ""]));
    return { route: found.route, pathParams };
  }
  const literal = node.literals.get(segment);
  let match = literal && search(literal, method, segments, at + 1, values);
  for (const { key, texts, node: child } of node.patterns) {
    if (match) return match;
    const captured = key === "{}" && segment !== "" ? [segment] : capture(texts, segment);
    if (captured) match = search(child, method, segments, at + 1, values.concat(captured));
  }
  for (let end = at + 1; !match && node.rest && end <= segments.length; end++) {
    match = search(node.rest, method, segments, end, [...values, segments.slice(at, end).join("/")]);
  }
  return match;
}

/** Literal segments win over placeholders, and the first of two equal routes wins. A trailing slash is ignored. */
export class Router<R extends Route> {
  readonly #root = newNode<R>();

  constructor(routes: Iterable<R>) {
    for (const route of routes) {
      const node = segmentsOf(route.path).reduce((parent, segment) => this.#child(parent, segment), this.#root);
      const names = (route.path.match(PLACEHOLDER) ?? []).map((name) => name.replace(/[{}+]/g, ""));
      if (!node.routes.has(route.method)) node.routes.set(route.method, { route, names });
    }
  }

  #child(parent: Node<R>, segment: string): Node<R> {
    if (segment.endsWith("+}")) {
      parent.rest ??= newNode();
      return parent.rest;
    }
    const key = segment.replace(PLACEHOLDER, "{}");
    if (!key.includes("{}")) {
      const node = parent.literals.get(key) ?? newNode();
      parent.literals.set(key, node);
      return node;
    }
    const known = parent.patterns.find((pattern) => pattern.key === key);
    if (known) return known.node;
    const node = newNode<R>();
    parent.patterns.push({ key, texts: key.split("{}"), node });
    parent.patterns.sort((a, b) => b.key.length - a.key.length);
    return node;
  }

  match(method: string, path: string): Match<R> | undefined {
    const segments = path.includes("%") ? segmentsOf(path).map(decodeSegment) : segmentsOf(path);
    return segments.length > 256 ? undefined : search(this.#root, method, segments, 0, []);
  }

  methodsAt(path: string): string[] {
    return ["GET", "POST", "PUT", "PATCH", "DELETE"].filter((method) => this.match(method, path));
  }
}
