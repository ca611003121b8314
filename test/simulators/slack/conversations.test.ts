import fc from "fast-check";
import { expect, test } from "vitest";
import { newSlack, refusal, refused } from "../../support/slack.ts";
import { newMemoryWorld } from "../../support/worlds.ts";

test("a channel is made, described, renamed, archived and brought back", async () => {
  const { bot, maya, channel: general, listen } = await newSlack();
  const events = await listen(["channel_*"]);
  const { id: channel } = (await bot.conversations.create({ name: "launch" })).channel;
  expect(await refused(bot.conversations.create({ name: "launch" }))).toBe("name_taken");
  expect(await refused(bot.conversations.create({ name: "Big Launch" }))).toBe("invalid_name_specials");
  expect(await refused(bot.conversations.create({ name: "a".repeat(81) }))).toBe("invalid_name_maxlength");

  await bot.conversations.setTopic({ channel, topic: "Q3 & Q4" });
  await bot.conversations.setPurpose({ channel, purpose: "Ship it" });
  expect(await refused(maya.conversations.setTopic({ channel, topic: "x" }))).toBe("not_in_channel");
  await bot.conversations.rename({ channel, name: "launch-2" });
  expect((await maya.conversations.info({ channel, include_num_members: true })).channel).toMatchObject({
    name: "launch-2",
    previous_names: ["launch"],
    topic: { value: "Q3 &amp; Q4" },
    purpose: { value: "Ship it" },
    is_member: false,
    num_members: 1,
  });

  await bot.conversations.archive({ channel });
  expect(await refused(bot.conversations.archive({ channel }))).toBe("already_archived");
  expect(await refused(maya.conversations.archive({ channel: general }))).toBe("cant_archive_general");
  expect(await refused(bot.chat.postMessage({ channel, text: "x" }))).toBe("is_archived");
  const { channels } = await bot.conversations.list({ exclude_archived: true });
  expect(channels.map(({ name }) => name)).toEqual(["general", "random"]);
  await maya.conversations.unarchive({ channel });
  expect((await maya.conversations.history({ channel })).messages.map(({ subtype }) => subtype).reverse()).toEqual(
    ["join", "topic", "purpose", "name", "archive", "unarchive"].map((change) => `channel_${change}`),
  );
  expect((await events()).map(({ type }) => type)).toEqual(
    ["created", "rename", "archive", "unarchive"].map((change) => `channel_${change}`),
  );
});

test("a private channel exists only for its members, and the app hears only where its bot is", async () => {
  const { bot, maya, botId, mayaId, hire, listen } = await newSlack();
  const [ada, asAda] = await hire("ada");
  const events = await listen(["message.groups", "group_left"]);
  const { id: channel } = (await maya.conversations.create({ name: "secret", is_private: true })).channel;
  await maya.chat.postMessage({ channel, text: "Unheard" });
  expect(await refused(bot.conversations.info({ channel }))).toBe("channel_not_found");
  expect(await refused(asAda.conversations.join({ channel }))).toBe("channel_not_found");
  expect((await bot.conversations.list({ types: "private_channel" })).channels).toEqual([]);
  expect((await asAda.search.messages({ query: "unheard" })).messages.total).toBe(0);
  expect(await refused(maya.conversations.leave({ channel }))).toBe("last_member");
  expect(await events()).toEqual([]);

  expect((await refusal(maya.conversations.invite({ channel, users: `${botId},U0NOBODY1` }))).errors).toEqual([
    { user: "U0NOBODY1", ok: false, error: "user_not_found" },
  ]);
  await maya.conversations.invite({ channel, users: `${botId},${ada}` });
  const first = await bot.conversations.members({ channel, limit: 2 });
  const rest = await bot.conversations.members({ channel, cursor: first.response_metadata.next_cursor });
  expect([first.members, rest.members]).toEqual([[mayaId, botId], [ada]]);
  const { channels } = await bot.users.conversations({ user: ada, types: "public_channel,private_channel" });
  expect(channels.map(({ name }) => name)).toEqual(["general", "secret"]);

  await maya.conversations.kick({ channel, user: botId });
  expect(await refused(bot.conversations.history({ channel }))).toBe("channel_not_found");
  expect(await events()).toMatchObject([
    { subtype: "channel_join", user: botId, channel_type: "group" },
    { subtype: "channel_join", user: ada, inviter: mayaId },
    { type: "group_left", channel },
  ]);
});

