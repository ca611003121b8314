import type { Context, Operation } from "../../../world/index.ts";
import { derive, mapValues, own, unsupported, z } from "../../../world/index.ts";
import { invalid, notFound } from "../api/errors.ts";
import { API, link } from "../api/links.ts";
import { listOf } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { pageParams, text } from "../api/params.ts";
import type { Okta, Wire } from "../api/wire.ts";
import { attributesOf } from "../directory/profiles.ts";
import type { UserType } from "../directory/user-types.ts";
import { allUserTypes, schemaLink, typeLink } from "../directory/user-types.ts";
import { pairId, schema } from "../records.ts";
import { identityProviders } from "./identity-providers.ts";

/* Each identity provider maps its users' attributes to each user type. A mapping is stored once it has been changed. */

const rule = z.object({ expression: text(1024), pushStatus: z.enum(["PUSH", "DONT_PUSH"]) });

interface Mapping {
  id: string;
  source: { id: string; name: string };
  target: UserType;
  properties: Record<string, z.output<typeof rule>>;
}

const changed = schema.collection<Pick<Mapping, "id" | "properties">>("profile_mappings");

function usualRules(type: string): Mapping["properties"] {
  const copied = (...attributes: string[]): Record<string, string> =>
    Object.fromEntries(attributes.map((name) => [name, name]));
  const [from, attributes] =
    type === "SAML2"
      ? ["source", { ...copied("firstName", "lastName", "email", "mobilePhone"), login: "userName" }]
      : ["appuser", { ...copied("firstName", "lastName", "email", "displayName"), login: "email" }];
  return mapValues(attributes, (name) => ({ expression: `${from}.${name}`, pushStatus: "DONT_PUSH" }));
}

const mappingsOf = (context: Context): Mapping[] =>
  identityProviders.all(context).flatMap((source) =>
    allUserTypes(context).map((target) => {
      const id = `prm${derive(context, pairId(source.id, target.id)).text(17)}`;
      return { id, source, target, properties: changed.get(context, id)?.properties ?? usualRules(source.type) };
    }),
  );

const find = (context: Context, id: string): Mapping =>
  mappingsOf(context).find((mapping) => mapping.id === id) ?? notFound(id, "ProfileMapping");

const summaryOf = ({ id, source, target }: Mapping): Wire<Okta.ListProfileMappings> => ({
  id,
  source: {
    id: source.id,
    name: source.name,
    type: "appuser",
    _links: { self: link(`${API}/apps/${source.id}`), schema: link(`${API}/meta/schemas/apps/${source.id}/default`) },
  },
  target: {
    id: target.id,
    name: target.name,
    type: "user",
    _links: { self: typeLink(target.id), schema: schemaLink(target.id) },
  },
  _links: { self: link(`${API}/mappings/${id}`) },
});

const view = (mapping: Mapping): Wire<Okta.ProfileMapping> => ({
  ...summaryOf(mapping),
  properties: mapping.properties,
});

export const profileMappingOperations: Operation[] = [
  operation(
    "profileMappingApi.listProfileMappings",
    "GET /mappings",
    {
      params: pageParams.extend({ sourceId: z.string().optional(), targetId: z.string().optional() }),
      summary: "Lists the mappings from an identity provider to the user types",
    },
    (context, { sourceId, targetId }, { request }) => {
      if (!identityProviders.get(context, sourceId))
        unsupported(context, "profile mappings from anything but an identity provider");
      const found = mappingsOf(context).filter(
        ({ source, target }) => source.id === sourceId && (targetId ?? target.id) === target.id,
      );
      return listOf(request, found, summaryOf, 20);
    },
  ),
  operation(
    "profileMappingApi.getProfileMapping",
    "GET /mappings/{mappingId}",
    { summary: "Reads a mapping, with its expressions" },
    (context, _, { mappingId }) => view(find(context, mappingId)),
  ),
  operation(
    "profileMappingApi.updateProfileMapping",
    "POST /mappings/{mappingId}",
    {
      params: { properties: z.record(z.string(), rule.nullable()) },
      summary: "Sets a mapping's expressions, and removes those that are null",
    },
    (context, params, { mappingId }) => {
      const { properties, target } = find(context, mappingId);
      const attributes = attributesOf(context, "user", target.id);
      for (const [name, given] of Object.entries(params.properties)) {
        if (!own(attributes, name)) invalid(name, "It is not an attribute of the target's profile");
        if (given) properties[name] = given;
        else delete properties[name];
      }
      changed.put(context, { id: mappingId, properties });
      return view(find(context, mappingId));
    },
  ),
];
