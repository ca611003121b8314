import { expect, test } from "vitest";
import { PEOPLE, STORIES } from "../../../simulators/kit/company.ts";
import { newSlack, refusal, refused } from "../../support/slack.ts";

test("tokens have types and scopes, and can be revoked", async () => {
  const { world, act, bot, clientFor } = await newSlack({ auth: "strict" });
  expect(await refused(clientFor().auth.test())).toBe("not_authed");
  expect(await refused(clientFor("xoxb-made-up").auth.test())).toBe("invalid_auth");
  expect(await refused(bot.search.messages({ query: "x" }))).toBe("not_allowed_token_type");
  expect(await refused(clientFor(world.env.SLACK_APP_TOKEN).users.list())).toBe("not_allowed_token_type");

  const narrow = clientFor((await act("issue_token", { scopes: ["users:read"] })).token);
  expect(await refusal(narrow.team.info())).toMatchObject({
    error: "missing_scope",
    needed: "team:read",
    provided: "users:read",
  });
  expect((await narrow.users.list()).members.some(({ profile }) => profile.email)).toBe(false);
  await narrow.auth.revoke();
  expect(await refused(narrow.auth.test())).toBe("token_revoked");
});

test("a bot learns its team and itself, and any bot token will do in a lenient session", async () => {
  const { bot, botId, clientFor } = await newSlack();
  const { team_id, bot_id } = await bot.auth.test();
  expect((await bot.team.info()).team).toMatchObject({ id: team_id, domain: "fernhill" });
  expect(await refused(bot.team.info({ domain: "elsewhere" }))).toBe("team_not_found");
  expect((await bot.auth.teams.list()).teams).toMatchObject([{ id: team_id }]);
  expect((await bot.bots.info({ bot: bot_id })).bot.user_id).toBe(botId);
  expect((await clientFor("xoxb-made-up").auth.test()).user_id).toBe(botId);
});

test("a method takes JSON, a form or a query, and refuses with 200", async () => {
  const { world, channel, mayaId } = await newSlack();
  const { url, headers, token } = world.services.slack;
  async function call(path, init) {
    const response = await fetch(`${url}/api/${path}`, init);
    expect(response.status).toBe(200);
    return response.json();
  }
  const json = (path, body, type = "application/json;charset=utf-8") =>
    call(path, { method: "POST", headers: { ...headers, "content-type": type }, body });
  const message = JSON.stringify({ channel, text: "Hi", blocks: [{ type: "divider" }], thread_ts: null });
  expect((await json("chat.postMessage", message)).message.blocks).toMatchObject([{ type: "divider" }]);
  expect((await json("chat.postMessage", message, "application/json")).warning).toBe("missing_charset");
  expect((await json("conversations.open", JSON.stringify({ users: [mayaId] }))).channel.id).toMatch(/^D/);
  expect((await json("chat.postMessage", "{")).error).toBe("invalid_json");
  expect((await json("chat.postMessage", "[]")).error).toBe("json_not_object");
  expect((await json("chat.postMessage", "{}")).response_metadata.messages).toEqual([
    "[ERROR] missing required field: channel",
  ]);
  const form = new URLSearchParams({ token, channel, limit: "1", inclusive: "0" });
  expect(await call("conversations.history", { method: "POST", body: form })).toMatchObject({ has_more: true });
  expect((await call(`conversations.history?channel=${channel}`, { headers })).messages).toHaveLength(2);
  expect((await call("chat.shout", { headers })).error).toBe("unknown_method");
});

test("a method that is not simulated says so", async () => {
  const { bot } = await newSlack();
  expect(await refused(bot.reminders.list())).toBe("not_simulated");
});

test("api.test echoes its arguments", async () => {
  const { bot } = await newSlack();
  expect((await bot.api.test({ foo: "bar" })).args).toEqual({ foo: "bar" });
});

