import { type Context, globMatches, Random, Unsupported, unixSeconds } from "../../../world/index.ts";
import { BLANK, invalid } from "../api/errors.ts";
import { compile } from "../directory/expression.ts";
import { factsOf, groupsOf } from "../directory/memberships.ts";
import {
  type Access,
  apps,
  appUsers,
  type Claim,
  claims,
  type Fields,
  pairId,
  type User,
  under,
  users,
} from "../records.ts";
import { nameOf } from "../webhooks.ts";

const present = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null));

/** The standard claims that the scopes give. */
export function profileClaims(user: User, scopes: string[]): Fields {
  const { profile } = user;
  const address = present({
    street_address: profile.streetAddress,
    locality: profile.city,
    region: profile.state,
    postal_code: profile.zipCode,
    country: profile.countryCode,
  });
  return present({
    ...(scopes.includes("profile") && {
      name: nameOf(user),
      nickname: profile.nickName,
      preferred_username: profile.login,
      given_name: profile.firstName,
      middle_name: profile.middleName,
      family_name: profile.lastName,
      profile: profile.profileUrl,
      locale: profile.locale ?? "en_US",
      zoneinfo: profile.timezone ?? "America/Los_Angeles",
      updated_at: unixSeconds(Date.parse(user.lastUpdated)),
    }),
    ...(scopes.includes("email") && { email: profile.email, email_verified: true }),
    ...(scopes.includes("phone") && { phone_number: profile.primaryPhone }),
    ...(scopes.includes("address") && Object.keys(address).length > 0 && { address }),
  });
}

/** A pattern is matched as a glob, so that none can be slow. */
function groupMatcher({ group_filter_type: type, value = "" }: Claim): (name: string) => boolean {
  if (type === "REGEX") {
    if (!/^(?:\.\*|[\w |:/@-])*$/.test(value)) throw new Unsupported("a groups pattern with more than text, .* and |");
    return (name) => value.split("|").some((pattern) => globMatches(pattern.replaceAll(".*", "*"), name));
  }
  const wanted = value.toLowerCase();
  if (type === "EQUALS") return (name) => name.toLowerCase() === wanted;
  return (name) => name.toLowerCase()[type === "STARTS_WITH" ? "startsWith" : "includes"](wanted);
}

/** Refuses a claim whose value could not be worked out. */
export function checkedClaim(claim: Claim): Claim {
  if (claim.valueType === "SYSTEM") return claim;
  if (!claim.value) invalid("value", BLANK);
  if (claim.valueType === "EXPRESSION") compile(claim.value, "value");
  else if (claim.group_filter_type) groupMatcher(claim);
  else invalid("group_filter_type", BLANK);
  return claim;
}

/** What every custom server starts with, in Okta's order: each claim with its scope. */
const SYSTEM_CLAIMS =
  `middle_name zoneinfo website updated_at profile preferred_username picture phone_number:phone nickname name sub locale
  given_name gender family_name email_verified:email email:email birthdate address:address`.split(/\s+/);

export function addSystemClaims(context: Context, serverId: string): void {
  const held = under(context, claims, serverId).map(({ name }) => name);
  for (const [name = "", scope = "profile"] of SYSTEM_CLAIMS.map((entry) => entry.split(":"))) {
    if (held.includes(name)) continue;
    claims.put(context, {
      id: `ocl${new Random(pairId(serverId, name)).text(17)}`,
      parentId: serverId,
      name,
      status: "ACTIVE",
      system: true,
      alwaysIncludeInToken: ["sub", "name", "email", "preferred_username"].includes(name),
      ...(name === "sub"
        ? {
            claimType: "RESOURCE",
            valueType: "EXPRESSION",
            value: "(appuser != null) ? appuser.userName : app.clientId",
            conditions: { scopes: [] },
          }
        : { claimType: "IDENTITY", valueType: "SYSTEM", conditions: { scopes: [scope] } }),
    });
  }
}

/** The claims that a custom server adds, or at the org's own server the app, in one of the three places that have them. */
export function customClaims(context: Context, access: Access, place: "access" | "id" | "userinfo"): Fields {
  const app = apps.find(context, "client", access.clientId);
  const owner = access.serverId === "org" ? app?.id : access.serverId;
  if (owner === undefined) return {};
  const applying = under(context, claims, owner).filter(
    ({ status, claimType, alwaysIncludeInToken, conditions: { scopes } }) =>
      status === "ACTIVE" &&
      (claimType === "RESOURCE") === (place === "access") &&
      (place !== "id" || alwaysIncludeInToken) &&
      (scopes.length === 0 || scopes.some((scope) => access.scopes.includes(scope))),
  );
  const user = access.userId ? users.get(context, access.userId) : undefined;
  const assignment = user && app && appUsers.get(context, pairId(app.id, user.id));
  const facts = factsOf(context, user, {
    app: { id: app?.id, clientId: access.clientId, profile: app?.profile },
    appuser: user && { ...assignment?.profile, userName: assignment?.credentials.userName ?? user.profile.login },
    access: { scope: access.scopes },
  });
  const valueOfClaim = (claim: Claim): unknown => {
    if (claim.valueType === "SYSTEM") return user && profileClaims(user, access.scopes)[claim.name];
    if (claim.valueType === "EXPRESSION") return compile(claim.value ?? "")(facts);
    const names = (user ? groupsOf(context, user.id) : [])
      .map(({ profile }) => profile.name)
      .filter(groupMatcher(claim));
    return names.length > 0 ? names : undefined;
  };
  return present(Object.fromEntries(applying.map((claim) => [claim.name, valueOfClaim(claim)])));
}
