import type { z } from "zod";
import type { Collection, Context, Operation } from "../../../world/index.ts";
import { type Child, type Status, under } from "../records.ts";
import type { Acting } from "../webhooks.ts";
import { notFound } from "./errors.ts";
import { listed } from "./lists.ts";
import { created, operation, type Target } from "./operation.ts";
import { noParams, pageParams } from "./params.ts";

interface Definition<T extends Child> {
  /** The SDK's class, such as `captchaApi`. */
  api: string;
  /** What Okta calls it when it is not found. */
  kind: string;
  collection: Collection<T, "parent">;
  view(record: NoInfer<T>, context: Context): object;
  /** The id of the record that it lies under, given that record's id in the path and the path's first id. */
  parent?(context: Context, id: string, root: string): string;
  /** Whether the path may name it by something other than its id. */
  isNamed?(record: NoInfer<T>, name: string): boolean;
}

export type Build<T, Params extends z.ZodType> = (
  context: Acting,
  params: z.output<Params>,
  place: { old: T | undefined; parentId: string | undefined; siblings: T[] },
) => T;

/** Declares the operations that most of Okta's resources share. Each takes the SDK's name for it. */
export class Resource<T extends Child> {
  constructor(private readonly definition: Definition<T>) {}

  #all(context: Context, parentId: string | undefined): T[] {
    const { collection } = this.definition;
    return parentId === undefined ? collection.all(context) : under(context, collection, parentId);
  }

  find(context: Context, { id, parent = "", root = "" }: Partial<Target> & { id: string }): T {
    const { collection, kind, isNamed } = this.definition;
    const parentId = this.definition.parent?.(context, parent, root);
    const record =
      collection.get(context, id) ?? (isNamed && this.#all(context, parentId).find((other) => isNamed(other, id)));
    return record && (parentId === undefined || record.parentId === parentId) ? record : notFound(id, kind);
  }

  /** An operation on one record. */
  on<Params extends z.ZodType>(
    name: string,
    params: Params,
    run: (context: Acting, record: T, params: z.output<Params>) => unknown,
  ): Operation {
    return operation(`${this.definition.api}.${name}`, params, (context, given, target) =>
      run(context, this.find(context, target), given),
    );
  }

  get(name: string): Operation {
    return this.on(name, noParams, (context, record) => this.definition.view(record, context));
  }

  list(name: string): Operation {
    return this.search(name, pageParams, () => () => true);
  }

  search<Params extends z.ZodType>(
    name: string,
    params: Params,
    filterBy: (params: z.output<Params>) => (record: T) => boolean,
  ): Operation {
    const { api, collection, parent, view } = this.definition;
    return operation(`${api}.${name}`, params, (context, given, { id, root, request }) =>
      listed(context, request, collection, {
        where: parent && ["parent", parent(context, id, root)],
        filter: filterBy(given),
        view: (record) => view(record, context),
      }),
    );
  }

  create<Params extends z.ZodType>(name: string, params: Params, build: Build<T, Params>, status = 200): Operation {
    const { api, collection, parent, view } = this.definition;
    return operation(`${api}.${name}`, params, (context, given, { id, root }) => {
      const parentId = parent?.(context, id, root);
      const record = build(context, given, { old: undefined, parentId, siblings: this.#all(context, parentId) });
      const answer = view(collection.put(context, { parentId, ...record }), context);
      return status === 201 ? created(answer) : answer;
    });
  }

  replace<Params extends z.ZodType>(name: string, params: Params, build: Build<T, Params>): Operation {
    const { collection, view } = this.definition;
    return this.on(name, params, (context, old, given) => {
      const { parentId } = old;
      const siblings = this.#all(context, parentId).filter(({ id }) => id !== old.id);
      return view(
        collection.put(context, { parentId, ...build(context, given, { old, parentId, siblings }) }),
        context,
      );
    });
  }

  /** The operations that create and replace a record, where both take the same parameters. */
  writes<Params extends z.ZodType>(
    [create, replace, status]: [create: string, replace: string, creationStatus?: number],
    params: Params,
    build: Build<T, Params>,
  ): Operation[] {
    return [this.create(create, params, build, status), this.replace(replace, params, build)];
  }

  /** `after` may refuse, which undoes the deletion. */
  delete(name: string, after?: (context: Acting, record: T) => void): Operation {
    return this.on(name, noParams, (context, record) => {
      this.definition.collection.delete(context, record.id);
      after?.(context, record);
    });
  }

  /** `activate<noun>` and `deactivate<noun>`. */
  lifecycle(noun: string, run: (context: Acting, record: T, status: Status) => unknown): Operation[] {
    return [
      this.on(`activate${noun}`, noParams, (context, record) => run(context, record, "ACTIVE")),
      this.on(`deactivate${noun}`, noParams, (context, record) => run(context, record, "INACTIVE")),
    ];
  }
}
