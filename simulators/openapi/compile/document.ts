import { isRecord, own } from "../../../world/index.ts";

export type Node = Record<string, unknown>;

/** A part of the file, with the JSON pointer that warnings name it by. */
export interface Located<T = Node> {
  node: T;
  at: string;
}

const MAX_WARNINGS = 200;
const MAX_HOPS = 32;

export const pointerTo = (at: string, key: string | number): string =>
  `${at}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;
export const textIn = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

function unescapeToken(token: string): string {
  const decoded = token.replace(/(%[0-9a-f]{2})+/gi, (run) => new URLSearchParams(`a=${run}`).get("a") ?? run);
  return decoded.replaceAll("~1", "/").replaceAll("~0", "~");
}

/** Reads a file that may be flawed anywhere: what is wrong is warned of and passed over. */
export class Document {
  readonly #warnings = new Set<string>();

  constructor(readonly root: Node) {}

  get isSwagger(): boolean {
    return this.root.openapi === undefined;
  }

  get warnings(): string[] {
    const more = this.#warnings.size - MAX_WARNINGS;
    return [...[...this.#warnings].slice(0, MAX_WARNINGS), ...(more > 0 ? [`and ${more} more`] : [])];
  }

  warn(at: string, message: string): void {
    this.#warnings.add(`${at}: ${message}`);
  }

  lookUp(ref: string, at: string): unknown {
    if (!ref.startsWith("#")) {
      this.warn(
        at,
        `$ref ${ref} is in another file, which the server does not fetch; \`worldlet mount\` and \`worldlet mock\` bundle such files`,
      );
      return undefined;
    }
    let target: unknown = ref === "#" || ref.startsWith("#/") ? this.root : undefined;
    for (const key of ref.split("/").slice(1).map(unescapeToken)) {
      target = Array.isArray(target) ? target[Number(key)] : isRecord(target) ? own(target, key) : undefined;
    }
    if (target === undefined) this.warn(at, `$ref ${ref} leads nowhere`);
    return target;
  }

  /** The object at a place, past any `$ref`. */
  object(value: unknown, at: string): Located | undefined {
    let located: Located<unknown> = { node: value, at };
    for (let hops = 0; hops < MAX_HOPS; hops++) {
      const { node } = located;
      if (node === undefined || node === null) return undefined;
      if (!isRecord(node)) return void this.warn(located.at, "this should be an object, and is ignored");
      if (typeof node.$ref !== "string") return { node, at: located.at };
      located = { node: this.lookUp(node.$ref, located.at), at: node.$ref };
    }
    return void this.warn(at, "its $ref goes round in a circle");
  }

  child({ node, at }: Located, key: string): Located | undefined {
    return this.object(own(node, key), pointerTo(at, key));
  }

  /** The objects in a map or a list, without extensions. */
  children(parent: Located, key: string): [name: string, child: Located][] {
    const value = own(parent.node, key);
    const holder = Array.isArray(value) ? { node: value, at: pointerTo(parent.at, key) } : this.child(parent, key);
    return Object.entries(holder?.node ?? {}).flatMap(([name, item]): [string, Located][] => {
      const skipped = name === "__proto__" || (name.startsWith("x-") && key !== "headers");
      const child = holder && !skipped && this.object(item, pointerTo(holder.at, name));
      return child ? [[name, child]] : [];
    });
  }
}
