import type { Context } from "../../../world/index.ts";
import { nextNumber, own, Unsupported, valueAt, z } from "../../../world/index.ts";
import { companyOf } from "../../kit/company.ts";
import type { AppParams } from "../api/app-params.ts";
import { BLANK, invalid } from "../api/errors.ts";
import { API, selfLink } from "../api/links.ts";
import { freeFields, text, webUrl } from "../api/params.ts";
import type { App, Fields } from "../records.ts";

/** A kind of app that needs no entry in Okta's catalogue. */
export interface AppKind {
  signOnMode: string;
  /** The name and id of its link. An app that Okta names itself has its own. */
  link?: [name: string, id: string];
  /** What `settings.app` and `settings.signOn` hold. */
  app?: z.ZodType<Fields>;
  signOn?: z.ZodType<Fields>;
  keepsPasswords?: boolean;
}

const unset = (...fields: string[]): z.ZodRawShape =>
  Object.fromEntries(fields.map((name) => [name, z.string().nullable().default(null)]));
const off = z.boolean().default(false);
const loginForm = { url: webUrl, usernameField: text(), passwordField: text() };

const samlSignOn = z.object({
  ssoAcsUrl: webUrl,
  recipient: text(1024),
  destination: text(1024),
  audience: text(1024),
  idpIssuer: text(1024).default(`http://www.okta.com/\${org.externalKey}`),
  subjectNameIdTemplate: text(1024),
  subjectNameIdFormat: z.string().regex(/^urn:oasis:names:tc:SAML:[\w.:-]+$/),
  authnContextClassRef: text(),
  signatureAlgorithm: z.enum(["RSA_SHA1", "RSA_SHA256"]),
  digestAlgorithm: z.enum(["SHA1", "SHA256"]),
  responseSigned: off,
  assertionSigned: off,
  honorForceAuthn: off,
  requestCompressed: off,
  allowMultipleAcsEndpoints: off,
  samlSignedRequestEnabled: off,
  ...unset("defaultRelayState", "spIssuer"),
  attributeStatements: z.array(freeFields).default([]),
  inlineHooks: z
    .array(
      z.object({ id: text() }).transform(({ id }) => ({ id, _links: { self: selfLink(`${API}/inlineHooks/${id}`) } })),
    )
    .max(1)
    .default([]),
  acsEndpoints: z.array(freeFields).max(100).default([]),
  assertionEncryption: freeFields.default({ enabled: false }),
  slo: z.object({ enabled: off, issuer: text(1024).optional(), logoutUrl: webUrl.optional() }).prefault({}),
  spCertificate: freeFields.optional(),
});

const BY_NAME: Record<string, AppKind> = {
  bookmark: {
    signOnMode: "BOOKMARK",
    link: ["login", "2557"],
    app: z.looseObject({ requestIntegration: off, url: webUrl }),
  },
  oidc_client: { signOnMode: "OPENID_CONNECT", link: ["oidc_client_link", "aln177a159h7Zf52X0g8"] },
  template_swa: {
    signOnMode: "BROWSER_PLUGIN",
    link: ["login", "2357"],
    app: z.object({ ...loginForm, buttonField: text(), ...unset("loginUrlRegex", "redirectUrl", "checkbox") }),
    keepsPasswords: true,
  },
  template_sps: {
    signOnMode: "SECURE_PASSWORD_STORE",
    link: ["login", "2355"],
    app: z.object({
      ...loginForm,
      ...unset(...[1, 2, 3].flatMap((n) => [`optionalField${n}`, `optionalField${n}Value`])),
    }),
    keepsPasswords: true,
  },
};

/** An app of these modes comes without a name, and Okta makes one from its label. */
const BY_MODE: Record<string, AppKind> = {
  AUTO_LOGIN: {
    signOnMode: "AUTO_LOGIN",
    signOn: z.object({ loginUrl: webUrl, ...unset("redirectUrl") }),
    keepsPasswords: true,
  },
  SAML_2_0: {
    signOnMode: "SAML_2_0",
    signOn: samlSignOn
      .refine((saml) => saml.responseSigned || saml.assertionSigned, {
        path: ["responseSigned"],
        error: "Either the response or the assertion must be signed",
      })
      .transform((saml) => ({ ...saml, spIssuer: saml.slo.issuer ?? valueAt(saml, "spIssuer") })),
  },
};

export const kindOfApp = ({
  name,
  signOnMode,
}: {
  name: string;
  signOnMode: string | undefined;
}): AppKind | undefined => own(BY_NAME, name) ?? own(BY_MODE, signOnMode);

export function nameForApp(context: Context, { name, label, signOnMode }: AppParams): string {
  if (name !== undefined) {
    if (!own(BY_NAME, name)) throw new Unsupported(`apps of the kind ${name}`);
    return name;
  }
  if (!own(BY_MODE, signOnMode ?? invalid("signOnMode", BLANK)))
    throw new Unsupported(`apps of the kind ${signOnMode}`);
  const stem = `${companyOf(context).slug}_${label.toLowerCase().replace(/[^a-z0-9]/g, "")}`;
  return `${stem}_${nextNumber(context, `apps named ${stem}`)}`;
}

export const linkOfApp = (app: Pick<App, "id" | "name" | "signOnMode">): [name: string, id: string] =>
  kindOfApp(app)?.link ?? [`${app.name}_link`, `aln${app.id.slice(3)}`];

/** A shared password is never shown again, and no one signs in with it, so it is not kept. */
export const passwordScheme = z.object({
  scheme: z
    .enum([
      "ADMIN_SETS_CREDENTIALS",
      "EDIT_PASSWORD_ONLY",
      "EDIT_USERNAME_AND_PASSWORD",
      "EXTERNAL_PASSWORD_SYNC",
      "SHARED_USERNAME_AND_PASSWORD",
    ])
    .default("EDIT_USERNAME_AND_PASSWORD"),
  revealPassword: off,
  userName: z
    .string()
    .optional()
    .transform((name) => name || undefined),
});
