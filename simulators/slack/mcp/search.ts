import { z } from "zod";
import { pageByNumber, type ToolApi, Unsupported, valueAt } from "../../../world/index.ts";
import { type Fields, listAt, refuseArguments, textAt, vendorTools } from "../../kit/vendor-tools.ts";
import { authorId, authorsOf, cursor, everyPage, labelled, responseFormat, slack, timeOf } from "./text.ts";

const { reading } = vendorTools("refuse");

const ALL_TYPES = "public_channel,private_channel,mpim,im";
const common = {
  query: z.string().max(1000),
  cursor: cursor.refine((given) => !given || /^\d+$/.test(given), "must be one that a search gave"),
  limit: z.int().min(1).max(20).default(20),
  response_format: responseFormat,
};
const unixTime = z
  .string()
  .regex(/^\d+(\.\d+)?$/)
  .optional();
const messageSearch = z.object({
  ...common,
  query: common.query.describe(
    'Words, "phrases", and modifiers such as in:#channel, from:<@U123> and after:2026-01-31',
  ),
  content_types: z.string().default("messages"),
  context_channel_id: z.string().optional(),
  after: unixTime,
  before: unixTime,
  include_bots: z.boolean().default(false),
  include_context: z.boolean().optional(),
  sort: z.enum(["score", "timestamp"]).default("score"),
  sort_dir: z.enum(["asc", "desc"]).default("desc"),
});
type Page = z.output<z.ZodObject<typeof common>>;

const pageOf = <T>(found: T[], { cursor: start, limit }: Page): T[] =>
  pageByNumber(found, { offset: Number(start ?? 0), limit }).records;

function results(kind: string, page: Page, total: number, blocks: string[]): Fields {
  const end = Number(page.cursor ?? 0) + blocks.length;
  const numbered = blocks.map((block, at) => `### Result ${at + 1} of ${blocks.length}\n${block}\n\n---\n\n`);
  return {
    results: `# Search Results for: ${page.query}\n\n## ${kind} (${blocks.length} results)\n${numbered.join("")}`,
    pagination_info:
      end < total
        ? `For the next page of results use cursor \`${end}\`\n`
        : "End of results - No more pages available.\n",
  };
}

