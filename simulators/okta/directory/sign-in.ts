import { parse, serialize } from "hono/utils/cookie";
import { type ApiRequest, type Context, DAY, iso, MINUTE, SELF } from "../../../world/index.ts";
import type { RuleActions } from "../api/policy-params.ts";
import { newId, type Session, schema, sessions, tickets, type User, users } from "../records.ts";
import { asSystem, asUser, emit, party } from "../webhooks.ts";
import { isPassword, passwordRulesFor } from "./passwords.ts";
import { decideAmong } from "./policies.ts";
import { liveTicket, setStatus, userByLogin } from "./users.ts";

export const autoUnlock = schema.job("unlock", (context, id) => {
  const user = users.get(context, id);
  if (user?.status === "LOCKED_OUT")
    setStatus(asSystem(context), { ...user, _failures: 0 }, "ACTIVE", "user.account.unlock");
});

export const signOnRule = (context: Context, user: User): RuleActions["signon"] =>
  decideAmong(context, "OKTA_SIGN_ON", { userId: user.id })?.rule.actions.signon;

function countFailure(context: Context, user: User): void {
  const { maxAttempts, autoUnlockMinutes } = passwordRulesFor(context, user).lockout;
  const failed = users.put(context, { ...user, _failures: user._failures + 1 });
  if (maxAttempts === 0 || failed._failures < maxAttempts) return;
  setStatus(asUser(context, user), failed, "LOCKED_OUT", "user.account.lock");
  if (autoUnlockMinutes > 0) autoUnlock.schedule(context, user.id, context.now + autoUnlockMinutes * MINUTE);
}

/**
 * The user whose password this is, if they may sign in. Their status may be `PASSWORD_EXPIRED`. A failure is logged and
 * counted, so the caller must return its refusal and not throw it.
 */
export function checkPassword(context: Context, username: string, password: string): User | undefined {
  const user = userByLogin(context, username);
  const refuse = (reason: string): undefined => {
    const stranger = { ...context, actor: party("User", "unknown", "unknown", username.slice(0, 100)) };
    emit(user ? asUser(context, user) : stranger, "user.session.start", [], reason);
    return undefined;
  };
  if (user?.status === "LOCKED_OUT") return refuse("LOCKED_OUT");
  if (user?.status !== "ACTIVE" && user?.status !== "PASSWORD_EXPIRED") return refuse("VERIFICATION_ERROR");
  if (!isPassword(user, password)) {
    countFailure(context, user);
    return refuse("INVALID_CREDENTIALS");
  }
  if (signOnRule(context, user)?.access === "DENY") return refuse("Sign-on policy evaluation resulted in DENIED");
  const { maxAgeDays } = passwordRulesFor(context, user).age;
  const isOld = maxAgeDays > 0 && Date.parse(user.passwordChanged ?? "") + maxAgeDays * DAY <= context.now;
  if (isOld) return setStatus(asSystem(context), { ...user, _failures: 0 }, "PASSWORD_EXPIRED");
  return users.put(context, { ...user, _failures: 0 });
}

export const extend = (context: Context, session: Session): Session =>
  sessions.put(context, {
    ...session,
    expiresAt: iso(Math.min(context.now + session._idle, session._endsAt ?? Infinity)),
  });

export function startSession(context: Context, user: User): Session {
  const { maxSessionIdleMinutes = 0, maxSessionLifetimeMinutes = 0 } = signOnRule(context, user)?.session ?? {};
  const now = iso(context.now);
  users.put(context, { ...user, lastLogin: now });
  emit(asUser(context, user), "user.session.start", []);
  return extend(context, {
    id: newId(context, "102", 22),
    parentId: user.id,
    createdAt: now,
    expiresAt: now,
    lastFactorVerification: null,
    _idle: (maxSessionIdleMinutes || 120) * MINUTE,
    _endsAt: maxSessionLifetimeMinutes > 0 ? context.now + maxSessionLifetimeMinutes * MINUTE : null,
  });
}

export function redeemSessionToken(context: Context, token: string): Session | undefined {
  const ticket = liveTicket(context, token, "session");
  if (!ticket) return undefined;
  tickets.delete(context, token);
  return startSession(context, users.require(context, ticket.parentId));
}

export function endSession(context: Context, session: Session): void {
  sessions.delete(context, session.id);
  emit(asUser(context, users.require(context, session.parentId)), "user.session.end", []);
}

export function liveSession(context: Context, id: string | undefined): Session | undefined {
  const session = id ? sessions.get(context, id) : undefined;
  return session && Date.parse(session.expiresAt) > context.now ? session : undefined;
}

export const methodsOf = (session: Session): string[] =>
  session.lastFactorVerification ? ["pwd", "otp", "mfa"] : ["pwd"];

export const browserSession = (context: Context, { headers }: ApiRequest): Session | undefined =>
  liveSession(context, headers.cookie && parse(headers.cookie, "sid").sid);

/** Sessions share an origin, so the cookie is kept to this one's path. Without a session, it is cleared. */
export function sessionCookie(context: Context, session?: Session): string {
  const path = context.conceal(new URL(context.reveal(SELF)).pathname);
  const options = { path, httpOnly: true, sameSite: "Lax" } as const;
  return session ? serialize("sid", session.id, options) : serialize("sid", "", { ...options, maxAge: 0 });
}
