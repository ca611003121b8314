import type { CreateTemplateResponseSuccess, GetTemplateResponseSuccess, TemplateVariable } from "resend";
import { z } from "zod";
import { type Context, draw, LimitExceeded, note, own, publicFields } from "../../../world/index.ts";
import { invalid, notFound } from "../api/errors.ts";
import { list, pageParams } from "../api/lists.ts";
import { operation } from "../api/operation.ts";
import { mailbox, mailboxList } from "../api/params.ts";
import { newRecord, type Template, type TemplateContent, templates, timestamp } from "../records.ts";

const RESERVED = ["FIRST_NAME", "LAST_NAME", "EMAIL", "RESEND_UNSUBSCRIBE_URL", "contact", "this"];
const MAX_MERGED_CHARS = 1024 * 1024;
const TAG = /\{\{\{ ?([\w.]{1,100}) ?(?:\|([^{}]{0,500}))?\}\}\}/g;

/** Fills in `{{{name}}}` and `{{{name|fallback}}}`. Triple braces mean that nothing is escaped. */
export function merge(text: string, lookUp: (name: string) => string | number | null | undefined): string {
  let length = text.length;
  return text.replace(TAG, (_, name: string, fallback = "") => {
    const value = String(lookUp(name) ?? "") || String(fallback);
    length += value.length;
    if (length > MAX_MERGED_CHARS)
      throw new LimitExceeded(`A message may have ${MAX_MERGED_CHARS} characters at most.`);
    return value;
  });
}

const variable = z
  .object({
    key: z
      .string()
      .regex(/^\w{1,50}$/)
      .refine((key) => !RESERVED.includes(key), "This variable name is reserved."),
    type: z.enum(["string", "number"]),
    fallback_value: z.union([z.string(), z.number()]).nullable().default(null),
  })
  .refine(
    ({ type, fallback_value }) => fallback_value === null || typeof fallback_value === type,
    "The fallback value must match the type.",
  );

const fields = z.object({
  name: z.string().min(1),
  html: z.string().min(1),
  alias: z.string().min(1).max(256).nullish(),
  from: mailbox.nullish(),
  subject: z.string().nullish(),
  reply_to: mailboxList.nullish(),
  text: z.string().nullish(),
  variables: z.array(variable).max(50).optional(),
});

function needTemplate(context: Context, idOrAlias: string): Template {
  return templates.get(context, idOrAlias) ?? templates.find(context, "alias", idOrAlias) ?? notFound("Template");
}

export function renderTemplate(
  context: Context,
  id: string,
  given: Record<string, string | number>,
): TemplateContent & { id: string } {
  const template = needTemplate(context, id);
  const content = template._published ?? invalid("The template must be published before it can be sent.");
  const values = new Map<string, string | number>();
  for (const { key, type, fallback_value } of content.variables ?? []) {
    const value = own(given, key) ?? fallback_value ?? invalid(`Variable "${key}" is missing a value.`);
    if (typeof value !== type) invalid(`Variable "${key}" must be a \`${type}\`.`);
    values.set(key, value);
  }
  const { html, text, subject } = content;
  const used = new Set(Array.from(`${subject} ${text} ${html}`.matchAll(TAG), ([, name = ""]) => name));
  const undeclared = [...used].filter((name) => !values.has(name));
  if (undeclared.length > 0)
    note(context, `The template does not declare ${undeclared.slice(0, 10).join(", ")}, so no value was filled in.`);
  const fill = (text: string): string => merge(text, (name) => values.get(name));
  return { ...content, id: template.id, html: fill(html), text: text && fill(text), subject: subject && fill(subject) };
}

const changes = fields.partial();

function checkDeclared({ html, variables }: Template): void {
  const known = [...RESERVED, ...(variables ?? []).map(({ key }) => key)];
  for (const [, name = ""] of html.matchAll(TAG)) {
    if (!known.includes(name.replace(/\..*/s, ""))) {
      invalid(`Variable '${name}' is used in the template but not defined in the variables list`);
    }
  }
}

function revise(
  context: Context,
  template: Template,
  { variables, ...params }: z.output<typeof changes>,
): CreateTemplateResponseSuccess {
  const holder = params.alias ? templates.find(context, "alias", params.alias) : undefined;
  if (holder && holder.id !== template.id) invalid("A template with this alias already exists.");
  const now = timestamp(context.now);
  const dated = variables?.map((entry): TemplateVariable => ({ ...entry, created_at: now, updated_at: now }));
  Object.assign(template, params, dated && { variables: dated }, { updated_at: now });
  checkDeclared(template);
  if (dated || Object.keys(params).some((name) => name !== "name" && name !== "alias")) {
    template.has_unpublished_versions = true;
    template.current_version_id = draw(context, "template_versions").uuid();
  }
  return { object: "template", id: templates.put(context, template).id };
}

function blank(context: Context): Template {
  return {
    ...newRecord(context, templates),
    name: "",
    html: "",
    alias: null,
    from: null,
    subject: null,
    reply_to: null,
    text: null,
    variables: [],
    status: "draft",
    published_at: null,
    updated_at: "",
    has_unpublished_versions: true,
    current_version_id: "",
    _published: null,
  };
}

function contentOf({ html, text, subject, from, reply_to, variables }: Template): TemplateContent {
  return { html, text, subject, from, reply_to, variables };
}

export const templateOperations = [
  operation("templates.create", "POST /templates", { params: fields, status: 201 }, (context, params) =>
    revise(context, blank(context), params),
  ),

  operation(
    "templates.get",
    "GET /templates/{id}",
    {},
    (context, _, { id }): GetTemplateResponseSuccess => ({
      object: "template",
      ...publicFields(needTemplate(context, id)),
    }),
  ),

  operation("templates.list", "GET /templates", { params: pageParams }, (context, params) =>
    list(
      context,
      templates,
      params,
      ({ id, name, status, alias, created_at, updated_at, published_at }) => ({
        id,
        name,
        status,
        alias,
        created_at,
        updated_at,
        published_at,
      }),
      { defaultLimit: 20 },
    ),
  ),

  operation("templates.update", "PATCH /templates/{id}", { params: changes }, (context, params, { id }) =>
    revise(context, needTemplate(context, id), params),
  ),

  operation("templates.publish", "POST /templates/{id}/publish", {}, (context, _, { id }) => {
    const template = needTemplate(context, id);
    const published = {
      published_at: timestamp(context.now),
      has_unpublished_versions: false,
      _published: contentOf(template),
    };
    return revise(context, { ...template, ...published, status: "published" }, {});
  }),

  operation("templates.duplicate", "POST /templates/{id}/duplicate", {}, (context, _, { id }) => {
    const original = needTemplate(context, id);
    return revise(
      context,
      { ...blank(context), ...contentOf(original) },
      { name: `${original.name} (Copy)`, html: original.html },
    );
  }),

  operation("templates.remove", "DELETE /templates/{id}", {}, (context, _, target) => {
    const { id } = needTemplate(context, target.id);
    templates.delete(context, id);
    return { object: "template", id, deleted: true };
  }),
];