test("a rate limit is a 429 that says when to try again", async () => {
  const { world } = await newSlack();
  const { url, headers } = world.services.slack;
  await world.faults.add({ service: "slack", effect: { type: "rate_limit", retryAfter: 7 }, times: 1 });
  const limited = await fetch(`${url}/api/auth.test`, { headers });
  expect([limited.status, limited.headers.get("retry-after"), await limited.json()]).toEqual([
    429,
    "7",
    { ok: false, error: "ratelimited" },
  ]);
});

test("people join, change their profiles and are deactivated", async () => {
  const { world, act, bot, maya, mayaId, channel, hire, listen, seconds } = await newSlack();
  const events = await listen(["team_join", "user_change"]);
  const [user, ada] = await hire("ada");
  expect((await bot.users.lookupByEmail({ email: "ADA@fernhill.example" })).user.id).toBe(user);
  expect((await ada.users.identity()).user).toMatchObject({ id: user, email: "ada@fernhill.example" });
  await ada.users.profile.set({
    profile: { real_name: "Ada Løvelace", status_text: "Lunch", status_expiration: (await seconds()) + 600 },
  });
  expect(await refused(ada.users.profile.set({ user: mayaId, name: "title", value: "x" }))).toBe("not_admin");
  expect((await bot.users.profile.get({ user })).profile).toMatchObject({
    last_name: "Løvelace",
    status_text: "Lunch",
  });
  await world.clock.advance("11m");
  expect((await bot.users.info({ user })).user.profile.status_text).toBe("");

  const { team_id } = await maya.auth.test();
  expect(await refused(ada.admin.users.remove({ team_id, user_id: mayaId }))).toBe("not_an_admin");
  await maya.admin.users.remove({ team_id, user_id: user });
  expect(await refused(ada.auth.test())).toBe("account_inactive");
  expect((await bot.conversations.members({ channel })).members).not.toContain(user);
  await expect(act("send_message", { user, channel, text: "x" })).rejects.toThrow("ada is deactivated");
  await expect(act("deactivate_user")).rejects.toThrow("cannot_modify_primary_owner");
  expect(await events()).toMatchObject([
    { type: "team_join" },
    { user: { profile: { status_text: "Lunch" } } },
    { user: { profile: { status_text: "" } } },
    { user: { deleted: true } },
  ]);
});

test("presence, snoozing and custom emoji", async () => {
  const { world, act, bot, maya, mayaId: user } = await newSlack();
  await maya.users.setPresence({ presence: "away" });
  expect((await bot.users.getPresence({ user })).presence).toBe("away");
  const isSnoozing = async () => (await bot.dnd.teamInfo({ users: user })).users[user].dnd_enabled;
  for (const end of [() => maya.dnd.endSnooze(), () => maya.dnd.endDnd(), () => world.clock.advance("31m")]) {
    await maya.dnd.setSnooze({ num_minutes: 30 });
    expect(await isSnoozing()).toBe(true);
    await end();
    expect((await maya.dnd.info()).snooze_enabled).toBe(false);
  }
  expect(await refused(maya.dnd.endSnooze())).toBe("snooze_not_active");
  await act("add_emoji", { name: "fern", url: "https://img.example/fern.png" });
  expect((await bot.emoji.list()).emoji).toEqual({ fern: "https://img.example/fern.png" });
});

