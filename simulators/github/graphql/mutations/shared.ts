import type * as GitHub from "@octokit/graphql-schema";
import { z } from "zod";
import { atLeast, authorize } from "../../api/access.ts";
import { fail } from "../../api/errors.ts";
import { checkParams, type Params } from "../../api/params.ts";
import type { Role } from "../../records/index.ts";
import type { Fields, Graph, RepoGraph } from "../context.ts";
import { lookUpUser } from "../nodes.ts";
/** The schema has checked each input's fields and types, so a mutation only names those that it serves. */
export type Mutations = {
  [Name in Exclude<keyof GitHub.Mutation, "__typename">]?: (
    context: Graph,
    input: never,
  ) => Fields<NonNullable<GitHub.Mutation[Name]>>;
};

/** A mutation's input under REST's names, before `checked`. */
export type Unchecked<Shape> = { [Name in keyof Shape]?: unknown };

/** Mutations go through REST's own parameter rules. */
export const checked = <Shape extends z.ZodRawShape>(
  shape: Shape,
  fields: object,
): Params<z.core.util.Writeable<Shape>> => checkParams(z.object(shape), fields);

export function allow(context: RepoGraph, role: Role, permissions: string): RepoGraph {
  if (!context.grant && !atLeast(context.role, role))
    fail(403, `${context.actor.login} does not have the correct permissions to do this`);
  authorize(context, role, permissions, true);
  return context;
}

export const loginsOf = (context: Graph, ids: string[] | undefined): string[] | undefined =>
  ids?.map((id) => lookUpUser(context, id).login);
