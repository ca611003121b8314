import { z } from "zod";
import { type Context, type Operation, SELF } from "../../../world/index.ts";
import { invalid, notFound, taken } from "../api/errors.ts";
import { API, link } from "../api/links.ts";
import { listed } from "../api/lists.ts";
import { created, operation, type Target } from "../api/operation.ts";
import { noParams, pageParams, text } from "../api/params.ts";
import { findUser } from "../directory/users.ts";
import { revokeRefreshToken } from "../oidc/issuance.ts";
import { issuerUrl } from "../oidc/issuers.ts";
import {
  type App,
  accessTokens,
  apps,
  type Grant,
  grants,
  type RefreshToken,
  refreshTokens,
  stamped,
} from "../records.ts";
import { findApp } from "./app-credentials.ts";
import { findServer } from "./authorization-servers.ts";

/* The API shows the same grants and refresh tokens by app, by user and by authorization server. */

type Holding = Pick<Grant, "clientId" | "userId" | "serverId">;

/** Whose records a path means. A null `userId` means those that belong to no user. */
interface Holder {
  clientId?: string;
  userId?: string | null;
  serverId?: string;
}

/** `id` is the last in the path before any grant's or token's, and `root` the first. */
type Locate = (context: Context, id: string, root: string) => Holder;

export const findClient = (context: Context, id: string): App =>
  apps.find(context, "client", id) ?? notFound(id, "PublicClientApp");
const clientIdOf = (app: App): string => app.credentials.oauthClient?.client_id ?? app.id;

const ofApp: Locate = (context, id) => ({ clientId: clientIdOf(findApp(context, id)) });
const byAdmins: Locate = (context, id) => ({ ...ofApp(context, id, id), userId: null });
const ofUser: Locate = (context, id) => ({ userId: findUser(context, id).id });
const ofUserAndClient: Locate = (context, id, root) => ({
  userId: findUser(context, root).id,
  clientId: clientIdOf(findClient(context, id)),
});
const ofServerAndClient: Locate = (context, id, root) => ({
  serverId: findServer(context, root).id,
  clientId: clientIdOf(findClient(context, id)),
});

const indexOf = ({ clientId = "", userId }: Holder): ["user" | "client", string] =>
  userId ? ["user", userId] : ["client", clientId];

const heldBy =
  (holder: Holder) =>
  (record: Holding): boolean =>
    (holder.clientId ?? record.clientId) === record.clientId &&
    (holder.serverId ?? record.serverId) === record.serverId &&
    (holder.userId === undefined || holder.userId === (record.userId ?? null));

function linksOf(context: Context, { clientId }: Holding, self: string): object {
  const app = findClient(context, clientId);
  return {
    app: { href: `${API}/apps/${app.id}`, title: app.label },
    self: link(self, "GET", "DELETE"),
    client: { href: `${SELF}/oauth2/v1/clients/${clientId}`, title: app.label },
  };
}

function grantView(context: Context, grant: Grant): object {
  const { serverId, ...fields } = grant;
  const owner = grant.userId ? `users/${grant.userId}` : `apps/${findClient(context, grant.clientId).id}`;
  const _links = linksOf(context, grant, `${API}/${owner}/grants/${grant.id}`);
  return {
    ...fields,
    status: "ACTIVE",
    issuer: issuerUrl(serverId),
    source: grant.userId ? "END_USER" : "ADMIN",
    _links,
  };
}

function tokenView(context: Context, token: RefreshToken): object {
  const { id, created, lastUpdated, expiresAt, clientId, userId, scopes } = token;
  const _links = linksOf(context, token, `${API}/users/${userId}/clients/${clientId}/tokens/${id}`);
  return {
    id,
    status: "ACTIVE",
    created,
    lastUpdated,
    expiresAt,
    issuer: issuerUrl(token.serverId),
    clientId,
    userId,
    scopes,
    _links,
  };
}

function revokeTokens(context: Context, holder: Holder): void {
  const query = { where: indexOf(holder) };
  for (const token of refreshTokens.all(context, query).filter(heldBy(holder))) refreshTokens.delete(context, token.id);
  for (const token of accessTokens.all(context, query).filter(heldBy(holder))) accessTokens.delete(context, token.id);
}

function revokeGrant(context: Context, grant: Grant): void {
  grants.delete(context, grant.id);
  if (grant.userId) revokeTokens(context, { userId: grant.userId, clientId: grant.clientId, serverId: grant.serverId });
}

function tokenOperations(api: string, locate: Locate, [list, get, revokeOne, revokeAll]: string[]): Operation[] {
  const find = (context: Context, { id, parent, root }: Target): RefreshToken => {
    const [isHeld, token] = [heldBy(locate(context, parent, root)), refreshTokens.get(context, id)];
    return token && isHeld(token) ? token : notFound(`${parent}.${id}`, "OAuth2RefreshTokenTx");
  };
  return [
    operation(`${api}.${list}`, pageParams, (context, _, { id, root, request }) => {
      const holder = locate(context, id, root);
      const filter = (token: RefreshToken): boolean =>
        heldBy(holder)(token) && Date.parse(token.expiresAt) > context.now;
      return listed(context, request, refreshTokens, {
        where: indexOf(holder),
        usual: 20,
        filter,
        view: (token) => tokenView(context, token),
      });
    }),
    operation(`${api}.${get}`, noParams, (context, _, target) => tokenView(context, find(context, target))),
    operation(`${api}.${revokeOne}`, noParams, (context, _, target) =>
      revokeRefreshToken(context, find(context, target)),
    ),
    operation(`${api}.${revokeAll}`, noParams, (context, _, { id, root }) =>
      revokeTokens(context, locate(context, id, root)),
    ),
  ];
}

