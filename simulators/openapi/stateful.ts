import { certain, isRecord, own, type Reply, SELF, sameJson, unsupported } from "../../world/index.ts";
import { fieldsOf } from "../../world/util/json.ts";
import { type Envelope, findList, findRecord, unwrap, wrap } from "./api/envelope.ts";
import { patched, patchStepsIn } from "./api/json-patch.ts";
import { generatedBody, replyWith } from "./api/responses.ts";
import { resourceOf } from "./compile/paths.ts";
import { type Exchange, pathValueAt, pathValuesOf, refuseWith, requireRecord } from "./exchange.ts";
import { listPage } from "./list-page.ts";
import { linksTo, type Parent } from "./parents.ts";
import { type Fields, mergeFields, type Records } from "./records.ts";
import { conform, type Filler, leastFor, SPARSE } from "./schema/conform.ts";
import { fieldKey, type JsonSchema } from "./schema/json-schema.ts";
import { isIdField, isTimeField } from "./schema/plausible.ts";
import { type FieldSchemas, readSent, type Sent } from "./sent.ts";
import { mainMedia, type OperationDetail, successMedia, successStatus } from "./spec.ts";

const isChangeTime = (name: string): boolean => isTimeField(name) && /updated|modified|changed/i.test(name);

/** A list of steps in a language of the API's own, such as SCIM's `Operations`. */
const isInstructions = ([name, value]: [string, unknown]): boolean =>
  /^(operations|instructions)$/i.test(name) && Array.isArray(value);

/** A record's fields after a change. Those that a replacement could have named and did not are gone. */
function changed(current: Fields, changes: Fields, replaced: Map<string, unknown> | undefined): Fields {
  const kept = Object.entries(current).filter(([name]) => !isChangeTime(name) && !replaced?.has(fieldKey(name)));
  const spelling = new Map(Object.keys(current).map((name) => [fieldKey(name), name]));
  const respelled = Object.entries(changes).map(([name, value]) => [spelling.get(fieldKey(name)) ?? name, value]);
  return mergeFields(Object.fromEntries(kept), Object.fromEntries(respelled));
}

/** Creates, reads, lists, changes and deletes the records of an inferred collection, as one operation describes it. */
export class StatefulCall {
  readonly #resource: string;

  constructor(
    private readonly exchange: Exchange,
    private readonly records: Records,
    /** The id in the path, if the path has one. */
    private readonly id: string | undefined,
    private readonly parent: Parent | undefined,
  ) {
    this.#resource = resourceOf(exchange.entry.path);
  }

  #recordIn(schema: JsonSchema | undefined): Envelope | undefined {
    return findRecord(this.exchange.generator.shapes, schema, this.#resource);
  }

  /** The schemas that a record must be able to fill: its own page's first, then this answer's. */
  #recordSchemas(): JsonSchema[] {
    const { spec, detail } = this.exchange;
    const details = [...(this.records.plan.reader ? [spec.detail(this.records.plan.reader)] : []), detail];
    return details.flatMap((source) => this.#recordIn(successMedia(source)?.schema)?.schema ?? []);
  }