test("a user group brings its members into its channels", async () => {
  const { bot, hire } = await newSlack();
  const [ada] = await hire("ada");
  const { id: channel } = (await bot.conversations.create({ name: "alerts" })).channel;
  const { usergroups } = bot;
  const { id: usergroup } = (await usergroups.create({ name: "On call", channels: channel })).usergroup;
  expect(await refused(usergroups.create({ name: "on CALL" }))).toBe("name_already_exists");
  expect(await refused(usergroups.update({ usergroup, handle: "ada" }))).toBe("handle_already_exists");
  await usergroups.update({ usergroup, handle: "oncall" });
  expect(await refused(usergroups.users.update({ usergroup, users: "U0NOBODY1" }))).toBe("invalid_users");
  await usergroups.users.update({ usergroup, users: ada });
  expect((await bot.conversations.members({ channel })).members).toContain(ada);
  await usergroups.disable({ usergroup });
  expect((await usergroups.list()).usergroups).toEqual([]);
  await usergroups.enable({ usergroup });
  expect((await usergroups.list({ include_count: true })).usergroups).toMatchObject([
    { handle: "oncall", user_count: 1 },
  ]);
  expect((await usergroups.users.list({ usergroup })).users).toEqual([ada]);
});

test("a user group's channels are channels, each joined once", async () => {
  const { bot, mayaId, botId, hire } = await newSlack();
  const [ada] = await hire("ada");
  const { id: direct } = (await bot.conversations.open({ users: mayaId })).channel;
  expect(await refused(bot.usergroups.create({ name: "On call", channels: direct }))).toBe("channel_not_found");
  const { id: channel } = (await bot.conversations.create({ name: "alerts" })).channel;
  const { usergroup } = await bot.usergroups.create({ name: "On call", channels: `${channel},${channel}` });
  await bot.usergroups.users.update({ usergroup: usergroup.id, users: ada });
  expect((await bot.conversations.members({ channel })).members).toEqual([botId, ada]);
});

test("the company has a thread for each story, a private channel and a direct message", async () => {
  const { world, bot, maya } = await newSlack({ preset: "company" });
  const { channels } = await maya.conversations.list({ types: "public_channel,private_channel,im" });
  expect(channels.filter(({ is_private }) => is_private)).toMatchObject([{ name: "leadership" }]);
  expect(channels.filter(({ is_im }) => is_im)).toHaveLength(1);
  const { members } = await bot.users.list();
  expect(members.flatMap(({ profile }) => profile.email ?? [])).toEqual(
    Object.values(PEOPLE).map(({ email }) => email),
  );

  for (const { slackChannel, linearIssue, reportedBy } of Object.values(STORIES)) {
    const { matches } = (await maya.search.messages({ query: `"${linearIssue.identifier}" in:#${slackChannel}` }))
      .messages;
    const [{ channel, permalink }] = matches;
    const ts = new URL(permalink).searchParams.get("thread_ts");
    const [opening, ...replies] = (await bot.conversations.replies({ channel: channel.id, ts })).messages;
    expect(members.find(({ id }) => id === opening.user).name).toBe(reportedBy.handle);
    expect(replies).not.toEqual([]);
  }

  // These are the fields that the console shows.
  const [post] = (await world.records("slack", "messages")).filter(({ text }) => text.includes("charged twice"));
  expect(await world.records("slack", "channels")).toContainEqual(
    expect.objectContaining({ id: post.channel, name: "billing" }),
  );
  expect(await world.records("slack", "users")).toContainEqual(
    expect.objectContaining({ id: post.user, real_name: "Hana Sato" }),
  );
  expect(post.thread_ts).toBe(post.ts);
});

test("search takes words, phrases, exclusions and modifiers", async () => {
  const { world, act, maya, hire } = await newSlack();
  await hire("ada");
  await act("send_message", { channel: "general", text: "Refund the invoice", user: "ada" });
  await world.clock.advance("1d");
  await act("send_message", { channel: "random", text: "The refunds page is slow" });
  const found = async (query) =>
    (await maya.search.all({ query })).messages.matches.map(({ username }) => username).join();
  const queries = ["refund*", "refund", '"the invoice"', "the -invoice", "from:@ada", "in:#random", "the before:today"];
  expect(await Promise.all(queries.map(found))).toEqual(["maya,ada", "ada", "ada", "maya", "ada", "maya", "ada"]);
  expect(await refused(maya.search.messages({ query: "during:march" }))).toBe("not_simulated");
});
