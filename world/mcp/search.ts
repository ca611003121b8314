import { describeRoute, type NamedOperation } from "./operations.ts";

const FILLER = new Set("a an the to of in on for from with by and my".split(" "));

/** What people say, and what APIs call it. */
const SYNONYMS = new Map<string, string[]>(
  Object.entries({
    add: ["create", "assign", "invite"],
    assign: ["update", "add"],
    change: ["update", "set"],
    close: ["update"],
    deactivate: ["suspend", "remove"],
    delete: ["del", "remove"],
    edit: ["update"],
    find: ["search", "list", "lookup"],
    get: ["retrieve", "info"],
    list: ["get"],
    new: ["create"],
    open: ["create"],
    place: ["create"],
    read: ["get", "retrieve", "history"],
    remove: ["delete", "del", "unassign", "kick"],
    reply: ["post", "create"],
    send: ["post", "create"],
    channel: ["conversation"],
    thread: ["reply", "message"],
    ticket: ["issue"],
  }),
);

const wordsOf = (text: string): string[] =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => word && !FILLER.has(word))
    .map((word) => word.replace(/(?<=\w{3})ies$/, "y").replace(/(?<=\w{3})s$/, ""));

/**
 * A service that the query names comes first. Then words in the name count most, rare ones more than common ones, and
 * the first, which is usually the verb, a little more. Among equals the shorter name wins, as the more general operation.
 */
export function search(operations: NamedOperation[], query: string): NamedOperation[] {
  const wanted = [...new Set(wordsOf(query))];
  const entries = operations.map((candidate) => ({
    candidate,
    name: new Set(wordsOf(candidate.name)),
    route: new Set(wordsOf(describeRoute(candidate.operation))),
    isOfNamedService: wanted.includes(candidate.simulator.profile.name),
    score: 0,
  }));
  for (const [at, word] of wanted.entries()) {
    const synonyms = SYNONYMS.get(word) ?? [];
    const fitOf = ({ name, route }: (typeof entries)[number]): number =>
      name.has(word) ? 4 : synonyms.some((synonym) => name.has(synonym)) ? 3 : route.has(word) ? 1 : 0;
    const found = entries.filter((entry) => fitOf(entry) > 0);
    const weight = (at === 0 ? 1.25 : 1) * Math.log(1 + entries.length / found.length);
    for (const entry of found) entry.score += fitOf(entry) * weight;
  }
  return entries
    .filter(({ score }) => score > 0 || wanted.length === 0)
    .sort(
      (a, b) =>
        Number(b.isOfNamedService) - Number(a.isOfNamedService) || b.score - a.score || a.name.size - b.name.size,
    )
    .map(({ candidate }) => candidate);
}
