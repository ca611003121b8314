import type { Context, Operation } from "../../../world/index.ts";
import { type Call, who } from "../api/context.ts";
import { fail, notFound } from "../api/errors.ts";
import { counted, listOf } from "../api/lists.ts";
import { operation, orgOperations } from "../api/operation.ts";
import { paging } from "../api/params.ts";
import type { Answer } from "../api/replies.ts";
import { blocks, follows, type Ties, type Who } from "../records/index.ts";
import { accountAt, userAt, userView } from "./users.ts";

/* Following and blocking. */

const keyOf = (user: Who, target: Who): string => `${user.id}/${target.id}`;

export const hasBlocked = (context: Context, blocker: Who, user: Who): boolean =>
  blocks.get(context, keyOf(blocker, user)) !== undefined;

function tie(context: Call, ties: Ties, user: Who): void {
  const target = who(userAt(context));
  if (target.id === context.actor.id) fail(422, "You cannot do that to yourself");
  if (ties === follows && hasBlocked(context, target, user)) fail(403, "Blocked");
  if (ties === blocks && hasBlocked(context, user, target)) fail(422, "Blocked user has already been blocked");
  if (ties === blocks) for (const id of [keyOf(user, target), keyOf(target, user)]) follows.delete(context, id);
  ties.put(context, { id: keyOf(user, target), user: who(user), target });
}

function untie(context: Call, ties: Ties, user: Who): void {
  ties.delete(context, keyOf(user, userAt(context)));
}

function check(context: Call, ties: Ties, user: Who, placeholder?: string): void {
  if (!ties.get(context, keyOf(user, userAt(context, placeholder)))) notFound();
}

const targets = (context: Call, ties: Ties, { id }: Who): Answer =>
  listOf(context, counted(context, ties, { where: ["user", id] }), (_, { target }) => userView(target));
const followers = (context: Call, { id }: Who): Answer =>
  listOf(context, counted(context, follows, { where: ["target", id] }), (_, { user }) => userView(user));

const inOrg = orgOperations("organization_user_blocking");

export const tieOperations: Operation[] = [
  operation("users.follow", "PUT /user/following/{username}", {}, (context) => tie(context, follows, context.actor)),
  operation("users.unfollow", "DELETE /user/following/{username}", {}, (context) =>
    untie(context, follows, context.actor),
  ),
  operation("users.checkPersonIsFollowedByAuthenticated", "GET /user/following/{username}", {}, (context) =>
    check(context, follows, context.actor),
  ),
  operation("users.checkFollowingForUser", "GET /users/{username}/following/{target_user}", {}, (context) =>
    check(context, follows, userAt(context), "target_user"),
  ),
  operation("users.listFollowedByAuthenticatedUser", "GET /user/following", paging, (context) =>
    targets(context, follows, context.actor),
  ),
  operation("users.listFollowingForUser", "GET /users/{username}/following", paging, (context) =>
    targets(context, follows, accountAt(context)),
  ),
  operation("users.listFollowersForAuthenticatedUser", "GET /user/followers", paging, (context) =>
    followers(context, context.actor),
  ),
  operation("users.listFollowersForUser", "GET /users/{username}/followers", paging, (context) =>
    followers(context, accountAt(context)),
  ),

  operation("users.block", "PUT /user/blocks/{username}", {}, (context) => tie(context, blocks, context.actor)),
  operation("users.unblock", "DELETE /user/blocks/{username}", {}, (context) => untie(context, blocks, context.actor)),
  operation("users.checkBlocked", "GET /user/blocks/{username}", {}, (context) =>
    check(context, blocks, context.actor),
  ),
  operation("users.listBlockedByAuthenticatedUser", "GET /user/blocks", paging, (context) =>
    targets(context, blocks, context.actor),
  ),

  inOrg("orgs.blockUser", "PUT /blocks/{username}", "admin", {}, (context) => tie(context, blocks, context.org)),
  inOrg("orgs.unblockUser", "DELETE /blocks/{username}", "admin", {}, (context) => untie(context, blocks, context.org)),
  inOrg("orgs.checkBlockedUser", "GET /blocks/{username}", "admin", {}, (context) =>
    check(context, blocks, context.org),
  ),
  inOrg("orgs.listBlockedUsers", "GET /blocks", "admin", paging, (context) => targets(context, blocks, context.org)),
];
