import { expect, test } from "vitest";
import { newCaller } from "../../support/caller.ts";

/* The errors and limits that Okta publishes. */

const user = (login = "isaac@corp.example") => ({
  profile: { login, email: "isaac@corp.example", firstName: "Isaac", lastName: "Brock" },
});
const credentials = { password: { value: "Correct-Horse-7" } };
const custom = (name) => ({ definitions: { custom: { properties: { [name]: { title: "Mine", type: "string" } } } } });
const side = (name) => ({ name, title: name, type: "USER" });
const SCHEMA = "POST /meta/schemas/user/default";

async function newOrg() {
  const { world, call } = await newCaller("okta");
  return { world, call: (route, ...rest) => call(route.replace(" ", " /api/v1"), ...rest) };
}

const outcome = ({ status, body }) => `${status} ${body?.errorCode}`;

test.each([
  ["POST /users?nextLogin=changePassword", user(), "400 E0000124"],
  ["POST /users?nextLogin=changePassword&activate=false", { ...user(), credentials }, "400 E0000125"],
  ["POST /users", new URLSearchParams({ login: "isaac" }), "400 E0000021"],
  ["POST /brands", { name: "DRAPP_DOMAIN_BRAND" }, "400 E0000001"],
  [SCHEMA, custom("FirstName"), "400 E0000001"],
  [SCHEMA, custom("lastLogin"), "400 E0000001"],
  ["POST /authn/factors/any/verify", {}, "501 E0000060"],
])("%s is refused (%#)", async (route, body, expected) => {
  expect(outcome(await (await newOrg()).call(route, body))).toBe(expected);
});

test("JSON that fetch sends with no type, and so as text, is refused", async () => {
  const { world } = await newOrg();
  const { url, headers } = world.services.okta;
  const answer = await world.fetch(`${url}/api/v1/users`, { method: "POST", headers, body: JSON.stringify(user()) });
  expect(outcome({ status: answer.status, body: await answer.json() })).toBe("400 E0000021");
});

const linked = { primary: side("boss"), associated: side("minion") };

test.each([
  ["POST /users", user(), user("Isáàc@corp.example"), "400 E0000001"],
  ["POST /brands", { name: "Shop" }, { name: "Shop" }, "409 E0000202"],
  ["POST /meta/schemas/user/linkedObjects", linked, linked, "409 E0000127"],
  [SCHEMA, custom("shoeSize"), custom("shoesize"), "400 E0000001"],
])("%s refuses a name that is in use", async (route, first, second, expected) => {
  const { call } = await newOrg();
  expect((await call(route, first)).status).toBeLessThan(300);
  expect(outcome(await call(route, second))).toBe(expected);
});

test("a login that may be anything may be short", async () => {
  const { call } = await newOrg();
  await call(SCHEMA, { definitions: { base: { properties: { login: { pattern: ".+" } } } } });
  expect((await call("POST /users", user("al"))).status).toBe(200);
});

test.each([
  ["sms", { phoneNumber: "+15550100123" }, "E0000109"],
  ["call", { phoneNumber: "+15550100123" }, "E0000133"],
  ["email", {}, "E0000118"],
])("a code by %s cannot be sent again at once", async (factorType, profile, code) => {
  const { world, call } = await newOrg();
  const factors = `POST /users/${(await call("POST /users", user())).body.id}/factors`;
  const resend = `${factors}/${(await call(factors, { factorType, provider: "OKTA", profile })).body.id}/resend`;
  expect(outcome(await call(resend))).toBe(`429 ${code}`);
  await world.clock.advance("30s");
  expect((await call(resend)).status).toBe(200);
});

test("an active zone cannot be deleted", async () => {
  const { call } = await newOrg();
  const { id } = (
    await call("POST /zones", { type: "IP", name: "Office", gateways: [{ type: "CIDR", value: "192.0.2.0/24" }] })
  ).body;
  expect(outcome(await call(`DELETE /zones/${id}`))).toBe("400 E0000001");
});

test("a brand that a domain shows cannot be deleted", async () => {
  const { call } = await newOrg();
  const brandId = (await call("POST /brands", { name: "Shop" })).body.id;
  const { id } = (await call("POST /domains", { domain: "login.shop.example", certificateSourceType: "MANUAL" })).body;
  await call(`PUT /domains/${id}`, { brandId });
  expect(outcome(await call(`DELETE /brands/${brandId}`))).toBe("409 E0000201");
});

test("a profile enrollment policy takes no more rules", async () => {
  const { call } = await newOrg();
  const { id } = (await call("POST /policies", { type: "PROFILE_ENROLLMENT", name: "Sign-up" })).body;
  expect((await call(`POST /policies/${id}/rules`, { name: "More" })).text).toContain("only its default rule");
});

test.each([
  ["POST /groups/rules", { type: "rule" }, "type"],
  ["POST /idps", { policy: { subject: { matchType: "PHONE" } } }, "matchType"],
  ["POST /idps", { policy: { provisioning: { action: "AUTO", groups: { action: "MERGE" } } } }, "action"],
])("%s refuses a value that is not in its list (%#)", async (route, body, field) => {
  expect((await (await newOrg()).call(route, body)).text).toContain(`${field}: The field has an invalid value`);
});

test.each([
  [20, "200 undefined"],
  [21, "400 E0000093"],
])("a new user in %i groups gives %s", async (length, expected) => {
  const { call } = await newOrg();
  const groupIds = [];
  for (let at = 0; at < length; at++)
    groupIds.push((await call("POST /groups", { profile: { name: `Site ${at}` } })).body.id);
  expect(outcome(await call("POST /users", { ...user(), groupIds }))).toBe(expected);
});

async function newAssignment(scheme) {
  const { call } = await newOrg();
  const settings = { app: { url: "https://wiki.example/login", usernameField: "user", passwordField: "pass" } };
  const app = (
    await call("POST /apps", {
      label: "Wiki",
      name: "template_sps",
      signOnMode: "SECURE_PASSWORD_STORE",
      credentials: { scheme },
      settings,
    })
  ).body;
  const { id } = (await call("POST /users", user())).body;
  return { call, id, assign: (more) => call(`POST /apps/${app.id}/users`, { id, ...more }) };
}

test.each([
  ["SHARED_USERNAME_AND_PASSWORD", { userName: "isaac" }, "400 E0000041"],
  ["SHARED_USERNAME_AND_PASSWORD", {}, "200 undefined"],
  ["EXTERNAL_PASSWORD_SYNC", credentials, "400 E0000041"],
  ["EXTERNAL_PASSWORD_SYNC", { userName: "isaac" }, "200 undefined"],
  ["ADMIN_SETS_CREDENTIALS", { userName: "isaac", ...credentials }, "200 undefined"],
])("under %s, the credentials %j give %s", async (scheme, given, expected) => {
  const { assign } = await newAssignment(scheme);
  expect(outcome(await assign({ credentials: given }))).toBe(expected);
});

test("a deactivated user cannot be given an app", async () => {
  const { call, id, assign } = await newAssignment();
  await call(`POST /users/${id}/lifecycle/deactivate`);
  expect(outcome(await assign())).toBe("403 E0000117");
});

test("an AUTO_LOGIN app needs no setting but its login page", async () => {
  const { call } = await newOrg();
  const signOn = { loginUrl: "https://wiki.example/login" };
  const { body } = await call("POST /apps", { label: "Wiki", signOnMode: "AUTO_LOGIN", settings: { signOn } });
  expect(body.settings.signOn).toEqual({ ...signOn, redirectUrl: null });
});
