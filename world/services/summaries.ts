import type { Service } from "./service.ts";

/** What each operation does, by its name. The table wins, since helpers give many operations a generic summary. */
export async function summariesOf({ operations, summaries }: Service): Promise<Map<string, string>> {
  const declared = operations.flatMap(({ id, summary }): [string, string][] => (summary ? [[id, summary]] : []));
  return new Map([...declared, ...Object.entries((await summaries?.()) ?? {})]);
}
