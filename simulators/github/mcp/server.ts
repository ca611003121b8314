import { z } from "zod";
import type { VendorServer } from "../../../world/index.ts";
import { headersNamed, listAt, notSimulated, textAt } from "../../kit/vendor-tools.ts";
import { accountTools } from "./account.ts";
import { inPull, inRepository, text } from "./arguments.ts";
import { fileTools } from "./files.ts";
import { issueTools } from "./issues.ts";
import { pullTools } from "./pulls.ts";
import { repositoryTools } from "./repositories.ts";
import { reviewTools } from "./reviews.ts";
import { searchTools } from "./search.ts";

/** The default tool sets of GitHub's server. */
export const server: VendorServer = {
  name: "github-mcp-server",
  host: "api.githubcopilot.com",
  tools: [
    ...accountTools,
    ...fileTools,
    ...issueTools,
    ...pullTools,
    ...repositoryTools,
    ...reviewTools,
    ...searchTools,
    ...notSimulated(
      { assign_copilot_to_issue: "Has Copilot work on an issue." },
      { ...inRepository, issue_number: z.number(), base_ref: text, custom_instructions: text },
    ),
    ...notSimulated({ request_copilot_review: "Asks Copilot to review a pull request." }, inPull),
    ...notSimulated(
      {
        create_pull_request_with_copilot: "Has Copilot write a pull request.",
        delete_repository: "Deletes a repository, once the user has confirmed it.",
      },
      inRepository,
    ),
  ].sort((a, b) => (a.name < b.name ? -1 : 1)),
  apiHeaders: (given) => headersNamed(given, "authorization"),
  explain({ status, json, text }) {
    const errors = listAt(json, "errors");
    return `${status} ${textAt(json, "message") || text}${errors.length > 0 ? ` ${JSON.stringify(errors)}` : ""}`;
  },
};
