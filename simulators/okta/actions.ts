import { z } from "zod";
import { type Action, action, type Context, issueCredential, refuse } from "../../world/index.ts";
import { text } from "./api/params.ts";
import { validCodes } from "./directory/passcodes.ts";
import { setStatus, userByLogin } from "./directory/users.ts";
import { activeClient, isAssigned, NOT_ASSIGNED } from "./oidc/clients.ts";
import { issueTokens, lifetimesFor, newRefreshToken, resolveScopes } from "./oidc/issuance.ts";
import { findIssuer } from "./oidc/issuers.ts";
import { OAuthError } from "./oidc/protocol.ts";
import { isDenied } from "./oidc/sign-in.ts";
import { READY } from "./org.ts";
import { authorizationServers, emails, factors, type User, users } from "./records.ts";
import { agentType, connectAgent } from "./resources/agent-pools.ts";
import { createApiToken } from "./resources/api-tokens.ts";
import { deviceProfile, enrolDevice } from "./resources/devices.ts";
import { asUser } from "./webhooks.ts";

const user = z.string().describe("A user's id or login");

function activeUser(context: Context, name: string): User {
  const found = users.get(context, name) ?? userByLogin(context, name) ?? refuse(404, `Okta has no user ${name}.`);
  return found.status === "ACTIVE" ? found : refuse(409, `${found.profile.login} is ${found.status}, and not ACTIVE.`);
}

export const actions: Action[] = [
  action({
    name: "mint_token",
    summary: "Gives a user's tokens for an app, as if they had signed in",
    params: z.strictObject({
      user,
      clientId: z.string().default(READY.clientId),
      scope: z.string().default("openid profile email"),
      server: z.string().default("default").describe('An authorization server\'s id, or "org"'),
    }),
    run(context, { user: name, clientId, scope, server }) {
      const userId = activeUser(context, name).id;
      const client =
        activeClient(context, clientId) ?? refuse(404, `Okta has no active app whose client id is ${clientId}.`);
      if (!isAssigned(context, client, userId)) refuse(409, NOT_ASSIGNED);
      if (isDenied(context, client, users.require(context, userId))) refuse(409, "A policy denies this sign-in.");
      if (server !== "org" && authorizationServers.get(context, server)?.status !== "ACTIVE") {
        refuse(404, `Okta has no active authorization server ${server}.`);
      }
      const issuer = findIssuer(context, server === "org" ? undefined : server);
      try {
        const scopes = resolveScopes(context, issuer, client, scope.split(" ").filter(Boolean));
        const access = {
          serverId: issuer.id,
          clientId,
          userId,
          scopes,
          _authentication: { at: context.now, amr: ["pwd"] },
        };
        const lifetimes = lifetimesFor(context, access, "authorization_code");
        return issueTokens(context, issuer, {
          access,
          lifetimes,
          refresh: newRefreshToken(context, access, lifetimes),
        });
      } catch (error) {
        if (error instanceof OAuthError) refuse(409, error.description);
        throw error;
      }
    },
  }),

  action({
    name: "create_api_token",
    summary: "An admin makes an API token, which acts with their roles",
    params: z.strictObject({ user, name: z.string().min(1).max(255).default("API token") }),
    run(context, params) {
      const owner = activeUser(context, params.user);
      const { id, _holder } = createApiToken(asUser(context, owner), params.name, owner.id);
      return { id, token: issueCredential("00", "okta", _holder) };
    },
  }),

  action({
    name: "read_passcode",
    summary: "Reads the code that a factor has been sent, or that its authenticator shows",
    params: z.strictObject({ factor: z.string() }),
    run(context, params) {
      const factor = factors.get(context, params.factor) ?? refuse(404, `Okta has no factor ${params.factor}.`);
      const passCode = validCodes(context, factor).find((code) => code !== factor._lastUsed);
      return { passCode: passCode ?? refuse(409, "No code is waiting for this factor.") };
    },
  }),

  action({
    name: "inbox",
    summary: "Reads the activation and recovery mail sent to an address, newest first",
    params: z.strictObject({ to: z.string() }),
    run: (context, { to }) => ({
      data: emails.page(context, {
        reverse: true,
        limit: 50,
        filter: (mail) => mail.to.toLowerCase() === to.toLowerCase(),
      }).records,
    }),
  }),

  action({
    name: "lock_out",
    summary: "A user fails to sign in until they are locked out",
    params: z.strictObject({ user }),
    run(context, params) {
      const found = activeUser(context, params.user);
      return {
        id: found.id,
        status: setStatus(asUser(context, found), found, "LOCKED_OUT", "user.account.lock").status,
      };
    },
  }),

  action({
    name: "enroll_device",
    summary: "A user registers a device",
    params: deviceProfile.extend({ user }),
    run: (context, { user: name, ...profile }) => enrolDevice(context, activeUser(context, name).id, profile),
  }),

  action({
    name: "connect_agent",
    summary: "A directory agent is installed, and joins the pool of that name",
    params: z.strictObject({
      pool: text(),
      name: text(),
      type: agentType.default("AD"),
      version: text().default("3.20.0"),
    }),
    run: connectAgent,
  }),
];
