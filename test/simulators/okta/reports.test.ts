import { expect, test } from "vitest";
import { newCaller } from "../../support/caller.ts";

/* Each name ends with its evidence: a public thread, or the provider's reference. */

const profile = { firstName: "Ada", lastName: "Byrne", email: "ada@buyer.example", login: "ada@buyer.example" };
const password = (value) => ({ password: { value } });
const client = (oauthClient) => ({ name: "oidc_client", label: "Shop", settings: { oauthClient } });
const TERRAFORM = "okta/terraform-provider-okta";

test.each([
  [
    "a profile without its required attributes (rapid7/insightconnect-plugins#315)",
    { profile: { nickName: "A" } },
    "login: The field cannot be left blank",
  ],
  [
    "a part of the login in the password (okta/okta-developer-docs#3511)",
    { profile, credentials: password("buyerR0cks!") },
    "Password requirements",
  ],
  ["an emoji in a name (reference)", { profile: { ...profile, firstName: "Ada 🙂" } }, "firstName"],
  ["a country's name as its code (reference)", { profile: { ...profile, countryCode: "Ireland" } }, "countryCode"],
])("a user is refused for %s", async (_, body, reason) => {
  const { call } = await newCaller("okta");
  const { status, text } = await call("POST /api/v1/users", body);
  expect([status, text]).toEqual([400, expect.stringContaining(reason)]);
});

test("a deactivated user still holds their login (CDCgov/prime-simplereport#923)", async () => {
  const { call } = await newCaller("okta");
  await call(`POST /api/v1/users/${(await call("POST /api/v1/users", { profile })).body.id}/lifecycle/deactivate`);
  expect((await call("POST /api/v1/users", { profile })).text).toContain("already exists in the current organization");
});

test("a weak new password is E0000014 (oktadeveloper/okta-blog-archive#261)", async () => {
  const { call } = await newCaller("okta");
  const { id } = (await call("POST /api/v1/users", { profile, credentials: password("Correct-Horse-9") })).body;
  const change = { oldPassword: { value: "Correct-Horse-9" }, newPassword: { value: "weak" } };
  expect((await call(`POST /api/v1/users/${id}/credentials/change_password`, change)).body.errorCode).toBe("E0000014");
});

test("a group rule's name holds 50 characters (okta/okta-developer-docs#3233)", async () => {
  const { call } = await newCaller("okta");
  const { id } = (await call("POST /api/v1/groups", { profile: { name: "Sales" } })).body;
  const conditions = { expression: { type: "urn:okta:expression:1.0", value: 'user.department=="Sales"' } };
  const rule = { name: "r".repeat(51), conditions, actions: { assignUserToGroups: { groupIds: [id] } } };
  expect((await call("POST /api/v1/groups/rules", rule)).body.errorSummary).toBe("Api validation failed: name");
});

test(`a service app takes no access policy (${TERRAFORM}#2295)`, async () => {
  const { call } = await newCaller("okta");
  const app = await call(
    "POST /api/v1/apps",
    client({ application_type: "service", grant_types: ["client_credentials"] }),
  );
  const [policy] = (await call("GET /api/v1/policies?type=ACCESS_POLICY")).body;
  expect((await call(`PUT /api/v1/apps/${app.body.id}/policies/${policy.id}`)).text).toContain(
    "An invalid resource type",
  );
});

test.each([
  ["a web app may have client credentials (articulate/terraform-provider-okta#169)", "client_credentials", 200],
  ["an app's grant type must be one that Okta knows (reference)", "refreshToken", 400],
])("%s", async (_, grant, status) => {
  const { call } = await newCaller("okta");
  const settings = { grant_types: ["authorization_code", grant], redirect_uris: ["https://shop.example/"] };
  expect((await call("POST /api/v1/apps", client(settings))).status).toBe(status);
});

test.each([
  ["a misspelt grant type (okta/okta-developer-docs#1622)", "client-credentials", {}],
  [`a user's grant without users or groups (${TERRAFORM}#347)`, "implicit", {}],
  [
    "a refresh token that ends before its access token (reference)",
    "client_credentials",
    { refreshTokenLifetimeMinutes: 30 },
  ],
])("an access rule is refused for %s", async (_, grant, token) => {
  const { call } = await newCaller("okta");
  const policies = "/api/v1/authorizationServers/default/policies";
  const [{ id }] = (await call(`GET ${policies}`)).body;
  const rule = {
    name: "Rule",
    conditions: { grantTypes: { include: [grant] }, scopes: { include: ["*"] } },
    actions: { token },
  };
  expect((await call(`POST ${policies}/${id}/rules`, rule)).status).toBe(400);
});

test.each([
  [
    "a search that is encoded twice (okta/okta-powershell-cli#48)",
    "groups?search=profile.name%2Beq%2B%2522A%2522",
    "E0000031",
  ],
  ["ne in a filter (okta/okta-sdk-python#245)", "users?filter=status+ne+%22ACTIVE%22", "E0000031"],
  ["ne in a search (reference)", "users?search=status+ne+%22STAGED%22", "E0000031"],
  ["a keyword of over 40 characters (oktadeveloper/okta-blog-archive#2500)", `logs?q=${"x".repeat(41)}`, "E0000001"],
  ["over ten keywords (oktadeveloper/okta-blog-archive#2500)", `logs?q=${"x+".repeat(11)}`, "E0000001"],
  ["a time that is no date (oktadeveloper/okta-blog-archive#2499)", "logs?since=foobar", "E0000030"],
  ["a date with its year last (oktadeveloper/okta-blog-archive#2499)", "logs?until=01-01-2017", "E0000030"],
  ["events of over 180 days ago (reference)", "logs?since=2001-01-01T00:00:00Z", "E0000053"],
])("a list is refused for %s", async (_, path, code) => {
  const { call } = await newCaller("okta");
  expect((await call(`GET /api/v1/${path}`)).body.errorCode).toBe(code);
});

test.each([
  [`a group's name of over 255 characters (${TERRAFORM}#2219)`, "groups", { profile: { name: "x".repeat(256) } }],
  [
    `a trusted origin's scope in small letters (${TERRAFORM}#609)`,
    "trustedOrigins",
    { name: "Shop", origin: "https://shop.example", scopes: [{ type: "Redirect" }] },
  ],
])("%s is refused", async (_, path, body) => {
  const { call } = await newCaller("okta");
  expect((await call(`POST /api/v1/${path}`, body)).status).toBe(400);
});
