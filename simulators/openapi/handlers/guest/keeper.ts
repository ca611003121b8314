import type { Encoded, GuestState, Keeper, SavedNode } from "./protocol.ts";

/** The kinds of object that outlast a call. */
type Kept = Record<string, unknown> | unknown[] | Map<unknown, unknown> | Set<unknown> | Date | RegExp | Uint8Array;

/**
 * Keeps contexts and module variables from one call to the next. Each call builds them anew by running the user's
 * code, which gives every object an id from where it was found, and then puts back what had changed. So methods and
 * closures are always those of the latest files, and a field takes a new value only if its initial one was edited.
 */
export function createKeeper(warn: (message: string) => void): Keeper {
  const ids = new Map<object, string>();
  const objects = new Map<string, object>();
  const initial = new Map<string, SavedNode>();
  const holders = new Set<object>();
  let restored: GuestState["nodes"] = {};
  let nextId = 1;

  const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
  const isObject = (value: unknown): value is object =>
    (typeof value === "object" && value !== null) || typeof value === "function";
  const fileOf = (id: string): string => id.slice(0, Math.max(0, id.indexOf("|")));
  const readable = (id: string): string => id.replace("|", " ").replaceAll("__private_", "#");

  function kindOf(value: object): string {
    if (typeof value === "function") return "Function";
    for (const type of [Array, Map, Set, Date, RegExp, Uint8Array]) if (value instanceof type) return type.name;
    return Object.prototype.toString.call(value).slice(8, -1);
  }

  function itemsOf(value: object): unknown[] | undefined {
    if (value instanceof Map) return [...value].flat();
    if (value instanceof Date) return [value.getTime()];
    if (value instanceof RegExp) return [value.source, value.flags];
    return Array.isArray(value) || value instanceof Set || value instanceof Uint8Array ? [...value] : undefined;
  }

  function fieldsOf(value: object): [string, unknown][] {
    const indexed = Array.isArray(value) || value instanceof Uint8Array;
    const isData = (key: string): boolean =>
      holders.has(value) || "value" in (Object.getOwnPropertyDescriptor(value, key) ?? {});
    const keys = indexed ? [] : Object.keys(value).filter((key) => key !== "__proto__" && isData(key));
    return keys.map((key) => [key, Reflect.get(value, key)]);
  }

  /** `name` gives an object its id, or undefined if it cannot be kept. */
  function describe(value: object, at: string, name: (child: object, at: string) => string | undefined): SavedNode {
    const encode = (child: unknown, key: string | number): Encoded => {
      if (child === null || typeof child === "string" || typeof child === "boolean") return child;
      if (typeof child === "number") return Number.isFinite(child) ? child : ["number", String(child)];
      if (typeof child === "bigint") return ["bigint", String(child)];
      if (typeof child === "symbol" && restoredOnce)
        warn(`${readable(`${at}.${key}`)} is a symbol, which cannot be kept between calls.`);
      const id = isObject(child) ? (ids.get(child) ?? name(child, `${at}.${key}`)) : undefined;
      return id === undefined ? ["undefined"] : ["ref", id];
    };
    const maker = Object.getPrototypeOf(value)?.constructor;
    return {
      kind: kindOf(value),
      madeBy: typeof value === "function" ? undefined : ids.get(maker),
      fields: Object.fromEntries(fieldsOf(value).map(([key, child]) => [key, encode(child, key)])),
      items: itemsOf(value)?.map(encode),
    };
  }

  function register(id: string, value: object): string {
    ids.set(value, id);
    objects.set(id, value);
    return id;
  }

  let restoredOnce = false;

  const adopt: Keeper["adopt"] = (rootId, root, options) => {
    if (options?.throughAccessors) holders.add(root);
    const queue: [string, object][] = ids.has(root) ? [] : [[register(rootId, root), root]];
    const found = (child: object, at: string): string => {
      const id = register(objects.has(at) ? `${at}~${queue.length}` : at, child);
      if (child instanceof WeakMap || child instanceof WeakSet)
        warn(`${readable(id)} is a ${kindOf(child)}, whose entries cannot be kept between calls.`);
      queue.push([id, child]);
      return id;
    };
    for (const [id, value] of queue) initial.set(id, describe(value, id, found));
  };

  function blank({ kind, madeBy, items = [] }: SavedNode): Kept | undefined {
    const makers: Record<string, () => Kept> = {
      Object: () => ({}),
      Array: () => [],
      Map: () => new Map(),
      Set: () => new Set(),
      Date: () => new Date(0),
      RegExp: () => new RegExp(String(items[0]), String(items[1])),
      Uint8Array: () => new Uint8Array(items.length),
    };
    const value = makers[kind]?.();
    const maker = madeBy && objects.get(madeBy);
    return value && typeof maker === "function" ? Object.setPrototypeOf(value, maker.prototype) : value;
  }

  function decode(encoded: Encoded | ["absent"]): unknown {
    if (!Array.isArray(encoded)) return encoded;
    const [tag, text = ""] = encoded;
    return tag === "ref"
      ? objects.get(text)
      : tag === "number"
        ? Number(text)
        : tag === "bigint"
          ? BigInt(text)
          : undefined;
  }

  function setItems(target: object, encoded: Encoded[]): void {
    const items = encoded.map(decode);
    if (target instanceof Map || target instanceof Set) target.clear();
    if (target instanceof Date) target.setTime(Number(items[0]));
    if (Array.isArray(target)) Reflect.set(target, "length", items.length);
    for (const [at, item] of items.entries()) {
      if (target instanceof Set) target.add(item);
      else if (target instanceof Map && at % 2 === 1) target.set(items[at - 1], item);
      else if (Array.isArray(target) || target instanceof Uint8Array) Reflect.set(target, at, item);
    }
  }

  function overwrite(target: object, { fields, items }: SavedNode): void {
    for (const [key] of fieldsOf(target)) if (!Object.hasOwn(fields, key)) Reflect.deleteProperty(target, key);
    for (const [key, encoded] of Object.entries(fields)) Reflect.set(target, key, decode(encoded));
    if (items) setItems(target, items);
  }

  function reapply(id: string, target: object, fresh: SavedNode, { changes, items }: SavedNode): void {
    const edited = (what: string): void => warn(`${readable(what)} starts anew, because its initial value was edited.`);
    for (const [key, [was, now]] of Object.entries(changes?.fields ?? {})) {
      if (Object.hasOwn(fresh.fields, key) && !same(fresh.fields[key], was)) edited(`${id}.${key}`);
      else if (same(now, ["absent"])) Reflect.deleteProperty(target, key);
      else Reflect.set(target, key, decode(now));
    }
    if (changes?.itemsWere === undefined || !items) return;
    if (changes.itemsWere === JSON.stringify(fresh.items)) setItems(target, items);
    else edited(id);
  }

  const restore: Keeper["restore"] = (nodes, savedNextId) => {
    if (restoredOnce) for (const [id, fresh] of initial) overwrite(objects.get(id) ?? {}, fresh);
    [restored, nextId, restoredOnce] = [nodes, savedNextId, true];
    for (const [id, node] of Object.entries(nodes)) {
      const value = objects.has(id) ? undefined : blank(node);
      if (value) register(id, value);
    }
    for (const [id, node] of Object.entries(nodes)) {
      const [target, fresh] = [objects.get(id), initial.get(id)];
      if (target && fresh) reapply(id, target, fresh, node);
      else if (target) overwrite(target, node);
    }
  };

  function changesOf(fresh: SavedNode, now: SavedNode): SavedNode["changes"] {
    const valueIn = ({ fields }: SavedNode, key: string): Encoded | ["absent"] =>
      Object.hasOwn(fields, key) ? (fields[key] ?? null) : ["absent"];
    const keys = Object.keys({ ...fresh.fields, ...now.fields }).filter(
      (key) => !same(valueIn(fresh, key), valueIn(now, key)),
    );
    const itemsWere = same(fresh.items, now.items) ? undefined : JSON.stringify(fresh.items);
    if (keys.length === 0 && itemsWere === undefined) return undefined;
    return {
      fields: Object.fromEntries(keys.map((key) => [key, [valueIn(fresh, key), valueIn(now, key)]])),
      itemsWere,
    };
  }

  const save: Keeper["save"] = (unloadedFiles) => {
    const places = new Map<string, string>();
    const name = (child: object, at: string): string | undefined => {
      const maker = Object.getPrototypeOf(child)?.constructor;
      const kind = kindOf(child);
      if (!blank({ kind, fields: {} }))
        return void warn(`${readable(at)} is a ${kind} made during a call, which cannot be kept for the next.`);
      if (maker && maker.name !== kind && !ids.has(maker)) {
        warn(`${readable(at)} keeps its fields but not its methods: its class is not declared at the top of a file.`);
      }
      places.set(`#${nextId}`, at);
      return register(`#${nextId++}`, child);
    };
    const nodes: GuestState["nodes"] = {};
    const wanted: unknown[] = [];
    const follow = (node: SavedNode): void => {
      for (const encoded of [...Object.values(node.fields), ...(node.items ?? [])]) wanted.push(encoded);
      if (node.madeBy) wanted.push(["ref", node.madeBy]);
    };
    const described = new Map(
      Array.from(initial, ([id, fresh]) => {
        const now = describe(objects.get(id) ?? {}, id, name);
        return [id, { ...now, changes: changesOf(fresh, now) }];
      }),
    );
    for (const [id, { kind, items, changes }] of described) {
      if (!changes) continue;
      nodes[id] = { kind, fields: {}, changes, items: changes.itemsWere === undefined ? undefined : items };
      for (const encoded of [...Object.values(changes.fields).map(([, now]) => now), ...(nodes[id].items ?? [])])
        wanted.push(encoded);
    }
    // What belongs to a file that does not load just now waits, untouched, until the file is mended.
    const waits = (id: string): boolean => !initial.has(id) && unloadedFiles.includes(fileOf(id));
    for (const id of Object.keys(restored).filter(waits)) wanted.push(["ref", id]);

    const whole = new Set<string>();
    for (const encoded of wanted) {
      const id = Array.isArray(encoded) && encoded[0] === "ref" ? String(encoded[1]) : undefined;
      if (id === undefined || whole.has(id)) continue;
      whole.add(id);
      const [value, earlier] = [objects.get(id), restored[id]];
      const node =
        waits(id) || !value
          ? earlier
          : (described.get(id) ?? describe(value, places.get(id) ?? "a saved object", name));
      if (!node) continue;
      if (earlier?.madeBy && waits(earlier.madeBy)) node.madeBy = earlier.madeBy;
      nodes[id] = node;
      follow(node);
      for (const [, now] of Object.values(node.changes?.fields ?? {})) wanted.push(now);
    }
    return { nodes, nextId };
  };

  return { adopt, restore, save };
}
