import { z } from "zod";
import { type Context, type Operation, SELF, unsupported } from "../../../world/index.ts";
import { type AppParams, appParams, clientCredentials, type OAuthSettings } from "../api/app-params.ts";
import { BLANK, fail, invalid, rejected, taken } from "../api/errors.ts";
import { filterOf, only } from "../api/filter.ts";
import { check } from "../api/input.ts";
import { literalOf, wordsOf } from "../api/lexer.ts";
import { API, lifecycleLink, link, logo } from "../api/links.ts";
import { list } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { expand, queryParams, startsWith } from "../api/params.ts";
import type { Okta, Wire } from "../api/wire.ts";
import { kindOfApp, linkOfApp, nameForApp, passwordScheme } from "../directory/app-kinds.ts";
import { userNameFor } from "../directory/memberships.ts";
import { findUser } from "../directory/users.ts";
import { keyId } from "../oidc/issuers.ts";
import { ORG } from "../org.ts";
import {
  type App,
  type AppUser,
  accessTokens,
  appFields,
  appGroups,
  apps,
  appUsers,
  clientKeys,
  clientSecrets,
  deleteWhere,
  grants,
  pairId,
  refreshTokens,
  roleAssignments,
  type Status,
  shown,
  stamped,
  touch,
  under,
} from "../records.ts";
import { settings } from "../settings.ts";
import { type Acting, appParty, emit } from "../webhooks.ts";
import { findApp, newKey, newSecret, usesSecret } from "./app-credentials.ts";
import { findKey, generateKey, signingKeys } from "./signing-keys.ts";

export const appUrl = (app: App): string => `${SELF}/home/${app.name}/${app.id}/${linkOfApp(app)[1]}`;

export function appView(context: Context, app: App, withSecret = false): Wire<Okta.Application> {
  const { accessPolicyId, credentials, settings: stored, ...fields } = app;
  const showsLogout = stored.oauthClient && settings.of(context).singleLogout;
  const self = `${API}/apps/${app.id}`;
  const client_secret = withSecret
    ? under(context, clientSecrets, app.id).findLast(({ status }) => status === "ACTIVE")?._secret
    : undefined;
  const keys = credentials.oauthClient ? under(context, clientKeys, app.id).map(shown) : [];
  return {
    ...fields,
    orn: `orn:okta:idp:${ORG.id}:apps:${app.name}:${app.id}`,
    features: [],
    universalLogout: null,
    credentials: {
      ...credentials,
      ...(client_secret && { oauthClient: { ...credentials.oauthClient, client_secret } }),
    },
    settings: {
      ...stored,
      oauthClient: stored.oauthClient && {
        ...(showsLogout && { participate_slo: false }),
        ...stored.oauthClient,
        ...(keys.length > 0 && { jwks: { keys } }),
      },
    },
    _links: {
      ...(app.signOnMode === "SAML_2_0" && {
        help: { href: `${SELF}/app/${app.name}/${app.id}/setup/help/SAML_2_0/instructions`, type: "text/html" },
        metadata: { href: `${self}/sso/saml/metadata`, type: "application/xml" },
      }),
      uploadLogo: link(`${self}/logo`, "POST"),
      appLinks: Object.keys(app.visibility.appLinks).map((name) => ({ name, href: appUrl(app), type: "text/html" })),
      profileEnrollment: link(`${API}/policies/${ORG.enrollmentPolicy}`),
      policies: link(`${self}/policies`, "PUT"),
      groups: link(`${self}/groups`),
      logo: [logo(app.name, "medium")],
      ...(usesSecret(app) && { clientCredentials: [{ name: "secrets", href: `${self}/credentials/secrets` }] }),
      accessPolicy: link(`${API}/policies/${accessPolicyId}`),
      users: link(`${self}/users`),
      ...lifecycleLink(self, app.status, link),
    },
  };
}

function checkFlows(
  { application_type: type, grant_types: grants, redirect_uris: uris }: OAuthSettings,
  method: string,
): void {
  const needed =
    type === "service"
      ? ["client_credentials"]
      : type === "browser"
        ? ["authorization_code", "implicit"]
        : ["authorization_code"];
  if (!needed.some((grant) => grants.includes(grant)))
    invalid("grant_types", `An app of type ${type} needs ${needed.join(" or ")}`);
  if (uris.length === 0 && grants.includes("authorization_code"))
    invalid("redirect_uris", "The app needs at least one redirect URI");
  if (method === "none" && grants.includes("client_credentials"))
    invalid("token_endpoint_auth_method", "client_credentials needs a client that authenticates");
}

