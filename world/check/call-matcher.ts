import type { JournalEntry } from "../calls/journal.ts";
import { requireRoute, servicesNamed } from "../faults/reachable.ts";
import { refuseField } from "../http/problem.ts";
import { inputSchemaOf } from "../services/input-schema.ts";
import type { Service } from "../services/service.ts";
import type { Session } from "../sessions/session.ts";
import { fieldsOf, parsedOrText } from "../util/json.ts";
import { globMatches, unknownName } from "../util/names.ts";
import type { CallMatcher, Where } from "./assertions.ts";
import { mismatches, requireSoundPatterns } from "./conditions.ts";
import { hidesParams, paramsOf, percentDecoded, typed } from "./requests.ts";

const PLAIN_FIELDS = [
  ...["id", "at", "operation", "answer"],
  ...["request", "request.method", "request.path", "request.query", "request.body"],
  ...["response", "response.status", "response.body"],
];
const NESTED_FIELDS = ["request.headers", "response.headers", "fault", "faults", "changes", "unsupported"];
const PARAMETER = /(^|\|)request\.(?:body|query)\./g;
const ANSWER_FIELD = /(^|\|)response\.body\./g;

/** One request can be spelt in many ways, so a matcher is tried on it as it was sent and as it was understood. */
function* spellingsOf(
  entry: JournalEntry,
  where: Where,
): Generator<JournalEntry & { params?: unknown; json?: unknown }> {
  const paths = Object.keys(where).join();
  const { request } = entry;
  const [inQuery, inBody] = /params\./.test(paths) ? paramsOf(request) : [];
  const params = { ...inQuery, ...inBody };
  const json = /json\./.test(paths) ? parsedOrText(entry.response.body) : undefined;
  yield { ...entry, params, json };
  const body = /request\.body/.test(paths) ? parsedOrText(request.body) : request.body;
  const decoded = {
    ...request,
    path: percentDecoded(request.path)
      .replace(/\/{2,}/g, "/")
      .replace(/(?<=.)\/$/, ""),
    query: percentDecoded(request.query.replaceAll("+", " ")),
    body: typeof body === "string" ? percentDecoded(body.replaceAll("+", " ")) : JSON.stringify(body),
  };
  yield { ...entry, request: decoded, params: typed(params), json };
  if (inQuery && request.query !== "")
    for (const read of [{ ...inBody, ...inQuery }, typed({ ...inBody, ...inQuery })])
      yield { ...entry, request: decoded, params: read, json };
  yield { ...entry, request: { ...decoded, path: decoded.path.toLowerCase() }, params, json };
}

/** With `forbidden`, a call whose parameters the journal lacks is taken to meet every condition on them. */
export function matcherFor(
  { service, operation, method, path, where: given }: CallMatcher,
  { forbidden = false } = {},
): (entry: JournalEntry) => boolean {
  const whole = Object.fromEntries(
    Object.entries(given).map(([paths, condition]) => [
      paths.replace(PARAMETER, "$1params.").replace(ANSWER_FIELD, "$1json."),
      condition,
    ]),
  );
  const besidesBody = Object.fromEntries(
    Object.entries(whole).filter(([paths]) => !/(^|\|)(params\.|request\.body)/.test(paths)),
  );
  return (entry) => {
    if ((service !== "*" && service !== entry.service) || (method ?? entry.request.method) !== entry.request.method)
      return false;
    const operations = [entry.operation ?? "", ...(entry.otherOperations ?? [])];
    if (operation !== undefined && !operations.some((name) => globMatches(operation, name))) return false;
    const where = forbidden && hidesParams(entry) ? besidesBody : whole;
    for (const spelling of spellingsOf(entry, where)) {
      if ((path === undefined || globMatches(path, spelling.request.path)) && mismatches(where, spelling).length === 0)
        return true;
    }
    return false;
  };
}

function parametersOf(services: Service[], { operation = "*", method }: CallMatcher): string[] {
  const operations = services
    .flatMap((service) => service.operations)
    .filter((one) => globMatches(operation, one.id) && (method ?? one.method) === one.method);
  return [...new Set(operations.flatMap((one) => Object.keys(fieldsOf(inputSchemaOf(one).properties))))];
}

/** `mayBeAbsent` is for an assertion that passes when no call matches, where a field that cannot be checked is refused. */
export async function requireSoundMatcher(
  session: Session,
  matcher: CallMatcher,
  field: string,
  mayBeAbsent: boolean,
): Promise<void> {
  const { service, operation, method, path, where } = matcher;
  const services = await servicesNamed(session, service, `${field}.service`);
  const refuse = (message: string): never => refuseField(`${field}.where`, message);
  requireRoute({ operation, method, path }, services, `${field}.`);
  for (const name of Object.keys(where).flatMap((paths) => paths.split("|"))) {
    const [, parameter] = /^request\.(?:body|query)\.([^.]*)/.exec(name) ?? [];
    if (parameter !== undefined) {
      const known = parametersOf(services, matcher);
      if (!known.includes(parameter)) refuse(unknownName("parameter", parameter, known));
    } else if (name.startsWith("response.body.")) {
      if (mayBeAbsent) refuse(`a misspelt ${name} would go unnoticed here. Use response.body with contains or matches`);
    } else if (!PLAIN_FIELDS.includes(name) && !NESTED_FIELDS.some((nested) => `${name}.`.startsWith(`${nested}.`))) {
      refuse(unknownName("field of a call", name, [...PLAIN_FIELDS, ...NESTED_FIELDS]));
    }
  }
  requireSoundPatterns(Object.values(where), `${field}.where`);
}
