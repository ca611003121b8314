import type * as Slack from "@slack/web-api";
import { z } from "zod";
import { listing, pageByNumber } from "../../../world/index.ts";
import type { Acting } from "../api/auth.ts";
import { fail } from "../api/errors.ts";
import { cursorParams, cursorsOf, limitOf } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { flag, optionalText, text } from "../api/params.ts";
import { type Message, messageId, messages, microsOf } from "../records.ts";
import { findChannel, requireReader, scopesFor } from "./conversation-access.ts";
import { presentMessage } from "./messages.ts";

const HISTORY = scopesFor("history");

/** A cursor is the timestamp of the next page's first message. */
const cursors = cursorsOf("next_ts");

const rangeParams = z.object({
  channel: text,
  oldest: optionalText,
  latest: optionalText,
  inclusive: flag,
  include_all_metadata: flag,
  ...cursorParams,
});
type Range = z.output<typeof rangeParams>;

/** In microseconds, and itself included. Zero is no bound. */
function boundOf(range: Range, side: "oldest" | "latest"): number | undefined {
  const ts = range[side];
  if (ts && !/^\d+(\.\d*)?$/.test(ts)) fail(`invalid_ts_${side}`);
  if (!ts || microsOf(ts) === 0) return undefined;
  // Slack drops the point, so each decimal past the sixth makes the time ten times later.
  const micros = /\.\d{7}/.test(ts) ? microsOf(ts.replace(".", "").replace(/\d{6}$/, ".$&")) : microsOf(ts);
  return micros + (range.inclusive ? 0 : side === "oldest" ? 1 : -1);
}

function read(
  context: Acting,
  range: Range,
  where: ["timeline" | "thread", string],
  { reverse, limit }: { reverse: boolean; limit: number },
): [Message[], more: Pick<Slack.ConversationsHistoryResponse, "has_more" | "response_metadata">] {
  const from = range.cursor ? Number(cursors.decode(range.cursor)) : undefined;
  if (from !== undefined && !Number.isSafeInteger(from)) fail("invalid_cursor");
  const [min, max] = [boundOf(range, "oldest"), boundOf(range, "latest")];
  const bounds = reverse ? { min, max: from ?? max } : { min: from ?? min, max };
  const source = listing(context, messages, { where, reverse, ...bounds });
  // One more is read, for the cursor.
  const { records } = pageByNumber(source, { limit: limit + 1 });
  const [next] = records.splice(limit);
  const more = {
    has_more: Boolean(next),
    ...(next && { response_metadata: { next_cursor: cursors.encode(`${microsOf(next.ts)}`) } }),
  };
  return [records, more];
}

export const historyOperations = [
  operation(
    "conversations.history",
    "POST /conversations.history",
    { params: rangeParams, scopes: HISTORY },
    (context, range) => {
      const { id } = requireReader(context, findChannel(context, range.channel, "history"));
      // With `oldest` alone, pages begin at that end. Each is still newest first.
      const reverse = boundOf(range, "oldest") === undefined || boundOf(range, "latest") !== undefined;
      const [found, more] = read(context, range, ["timeline", id], { reverse, limit: limitOf(range) });
      return {
        ...(range.oldest && { oldest: range.oldest }),
        ...(range.latest && { latest: range.latest }),
        messages: (reverse ? found : found.reverse()).map((one) =>
          presentMessage(context, one, range.include_all_metadata),
        ),
        pin_count: messages.count(context, { where: ["pinned", id] }),
        channel_actions_ts: null,
        channel_actions_count: 0,
        ...more,
      };
    },
  ),

  operation(
    "conversations.replies",
    "POST /conversations.replies",
    { params: { ...rangeParams.shape, ts: text }, scopes: HISTORY },
    (context, range) => {
      const { id } = requireReader(context, findChannel(context, range.channel, "history"));
      const parent = messages.get(context, messageId(id, range.ts)) ?? fail("thread_not_found");
      const [replies, more] = read(context, range, ["thread", parent.id], {
        reverse: false,
        limit: limitOf(range, 1000),
      });
      // The parent leads every page, whatever the bounds.
      return {
        messages: [parent, ...replies].map((one) => presentMessage(context, one, range.include_all_metadata)),
        ...more,
      };
    },
  ),
];