/** Stores an OIDC app's secret and keys apart, and gives the app without them. */
function withClient(context: Context, app: App, old: App | undefined): App {
  const { jwks, ...settings } = app.settings.oauthClient ?? invalid("oauthClient", "The field cannot be left blank");
  const { client_secret, ...given } =
    app.credentials.oauthClient ?? old?.credentials.oauthClient ?? clientCredentials.parse({});
  const client_id = old?.credentials.oauthClient?.client_id ?? given.client_id ?? app.id;
  if (!old && apps.find(context, "client", client_id)) taken("client_id");
  checkFlows(settings, given.token_endpoint_auth_method);
  if (settings.wildcard_redirect !== "DISABLED") unsupported(context, "wildcards in redirect URIs");
  if (settings.id_token_encrypted_response_alg) unsupported(context, "encrypted ID tokens");
  const isBrowser = settings.application_type === "browser";
  if (settings.grant_types.includes("refresh_token")) {
    settings.refresh_token ??= isBrowser ? { rotation_type: "ROTATE", leeway: 30 } : { rotation_type: "STATIC" };
  }
  const oauthClient = {
    ...given,
    client_id,
    pkce_required: given.pkce_required ?? (isBrowser || settings.application_type === "native"),
  };
  const whole = {
    ...app,
    credentials: { ...app.credentials, signing: { kid: keyId("org", 0) }, oauthClient },
    settings: { ...app.settings, oauthClient: settings },
  };
  const secrets = under(context, clientSecrets, app.id);
  if (!usesSecret(whole) || (client_secret && !secrets.some(({ _secret }) => _secret === client_secret))) {
    deleteWhere(context, clientSecrets, "parent", app.id);
  }
  if (usesSecret(whole) && under(context, clientSecrets, app.id).length === 0) {
    clientSecrets.put(context, newSecret(context, app.id, client_secret));
  }
  if (jwks) deleteWhere(context, clientKeys, "parent", app.id);
  for (const key of jwks?.keys ?? []) clientKeys.put(context, newKey(context, app.id, key));
  return whole;
}

function saveApp(context: Acting, params: AppParams, old?: App): App {
  const name = old?.name ?? nameForApp(context, params);
  const kind = kindOfApp({ name, signOnMode: old?.signOnMode ?? params.signOnMode }) ?? invalid("signOnMode", BLANK);
  if ((params.signOnMode ?? kind.signOnMode) !== kind.signOnMode)
    invalid("signOnMode", `It must be ${kind.signOnMode}`);
  const isOidc = name === "oidc_client";
  const stamp = stamped(context, "0oa", old);
  const [linkName] = linkOfApp({ id: stamp.id, name, signOnMode: kind.signOnMode });
  const { hide = { iOS: isOidc, web: isOidc }, appLinks = { [linkName]: true } } = params.visibility;
  const app: App = {
    ...stamp,
    name,
    label: params.label,
    status: old?.status ?? (params.activate ? "ACTIVE" : "INACTIVE"),
    signOnMode: kind.signOnMode,
    accessibility: params.accessibility,
    visibility: { ...params.visibility, hide, appLinks },
    credentials: params.credentials,
    settings: params.settings,
    profile: params.profile ?? undefined,
    accessPolicyId: old?.accessPolicyId ?? ORG.accessPolicy,
  };
  // A template that cannot be read is refused now, and not at the first assignment.
  userNameFor(context, app, findUser(context, ORG.owner));
  if (kind.app) app.settings.app = check(kind.app, app.settings.app);
  if (kind.signOn) app.settings.signOn = check(kind.signOn, app.settings.signOn ?? {});
  if (!isOidc) {
    const { userNameTemplate, signing } = app.credentials;
    app.credentials = { userNameTemplate, signing, ...(kind.keepsPasswords && check(passwordScheme, app.credentials)) };
  }
  if (kind.signOnMode === "SAML_2_0") {
    const kid = app.credentials.signing.kid ?? old?.credentials.signing.kid;
    app.credentials.signing = {
      kid: (old && kid ? findKey(context, app.id, kid) : generateKey(context, app.id, 10)).id,
    };
  }
  emit(context, old ? "application.lifecycle.update" : "application.lifecycle.create", [appParty(app)]);
  return apps.put(context, isOidc ? withClient(context, app, old) : app);
}

