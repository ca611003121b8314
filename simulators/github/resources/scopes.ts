import type { z } from "zod";
import { type Context, type Operation, SELF } from "../../../world/index.ts";
import { apiUrl, type Call } from "../api/context.ts";
import type { Route } from "../api/operation.ts";
import { orgOperations, repoOperations } from "../api/operation.ts";
import type { Params } from "../api/params.ts";
import { hooks, type Organization, type Role, secrets, variables } from "../records/index.ts";
import { environmentAt, environmentScope } from "./deployments.ts";
import { orgScope, repoScope } from "./events.ts";
import { deleteHook } from "./hooks.ts";

/* Hooks, secrets and variables work alike whether an organisation, a repository or an environment holds them. */

export interface ScopeCall extends Call {
  scope: string;
  /** The holder's address in the API. */
  url: string;
  org?: Organization;
}

export type ScopeDeclarer = <Shape extends z.ZodRawShape>(
  id: string,
  route: Route,
  shape: Shape,
  run: (context: ScopeCall, params: Params<Shape>) => unknown,
) => Operation;

export function inRepoScope(permissions: string, role: Role): ScopeDeclarer {
  return (id, route, shape, run) =>
    repoOperations(permissions)(id, route, role, shape, (context, params) =>
      run({ ...context, scope: repoScope(context.repo), url: apiUrl(context.repo) }, params),
    );
}

export function inOrgScope(permissions: string): ScopeDeclarer {
  return (id, route, shape, run) =>
    orgOperations(permissions)(id, route, "admin", shape, (context, params) =>
      run({ ...context, scope: orgScope(context.org), url: `${SELF}/orgs/${context.org.login}` }, params),
    );
}

export function inEnvironmentScope(permissions: string): ScopeDeclarer {
  return (id, route, shape, run) =>
    repoOperations(permissions)(id, route, "admin", shape, (context, params) =>
      run({ ...context, scope: environmentScope(environmentAt(context)), url: apiUrl(context.repo) }, params),
    );
}

export function deleteScope(context: Context, scope: string): void {
  for (const hook of hooks.all(context, { where: ["scope", scope] })) deleteHook(context, hook);
  for (const collection of [secrets, variables])
    for (const { id } of collection.all(context, { where: ["scope", scope] })) collection.delete(context, id);
}
