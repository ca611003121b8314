import { certain } from "../../../world/index.ts";
import { findList, findRecord, identityIn, singular } from "../api/envelope.ts";
import { fieldKey, type JsonSchema } from "../schema/json-schema.ts";
import { isIdField } from "../schema/plausible.ts";
import type { Shapes } from "../schema/shapes.ts";
import { type CollectionPlan, mainMedia, type OperationEntry, successMedia } from "../spec.ts";
import { nestedOperations, type OperationsByPath } from "./nested.ts";
import type { CompiledOperation } from "./operations.ts";
import { outline, parentOf, placeholders, resourceOf } from "./paths.ts";

/** A collection that most of a large API lies under, such as an account, is taken to exist under any id. */
const TENANT_SHARE = 0.5;
const TENANT_MIN_OPERATIONS = 30;

function idFieldFor(parameter: string, resource: string, fields: string[]): string {
  const key = fieldKey(parameter);
  const wanted = [
    key,
    key.replace(singular(resource), ""),
    ...(/id$/.test(key) ? ["id"] : []),
    `${singular(resource)}id`,
  ];
  const suffix = fields.map(fieldKey).filter((name) => name.length > 1 && key.endsWith(name));
  const named = (name: string): string | undefined => fields.find((field) => fieldKey(field) === name);
  // `{customer}` stands for a customer's id, even where a record has a field of that name.
  const order = singular(key) === singular(resource) ? ["id", ...wanted, ...suffix] : [...wanted, ...suffix];
  return (
    [...order, "id", "gid", "sid", "uuid", "slug", "key", "name"].map(named).find(Boolean) ??
    (isIdField(parameter) ? "id" : parameter)
  );
}

function uniqueName(path: string, taken: CollectionPlan[]): string {
  const words = path.split("/").filter((segment) => segment && !segment.includes("{"));
  const candidates = words.map((_, at) =>
    words
      .slice(-at - 1)
      .join("_")
      .replace(/[^\w-]/g, "_"),
  );
  return (
    candidates.find((name) => !taken.some((plan) => plan.name === name)) ??
    `${candidates[0] ?? "records"}_${taken.length}`
  );
}

/**
 * Finds the collections of an API, and gives their operations roles. A collection is a path that ends in a
 * placeholder, whose records can be made: by a POST to the path above it, by a POST under a parent, or else by a PUT
 * to the path itself.
 */
