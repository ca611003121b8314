import { Router } from "../../world/http/router.ts";
import {
  type ApiRequest,
  authorization,
  type Collection,
  type Context,
  derive,
  encodeForm,
  type Failure,
  holderOf,
  nextNumber,
  type Operation,
  own,
  Random,
  Refusal,
  type Reply,
  Schema,
  type Service,
} from "../../world/index.ts";
import { fieldsOf } from "../../world/util/json.ts";
import { rateLimitHeaders } from "../kit/quota-headers.ts";
import { errorReply } from "./api/errors.ts";
import { type Input, readInput } from "./api/request.ts";
import { generatedBody, marked, preference, replyWith } from "./api/responses.ts";
import { type Exchange, pathValueAt, pathValuesOf, refuseWith, requireRecord } from "./exchange.ts";
import { inputSchemaOf } from "./input-schema.ts";
import { type Parent, tieTo } from "./parents.ts";
import { Records, type StoredRecord } from "./records.ts";
import { Generator } from "./schema/generate.ts";
import { Shapes } from "./schema/shapes.ts";
import {
  type CollectionPlan,
  type CompiledSpec,
  isJsonType,
  mainMedia,
  type OperationEntry,
  responseFor,
  successStatus,
} from "./spec.ts";
import { StatefulCall } from "./stateful.ts";

const FAILURES = {
  rate_limit: [429, "Too many requests."],
  invalid_token: [401, "The credential is not valid."],
  unknown_route: [404, "The spec has no such operation."],
  unsupported: [501, ""],
  error: [500, "The request failed."],
} as const;

/** A service made from a user's OpenAPI file. */
export class SpecService implements Service {
  /** An API may have fields such as `_id` and `_links` of its own. */
  readonly schema = new Schema({
    isPrivate: (name, within) => (name === "_own" || name === "_under") && within.length === 0,
  });
  readonly routes = [];
  readonly operations: Operation[];
  readonly shapes: Shapes;
  readonly router: Router<OperationEntry>;
  readonly #collections = new Map<string, { plan: CollectionPlan; collection: Collection<StoredRecord> }>();

  constructor(readonly spec: CompiledSpec) {
    this.shapes = new Shapes(spec.resolve);
    this.router = new Router(spec.index.operations);
    for (const plan of spec.index.collections)
      this.#collections.set(plan.name, { plan, collection: this.schema.collection(plan.name) });
    this.operations = spec.index.operations.map((entry) => ({
      id: entry.id,
      method: entry.method,
      path: entry.path,
      summary: entry.summary,
      inputSchema: () => inputSchemaOf(spec.detail(entry.id), this.shapes),
      secrets() {
        const name = spec.detail(entry.id).security?.apiKey?.name;
        return { headers: name ? [name.toLowerCase()] : [], fields: ["token", ...(name ? [name] : [])] };
      },
      handle: (context, request) => this.#handle(context, request, entry),
    }));
  }

  readonly normalizePath = (path: string): string => {
    const base = this.spec.index.basePaths.find((candidate) => `${path}/`.startsWith(`${candidate}/`));
    const within = base === undefined ? path : path.slice(base.length) || "/";
    return within === path || (this.router.methodsAt(within).length === 0 && this.router.methodsAt(path).length > 0)
      ? path
      : within;
  };

  readonly encode: Service["encode"] = ({ method, path }, params) => {
    const entry = this.router.match(method, this.normalizePath(path))?.route;
    const detail = entry && this.spec.detail(entry.id);
    const type = method === "GET" ? undefined : mainMedia(detail?.body?.content)?.[0];
    if (type === undefined) return { query: encodeForm(params) };
    const inQuery = (name: string): boolean =>
      detail?.parameters.some((parameter) => parameter.in === "query" && parameter.name === name) ?? false;
    const fields = Object.entries(fieldsOf(params));
    const query = encodeForm(Object.fromEntries(fields.filter(([name]) => inQuery(name))));
    const body = fields.length > 0 ? Object.fromEntries(fields.filter(([name]) => !inQuery(name))) : params;
    return isJsonType(type)
      ? { query, body: JSON.stringify(body), contentType: "application/json" }
      : { query, body: encodeForm(body), contentType: "application/x-www-form-urlencoded" };
  };