  #recordFields(): FieldSchemas {
    const { shapes } = this.exchange.generator;
    return Object.fromEntries(
      this.#recordSchemas()
        .toReversed()
        .flatMap((schema) => Object.entries(shapes.fields(schema))),
    );
  }

  #sent(): Sent {
    const { detail, input, generator, context } = this.exchange;
    if (
      input.body !== undefined &&
      !isRecord(input.body) &&
      !mainMedia(detail.body?.content)?.[0].includes("octet-stream")
    ) {
      unsupported(context, "storing a body that is not an object, such as XML or a list; a handler can");
    }
    const record = { resource: this.#resource, fields: this.#recordFields(), idWithin: this.records.plan.idWithin };
    return readSent(generator.shapes, this.exchange, record);
  }

  /** A field that the caller could have sent stays empty. Only what a server decides is made up. */
  #serverFields(writable: Map<string, JsonSchema>): Filler {
    const { generator } = this.exchange;
    const least = leastFor(generator);
    return (name, schema, required) => {
      const shape = generator.shapes.of(schema);
      const fallback = shape.default ?? generator.shapes.of(writable.get(fieldKey(name))).default;
      if (fallback !== undefined && generator.validator.accepts(fallback, schema)) return fallback;
      const isStamp = isTimeField(name) && /creat|updated|modified/i.test(name) && !writable.has(fieldKey(name));
      if (isStamp || shape.enum?.length === 1) return this.#valid(generator.invent(shape, name, SPARSE), name, schema);
      const isScalar = !generator.shapes.types(schema).some((type) => type === "object" || type === "array");
      const canBeNull = generator.validator.accepts(null, schema) && shape.type !== undefined;
      if (canBeNull) return null;
      if (writable.has(fieldKey(name)) || !isScalar || (isTimeField(name) && !required))
        return least(name, schema, required);
      return isIdField(name)
        ? this.#valid(generator.invent(shape, name, SPARSE), name, schema)
        : generator.value(schema, name, SPARSE);
    };
  }

  #valid(value: unknown, name: string, schema: JsonSchema | undefined): unknown {
    const { generator } = this.exchange;
    return generator.validator.accepts(value, schema) ? value : generator.value(schema, name, SPARSE);
  }

  /** A whole record from what is known of it. */
  #complete(id: string, given: Fields, { writable, holder }: Omit<Sent, "fields" | "whole">, current?: Fields): Fields {
    const { generator } = this.exchange;
    // What a record lacked before a change, it still lacks.
    const fillFor = (fields: Map<string, JsonSchema>, before: Fields | undefined): Filler => {
      const [fresh, least] = [this.#serverFields(fields), leastFor(generator)];
      return (name, ...rest) => (!before || Object.hasOwn(before, name) ? fresh : least)(name, ...rest);
    };
    const known = { ...given };
    if (holder) {
      const fill = fillFor(holder.writable, current && fieldsOf(current[holder.name]));
      known[holder.name] = conform(generator, fieldsOf(given[holder.name]), holder.schema, fill);
    }
    const schemas = this.#recordSchemas();
    let record: Fields = schemas.length === 0 ? known : {};
    for (const schema of schemas)
      record = {
        ...fieldsOf(conform(generator, { ...known, ...record }, schema, fillFor(writable, current))),
        ...record,
        ...(holder && { [holder.name]: known[holder.name] }),
      };
    const source = this.records.idOf(record) === id ? record : given;
    return this.records.withId(record, this.records.identity(source)[this.records.plan.idField]);
  }

  #answer(record: Fields, status = successStatus(this.exchange.detail)): Reply {
    const { generator, detail } = this.exchange;
    return replyWith(generator, detail, status, (media) => {
      const envelope = this.#recordIn(media.schema);
      const body = envelope && conform(generator, wrap(envelope.keys, record), media.schema);
      if (!envelope || body === undefined) return generatedBody(generator, media);
      // Under a schema that nothing satisfies, the envelope would be empty or hold an example.
      const shown = envelope.keys.length > 0 && conform(generator, record, envelope.schema);
      if (!shown || (generator.validator.accepts(shown, envelope.schema) && unwrap(envelope.keys, body))) return body;
      return mergeFields(
        mergeFields(fieldsOf(body), fieldsOf(wrap(envelope.keys, null))),
        fieldsOf(wrap(envelope.keys, shown)),
      );
    });
  }

  create(): Reply {
    const { generator, spec, input, detail } = this.exchange;
    const { idField, idWithin, reader } = this.records.plan;
    const sent = this.#sent();
    const recordFields = this.#recordFields();
    const placeholder = reader
      ? spec.detail(reader).parameters.findLast((parameter) => parameter.in === "path")?.schema
      : undefined;
    const idSchema = own(idWithin ? generator.shapes.fields(recordFields[idWithin]) : recordFields, idField);
    const chosen =
      this.id ??
      Object.entries(this.records.identity(sent.fields)).find(
        ([name, value]) => fieldKey(name) === fieldKey(idField) && value !== "" && typeof value !== "object",
      )?.[1];
    const id = chosen ?? this.records.newId(generator, [idSchema, placeholder]);
    if (this.records.get(String(id)))
      refuseWith(this.exchange, 409, `There is already a ${id} in ${this.records.plan.name}.`);
    const scope = Object.fromEntries(Object.entries(input.path).filter(([name]) => fieldKey(name) !== "id"));
    const resources = spec.index.operations.flatMap(({ under }) => under?.resource ?? []);
    const links = this.parent && linksTo(this.parent, Object.keys(recordFields), resources);
    const fromPath = { ...scope, ...links, ...(sent.holder && { [sent.holder.name]: scope }) };
    const record = this.#complete(String(id), this.records.withId(mergeFields(fromPath, sent.fields), id), sent);
    this.records.put(String(id), record, this.parent?.tie);
    const reply = this.#answer(record, detail.responses[201] ? 201 : undefined);
    return reply.status === 201 || reply.body === ""
      ? { ...reply, headers: { ...reply.headers, location: SELF + this.#location(String(id)) } }
      : reply;
  }

  #location(id: string): string {
    const { request, entry, spec } = this.exchange;
    const last = encodeURIComponent(id);
    if (this.id !== undefined) return request.originalPath;
    const scope = entry.under?.scope;
    const reader = scope && spec.index.operations.find((other) => other.id === this.records.plan.reader);
    if (!scope || !reader)
      return request.originalPath.replace(/\/?(\.json)?$/, (_, suffix = "") => `/${last}${suffix}`);
    const base = request.originalPath
      .split("/")
      .filter(Boolean)
      .slice(0, 1 - entry.path.split("/").length);
    // The two paths may name the same placeholder differently.
    const values = pathValuesOf(this.exchange);
    const filling = [...scope.map((at) => pathValueAt(values, at)), id].map(encodeURIComponent);
    const path = reader.path.replace(/\{[^}]*\}/g, () => certain(filling.shift(), `value for ${reader.path}`));
    return ["", ...base].join("/") + path;
  }

  /** For the roles that only a path with an id is given. */
  get #pathId(): string {
    if (this.id === undefined) throw new Error(`${this.exchange.entry.id} has no id in its path`);
    return this.id;
  }

  read(): Reply {
    return this.#answer(requireRecord(this.exchange, this.records, this.#pathId));
  }

  update(canCreate: boolean): Reply {
    const { request, input, context } = this.exchange;
    const steps = request.method === "PATCH" ? patchStepsIn(input.body) : undefined;
    if (steps) return this.#patch(steps);
    const sent = this.#sent();
    const { fields, writable, holder } = sent;
    const { idField, idWithin } = this.records.plan;
    const id =
      this.id ?? this.records.idOf(fields) ?? refuseWith(this.exchange, 400, `The field ${idField} is required.`);
    if (canCreate && !this.records.get(id)) return this.create();
    const current = requireRecord(this.exchange, this.records, id);
    const recordFields = this.#recordFields();
    if (Object.entries(fields).some((field) => isInstructions(field) && !Object.hasOwn(recordFields, field[0])))
      unsupported(context, "a change that is given as a list of instructions; a handler can");
    // A PUT that has required fields carries the whole record. Any other leaves alone what it does not name.
    const replaces = request.method === "PUT" && (sent.whole || idWithin !== undefined);
    const merged = changed(current, fields, replaces ? writable : undefined);
    if (holder) {
      const [before, changes] = [fieldsOf(current[holder.name]), fieldsOf(fields[holder.name])];
      const scope = idWithin ? input.path : {};
      merged[holder.name] = changed(before, { ...scope, ...changes }, replaces ? holder.writable : undefined);
    }
    return this.#store(id, current, merged, sent);
  }

  #patch(steps: unknown[]): Reply {
    const id = this.id ?? refuseWith(this.exchange, 400, "A patch needs the record's id in its path.");
    const current = requireRecord(this.exchange, this.records, id);
    const result = patched(current, steps);
    if (!("record" in result)) refuseWith(this.exchange, result.status, result.message);
    const { validator } = this.exchange.generator;
    const fields = this.#recordFields();
    const misfit = Object.keys(result.record).find(
      (name) =>
        !sameJson(result.record[name], own(current, name)) &&
        !validator.accepts(result.record[name], own(fields, name)),
    );
    if (misfit) refuseWith(this.exchange, 400, `The patch gives ${misfit} a value that its schema does not allow.`);
    const removed = Object.keys(current).filter((name) => !Object.hasOwn(result.record, name));
    const writable = new Map(removed.map((name) => [fieldKey(name), {}]));
    return this.#store(id, current, changed(result.record, {}, undefined), { writable, holder: undefined });
  }

  #store(id: string, current: Fields, merged: Fields, sent: Omit<Sent, "fields" | "whole">): Reply {
    const recordFields = this.#recordFields();
    // Fields that only the answer to a create has are kept too.
    const elsewhere = Object.entries(merged).filter(
      ([name]) => !Object.hasOwn(recordFields, name) && Object.hasOwn(current, name),
    );
    const known = this.records.withId(merged, this.records.identity(current)[this.records.plan.idField]);
    const record = { ...Object.fromEntries(elsewhere), ...this.#complete(id, known, sent, current) };
    this.records.put(id, record);
    return this.#answer(record);
  }

  delete(): Reply {
    const record = requireRecord(this.exchange, this.records, this.#pathId);
    this.records.delete(this.#pathId);
    return this.#answer({ ...record, deleted: true, success: true, ok: true });
  }

  list(): Reply {
    const { generator, detail } = this.exchange;
    return replyWith(generator, detail, successStatus(detail), (media) => {
      const list = findList(generator.shapes, media.schema, this.#resource);
      return list ? listPage(this.exchange, this.records, this.parent, media, list) : generatedBody(generator, media);
    });
  }

  /** For an operation under a record's path that answers with the record, such as `/orders/{id}/cancel`. */
  echoIfSameKind(record: Fields): Reply | undefined {
    const { generator, spec, detail } = this.exchange;
    const { reader } = this.records.plan;
    const nameOf = (source: OperationDetail): string[] =>
      generator.shapes.leaves(generator.shapes.of(successMedia(source)?.schema))[0]?.refs ?? [];
    return reader && nameOf(detail).some((ref) => nameOf(spec.detail(reader)).includes(ref))
      ? this.#answer(record)
      : undefined;
  }
}