export function inferCollections(operations: CompiledOperation[], shapes: Shapes): CollectionPlan[] {
  const byPath: OperationsByPath = new Map();
  for (const operation of operations) {
    const path = outline(operation.entry.path);
    const methods = byPath.get(path) ?? new Map<string, CompiledOperation>();
    if (!methods.has(operation.entry.method)) byPath.set(path, methods.set(operation.entry.method, operation));
  }
  const plans: CollectionPlan[] = [];
  const owners = new Map<string, CollectionPlan>();

  const itemPaths = [...byPath.keys()].filter((path) => path.endsWith("/{}")).sort((a, b) => a.length - b.length);
  for (const itemPath of itemPaths) {
    const listPath = parentOf(itemPath);
    const resource = resourceOf(itemPath);
    const onItem = byPath.get(itemPath) ?? new Map<string, CompiledOperation>();
    const onList = listPath.endsWith("}") ? undefined : byPath.get(listPath || "/");
    const recordIn = (operation: CompiledOperation | undefined): JsonSchema | undefined =>
      operation && findRecord(shapes, successMedia(operation.detail)?.schema, resource)?.schema;
    const reader = onItem.get("GET");
    const read = recordIn(reader);
    const nested = (reader && read ? nestedOperations(reader, read, byPath, shapes) : []).filter(
      ({ operation }) => !operation.entry.role && outline(operation.entry.path) !== listPath,
    );
    const creator = onList?.get("POST") ?? nested.find(({ role }) => role === "create")?.operation;
    const sent = mainMedia((creator ?? onItem.get("PUT"))?.detail.body?.content)?.[1].schema;
    const holdsRecords = creator
      ? !sent || shapes.types(sent).includes("object")
      : sent && recordIn(reader) && Object.keys(shapes.fields(sent)).length > 0;
    const record = recordIn(reader) ?? recordIn(creator) ?? sent;
    if (!holdsRecords || !record || (reader && successMedia(reader.detail) && !recordIn(reader))) continue;

    const parameters = placeholders(certain([...onItem.values()][0], "operation on an item").entry.path);
    const scalarsOf = (schema: JsonSchema | undefined): string[] =>
      Object.entries(shapes.fields(schema)).flatMap(([name, field]) =>
        shapes.types(field).some((type) => type !== "object" && type !== "array") ? [name] : [],
      );
    const parameter = parameters.at(-1) ?? "id";
    const atTop = [record, recordIn(creator)].flatMap(scalarsOf);
    const idWithin = atTop.includes(idFieldFor(parameter, resource, atTop))
      ? undefined
      : identityIn(shapes, shapes.fields(record));
    const idsOf = (schema: JsonSchema | undefined): string[] =>
      scalarsOf(idWithin ? shapes.fields(schema)[idWithin] : schema);
    const idField = idFieldFor(parameter, resource, [record, recordIn(creator)].flatMap(idsOf));
    // A record whose id its maker never learns could not be reached again, as when the POST is really a bulk action.
    const told = [recordIn(creator), sent].flatMap(idsOf);
    const answersWithFields = Object.keys(shapes.fields(recordIn(creator))).length > 0;
    if (
      answersWithFields &&
      creator &&
      !creator.detail.responses[201] &&
      !told.map(fieldKey).includes(fieldKey(idField))
    )
      continue;
    const plan: CollectionPlan = {
      name: uniqueName(listPath, plans),
      idField,
      idWithin,
      parent: ownerOf(listPath, owners)?.name,
      scopeLength: parameters.length - 1,
      reader: reader?.entry.id,
    };
    plans.push(plan);
    const within = operations.filter(({ entry }) => outline(entry.path).startsWith(`${itemPath}/`)).length;
    if (operations.length < TENANT_MIN_OPERATIONS || within < operations.length * TENANT_SHARE)
      owners.set(itemPath, plan);

    const assign = (operation: CompiledOperation | undefined, role: OperationEntry["role"]): void => {
      if (operation) Object.assign(operation.entry, { collection: plan.name, role });
    };
    const listIn = (operation: CompiledOperation | undefined): JsonSchema | undefined =>
      operation && findList(shapes, successMedia(operation.detail)?.schema, resource)?.schema;
    assign(creator, "create");
    for (const { operation, role, scope } of nested) {
      assign(operation, role);
      operation.entry.under = { resource: resourceOf(parentOf(outline(operation.entry.path))), scope };
    }
    assign(reader, "read");
    assign(onItem.get("DELETE"), "delete");
    for (const method of ["PUT", "PATCH", "POST"]) assign(onItem.get(method), "update");
    if (listIn(onList?.get("GET"))) assign(onList?.get("GET"), "list");
    for (const method of ["PUT", "PATCH"]) {
      const carriesId = plan.idField in shapes.fields(mainMedia(onList?.get(method)?.detail.body?.content)?.[1].schema);
      if (carriesId) assign(onList?.get(method), "update");
    }
    // Such as `/pet/findByStatus`: another list of the same records.
    const [recordName] = shapes.of(record).refs;
    for (const [path, methods] of recordName === undefined ? [] : byPath) {
      const isFinder = parentOf(path) === listPath && /\/(find|list|all)[^/{]*$/i.test(path);
      if (isFinder && shapes.of(listIn(methods.get("GET"))).refs.some((name) => name === recordName))
        assign(methods.get("GET"), "list");
    }
  }

  for (const { entry } of operations) {
    if (entry.under) entry.under.collection = ownerOf(outline(entry.path), owners)?.name;
    const owner = entry.role ? undefined : ownerOf(outline(entry.path), owners);
    if (owner) Object.assign(entry, { collection: owner.name, role: "within" });
  }
  return plans;
}

/** The nearest collection whose item path this path starts with, as `/pets/{}/photos` and `/pets/{}:feed` do. */
function ownerOf(path: string, owners: Map<string, CollectionPlan>): CollectionPlan | undefined {
  for (let end = path.lastIndexOf("{}"); end > 0; end = path.lastIndexOf("{}", end - 1)) {
    const owner = owners.get(path.slice(0, end + 2));
    if (owner) return owner;
  }
  return undefined;
}