function setStatus(context: Acting, app: App, status: Status): Record<string, never> {
  if (app.status === status) return {};
  apps.put(context, touch(context, { ...app, status }));
  emit(context, `application.lifecycle.${status === "ACTIVE" ? "activate" : "deactivate"}`, [appParty(app)]);
  return {};
}

export function appUserView({
  appId,
  userId,
  created,
  lastUpdated,
  scope,
  credentials,
  profile,
}: AppUser): Wire<Okta.AppUser> {
  return {
    id: userId,
    externalId: null,
    created,
    lastUpdated,
    scope,
    status: "ACTIVE",
    statusChanged: created,
    passwordChanged: null,
    syncState: "DISABLED",
    lastSync: null,
    credentials,
    profile,
    _links: { app: link(`${API}/apps/${appId}`), user: link(`${API}/users/${userId}`) },
  };
}

/** `expand=user/<id>` adds that user's assignment to each app. */
function expander(context: Context, expansion: string | undefined): (app: App) => Wire<Okta.Application> {
  const [, userId] = /^user\/(\w+)$/.exec(expansion ?? "") ?? [];
  if (expansion && !userId) rejected("RequestParams", "Expand query is malformed.");
  return (app) => {
    const assignment = userId && appUsers.get(context, pairId(app.id, userId));
    return { ...appView(context, app), ...(assignment && { _embedded: { user: appUserView(assignment) } }) };
  };
}

const FILTER = only("status", "name", "user.id", "group.id", "credentials.signing.kid");

export const appOperations: Operation[] = [
  operation("applicationApi.createApplication", "POST /apps", { params: appParams }, (context, params) =>
    appView(context, saveApp(context, params), true),
  ),

  operation(
    "applicationApi.getApplication",
    "GET /apps/{appId}",
    { params: { expand } },
    (context, params, { appId }) => expander(context, params.expand)(findApp(context, appId)),
  ),

  operation(
    "applicationApi.listApplications",
    "GET /apps",
    { params: queryParams.extend({ filter: z.string().optional(), expand }) },
    (context, params, { request }) => {
      const holds = filterOf(params.filter, FILTER);
      // Only those whom the filter names are looked up, since an app may have thousands.
      const named = wordsOf(params.filter ?? "")
        .map(literalOf)
        .flatMap((id) => (typeof id === "string" ? [{ id }] : []));
      const withAssignees = (app: App): App & Record<"user" | "group", { id: string }[]> => ({
        ...app,
        user: named.filter(({ id }) => appUsers.get(context, pairId(app.id, id))),
        group: named.filter(({ id }) => appGroups.get(context, pairId(app.id, id))),
      });
      return list(context, request, apps, {
        match: { field: appFields.keyFor(holds) },
        defaultLimit: 20,
        filter: (app) => startsWith(params.q, app.name, app.label) && (!params.filter || holds(withAssignees(app))),
        view: expander(context, params.expand),
      });
    },
  ),

  operation(
    "applicationApi.replaceApplication",
    "PUT /apps/{appId}",
    { params: appParams },
    (context, params, { appId }) => appView(context, saveApp(context, params, findApp(context, appId)), true),
  ),

  operation(
    "applicationApi.activateApplication",
    "POST /apps/{appId}/lifecycle/activate",
    {},
    (context, _, { appId }) => setStatus(context, findApp(context, appId), "ACTIVE"),
  ),
  operation(
    "applicationApi.deactivateApplication",
    "POST /apps/{appId}/lifecycle/deactivate",
    {},
    (context, _, { appId }) => setStatus(context, findApp(context, appId), "INACTIVE"),
  ),

  operation("applicationApi.deleteApplication", "DELETE /apps/{appId}", {}, (context, _, { appId }) => {
    const app = findApp(context, appId);
    if (app.status === "ACTIVE")
      fail(403, "E0000056", "Delete application forbidden.", "The application must be deactivated before deletion.");
    const clientId = app.credentials.oauthClient?.client_id ?? appId;
    deleteWhere(context, appUsers, "app", appId);
    deleteWhere(context, appGroups, "app", appId);
    deleteWhere(context, clientSecrets, "parent", appId);
    deleteWhere(context, clientKeys, "parent", appId);
    deleteWhere(context, signingKeys, "parent", appId);
    deleteWhere(context, roleAssignments, "parent", clientId);
    deleteWhere(context, grants, "client", clientId);
    deleteWhere(context, refreshTokens, "client", clientId);
    deleteWhere(context, accessTokens, "client", clientId);
    apps.delete(context, appId);
    emit(context, "application.lifecycle.delete", [appParty(app)]);
  }),
];
