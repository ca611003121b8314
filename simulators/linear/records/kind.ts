import { type Collection, certain, draw, iso, own, sameJson, Unsupported } from "../../../world/index.ts";
import { defined } from "../../kit/fields.ts";
import { type Call, step } from "../api/call.ts";
import { invalid, malformed, notFound } from "../api/errors.ts";
import { conditionOnSomeMember, conditionsOn, merged, namedIds, relatedIds } from "../api/narrowing.ts";
import { type Args, Entity, type Fields, Listing, type Order, type SortValue, type Stored } from "./entity.ts";

export const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export type Patch<T> = { [Field in keyof T]?: T[Field] | undefined };

/** A copy with the patch's fields, apart from the undefined ones. */
export const patched = <T extends object>(record: T, patch: NoInfer<Patch<T>>): T =>
  Object.assign({ ...record }, defined(patch));

/** How a type's records appear in the API. */
export interface View<T, Index extends string> {
  /** What a record does not hold. Some exist only for filters. */
  fields?: Record<string, (call: Call, record: T, args: Args) => unknown>;
  /** Fields whose features are switched off in every workspace. */
  constants?: Record<string, unknown>;
  /** Fields that would hold something at Linear, so that an empty answer would be false. */
  unsupported?: readonly string[];
  sorts?: Record<string, (call: Call, record: T, options: Args) => SortValue>;
  /** Finds a record by something other than its UUID. */
  alias?(call: Call, text: string): T | undefined;
  /** Whether an `id` filter takes an alias too. */
  aliasInFilters?: true;
  /** Relations that an index holds, the most selective first. `many` marks one to a collection. */
  indexed?: readonly { field: string; index: Index; many?: true; to: { list(call: Call): Listing } }[];
  /** The teams that it belongs to. Undefined for the whole workspace. */
  teamIds?(call: Call, record: T): string[] | undefined;
  /** What its own webhooks carry besides the record. Without this it has none. */
  event?: readonly string[];
  /** What other records' webhooks carry of it. */
  brief?: readonly string[];
}

export interface Change {
  action: "create" | "update" | "remove";
  entity: Entity;
  fields: readonly string[];
  teamIds: string[] | undefined;
  updatedFrom?: object | undefined;
}

/** What every type defers to the workspace. */
export interface Workspace {
  canSee(call: Call, teamId: string): boolean;
  announce(call: Call, change: Change): void;
}

/** Fields as a webhook shows them, with related records in brief. */
export function flatten(entity: Entity, fields: readonly string[]): Fields {
  const shown = (value: unknown): unknown =>
    value instanceof Listing ? Array.from(value.live(), shown) : value instanceof Entity ? value.brief() : value;
  return Object.fromEntries(fields.map((field) => [field, shown(entity.read(field)) ?? undefined]));
}

class Seen<T extends Stored, Index extends string> extends Entity {
  readonly type: string;

  constructor(
    private readonly kind: Kind<T, Index>,
    private readonly call: Call,
    readonly record: T,
  ) {
    super();
    this.type = kind.type;
  }

  read(field: string, args: Args = {}): unknown {
    const { fields = {}, constants = {}, unsupported } = this.kind.view;
    const resolve = own(fields, field);
    if (resolve) return resolve(this.call, this.record, args) ?? null;
    if (Object.hasOwn(this.record, field)) return Reflect.get(this.record, field);
    if (unsupported?.includes(field)) throw new Unsupported(`${this.type}.${field}`);
    return own(constants, field);
  }

  sortValue(name: string, options: Args): SortValue | undefined {
    if (name === "createdAt" || name === "updatedAt") return this.record[name];
    return own(this.kind.view.sorts ?? {}, name)?.(this.call, this.record, options);
  }

  position(order?: Order): string {
    const index = order === "updatedAt" ? this.kind.byUpdate : undefined;
    return certain(this.kind.store.positionOf(this.call, this.record.id, index), `stored ${this.type}`);
  }

  idFor(text: string): string {
    if (UUID.test(text)) return text.toLowerCase();
    if (!this.kind.view.aliasInFilters) malformed(`The id ${JSON.stringify(text)} must be a UUID.`);
    return this.kind.view.alias?.(this.call, text)?.id ?? text;
  }

  brief(): Fields {
    return flatten(this, ["id", ...(this.kind.view.brief ?? [])]);
  }
}

/** One of Linear's types: its records, who may see them, and the times and webhooks that go with each write. */
export class Kind<T extends Stored, Index extends string = never> {
  view: View<T, Index> = {};

  constructor(
    readonly type: string,
    readonly store: Collection<T, Index>,
    private readonly workspace: Workspace,
    /** An index that holds every record under "all", in the order of `updatedAt`. */
    readonly byUpdate?: NoInfer<Index>,
  ) {}

  /** Its resource file does this, since types refer to each other in circles. */
  expose(view: View<T, Index>): void {
    this.view = view;
  }

  visible(call: Call, record: T): boolean {
    const teamIds = call.viewer && this.view.teamIds?.(call, record);
    return !teamIds || teamIds.some((teamId) => this.workspace.canSee(call, teamId));
  }

  find(call: Call, id: string | null | undefined): T | undefined {
    if (id === null || id === undefined) return undefined;
    const record = UUID.test(id) ? this.store.get(call, id.toLowerCase()) : this.view.alias?.(call, id);
    return record && this.visible(call, record) ? record : undefined;
  }

