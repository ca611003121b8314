import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ContractSource } from "../../client/fidelity/contract/contract.ts";
import { fromOpenApi } from "../../client/fidelity/contract/from-openapi.ts";

const DESCRIPTION = "generated/api.github.com.json";

/** Octokit's name for `pulls/list-files` is `pulls.listFiles`. */
const idOf = (operationId: string): string =>
  operationId.replace("/", ".").replace(/[-_/](.)/g, (_all, letter: string) => letter.toUpperCase());

export const source: ContractSource = {
  package: "@octokit/openapi",
  version: "24.0.0",
  files: [DESCRIPTION],
  otherMedia: /vnd\.github[\w.]*\.(raw|diff|patch|sha|html|object)\b|octet-stream/,
  read: async (folder) => ({
    // The description's own error schemas require nothing, so they would pass any object.
    error: { fields: { message: "string", "documentation_url?": "string", "status?": "string" }, rest: "unknown" },
    ...fromOpenApi(JSON.parse(await readFile(join(folder, DESCRIPTION), "utf8")), { idOf }),
  }),
};
