import { type Context, SECOND, SELF } from "../../../world/index.ts";
import { decodeJwt, isSignedBy } from "../../kit/jwt.ts";
import { type AccessToken, accessTokens, apps, type Fields } from "../records.ts";

/** The claims of a JWT that this world signed. Every world has the same key, so the issuer has to tell. */
export function ownClaims(context: Context, text: string): Fields | undefined {
  const jwt = decodeJwt(text);
  return jwt && isSignedBy(context, jwt) && context.conceal(String(jwt.claims.iss)).startsWith(SELF)
    ? jwt.claims
    : undefined;
}

/** A token ends when it is revoked, or when either the world's clock or the real one passes its life. */
export function readAccessToken(context: Context, text: string): { token: AccessToken; claims: Fields } | undefined {
  const claims = ownClaims(context, text);
  const token = claims && accessTokens.get(context, String(claims.jti));
  if (!token || token.expiresAt <= context.now || Number(claims.exp) * SECOND <= context.wallTime) return undefined;
  return apps.find(context, "client", token.clientId)?.status === "ACTIVE" ? { token, claims } : undefined;
}
