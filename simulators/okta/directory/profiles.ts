import { z } from "zod";
import { type Context, isAbsoluteUrl, own } from "../../../world/index.ts";
import { BLANK, rejected } from "../api/errors.ts";
import { text } from "../api/params.ts";
import { ORG } from "../org.ts";
import { type Fields, type Stamped, schema } from "../records.ts";

const scalarType = z.enum(["string", "boolean", "number", "integer"]);
const choices = z.array(z.union([z.string(), z.number()])).optional();

export const attribute = z.looseObject({
  title: text(),
  type: z.enum([...scalarType.options, "array"]),
  required: z.boolean().optional(),
  format: z.string().optional(),
  pattern: z.string().optional(),
  minLength: z.int().optional(),
  maxLength: z.int().optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  enum: choices,
  items: z.looseObject({ type: scalarType, enum: choices }).optional(),
});

export type Attribute = z.output<typeof attribute>;
export type Attributes = Record<string, Attribute>;
export type ProfileKind = "user" | "group";

/** `base` holds only the base attributes that have been changed. */
export const schemas = schema.collection<Stamped & { base: Attributes; custom: Attributes }>("schemas");

const titleOf = (name: string): string =>
  name.replace(/[A-Z]/g, (c) => ` ${c.toLowerCase()}`).replace(/^./, (c) => c.toUpperCase());
const access = (action: string): Fields => ({ permissions: [{ principal: "SELF", action }] });
const [EDITABLE, HIDDEN] = [access("READ_WRITE"), access("HIDE")];

/** Where an optional attribute is more than text that its user may read. */
const DETAILS: Record<string, Fields> = {
  nickName: { title: "Nickname" },
  profileUrl: { title: "Profile Url", format: "uri" },
  mobilePhone: { maxLength: 100, ...EDITABLE },
  primaryPhone: { maxLength: 100, ...HIDDEN },
  streetAddress: HIDDEN,
  city: HIDDEN,
  state: HIDDEN,
  zipCode: HIDDEN,
  countryCode: { format: "country-code", ...HIDDEN },
  postalAddress: { title: "Postal Address", ...HIDDEN },
  preferredLanguage: { format: "language-code" },
  locale: { format: "locale" },
  timezone: { title: "Time zone", format: "timezone" },
  managerId: { title: "ManagerId" },
};

const plain = (name: string): [string, Attribute] => [name, { title: titleOf(name), type: "string", ...DETAILS[name] }];

const OPTIONAL = `middleName honorificPrefix honorificSuffix title displayName nickName profileUrl mobilePhone primaryPhone
  streetAddress city state zipCode countryCode postalAddress preferredLanguage locale timezone userType employeeNumber
  costCenter organization division department managerId manager`;

export const BASE: Record<ProfileKind, Attributes> = {
  user: {
    login: { title: "Username", type: "string", required: true, minLength: 5, maxLength: 100 },
    firstName: { title: "First name", type: "string", required: true, minLength: 1, maxLength: 50, ...EDITABLE },
    lastName: { title: "Last name", type: "string", required: true, minLength: 1, maxLength: 50, ...EDITABLE },
    email: { title: "Primary email", type: "string", required: true, format: "email", ...EDITABLE },
    secondEmail: { title: "Secondary email", type: "string", format: "email", ...EDITABLE },
    ...Object.fromEntries(OPTIONAL.split(/\s+/).map(plain)),
  },
  group: {
    name: { title: "Name", type: "string", required: true, maxLength: 255 },
    description: { title: "Description", type: "string", maxLength: 1024 },
  },
};

const isEmail = (value: string): boolean => value.length <= 100 && /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/.test(value);

const FORMATS: Record<string, (value: string) => boolean> = {
  email: isEmail,
  uri: isAbsoluteUrl,
  "country-code": (value) => /^[A-Z]{2}$/i.test(value),
  locale: (value) => /^[a-z]{2,3}([_-]\w{2,8})*$/i.test(value),
};

function problemWith(value: unknown, rules: Partial<Attribute>): string | undefined {
  const { type, minLength = 0, maxLength = 10_000, minimum = -Infinity, maximum = Infinity } = rules;
  const { items, enum: allowed, format } = rules;
  const fits =
    type === "array" ? Array.isArray(value) : type === "integer" ? Number.isInteger(value) : typeof value === type;
  if (!fits) return `Invalid value data type: it must be of type ${type}`;
  if (Array.isArray(value)) return items && value.map((item) => problemWith(item, items)).find(Boolean);
  if (allowed && !allowed.some((choice) => choice === value)) return "The value is not one of the allowed values";
  if (typeof value === "number" && (value < minimum || value > maximum)) return "The value is out of range";
  if (typeof value !== "string") return undefined;
  if (/[\u{10000}-\u{10FFFF}]/u.test(value)) return "The field cannot have characters that take four bytes in UTF-8";
  if (value.length < minLength) return `The field is too short: it needs ${minLength} characters`;
  if (value.length > maxLength) return `The field is too long: it may have ${maxLength} characters`;
  return own(FORMATS, format)?.(value) === false ? "Does not match required pattern" : undefined;
}

/** The default user type's schema is stored under `user`, and any other's under the type's id. */
export const storedSchema = (
  context: Context,
  kind: ProfileKind,
  typeId: string = ORG.userType,
): ReturnType<typeof schemas.require> => schemas.require(context, typeId === ORG.userType ? kind : typeId);

export function attributesOf(context: Context, kind: ProfileKind, typeId?: string): Attributes {
  const { base, custom } = storedSchema(context, kind, typeId);
  return { ...BASE[kind], ...base, ...custom };
}

/** Checks a whole profile against its schema, and gives it without the attributes that are empty. */
export function checkProfile(context: Context, kind: ProfileKind, given: Fields, typeId?: string): Fields {
  const attributes = attributesOf(context, kind, typeId);
  const profile = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null && value !== ""));
  const problemAt = (name: string): string | undefined => {
    const [rules, value] = [own(attributes, name), own(profile, name)];
    if (!rules) return `Property name '${name}' is not defined in profile`;
    if (value === undefined) return rules.required ? BLANK : undefined;
    const needsEmail = kind === "user" && name === "login" && !rules.pattern && !isEmail(String(value));
    if (needsEmail) return "Username must be in the form of an email address";
    return problemWith(value, name === "login" && rules.pattern ? { ...rules, minLength: 1 } : rules);
  };
  const failing = Object.keys({ ...attributes, ...profile }).filter(problemAt);
  if (failing[0] !== undefined)
    rejected(failing[0], ...failing.slice(0, 20).map((name) => `${name}: ${problemAt(name)}`));
  return profile;
}
