import { mapValues } from "../http/handles.ts";
import { authorization, type HeaderMap, mediaType } from "../http/messages.ts";
import { decodeSegment } from "../http/router.ts";

export const REDACTED = "[redacted]";

/** Where a provider takes credentials, besides the headers and the OAuth fields that are redacted for every service. */
export interface Secrets {
  /** In lower case. */
  headers?: readonly string[];
  /** Names in a query, a form, JSON, GraphQL or a multipart body, at any depth. `parent.name` counts only in that parent. */
  fields?: readonly string[];
  /** What a credential looks like in a query or a form, where its name is one that other values have too. */
  values?: RegExp;
}

const SECRET_HEADER = /authorization|cookie|api-?key|token|secret|signature|password|assertion/;
const SECRET_FIELDS = ["access_token", "refresh_token", "client_secret", "client_assertion", "password", "api_key"];
/** A secret this long is taken out wherever it is repeated. A shorter one could be an ordinary word. */
const DISTINCTIVE_LENGTH = 16;

/** Gives what to put in place of a field's value, which is still encoded. */
type Rewrite = (field: string, value: string) => string;

const escaped = (text: string): string => text.replace(/[^\w]/g, "\\$&");
const JSON_TEXT = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;

/** Each pattern has what leads up to the value, and then the value. They work on text that is cut short or malformed. */
function patternsOf(field: string, isMultipart: boolean): RegExp[] {
  const [name = "", parent] = field.split(".").reverse().map(escaped);
  const within = parent ? String.raw`"${parent}"\s*:\s*\{[^{}]*?` : "";
  const patterns = isMultipart
    ? [String.raw`(; *name="?${escaped(field)}"?\r\n(?:.+\r\n){0,9}\r\n)(.*)`]
    : [
        String.raw`(${within}"${name}"\s*:\s*")(${JSON_TEXT})`,
        // An argument in a GraphQL query, which is itself JSON text.
        String.raw`((?:\b|\\[nt])${escaped(field)}\s*:\s*\\")([^"\\]*(?:\\[^"][^"\\]*)*)`,
      ];
  return patterns.map((pattern) => new RegExp(pattern, "g"));
}

const mentions = (text: string, field: string): boolean => text.includes(field.slice(field.indexOf(".") + 1));
/** A name that has more than its brackets encoded. */
const ENCODED_NAME = /(?:^|&)[^=&]*%(?!5[bd])/i;

export function rewriteForm(form: string, fields: readonly string[], rewrite: Rewrite): string {
  if (form === "" || !(ENCODED_NAME.test(form) || fields.some((field) => mentions(form, field)))) return form;
  return form.replace(/(?<=^|&)([^&=]+)=([^&]+)/g, (pair, name: string, value: string) => {
    const path = `.${decodeSegment(name).replaceAll("[", ".").replaceAll("]", "")}`;
    const field = fields.find((candidate) => path.endsWith(`.${candidate}`));
    return field === undefined ? pair : `${name}=${rewrite(field, value)}`;
  });
}

/** Changes the values of the named fields and no other byte. Clients mislabel bodies, so JSON is told by its look. */
export function rewriteBody(headers: HeaderMap, body: string, fields: readonly string[], rewrite: Rewrite): string {
  const isMultipart = mediaType(headers).startsWith("multipart/");
  if (!isMultipart && !/^\s*[[{]/.test(body)) return rewriteForm(body, fields, rewrite);
  let text = body;
  for (const field of fields.filter((name) => mentions(body, name))) {
    for (const pattern of patternsOf(field, isMultipart)) {
      text = text.replace(pattern, (_, lead: string, value: string) => lead + (value && rewrite(field, value)));
    }
  }
  return text;
}

export const secretsOf = ({ secrets, keyHeader }: { secrets?: Secrets; keyHeader?: string }): Secrets | undefined =>
  keyHeader ? { ...secrets, headers: [keyHeader, ...(secrets?.headers ?? [])] } : secrets;

export const secretFields = (secrets: Secrets | undefined): readonly string[] =>
  secrets?.fields ? [...SECRET_FIELDS, ...secrets.fields] : SECRET_FIELDS;

interface Side {
  headers: HeaderMap;
  body: string;
}

/** Takes out secrets that were sent, where they come up again. */
function repeatsOf(
  sent: ReadonlySet<string>,
  fields: readonly string[],
): { inField: Rewrite; inText(text: string): string; inHeader(value: string): string } {
  const distinctive = [...sent].filter((secret) => secret.length >= DISTINCTIVE_LENGTH).slice(0, 20);
  const inField: Rewrite = (_, value) => (sent.has(value) ? REDACTED : value);
  const inText = (text: string): string => distinctive.reduce((rest, one) => rest.replaceAll(one, REDACTED), text);
  const inHeader = (value: string): string =>
    inText(value.replace(/(?<=\?)[^#>]+/g, (linked) => rewriteForm(linked, fields, inField)));
  return { inField, inText, inHeader };
}

/** Takes out the credentials that a request carried, from it and from an answer that repeats them. */
export function redact<Request extends Side & { query: string }, Response extends Side & { status: number }>(
  request: Request,
  response: Response,
  secrets: Secrets | undefined,
): { request: Request; response: Response } {
  const fields = secretFields(secrets);
  const sent = new Set<string>();
  const take: Rewrite = (_, value) => {
    sent.add(value).add(decodeSegment(value));
    return REDACTED;
  };
  const byLook = (form: string): string =>
    secrets?.values
      ? form.replace(/(?<==)[\w-]+(?=&|$)/g, (value) => (secrets.values?.test(value) ? take("", value) : value))
      : form;
  const query = request.query && byLook(rewriteForm(request.query, fields, take));
  const body = request.body && byLook(rewriteBody(request.headers, request.body, fields, take));
  const inFields = sent.size > 0;
  const headers = { ...request.headers };
  const secretHeaders = Object.keys(headers).filter(
    (name) => SECRET_HEADER.test(name) || secrets?.headers?.includes(name),
  );
  // An error may quote the key that it refuses. A success may list a key's id, which its caller needs.
  if (response.status >= 400) {
    const { credential = "", password = "" } = authorization(headers) ?? {};
    sent.add(credential).add(password);
    for (const name of secretHeaders) sent.add(String(headers[name]));
  }
  const kept = { request: { ...request, query, headers, body }, response };
  if (sent.size > 0) {
    const repeats = repeatsOf(sent, fields);
    const answer = inFields ? rewriteBody(response.headers, response.body, fields, repeats.inField) : response.body;
    kept.request.headers = mapValues(headers, repeats.inHeader);
    kept.response = {
      ...response,
      headers: mapValues(response.headers, repeats.inHeader),
      body: repeats.inText(answer),
    };
  }
  for (const name of secretHeaders) kept.request.headers[name] = REDACTED;
  if (response.headers["set-cookie"]) {
    kept.response = { ...kept.response, headers: { ...kept.response.headers, "set-cookie": REDACTED } };
  }
  return kept;
}
