import type * as Slack from "@slack/web-api";
import { type Context, draw, SELF } from "../../../world/index.ts";
import { type Acting, hasScope } from "../api/auth.ts";
import { fail } from "../api/errors.ts";
import { emitIn } from "../app/events.ts";
import {
  type Channel,
  channels,
  type Draft,
  ephemeralMessages,
  files,
  isReply,
  type Message,
  messageId,
  messages,
  nextTs,
  users,
} from "../records.ts";
import { APP, imagesOf, SLACKBOT, TEAM } from "../workspace.ts";
import { kindOf } from "./conversation-access.ts";
import { type FileView, presentFile } from "./file-views.ts";

export type Author = Pick<
  Draft,
  "_author" | "user" | "bot_id" | "app_id" | "subtype" | "username" | "icons" | "client_msg_id"
>;

/** The app when it speaks through a hook, and not as its bot user. */
export const THROUGH_HOOK: Author = { _author: APP.userId, subtype: "bot_message", bot_id: APP.botId };

export function authorOf(
  context: Acting,
  {
    username,
    icon_emoji: emoji,
    icon_url: image_48,
  }: Partial<Record<"username" | "icon_emoji" | "icon_url", string>> = {},
): Author {
  const { me, token } = context;
  if (token.id === "") return { _author: me, user: me, client_msg_id: draw(context, "client_messages").uuid() };
  const app = { _author: me, bot_id: APP.botId, app_id: APP.id };
  if (!(username || emoji || image_48) || !hasScope(context, "chat:write.customize")) return { ...app, user: me };
  const icons = emoji ? { emoji } : image_48 ? { image_48 } : undefined;
  return { ...app, subtype: "bot_message", username: username || APP.name, icons };
}

export function presentBot(context: Context): Slack.BotsInfoResponse["bot"] {
  const { deleted, updated } = users.require(context, APP.userId);
  const icons = imagesOf(APP.botId, [36, 48, 72]);
  return { id: APP.botId, app_id: APP.id, user_id: APP.userId, name: APP.name, icons, deleted, updated };
}

type SlackMessage = NonNullable<Slack.ConversationsHistoryResponse["messages"]>[number];

/** Blocks, attachments and metadata are as they were sent, which is wider than the SDK's types. */
type MessageView = Omit<SlackMessage, "blocks" | "attachments" | "metadata" | "files" | "root"> &
  Pick<Message, "blocks" | "attachments"> & {
    metadata?: Partial<Message["metadata"]>;
    files?: FileView[];
    root?: MessageView;
  };

export function presentMessage(context: Context, message: Message, allMetadata = true): MessageView {
  const { id: _id, channel, files: shared, metadata, _author, _streaming, ...fields } = message;
  const parent =
    message.subtype === "thread_broadcast" &&
    isReply(message) &&
    messages.get(context, messageId(channel, message.thread_ts));
  const fileOf = (id: string): FileView | { id: string; mode: "tombstone" } => {
    const file = files.get(context, id);
    return file ? presentFile(file) : { id, mode: "tombstone" };
  };
  return {
    type: "message",
    ...fields,
    ...(!message.subtype && { team: TEAM.id }),
    ...(message.bot_id && message.user && { bot_profile: { ...presentBot(context), team_id: TEAM.id } }),
    ...(metadata && { metadata: allMetadata ? metadata : { event_type: metadata.event_type } }),
    ...(shared && { files: shared.map(fileOf), upload: false, display_as_bot: false }),
    ...(message.reply_count && { is_locked: false, subscribed: false }),
    ...(parent && { root: presentMessage(context, parent, allMetadata) }),
  };
}

export function permalinkOf({ channel, ts, thread_ts }: Message): string {
  const thread = thread_ts ? `?thread_ts=${thread_ts}&cid=${channel}` : "";
  return `${SELF}/archives/${channel}/p${ts.replace(".", "")}${thread}`;
}

export const findMessage = (context: Context, channel: Channel, ts: string): Message =>
  messages.get(context, messageId(channel.id, ts)) ?? fail("message_not_found");

const CHANNEL_TYPES = { channels: "channel", groups: "group", im: "im", mpim: "mpim" } as const;

function announce(context: Context, channel: Channel, fields: object, ts: string): void {
  const kind = kindOf(channel);
  const place = { channel: channel.id, ts, event_ts: ts, channel_type: CHANNEL_TYPES[kind] };
  emitIn(context, channel, `message.${kind}`, { ...fields, ...place });
}

