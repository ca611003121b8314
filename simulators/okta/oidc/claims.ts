import { type Context, globMatches, Unsupported, unixSeconds } from "../../../world/index.ts";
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
export function groupMatcher({ group_filter_type: type, value }: Claim): (name: string) => boolean {
  if (type === "REGEX") {
    if (!/^(?:\.\*|[\w |:/@-])*$/.test(value)) throw new Unsupported("a groups pattern with more than text, .* and |");
    return (name) => value.split("|").some((pattern) => globMatches(pattern.replaceAll(".*", "*"), name));
  }
  const wanted = value.toLowerCase();
  if (type === "EQUALS") return (name) => name.toLowerCase() === wanted;
  return (name) => name.toLowerCase()[type === "STARTS_WITH" ? "startsWith" : "includes"](wanted);
}

/** The claims that a custom server adds, in one of the three places that have them. */
export function customClaims(context: Context, access: Access, place: "access" | "id" | "userinfo"): Fields {
  const applying = under(context, claims, access.serverId).filter(
    ({ status, claimType, alwaysIncludeInToken, conditions: { scopes } }) =>
      status === "ACTIVE" &&
      (claimType === "RESOURCE") === (place === "access") &&
      (place !== "id" || alwaysIncludeInToken) &&
      (scopes.length === 0 || scopes.some((scope) => access.scopes.includes(scope))),
  );
  const user = access.userId ? users.get(context, access.userId) : undefined;
  const app = apps.find(context, "client", access.clientId);
  const assignment = user && app && appUsers.get(context, pairId(app.id, user.id));
  const facts = factsOf(context, user, {
    app: { id: app?.id, clientId: access.clientId, profile: app?.profile },
    appuser: user && { ...assignment?.profile, userName: assignment?.credentials.userName ?? user.profile.login },
    access: { scope: access.scopes },
  });
  const valueOfClaim = (claim: Claim): unknown => {
    if (claim.valueType === "EXPRESSION") return compile(claim.value)(facts);
    const names = (user ? groupsOf(context, user.id) : [])
      .map(({ profile }) => profile.name)
      .filter(groupMatcher(claim));
    return names.length > 0 ? names : undefined;
  };
  return present(Object.fromEntries(applying.map((claim) => [claim.name, valueOfClaim(claim)])));
}