  readonly failure = (failure: Failure, { method, path }: ApiRequest): Reply => {
    const entry = this.router.match(method, path)?.route;
    const generator = new Generator(this.shapes, { random: new Random(failure.kind), now: 0 });
    const allowed = failure.kind === "unknown_route" ? this.router.methodsAt(path).join(", ") : "";
    if (allowed) {
      const reply = errorReply(generator, undefined, {
        status: 405,
        message: `${path} takes ${allowed}, not ${method}.`,
      });
      return { ...reply, headers: { ...reply.headers, allow: allowed } };
    }
    const [status, message] = FAILURES[failure.kind];
    return errorReply(generator, entry && this.spec.detail(entry.id), {
      status: failure.kind === "error" ? failure.status : status,
      message: ("message" in failure && failure.message) || message,
    });
  };

  readonly quotaHeaders: Service["quotaHeaders"] = (quota) => rateLimitHeaders("x-ratelimit", quota);

  /** The same request gets the same made-up values, whatever came before it. */
  generatorFor(context: Context, request: ApiRequest, label = ""): Generator {
    return new Generator(this.shapes, {
      random: derive(context, `${request.method} ${request.path} ${label}`),
      now: context.now,
    });
  }

  read(request: ApiRequest, entry: OperationEntry): Input {
    return readInput(request, this.spec.detail(entry.id), this.shapes);
  }

