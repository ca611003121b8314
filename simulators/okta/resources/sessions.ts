import { z } from "zod";
import { type Context, iso, json, noContent, type Operation, Unsupported } from "../../../world/index.ts";
import { errorReply, notFound } from "../api/errors.ts";
import { API, link } from "../api/links.ts";
import { check, endpoint, inputOf, operation, Raw, routeOf } from "../api/operation.ts";
import { noParams, text } from "../api/params.ts";
import {
  browserSession,
  checkPassword,
  endSession,
  extend,
  liveSession,
  methodsOf,
  redeemSessionToken,
  signOnRule,
} from "../directory/sign-in.ts";
import { issueTicket } from "../directory/users.ts";
import { ORG } from "../org.ts";
import { factors, type Session, shown, under, users } from "../records.ts";
import { nameOf } from "../webhooks.ts";

function view(context: Context, session: Session, asSelf = false): object {
  const user = users.require(context, session.parentId);
  const self = `${API}/sessions/${asSelf ? "me" : session.id}`;
  return {
    ...shown(session),
    userId: user.id,
    login: user.profile.login,
    status: "ACTIVE",
    lastPasswordVerification: session.createdAt,
    amr: methodsOf(session),
    idp: { id: ORG.id, type: "OKTA" },
    mfaActive: under(context, factors, user.id).some(({ status }) => status === "ACTIVE"),
    _links: {
      self: link(self, "GET", "DELETE"),
      refresh: link(`${self}/lifecycle/refresh`, "POST"),
      user: { name: nameOf(user), ...link(`${API}/users/${asSelf ? "me" : user.id}`, "GET") },
    },
  };
}

const findSession = (context: Context, id: string): Session => liveSession(context, id) ?? notFound(id, "AppSession");
const AUTHENTICATION_FAILED = errorReply(401, "E0000004", "Authentication failed");

/** These take the browser's cookie, and no token. */
const onCurrent = (name: string, run: (context: Context, session: Session) => Session | undefined): Operation => ({
  ...routeOf(`sessionApi.${name}`),
  handle(context, request) {
    const session = run(context, browserSession(context, request) ?? notFound("me", "Session"));
    return session ? json(view(context, session, true)) : noContent();
  },
});

const signInParams = z.object({ username: text(), password: text() });

export const sessionOperations: Operation[] = [
  endpoint("authn.authenticate", "POST /api/v1/authn", (context, request) => {
    const { username, password } = check(signInParams, inputOf(request));
    const user = checkPassword(context, username, password);
    if (!user) return AUTHENTICATION_FAILED;
    if (user.status !== "ACTIVE" || signOnRule(context, user)?.requireFactor) {
      throw new Unsupported("an Authentication API transaction that needs a second step");
    }
    const { id, expiresAt } = issueTicket(context, user, "session");
    const { login, firstName, lastName, locale = "en_US", timezone: timeZone = "America/Los_Angeles" } = user.profile;
    return json({
      expiresAt: iso(expiresAt),
      status: "SUCCESS",
      sessionToken: id,
      _embedded: {
        user: {
          id: user.id,
          passwordChanged: user.passwordChanged,
          profile: { login, firstName, lastName, locale, timeZone },
        },
      },
      _links: { cancel: link(`${API}/authn/cancel`, "POST") },
    });
  }),

  operation("sessionApi.createSession", z.object({ sessionToken: text() }), (context, { sessionToken }) => {
    const session = redeemSessionToken(context, sessionToken);
    return session ? view(context, session, true) : new Raw(AUTHENTICATION_FAILED);
  }),
  operation("sessionApi.getSession", noParams, (context, _, { id }) => view(context, findSession(context, id))),
  operation("sessionApi.refreshSession", noParams, (context, _, { id }) =>
    view(context, extend(context, findSession(context, id))),
  ),
  operation("sessionApi.revokeSession", noParams, (context, _, { id }) =>
    endSession(context, findSession(context, id)),
  ),

  onCurrent("getCurrentSession", (_, session) => session),
  onCurrent("refreshCurrentSession", extend),
  onCurrent("closeCurrentSession", (context, session) => void endSession(context, session)),
];
