import { z } from "zod";
import { type Context, html, iso, type Reply, Unsupported, unsupported } from "../../../world/index.ts";
import { hiddenInput } from "../../kit/shown.ts";
import { button, field, formPage } from "../api/pages.ts";
import type { RuleActions } from "../api/policy-params.ts";
import { redeem, sendCode, sendsCodes } from "../directory/passcodes.ts";
import { passwordProblem } from "../directory/passwords.ts";
import { decide } from "../directory/policies.ts";
import { checkPassword, signOnRule, startSession } from "../directory/sign-in.ts";
import { changePassword } from "../directory/users.ts";
import { factors, grants, policies, type Session, scopes, sessions, stamped, type User, under } from "../records.ts";
import { asUser, emit, userParty } from "../webhooks.ts";
import type { Client } from "./clients.ts";
import type { Issuer } from "./issuers.ts";
import { deny, type Form } from "./protocol.ts";

/* The steps of signing in. Each gives a page when it needs something from the user, who posts it back to `action`. */

export interface Visit {
  issuer: Issuer;
  client: Client;
  form: Form;
  action: string;
}

const accessRule = (context: Context, { app }: Client, user: User): RuleActions["appSignOn"] =>
  decide(context, [policies.require(context, app.accessPolicyId)], { userId: user.id })?.rule.actions.appSignOn;

export const isDenied = (context: Context, client: Client, user: User): boolean =>
  accessRule(context, client, user)?.access !== "ALLOW" || signOnRule(context, user)?.access === "DENY";

const passwordOnly = z.object({ types: z.array(z.string().regex(/^password$/i)).optional() });

/** A verification method that a password and any second factor satisfy. */
const plainMethod = z.object({
  type: z.literal("ASSURANCE").optional(),
  constraints: z.array(z.strictObject({ knowledge: passwordOnly.optional() })).optional(),
});

/** What the org's and the app's policies ask of a user. */
export function appSignOn(context: Context, client: Client, user: User): "denied" | "password" | "second factor" {
  if (isDenied(context, client, user)) return "denied";
  const method = accessRule(context, client, user)?.verificationMethod ?? {};
  if (!plainMethod.safeParse(method).success)
    unsupported(context, "an access rule that asks for particular authenticators");
  return signOnRule(context, user)?.requireFactor || method.factorMode === "2FA" ? "second factor" : "password";
}

export function passwordStep(context: Context, { client, form, action }: Visit): Session | Reply {
  const { username = form.login_hint ?? "", password, newPassword } = form;
  const ask = (problem?: string): Reply =>
    formPage(
      "Sign in",
      action,
      [
        html`<p>to continue to ${client.app.label}</p>`,
        field("Username", "username", "text", username),
        field("Password", "password", "password"),
        button("Sign in"),
      ],
      problem,
    );
  if (password === undefined) return ask();
  const user = checkPassword(context, username, password);
  if (!user) return ask("Unable to sign in");
  if (user.status === "ACTIVE") return startSession(context, user);

  const problem = newPassword && passwordProblem(context, user, newPassword);
  if (newPassword && !problem) return startSession(context, changePassword(asUser(context, user), user, newPassword));
  const fields = [
    hiddenInput("username", username),
    hiddenInput("password", password),
    field("New password", "newPassword", "password"),
  ];
  return formPage("Your password has expired", action, [...fields, button("Change password")], problem);
}

export function factorStep(context: Context, { form, action }: Visit, session: Session, user: User): Session | Reply {
  const usable = under(context, factors, user.id).filter(
    ({ status, factorType }) => status === "ACTIVE" && factorType !== "question",
  );
  if (usable.length === 0) throw new Unsupported("enrolling a second factor while signing in");
  const { passCode } = form;
  if (passCode === undefined) for (const factor of usable.filter(sendsCodes)) sendCode(context, factor);
  else {
    const passed = usable.some((factor) => typeof redeem(context, factor, passCode) === "object");
    emit(
      asUser(context, user),
      "user.authentication.auth_via_mfa",
      [userParty(user)],
      passed ? undefined : "INVALID_CREDENTIALS",
    );
    if (passed) return sessions.put(context, { ...session, lastFactorVerification: iso(context.now) });
  }
  const fields = [hiddenInput("stateToken", session.id), field("Code", "passCode"), button("Verify")];
  return formPage("Enter a code", action, fields, passCode && "Invalid code. Try again.");
}

export function consentStep(
  context: Context,
  { issuer, client, form, action }: Visit,
  session: Session,
  asked: string[],
): Reply | undefined {
  const userId = session.parentId;
  const given = grants
    .all(context, { where: ["user", userId] })
    .filter(({ clientId, serverId }) => clientId === client.id && serverId === issuer.id)
    .map(({ scopeId }) => scopeId);
  const needing = under(context, scopes, issuer.id).filter(
    ({ name, consent }) => asked.includes(name) && consent !== "IMPLICIT",
  );
  const lacking = needing.filter(({ id }) => !given.includes(id));
  const shown = form.prompt?.includes("consent")
    ? needing
    : client.settings.consent_method === "REQUIRED"
      ? lacking
      : [];
  if (shown.length === 0) return undefined;
  if (form.consent === "deny") deny("access_denied", "The resource owner or authorization server denied the request.");
  if (form.consent !== "allow") {
    return formPage(`${client.app.label} would like to access`, action, [
      html`<ul>${shown.map(({ name }) => html`<li>${name}</li>`)}</ul>`,
      hiddenInput("stateToken", session.id),
      html`<button name="consent" value="allow">Allow access</button><button name="consent" value="deny">Cancel</button>`,
    ]);
  }
  const grant = { serverId: issuer.id, clientId: client.id, userId, createdBy: { id: userId, type: "User" } };
  for (const { id } of lacking) grants.put(context, { ...stamped(context, "oag"), ...grant, scopeId: id });
  return undefined;
}
