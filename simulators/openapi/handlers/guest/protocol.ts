/*
 * The files in this folder run inside QuickJS. Each exports one function whose source text is sent there, so it may
 * use its arguments and JavaScript's own globals, and nothing else: no import, and nothing beside it in its file.
 */

/** Asks the session for something. Arguments and results cross as JSON. */
export type Ask = <Result = unknown>(question: string, ...args: unknown[]) => Result;

export interface Representation {
  type: string;
  body?: unknown;
  /** The body is base64, and stands for bytes. */
  binary?: boolean;
}

export interface GuestResponse {
  status: number;
  headers: Record<string, string | string[]>;
  content?: Representation[];
  body?: unknown;
  contentType?: string;
  /** Which of `$.next()`'s answers this is, if it is one. */
  passed?: number;
}

export interface GuestRequest {
  method: string;
  /** The route's file, if it has one. */
  file: string | undefined;
  /** Outermost first. */
  middleware: string[];
  /** The path whose context the route gets. */
  contextPath: string;
  /** Why the spec refuses the request. Middleware still runs, and the route does not. */
  invalid: boolean;
  /** What becomes `$`. */
  fields: Record<string, unknown> & { headers: Record<string, unknown> };
}

export interface GuestSetup {
  /** The files of the `Context` classes, by their folder's path. */
  contexts: Record<string, string>;
  storeFile: string | undefined;
  seed: string;
  now: number;
  state: GuestState | null;
}

/** A primitive, one that JSON lacks, or a reference to a node. */
export type Encoded =
  null | boolean | number | string | [tag: "undefined" | "number" | "bigint" | "ref", text?: string];

export interface SavedNode {
  kind: string;
  /** The id of its class. */
  madeBy?: string;
  fields: Record<string, Encoded>;
  items?: Encoded[];
  /** For what the user's code builds anew on each call: what has changed since, and what it was at first. */
  changes?: { fields: Record<string, [was: Encoded | ["absent"], now: Encoded | ["absent"]]>; itemsWere?: string };
}

export interface GuestState {
  bornAt: number;
  random: number;
  nextId: number;
  nodes: Record<string, SavedNode>;
}

export interface Environment {
  /** Makes time and randomness the same each time that a file is loaded. */
  enter(label: string): void;
  resume(randomState: number | undefined): void;
  randomState(): number;
  elapsed(): number;
  /** Runs the earliest timer, if there is one. */
  tick(): boolean;
}

export interface Keeper {
  adopt(id: string, root: object, options?: { throughAccessors: boolean }): void;
  restore(nodes: GuestState["nodes"], nextId: number): void;
  save(unloadedFiles: string[]): Pick<GuestState, "nodes" | "nextId">;
}
