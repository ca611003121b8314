import { type ApiRequest, authorization, type Context, holderOf } from "../../../world/index.ts";
import { apiKeys, users } from "../records/index.ts";
import type { User } from "../records/shapes.ts";
import type { UserCall } from "./call.ts";
import { forbidden, LinearError, unauthenticated } from "./errors.ts";

export function authenticate(context: Context, request: ApiRequest): User {
  const given = authorization(request.headers);
  if (!given || !["", "bearer"].includes(given.scheme)) throw unauthenticated();
  if (given.scheme === "bearer" && given.credential.startsWith("lin_api_")) {
    throw new LinearError(
      "INPUT_ERROR",
      "An API key is not a Bearer token. Remove the Bearer prefix from the Authorization header.",
    );
  }
  const holder = holderOf(given.credential, "linear") ?? (context.strict ? undefined : "main");
  const key = holder === undefined ? undefined : apiKeys.get(context, holder);
  const user = key && users.store.get(context, key.userId);
  if (!user?.active) throw unauthenticated();
  return user;
}

export function requireAdmin({ viewer }: UserCall): void {
  if (!viewer.admin) forbidden("You must be a workspace admin to do this.");
}

export function requireAuthor({ viewer }: UserCall, authorId: string | null): void {
  if (!viewer.admin && viewer.id !== authorId) forbidden("Only its author or a workspace admin can do this.");
}
