import { decodeForm, FormError, indexedToList } from "../api/form.ts";
import { decodeMultipart } from "../api/multipart.ts";
import { isCutShort, type JournalEntry } from "../calls/journal.ts";
import { REDACTED } from "../calls/redact.ts";
import { mapValues } from "../http/handles.ts";
import { mediaType } from "../http/messages.ts";
import { fromUtf8, utf8 } from "../util/bytes.ts";
import { fieldsOf, isRecord, parsedOrText } from "../util/json.ts";
import { mentions, textsIn } from "./conditions.ts";

type Request = JournalEntry["request"];
type Asked = Pick<JournalEntry, "operation" | "request">;
type Fields = Record<string, unknown>;

/** Decodes what can be, since one stray `%` must not hide the rest. */
export const percentDecoded = (text: string): string =>
  text.replace(/(%[0-9a-f]{2})+/gi, (escapes) => new URLSearchParams(`=${escapes}`).get("") ?? escapes);

function formOf(text: string): Fields {
  const withLists = (value: unknown): unknown => {
    const listed = indexedToList(value);
    return Array.isArray(listed) ? listed.map(withLists) : isRecord(listed) ? mapValues(listed, withLists) : listed;
  };
  try {
    return mapValues(decodeForm(text), withLists);
  } catch (error) {
    if (error instanceof FormError) return {};
    throw error;
  }
}

/** The fields of a multipart body, as a form. */
function partsOf({ headers, body }: Request): string {
  try {
    const parts = decodeMultipart({ headers, body: utf8(body) });
    return new URLSearchParams(parts.map(({ name, bytes }): [string, string] => [name, fromUtf8(bytes)])).toString();
  } catch (error) {
    if (error instanceof FormError) return body;
    throw error;
  }
}

/** A request's parameters in its query and in its body. Most providers take either, and differ on which wins. */
export function paramsOf(request: Request): [inQuery: Fields, inBody: Fields] {
  const json = parsedOrText(request.body);
  const form = (): Fields =>
    formOf(mediaType(request.headers).startsWith("multipart/") ? partsOf(request) : request.body);
  return [
    formOf(request.query),
    typeof json === "string" ? form() : Array.isArray(json) ? { ...json } : fieldsOf(json),
  ];
}

/**
 * Whether the journal lacks some of a call's parameters, because its body was long, was labelled as a file, or had a
 * text that looked like a secret. A caller can bring each about, so a check must assume the worst of such a call.
 */
export function hidesParams({ operation, request }: Asked): boolean {
  if (operation === "git.push") return false;
  if (isCutShort(request.body) || /^\[\d+ bytes\]$/.test(request.body)) return true;
  const isPartlyRedacted = (text: string): boolean => text !== REDACTED && text.includes(REDACTED);
  return request.body.includes(REDACTED) && textsIn(paramsOf(request)).some(isPartlyRedacted);
}

/** A form holds only text: this reads its numbers, booleans and embedded JSON as what they stand for. */
export function typed(value: unknown): unknown {
  if (typeof value === "string") return parsedOrText(value);
  return Array.isArray(value) ? value.map(typed) : isRecord(value) ? mapValues(value, typed) : value;
}

const namesIn = (value: unknown): string[] =>
  typeof value === "object" && value ? Object.entries(value).flatMap(([name, inner]) => [name, ...namesIn(inner)]) : [];

const ESCAPED: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** A GraphQL query, or JSON in a form, is a text with escaped texts inside it. */
const unescaped = (text: string): string =>
  text
    .replace(/\\u([0-9a-f]{4})|\\u\{0*([0-9a-f]{1,5})\}|\\(.)/g, (_, short?: string, long?: string, character = "") =>
      character ? (ESCAPED[character] ?? character) : String.fromCodePoint(Number.parseInt(short ?? long ?? "", 16)),
    )
    .toLowerCase();

const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** Tells what the caller asked for from what the provider worked out. */
export interface Sent {
  value(name: string, value: unknown): boolean;
  /** Whether the request has this word anywhere, in a name or in a value. */
  word(word: string): boolean;
  /** Whether a parameter sets this field, as `labelIds` and `removedLabelIds` set `labelIds`. */
  parameter(field: string): boolean;
}

const ANYTHING: Sent = { value: () => true, word: () => true, parameter: () => true };

function readFrom(request: Request): Sent {
  const params = paramsOf(request);
  const written = textsIn([percentDecoded(request.path), params]);
  const values = [...written, ...written.filter((text) => text.includes("\\")).map(unescaped)];
  const names = textsIn(params.flatMap((some) => namesIn(typed(some))));
  const { query } = params[1];
  const graphqlArguments = (typeof query === "string" && query.match(/\b\w+(?=[\s,]*:)/g)) || [];
  const fields = [...names, ...graphqlArguments].map((name) => plainName(name).replace(/^(added|removed)/, ""));
  const word = (wanted: string): boolean => mentions([...names, ...values], wanted.toLowerCase());
  return {
    // A number or a flag can be in a request by chance, so its name must be there too.
    value: (name, value) => mentions(values, String(value).toLowerCase()) && (typeof value === "string" || word(name)),
    word,
    parameter: (field) => fields.includes(plainName(field)),
  };
}

const sentByOneOf = (calls: () => Sent[]): Sent => ({
  value: (name, value) => calls().some((sent) => sent.value(name, value)),
  word: (word) => calls().some((sent) => sent.word(word)),
  parameter: (field) => calls().some((sent) => sent.parameter(field)),
});

export const sentByAny = (calls: Sent[]): Sent => sentByOneOf(() => calls);

/** Reads the request only when asked, since most never are. */
export function sentIn({ operation, request }: Asked): Sent {
  let read: Sent[] | undefined;
  return sentByOneOf(() => {
    read ??= [hidesParams({ operation, request }) ? ANYTHING : readFrom(request)];
    return read;
  });
}