  /** For an id that the caller gave. */
  need(call: Call, id: string): T {
    return this.find(call, id) ?? notFound(this.type);
  }

  needLive(call: Call, id: string): T {
    const record = this.need(call, id);
    return record.archivedAt === null ? record : invalid(`The referenced ${this.type} is archived.`);
  }

  /** The records under an index's value, oldest first, archived or hidden as they may be. */
  under(call: Call, index: Index, value: string): T[] {
    const records = this.store.all(call, { where: [index, value] });
    for (const _ of records) step(call);
    return records;
  }

  liveUnder(call: Call, index: Index, value: string): T[] {
    return this.under(call, index, value).filter(({ archivedAt }) => archivedAt === null);
  }

  *scan(call: Call): Generator<T> {
    for (const record of this.store.scan(call)) {
      step(call);
      yield record;
    }
  }

  entity(call: Call, record: T): Entity {
    return new Seen(this, call, record);
  }

  ref(call: Call, id: string | null | undefined): Entity | null {
    const record = id ? this.find(call, id) : undefined;
    return record ? this.entity(call, record) : null;
  }

  *#entities(call: Call, records: Iterable<T>, keep?: (record: T) => boolean): Generator<Entity> {
    for (const record of records) {
      step(call);
      if ((!keep || keep(record)) && this.visible(call, record)) yield this.entity(call, record);
    }
  }

  #byLastUpdate(
    call: Call,
    reverse: boolean,
    after?: string,
    keep?: (record: T) => boolean,
  ): Iterable<Entity> | undefined {
    const index = this.byUpdate;
    return index && this.#entities(call, this.store.scan(call, { where: [index, "all"], reverse, after }), keep);
  }

  #narrowed(call: Call, filter: unknown): Listing | undefined {
    const ids = namedIds(filter);
    if (ids && (this.view.aliasInFilters || ids.every((id) => UUID.test(id))))
      return this.listOf(call, [...new Set(ids.flatMap((id) => this.find(call, id)?.id ?? []))]);
    for (const { field, index, many, to } of this.view.indexed ?? []) {
      const [given] = conditionsOn(filter, field);
      const condition = many ? conditionOnSomeMember(given) : given;
      const values = condition ? relatedIds(call, to.list(call), condition) : undefined;
      if (!values) continue;
      const read = (reverse: boolean, after?: string): Iterable<Entity> =>
        merged(
          values.map((value) => this.#entities(call, this.store.scan(call, { where: [index, value], reverse, after }))),
          reverse,
        );
      return new Listing(
        () => read(false),
        (order, reverse, after) =>
          order === "createdAt" ? read(reverse, after) : this.#byLastUpdate(call, reverse, after),
      );
    }
    return undefined;
  }

  list(call: Call, where?: readonly [Index, string], keep?: (record: T) => boolean): Listing {
    return new Listing(
      () => this.#entities(call, this.store.scan(call, { where }), keep),
      (order, reverse, after) => {
        if (order === "createdAt") return this.#entities(call, this.store.scan(call, { where, reverse, after }), keep);
        return where ? undefined : this.#byLastUpdate(call, reverse, after, keep);
      },
      (filter) => (where || keep ? undefined : this.#narrowed(call, filter)),
    );
  }

  listOf(call: Call, ids: readonly string[]): Listing {
    return new Listing(() =>
      this.#entities(
        call,
        ids.flatMap((id) => this.store.get(call, id) ?? []),
      ),
    );
  }

  /** The fields that a new record starts with. A caller may choose its id. */
  blank(call: Call, id?: string): Stored {
    if (id !== undefined && this.store.get(call, id)) invalid(`A ${this.type} with the id ${id} already exists.`);
    const now = iso(call.now);
    return { id: id ?? draw(call, this.store.name).uuid(), createdAt: now, updatedAt: now, archivedAt: null };
  }

  #announce(call: Call, action: Change["action"], record: T, updatedFrom?: object): void {
    const { event: fields, teamIds } = this.view;
    if (!fields) return;
    const entity = this.entity({ ...call, viewer: undefined }, record);
    this.workspace.announce(call, { action, entity, fields, teamIds: teamIds?.(call, record), updatedFrom });
  }

  add(call: Call, record: T): T {
    this.store.put(call, record);
    this.#announce(call, "create", record);
    return record;
  }

  /** Patches the stored record. A patch that changes nothing leaves `updatedAt` alone, and sends no webhook. */
  change(call: Call, id: string, patch: Patch<T>): T {
    const before = this.store.require(call, id);
    const after = patched(before, patch);
    const earlier = Object.entries(before).filter(([field, value]) => !sameJson(value, Reflect.get(after, field)));
    if (earlier.length === 0) return before;
    const saved = this.store.put(call, { ...after, updatedAt: iso(call.now) });
    const trashed = Reflect.get(saved, "trashed") === true && Reflect.get(before, "trashed") !== true;
    const updatedFrom = { ...Object.fromEntries(earlier), updatedAt: before.updatedAt };
    this.#announce(call, trashed ? "remove" : "update", saved, trashed ? undefined : updatedFrom);
    return saved;
  }

  remove(call: Call, record: T): T {
    if (Reflect.get(record, "trashed") !== true) this.#announce(call, "remove", record);
    this.store.delete(call, record.id);
    return record;
  }
}