function hasEveryWord(query: string, record: unknown, paths: string[]): boolean {
  const text = paths
    .map((path) => textAt(record, path))
    .join(" ")
    .toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word.replace(/^[#@]/, "")));
}

function typeOf(channel: unknown): string {
  if (valueAt(channel, "is_im")) return "im";
  if (valueAt(channel, "is_mpim")) return "mpim";
  return valueAt(channel, "is_private") ? "private_channel" : "public_channel";
}

const itemsOf = (list: string): string[] => list.split(",").map((item) => item.trim());

async function searchMessages(api: ToolApi, search: z.output<typeof messageSearch>, types: string): Promise<Fields> {
  const { query, sort_dir, after = 0, before = Number.POSITIVE_INFINITY } = search;
  if (search.content_types !== "messages") throw new Unsupported("a search of anything but messages");
  refuseArguments({ include_context: search.include_context });
  const users = await everyPage(api, "users.list", "members");
  const bots = new Set(users.filter((user) => valueAt(user, "is_bot")).map((user) => textAt(user, "id")));
  const isWanted = (match: unknown): boolean => {
    const at = Number(valueAt(match, "ts"));
    const isBot = !valueAt(match, "user") || bots.has(textAt(match, "user"));
    return (
      itemsOf(types).includes(typeOf(valueAt(match, "channel"))) &&
      at >= Number(after) &&
      at <= Number(before) &&
      (search.include_bots || !isBot)
    );
  };
  const found: unknown[] = [];
  for (let page = 1, pages = 1; page <= pages && found.length <= Number(search.cursor ?? 0) + search.limit; page++) {
    const answer = await slack(api, "search.messages", { query, sort_dir, count: 100, page });
    found.push(...listAt(answer, "messages.matches").filter(isWanted));
    pages = Number(valueAt(answer, "messages.paging.pages"));
  }
  const shown = pageOf(found, search);
  const nameOf = await authorsOf(api, shown);
  const blocks = shown.map((match) => {
    const place = valueAt(match, "channel.is_im") ? "DM" : `#${textAt(match, "channel.name")}`;
    const head = labelled({
      Channel: `${place} (ID: ${textAt(match, "channel.id")})`,
      From: `${nameOf(match)} (ID: ${authorId(match)})`,
      Time: timeOf(textAt(match, "ts")),
      Message_ts: valueAt(match, "ts"),
      Permalink: search.response_format === "concise" ? "" : `[link](${textAt(match, "permalink")})`,
    });
    return `${head}\nText: \n${textAt(match, "text")}`;
  });
  return results("Messages", search, found.length, blocks);
}

const profileOf = (user: unknown): string =>
  labelled({
    "User ID": valueAt(user, "id"),
    Username: valueAt(user, "name"),
    "Display Name": valueAt(user, "profile.display_name"),
    "Real Name": valueAt(user, "profile.real_name"),
    Title: valueAt(user, "profile.title"),
    Email: valueAt(user, "profile.email"),
    Status: valueAt(user, "profile.status_text"),
    Timezone: valueAt(user, "tz"),
    Locale: valueAt(user, "locale"),
    Admin: valueAt(user, "is_admin") ? "Yes" : "No",
    Bot: valueAt(user, "is_bot") ? "Yes" : "No",
  });

export const searchTools = [
  reading("slack_search_public", "Finds messages in public channels.", messageSearch.shape, (api, search) =>
    searchMessages(api, search, "public_channel"),
  ),

  reading(
    "slack_search_public_and_private",
    "Finds messages in public and private channels and in direct messages.",
    { ...messageSearch.shape, channel_types: z.string().default(ALL_TYPES) },
    (api, search) => searchMessages(api, search, search.channel_types),
  ),

  reading(
    "slack_search_channels",
    "Finds channels by name, topic or purpose, and gives their ids.",
    { ...common, channel_types: z.string().default("public_channel"), include_archived: z.boolean().default(false) },
    async (api, search) => {
      const params = { types: itemsOf(search.channel_types).join(), exclude_archived: !search.include_archived };
      const channels = await everyPage(api, "conversations.list", "channels", params);
      const found = channels.filter((channel) =>
        hasEveryWord(search.query, channel, ["name", "topic.value", "purpose.value"]),
      );
      const blocks = pageOf(found, search).map((channel) =>
        labelled({
          Name: `#${textAt(channel, "name")}`,
          ID: valueAt(channel, "id"),
          Created: timeOf(textAt(channel, "created")),
          Topic: valueAt(channel, "topic.value"),
          Purpose: valueAt(channel, "purpose.value"),
          "Is Archived": valueAt(channel, "is_archived"),
          "Channel Type": typeOf(channel),
        }),
      );
      return results("Channels", search, found.length, blocks);
    },
  ),

  reading(
    "slack_search_users",
    "Finds people by name, email or title, and gives their ids.",
    common,
    async (api, search) => {
      const fields = ["id", "name", "profile.real_name", "profile.display_name", "profile.email", "profile.title"];
      const users = await everyPage(api, "users.list", "members");
      const found = users.filter((user) => !valueAt(user, "deleted") && hasEveryWord(search.query, user, fields));
      return results("Users", search, found.length, pageOf(found, search).map(profileOf));
    },
  ),

  reading(
    "slack_read_user_profile",
    "Gets a person's profile, or your own.",
    { user_id: z.string().optional(), include_locale: z.boolean().optional(), response_format: responseFormat },
    async (api, { user_id, include_locale }) => {
      const user = user_id ?? valueAt(await slack(api, "auth.test"), "user_id");
      return { result: profileOf(valueAt(await slack(api, "users.info", { user, include_locale }), "user")) };
    },
  ),
];