  #handle(context: Context, request: ApiRequest, entry: OperationEntry): Reply {
    const detail = this.spec.detail(entry.id);
    const input = this.read(request, entry);
    const generator = this.generatorFor(
      context,
      request,
      entry.role === "create" ? String(nextNumber(context, entry.id)) : "",
    );
    const exchange: Exchange = { context, request, spec: this.spec, entry, detail, input, generator };
    if (context.strict && detail.security) this.#authenticate(exchange);
    const preferred = this.#preferred(exchange);
    if (preferred) return marked(preferred, "generated");
    if (input.complaint) throw new Refusal(marked(errorReply(generator, detail, input.complaint), "generated"));
    try {
      return this.#serve(exchange);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(marked(error.reply, "stateful")) : error;
    }
  }

  #authenticate(exchange: Exchange): void {
    const { request, input, detail, context } = exchange;
    const apiKey = detail.security?.apiKey;
    const given = authorization(request.headers);
    const named =
      apiKey &&
      (own(input.query, apiKey.name) ??
        own(input.cookie, apiKey.name) ??
        own(request.headers, apiKey.name.toLowerCase()));
    const issued = [given?.credential, given?.password, named].some((credential) =>
      holderOf(String(credential), context.service),
    );
    if (!issued) refuseWith(exchange, 401, "Send the credential that this session issued.");
  }

  /** What the `Prefer` header asks for, which touches no state. */
  #preferred(exchange: Exchange): Reply | undefined {
    const { request, detail, generator, input } = exchange;
    const [code, example] = [preference(request, "code"), preference(request, "example")];
    if (code === undefined && example === undefined) return undefined;
    const status = code === undefined ? successStatus(detail) : Number(code);
    if (!/^[2-5]\d\d$/.test(String(status)) || (!responseFor(detail, status) && status !== successStatus(detail))) {
      refuseWith(
        exchange,
        400,
        `Prefer asks for ${code}, but this operation declares ${Object.keys(detail.responses).join(", ")}.`,
      );
    }
    return replyWith(generator, detail, status, (media) => {
      if (example === undefined) return generatedBody(generator, media, status < 400 ? input.path : { status });
      const named = media.examples.find(([name]) => name === example);
      return named
        ? named[1]
        : refuseWith(exchange, 400, `Prefer asks for the example ${example}, which ${status} does not have.`);
    });
  }

  #open(context: Context, name: string | undefined, pathValues: string[]): Records | undefined {
    const found = name === undefined ? undefined : this.#collections.get(name);
    return found && new Records(found.collection, found.plan, context, pathValues);
  }

  /** Empties the collections directly under a record, whose path's values these are, and those under them. */
  #deleteUnder(context: Context, parent: CollectionPlan, pathValues: string[]): void {
    for (const { plan, collection } of this.#collections.values()) {
      if (plan.parent !== parent.name || plan.scopeLength !== parent.scopeLength + 1) continue;
      const records = new Records(collection, plan, context, pathValues);
      for (const [id] of [...records.scan()]) {
        this.#deleteUnder(context, plan, [...pathValues, id]);
        records.delete(id);
      }
    }
    for (const { collection, role, under } of this.spec.index.operations) {
      if (role !== "create" || under?.collection !== parent.name) continue;
      // Records whose scope is named further down the path are not directly under this one.
      if (under.scope.some((at) => at >= pathValues.length)) continue;
      const scope = under.scope.map((at) => pathValueAt(pathValues, at));
      const records = this.#open(context, collection, scope);
      for (const [id, , tie] of records ? [...records.scan()] : []) {
        if (!records || tie !== tieTo(under.resource, pathValues)) continue;
        records.delete(id);
        this.#deleteUnder(context, records.plan, [...scope, id]);
      }
    }
  }

  /** None where the path names only the records' own scope, all of which then belong to it. */
  #parentIn({ context, entry: { under } }: Exchange, pathValues: string[]): Parent | undefined {
    if (!under || under.scope.length === pathValues.length) return undefined;
    const id = pathValueAt(pathValues, -1);
    const parents = this.#open(context, under.collection, pathValues);
    const record = parents?.plan.scopeLength === pathValues.length - 1 ? parents.get(id) : undefined;
    return { resource: under.resource, id, tie: tieTo(under.resource, pathValues), record };
  }

  #serve(exchange: Exchange): Reply {
    const { context, entry, detail, generator, input } = exchange;
    const values = pathValuesOf(exchange);
    const open = (name: string | undefined): Records | undefined => this.#open(context, name, values);
    const { under } = entry;
    const ownValues = under?.scope.map((at) => pathValueAt(values, at)) ?? values;
    const records = this.#open(context, entry.collection, ownValues);
    for (
      let parent = open(under ? under.collection : records?.plan.parent), hops = 0;
      parent && hops < values.length;
      parent = open(parent.plan.parent), hops++
    ) {
      requireRecord(exchange, parent, pathValueAt(values, parent.plan.scopeLength));
    }
    if (records && entry.role) {
      const id = ownValues[records.plan.scopeLength];
      const call = new StatefulCall(exchange, records, id, this.#parentIn(exchange, values));
      if (entry.role === "update") return marked(call.update(this.#upserts(exchange)), "stateful");
      if (entry.role !== "within") {
        const reply = call[entry.role]();
        if (entry.role === "delete") this.#deleteUnder(context, records.plan, values);
        return marked(reply, "stateful");
      }
      const echo = call.echoIfSameKind(
        requireRecord(exchange, records, pathValueAt(ownValues, records.plan.scopeLength)),
      );
      if (echo) return marked(echo, "generated");
    }
    const lastId = entry.path.endsWith("}") ? { id: values.at(-1) } : {};
    const echoes = { ...fieldsOf(input.body), ...lastId, ...input.path };
    return marked(
      replyWith(generator, detail, successStatus(detail), (media) => generatedBody(generator, media, echoes)),
      "generated",
    );
  }

  /** A PUT makes a missing record if it says that it can, or if nothing else does. */
  #upserts({ entry, detail }: Exchange): boolean {
    const hasCreator = this.spec.index.operations.some(
      ({ collection, role }) => collection === entry.collection && role === "create",
    );
    return entry.method === "PUT" && (!hasCreator || "201" in detail.responses);
  }
}