test("a bot reads a public channel only once it has joined, and posts there only with chat:write.public", async () => {
  const { act, bot, maya, clientFor, channel: general } = await newSlack();
  const narrow = clientFor((await act("issue_token", { scopes: ["chat:write"] })).token);
  const { channel } = await bot.chat.postMessage({ channel: "#random", text: "From outside" });
  expect(await refused(narrow.chat.postMessage({ channel, text: "x" }))).toBe("not_in_channel");
  expect(await refused(bot.conversations.history({ channel }))).toBe("not_in_channel");
  await bot.conversations.join({ channel });
  expect((await bot.conversations.join({ channel })).warning).toBe("already_in_channel");
  const { ts } = await narrow.chat.postMessage({ channel, text: "From inside" });
  await bot.conversations.mark({ channel, ts });
  expect((await bot.conversations.info({ channel })).channel.last_read).toBe(ts);
  await bot.conversations.leave({ channel });
  expect(await bot.conversations.leave({ channel })).toMatchObject({ not_in_channel: true });
  expect(await refused(maya.conversations.leave({ channel: general }))).toBe("cant_leave_general");
});

test("each set of people has one direct conversation", async () => {
  const { bot, maya, botId, mayaId, hire } = await newSlack();
  const [ada, asAda] = await hire("ada");
  const { channel } = await bot.chat.postMessage({ channel: ada, text: "Welcome" });
  expect(await asAda.conversations.open({ users: botId, return_im: true })).toMatchObject({
    already_open: true,
    channel: { id: channel, is_im: true, user: botId },
  });
  expect(await refused(maya.conversations.history({ channel }))).toBe("channel_not_found");
  expect(await refused(bot.conversations.invite({ channel, users: mayaId }))).toBe(
    "method_not_supported_for_channel_type",
  );
  await asAda.conversations.close({ channel });
  expect(await asAda.conversations.close({ channel })).toMatchObject({ already_closed: true });

  const { channel: group } = await bot.conversations.open({ users: `${ada},${mayaId}` });
  expect(group).toMatchObject({ is_mpim: true, name: "mpdm-fernbot--ada--maya-1" });
  expect((await maya.conversations.open({ users: `${botId},${ada}` })).channel.id).toBe(group.id);
  expect((await asAda.conversations.list({ types: "im,mpim" })).channels).toMatchObject([
    { id: channel },
    { id: group.id },
  ]);
});

test("pages of history hold exactly the messages within their bounds", async () => {
  const { bot, channel } = await newSlack({ clock: { tick: 0 } }, newMemoryWorld);
  const stamps = [];
  for (let count = 0; count < 12; count++) {
    stamps.push((await bot.chat.postMessage({ channel, text: `${count}` })).ts);
    await bot.chat.postMessage({ channel, text: "A reply", thread_ts: stamps[0] });
  }
  const bound = fc.option(fc.constantFrom(...stamps), { nil: undefined, freq: 3 });
  const ranges = fc.record({
    oldest: bound,
    latest: bound,
    inclusive: fc.boolean(),
    limit: fc.integer({ min: 1, max: 7 }),
  });
  const pagesAgree = fc.asyncProperty(ranges, async (range) => {
    const { oldest = "0", latest = "9", inclusive, limit } = range;
    const seen = [];
    for await (const { messages } of bot.paginate("conversations.history", { channel, ...range })) {
      const page = messages.map(({ ts }) => ts);
      expect(page.length).toBeLessThanOrEqual(limit);
      expect(page).toEqual(page.toSorted().reverse());
      seen.push(...page);
    }
    const within = (ts) => (inclusive ? ts >= oldest && ts <= latest : ts > oldest && ts < latest);
    expect(seen.sort()).toEqual(stamps.filter(within));
  });
  await fc.assert(pagesAgree, { seed: 1, numRuns: 40 });
  expect(await refused(bot.conversations.history({ channel, cursor: "stale" }))).toBe("invalid_cursor");
  expect(await refused(bot.conversations.history({ channel, oldest: "yesterday" }))).toBe("invalid_ts_oldest");
});

test("a thread's counts follow its replies through any posts and deletions", async () => {
  const { bot, maya, channel } = await newSlack({}, newMemoryWorld);
  const steps = fc.array(fc.record({ byBot: fc.boolean(), deletes: fc.option(fc.nat(5), { freq: 2 }) }), {
    maxLength: 8,
  });
  const countsAgree = fc.asyncProperty(steps, async (script) => {
    const { ts } = await bot.chat.postMessage({ channel, text: "Parent" });
    const replies = [];
    for (const { byBot, deletes } of script) {
      const [gone] = deletes === null ? [] : replies.splice(deletes, 1);
      if (gone) await maya.chat.delete({ channel, ts: gone.ts });
      else
        replies.push((await (byBot ? bot : maya).chat.postMessage({ channel, text: "Reply", thread_ts: ts })).message);
    }
    const [parent, ...found] = (await bot.conversations.replies({ channel, ts })).messages;
    expect(found).toEqual(replies);
    expect(parent.reply_count ?? 0).toBe(replies.length);
    expect(parent.latest_reply).toBe(replies.at(-1)?.ts);
    expect(parent.reply_users ?? []).toEqual([...new Set(replies.map(({ user }) => user))]);
  });
  await fc.assert(countsAgree, { seed: 1, numRuns: 20 });
});
