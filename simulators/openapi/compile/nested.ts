import { certain } from "../../../world/index.ts";
import { findList, findRecord, singular } from "../api/envelope.ts";
import { isLinkTo } from "../parents.ts";
import type { JsonSchema } from "../schema/json-schema.ts";
import { isIdField } from "../schema/plausible.ts";
import type { Shapes } from "../schema/shapes.ts";
import { mainMedia, successMedia } from "../spec.ts";
import type { CompiledOperation } from "./operations.ts";
import { outline, parentOf, placeholders, resourceOf } from "./paths.ts";

/** By a path's outline, and then by method. */
export type OperationsByPath = Map<string, Map<string, CompiledOperation>>;

interface NestedOperation {
  operation: CompiledOperation;
  role: "create" | "list";
  scope: number[];
}

/** What each of a path's placeholders picks: `org` and `repo` for `/orgs/{}/repos/{}`. */
const picked = (path: string): string[] =>
  Array.from(path.matchAll(/\{\}/g), ({ index }) => singular(resourceOf(path.slice(0, index))));

/** The operations that make or list a reader's records at another path, as `/orgs/{}/projects` does for `/projects/{}`. */
export function nestedOperations(
  reader: CompiledOperation,
  record: JsonSchema,
  byPath: OperationsByPath,
  shapes: Shapes,
): NestedOperation[] {
  const itemPath = outline(reader.entry.path);
  const resource = resourceOf(itemPath);
  const fields = Object.keys(shapes.fields(record));
  // A list's items, or a new record, often have fewer fields than the record's own page.
  function isSameKind(schema: JsonSchema | undefined): boolean {
    const others = Object.keys(shapes.fields(schema));
    return others.length > 0 && others.filter((name) => fields.includes(name)).length >= 0.8 * others.length;
  }
  // One that takes only ids attaches a record that exists, as when a user is added to a group.
  function takesContent({ detail }: CompiledOperation): boolean {
    const sent = findRecord(shapes, mainMedia(detail.body?.content)?.[1].schema, resource)?.schema;
    return Object.keys(shapes.fields(sent)).some((name) => !isIdField(name) && fields.includes(name));
  }
  const isMadeAtTop = byPath.get(parentOf(itemPath))?.has("POST") ?? false;

  return [...byPath].flatMap(([path, methods]) => {
    const isNamedAlike = !path.endsWith("}") && singular(resourceOf(path)) === singular(resource);
    if (!isNamedAlike || byPath.get(`${path}/{}`)?.has("GET")) return [];
    const isUnderParent = parentOf(path).endsWith("/{}");
    if (!isUnderParent && parentOf(path) !== parentOf(parentOf(itemPath))) return [];
    const names = placeholders(certain([...methods.values()][0], `operation at ${path}`).entry.path);
    const scope = picked(parentOf(itemPath)).map((kind, at) => {
      if (!isUnderParent) return at;
      const name = placeholders(reader.entry.path)[at] ?? "id";
      return picked(path).includes(kind) || name === "id" ? picked(path).indexOf(kind) : names.indexOf(name);
    });
    if (!isUnderParent && names.length !== scope.length) return [];
    if (scope.includes(-1) || new Set(scope).size < scope.length) return [];

    const [post, get] = [methods.get("POST"), methods.get("GET")];
    const creates =
      post &&
      isSameKind(findRecord(shapes, successMedia(post.detail)?.schema, resource)?.schema) &&
      (!isMadeAtTop || takesContent(post));
    const canTellWhich = creates || !isUnderParent || fields.some((name) => isLinkTo(resourceOf(parentOf(path)), name));
    const lists =
      get && canTellWhich && isSameKind(findList(shapes, successMedia(get.detail)?.schema, resource)?.schema);
    const found: NestedOperation[] = [];
    if (creates) found.push({ operation: post, role: "create", scope });
    if (lists) found.push({ operation: get, role: "list", scope });
    return found;
  });
}
