import { type Context, nextNumber, publish, unixSeconds } from "../../../world/index.ts";
import { type Channel, newId, nextTs, users } from "../records.ts";
import { APP, AUTHORIZATION, TEAM, VERIFICATION_TOKEN } from "../workspace.ts";
import { sendEnvelope } from "./socket-mode.ts";

/** As an app subscribes to them. */
export const EVENT_TYPES = [
  "message.channels",
  "message.groups",
  "message.im",
  "message.mpim",
  "app_mention",
  "app_home_opened",
  "app_uninstalled",
  "tokens_revoked",
  "channel_created",
  "channel_rename",
  "channel_archive",
  "channel_unarchive",
  "channel_left",
  "group_rename",
  "group_archive",
  "group_unarchive",
  "group_left",
  "member_joined_channel",
  "member_left_channel",
  "reaction_added",
  "reaction_removed",
  "pin_added",
  "pin_removed",
  "file_shared",
  "file_deleted",
  "team_join",
  "user_change",
  "dnd_updated_user",
  "emoji_changed",
  "subteam_created",
  "subteam_updated",
  "subteam_members_changed",
] as const;

export type EventType = (typeof EVENT_TYPES)[number];

export const EVENT_CONTEXT = `4-${TEAM.id}-${APP.id}-`;

/** Tells the app, over its socket if it has one open and otherwise at its request URLs. */
export function emit(context: Context, type: EventType, fields: object): void {
  if (users.require(context, APP.userId).deleted) return;
  const id = newId(context, "Ev");
  const payload = {
    token: VERIFICATION_TOKEN,
    team_id: TEAM.id,
    context_team_id: TEAM.id,
    context_enterprise_id: null,
    api_app_id: APP.id,
    event: { type: type.split(".")[0], ...fields, ...(!("event_ts" in fields) && { event_ts: nextTs(context) }) },
    type: "event_callback",
    event_id: id,
    event_time: unixSeconds(context.now),
    authorizations: [AUTHORIZATION],
    is_ext_shared_channel: false,
    event_context: EVENT_CONTEXT + nextNumber(context, "event_contexts"),
  };
  if (!sendEnvelope(context, id, "events_api", payload))
    publish(context, { id, type, body: () => JSON.stringify(payload) });
}

/** The app hears only of conversations that its bot is in. */
export function emitIn(context: Context, channel: Channel, type: EventType, fields: object): void {
  if (channel.members.includes(APP.userId)) emit(context, type, fields);
}
