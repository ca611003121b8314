import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  GraphQLError,
  type GraphQLFormattedError,
  Kind,
  type SelectionSetNode,
} from "graphql";
import { parseGraphql, validateGraphql } from "../../kit/graphql.ts";
import { linearSchema } from "./schema.ts";

const CACHED_CHARS = 100_000;

export interface Prepared {
  /** Undefined if the query does not parse. */
  document: DocumentNode | undefined;
  errors: GraphQLFormattedError[];
}

const cache = new Map<string, Prepared>();
let cachedChars = 0;

/** Parses and validates a query. An SDK sends the same few again and again, so the latest are kept. */
export function prepare(query: string): Prepared {
  const known = cache.get(query);
  if (known) return known;
  const parsed = parseGraphql(query);
  const failed = parsed instanceof GraphQLError;
  const errors = failed ? [parsed] : validateGraphql(linearSchema(), parsed).errors;
  const prepared = { document: failed ? undefined : parsed, errors: errors.map((error) => error.toJSON()) };
  cache.set(query, prepared);
  cachedChars += query.length;
  for (const oldest of cache.keys()) {
    if (cachedChars <= CACHED_CHARS) break;
    cache.delete(oldest);
    cachedChars -= oldest.length;
  }
  return prepared;
}

const fragments = new WeakMap<DocumentNode, Map<string, FragmentDefinitionNode>>();

function fragmentsOf(document: DocumentNode): Map<string, FragmentDefinitionNode> {
  const known = fragments.get(document);
  if (known) return known;
  const definitions = document.definitions.filter((each) => each.kind === Kind.FRAGMENT_DEFINITION);
  const byName = new Map(definitions.map((each) => [each.name.value, each]));
  fragments.set(document, byName);
  return byName;
}

export interface Selected {
  node: FieldNode;
  /** The type that a fragment narrowed its parent to. */
  on: string | undefined;
}

/** A selection's fields, with those of its fragments. */
export function fieldsIn(document: DocumentNode, set: SelectionSetNode | undefined, on?: string): Selected[] {
  return (set?.selections ?? []).flatMap((node) => {
    if (node.kind === Kind.FIELD) return [{ node, on }];
    const fragment = node.kind === Kind.INLINE_FRAGMENT ? node : fragmentsOf(document).get(node.name.value);
    return fieldsIn(document, fragment?.selectionSet, fragment?.typeCondition?.name.value ?? on);
  });
}