/** A reply to a reply joins the same thread, and one to a message that is not there goes to the channel. */
function parentOf(context: Context, channel: Channel, ts: string | undefined): Message | undefined {
  if (!ts) return undefined;
  if (!/^\d+(\.\d+)?$/.test(ts)) fail("invalid_thread_ts");
  const named = messages.get(context, messageId(channel.id, ts));
  if (named?.subtype?.startsWith("channel_")) fail("cannot_reply_to_message");
  return named && isReply(named) ? messages.get(context, messageId(channel.id, named.thread_ts)) : named;
}

const replierOf = (reply: Message): string => reply.user ?? reply.bot_id ?? reply._author;

function withReplies(parent: Message, count: number, repliers: string[], latest: string | undefined): Message {
  const reply_users = count > 0 ? [...new Set(repliers)] : undefined;
  return {
    ...parent,
    thread_ts: reply_users && parent.ts,
    reply_count: reply_users && count,
    reply_users_count: reply_users?.length,
    latest_reply: latest,
    reply_users,
  };
}

export function post(context: Context, channel: Channel, draft: Draft, broadcast = false): Message {
  const parent = parentOf(context, channel, draft.thread_ts);
  const ts = nextTs(context);
  const message: Message = messages.put(context, {
    id: messageId(channel.id, ts),
    channel: channel.id,
    ts,
    ...draft,
    thread_ts: parent?.ts,
    parent_user_id: parent?.user,
    ...(parent && broadcast && { subtype: "thread_broadcast" }),
  });
  if (parent) {
    const repliers = [...(parent.reply_users ?? []), replierOf(message)];
    messages.put(context, withReplies(parent, (parent.reply_count ?? 0) + 1, repliers, ts));
  }
  const shown = presentMessage(context, message);
  announce(context, channel, { ...shown, ...(draft.files && { subtype: "file_share" }) }, ts);
  const isSaid = !draft.subtype || draft.subtype === "bot_message";
  if (isSaid && !channel.is_im && draft._author !== APP.userId && draft.text.includes(`<@${APP.userId}`)) {
    emitIn(context, channel, "app_mention", { ...shown, type: "app_mention", channel: channel.id, event_ts: ts });
  }
  return message;
}

/** A line that Slack writes itself, such as "has joined the channel". */
export function postNotice(context: Context, channel: Channel, user: string, notice: Omit<Draft, "_author">): void {
  post(context, channel, { ...notice, user, _author: SLACKBOT, text: `<@${user}> ${notice.text}` });
}

export function postEphemeral(context: Context, channel: Channel, recipient: string, draft: Draft): Message {
  const ts = nextTs(context);
  return ephemeralMessages.put(context, {
    id: messageId(channel.id, ts),
    channel: channel.id,
    ts,
    recipient,
    ...draft,
  });
}

export function revise(context: Context, before: Message, after: Message): Message {
  messages.put(context, after);
  const change = {
    subtype: "message_changed",
    hidden: true,
    message: presentMessage(context, after),
    previous_message: presentMessage(context, before),
  };
  announce(context, channels.require(context, after.channel), change, nextTs(context));
  return after;
}

/** A message with replies leaves a tombstone, which goes with the last of them. */
export function remove(context: Context, message: Message): void {
  const { id, channel, ts, reply_count = 0, reply_users = [], latest_reply } = message;
  if (reply_count > 0) {
    const stone = { id, channel, ts, subtype: "tombstone", hidden: true, user: SLACKBOT, _author: SLACKBOT };
    const text = "This message was deleted.";
    revise(context, message, withReplies({ ...stone, text }, reply_count, reply_users, latest_reply));
    return;
  }
  messages.delete(context, id);
  const previous_message = presentMessage(context, message);
  const deletion = { subtype: "message_deleted", hidden: true, deleted_ts: ts, previous_message };
  announce(context, channels.require(context, channel), deletion, nextTs(context));
  if (!isReply(message)) return;
  const parent = messages.require(context, messageId(channel, message.thread_ts));
  const left = messages.all(context, { where: ["thread", parent.id] });
  const updated = messages.put(context, withReplies(parent, left.length, left.map(replierOf), left.at(-1)?.ts));
  if (left.length === 0 && parent.subtype === "tombstone") remove(context, updated);
}
