import type * as GitHub from "@octokit/graphql-schema";
import { mapValues, valueAt } from "../../../../world/index.ts";
import { requireSignIn } from "../../api/auth.ts";
import { type Fields, type Graph, TypedError } from "../context.ts";
import { actorNode } from "../people.ts";
import { commentMutations } from "./comments.ts";
import { issueMutations } from "./issues.ts";
import { protectionMutations } from "./protection.ts";
import { pullMutations } from "./pulls.ts";
import { refMutations } from "./refs.ts";
import { repositoryMutations } from "./repositories.ts";
import { reviewMutations } from "./reviews.ts";
import type { Mutations } from "./shared.ts";

const MUTATIONS: Record<string, NonNullable<Mutations[keyof Mutations]>> = {
  ...issueMutations,
  ...commentMutations,
  ...pullMutations,
  ...reviewMutations,
  ...repositoryMutations,
  ...refMutations,
  ...protectionMutations,
};

export const mutationRoot = (context: Graph): Fields<GitHub.Mutation> =>
  mapValues(MUTATIONS, (mutate) => ({ input }: { input: never }) => ({
    ...mutate(scoped(context), input),
    clientMutationId: valueAt(input, "clientMutationId"),
    actor: () => actorNode(context, context.actor),
  }));

function scoped(context: Graph): Graph {
  requireSignIn(context);
  if (context.scopes?.some((scope) => scope === "repo" || scope === "public_repo") === false)
    throw new TypedError(
      "INSUFFICIENT_SCOPES",
      "Your token has not been granted the required scopes to execute this query.",
    );
  return context;
}
