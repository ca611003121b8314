import { type Context, iso, sha256Hex } from "../../../world/index.ts";
import { type PasswordRules, passwordRules } from "../api/policy-params.ts";
import type { User } from "../records.ts";
import { decideAmong } from "./policies.ts";

const LONGEST_HISTORY = 30;

export const hashFor = (user: User, secret: string): string => sha256Hex(`${user.id} ${secret}`);

export const isPassword = (user: User, password: string): boolean =>
  user.passwordChanged !== null && user._passwords[0] === hashFor(user, password);

export const passwordRulesFor = (context: Context, user: User): PasswordRules =>
  decideAmong(context, "PASSWORD", { userId: user.id })?.policy.settings?.password ?? passwordRules.parse({});

/** Why the user's password policy refuses a password, if it does. */
export function passwordProblem(
  context: Context,
  user: User,
  password: string,
  withHistory = true,
): string | undefined {
  const { complexity: rules, age } = passwordRulesFor(context, user);
  const holdsPartOf = (text: unknown): boolean =>
    String(text ?? "")
      .toLowerCase()
      .split(/[,._#@-]/)
      .some((part) => part.length >= 4 && password.toLowerCase().includes(part));
  const requirements: [applies: boolean | number, met: boolean, wording: string][] = [
    [true, password.length >= rules.minLength, `at least ${rules.minLength} characters`],
    [rules.minLowerCase, /[a-z]/.test(password), "a lowercase letter"],
    [rules.minUpperCase, /[A-Z]/.test(password), "an uppercase letter"],
    [rules.minNumber, /\d/.test(password), "a number"],
    [rules.minSymbol, /[^A-Za-z\d]/.test(password), "a symbol"],
    [rules.excludeUsername, !holdsPartOf(user.profile.login.replace(/\.\w+$/, "")), "no parts of your username"],
    [
      rules.excludeAttributes.includes("firstName"),
      !holdsPartOf(user.profile.firstName),
      "does not include your first name",
    ],
    [
      rules.excludeAttributes.includes("lastName"),
      !holdsPartOf(user.profile.lastName),
      "does not include your last name",
    ],
  ];
  const inForce = requirements.filter(([applies]) => applies);
  if (inForce.some(([, met]) => !met)) {
    return `Password requirements were not met. Password requirements: ${inForce.map(([, , wording]) => wording).join(", ")}.`;
  }
  const isRecent = withHistory && user._passwords.slice(0, age.historyCount).includes(hashFor(user, password));
  return isRecent ? "Password has been used too recently" : undefined;
}

export const withPassword = (context: Context, user: User, password: string): User => ({
  ...user,
  passwordChanged: iso(context.now),
  _passwords: [hashFor(user, password), ...user._passwords].slice(0, LONGEST_HISTORY),
  _failures: 0,
});
