import { describe, expect, test } from "vitest";
import { all, newOkta, refused } from "../../support/okta.ts";
import { newReceiver } from "../../support/receiver.ts";

describe("events", () => {
  test("the System Log filters, and a poll resumes where it stopped", async () => {
    const { okta, addUser, authn, http, world } = await newOkta();
    const { id } = await addUser("Ada");
    await authn("ada", "wrong");
    const until = await world.clock.advance("1m");
    const read = (query) => all(okta.systemLogApi.listLogEvents({ until: until.toISOString(), limit: 1, ...query }));
    const types = (await read({ filter: `target.id eq "${id}"`, sortOrder: "DESCENDING" })).map(
      ({ eventType }) => eventType,
    );
    expect(types).toEqual(["user.lifecycle.activate", "user.lifecycle.create"]);
    expect(await read({ q: "invalid_credentials" })).toMatchObject([{ actor: { id }, outcome: { result: "FAILURE" } }]);
    expect(await refused(read({ filter: 'colour eq "red"' }))).toMatch(/^400 E0000053/);

    let path = "/api/v1/logs";
    const poll = async () => {
      const response = await http(path);
      path = /<[^>]*(\/api\/v1[^>]*)>; rel="next"/.exec(response.headers.get("link"))[1];
      return (await response.json()).map(({ eventType }) => eventType);
    };
    expect([(await poll()).length, await poll()]).toEqual([3, []]);
    await okta.userApi.suspendUser({ userId: id });
    expect(await poll()).toEqual(["user.lifecycle.suspend"]);
  });

  test("a hook gets events once it has answered the challenge, and while it is active", async () => {
    const { okta, addUser, world } = await newOkta();
    const api = okta.eventHookApi;
    let answers = false;
    const receiver = await newReceiver(({ headers }, response) => {
      if (answers) response.end(JSON.stringify({ verification: headers["x-okta-verification-challenge"] }));
    });
    const config = {
      uri: receiver.url,
      headers: [{ key: "X-Team", value: "it" }],
      authScheme: { type: "HEADER", key: "Authorization", value: "Basic shared-secret" },
    };
    const eventHook = {
      name: "Joiners",
      events: { type: "EVENT_TYPE", items: ["user.lifecycle.create"] },
      channel: { type: "HTTP", version: "1.0.0", config },
    };
    const at = { eventHookId: (await api.createEventHook({ eventHook })).id };
    expect(await refused(api.verifyEventHook(at))).toMatch(/must answer with JSON/);
    await addUser("Unheard");
    answers = true;
    expect((await api.verifyEventHook(at)).verificationStatus).toBe("VERIFIED");
    await api.deactivateEventHook(at);
    await addUser("Missed");
    await api.activateEventHook(at);
    const stored = await api.getEventHook(at);
    expect(stored.channel.config.authScheme.value).toBeUndefined();
    await api.replaceEventHook({ ...at, eventHook: stored });
    await addUser("Ada");
    await world.settle();

    const posts = receiver.deliveries.filter(({ method }) => method === "POST");
    expect(posts).toMatchObject([{ headers: { authorization: "Basic shared-secret", "x-team": "it" } }]);
    expect(posts[0].json().data.events).toMatchObject([
      { actor: { displayName: "Maya Okafor" }, target: [{ alternateId: "ada@corp.example" }] },
    ]);
    expect(await refused(api.deleteEventHook(at))).toMatch(/deactivated before/);
    await api.deactivateEventHook(at);
    await api.deleteEventHook(at);
    expect(await all(api.listEventHooks())).toEqual([]);
  });
});