const listGrants = (name: string, locate: Locate): Operation =>
  operation(
    name,
    pageParams.extend({ scopeId: z.string().optional() }),
    (context, { scopeId }, { id, root, request }) => {
      const holder = locate(context, id, root);
      const filter = (grant: Grant): boolean => heldBy(holder)(grant) && (scopeId ?? grant.scopeId) === grant.scopeId;
      return listed(context, request, grants, {
        where: indexOf(holder),
        filter,
        view: (grant) => grantView(context, grant),
      });
    },
  );

const onGrant = (name: string, locate: Locate, run: (context: Context, grant: Grant) => unknown): Operation =>
  operation(name, noParams, (context, _, { id, parent, root }) => {
    const [isHeld, grant] = [heldBy(locate(context, parent, root)), grants.get(context, id)];
    return run(context, grant && isHeld(grant) ? grant : notFound(id, "OAuth2ScopeConsentGrant"));
  });

const revokeGrants = (name: string, locate: Locate): Operation =>
  operation(name, noParams, (context, _, { id, root }) => {
    const holder = locate(context, id, root);
    for (const grant of grants.all(context, { where: indexOf(holder) }).filter(heldBy(holder)))
      revokeGrant(context, grant);
  });

const clientsIn = (context: Context, holdings: Holding[]): object[] =>
  [...new Set(holdings.map(({ clientId }) => clientId))].map((client_id) => {
    const { label, settings } = findClient(context, client_id);
    return {
      client_id,
      client_name: label,
      client_uri: settings.oauthClient?.client_uri,
      logo_uri: settings.oauthClient?.logo_uri,
    };
  });

export const grantOperations: Operation[] = [
  operation(
    "applicationApi.grantConsentToScope",
    z.object({ issuer: text(), scopeId: text() }),
    (context, { scopeId }, { id }) => {
      const clientId = findApp(context, id).credentials.oauthClient?.client_id ?? notFound(id, "PublicClientApp");
      if (!/^okta\.[\w.]+$/.test(scopeId)) invalid("scopeId", "'scopeId' is invalid.");
      if (grants.all(context, { where: ["client", clientId] }).some((grant) => grant.scopeId === scopeId))
        taken("scopeId");
      const createdBy = { id: context.actor.id, type: context.actor.type };
      const grant = grants.put(context, { ...stamped(context, "oag"), serverId: "org", clientId, scopeId, createdBy });
      return created({ ...grantView(context, grant), _embedded: { scope: { id: scopeId } } });
    },
  ),
  listGrants("applicationApi.listScopeConsentGrants", byAdmins),
  onGrant("applicationApi.getScopeConsentGrant", byAdmins, grantView),
  onGrant("applicationApi.revokeScopeConsentGrant", byAdmins, revokeGrant),

  listGrants("userApi.listUserGrants", ofUser),
  listGrants("userApi.listGrantsForUserAndClient", ofUserAndClient),
  onGrant("userApi.getUserGrant", ofUser, grantView),
  onGrant("userApi.revokeUserGrant", ofUser, revokeGrant),
  revokeGrants("userApi.revokeUserGrants", ofUser),
  revokeGrants("userApi.revokeGrantsForUserAndClient", ofUserAndClient),

  ...tokenOperations("applicationApi", ofApp, [
    "listOAuth2TokensForApplication",
    "getOAuth2TokenForApplication",
    "revokeOAuth2TokenForApplication",
    "revokeOAuth2TokensForApplication",
  ]),
  ...tokenOperations("userApi", ofUserAndClient, [
    "listRefreshTokensForUserAndClient",
    "getRefreshTokenForUserAndClient",
    "revokeTokenForUserAndClient",
    "revokeTokensForUserAndClient",
  ]),
  ...tokenOperations("authorizationServerApi", ofServerAndClient, [
    "listRefreshTokensForAuthorizationServerAndClient",
    "getRefreshTokenForAuthorizationServerAndClient",
    "revokeRefreshTokenForAuthorizationServerAndClient",
    "revokeRefreshTokensForAuthorizationServerAndClient",
  ]),

  operation("userApi.listUserClients", noParams, (context, _, { id }) => {
    const query = { where: indexOf(ofUser(context, id, id)) };
    return clientsIn(context, [...grants.all(context, query), ...refreshTokens.all(context, query)]);
  }),
  operation("authorizationServerApi.listOAuth2ClientsForAuthorizationServer", noParams, (context, _, { id }) =>
    clientsIn(context, refreshTokens.all(context).filter(heldBy({ serverId: findServer(context, id).id }))),
  ),
];
