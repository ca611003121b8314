import { type ApiRequest, type HeaderMap, isRecord, json, own, type Reply } from "../../world/index.ts";
import type { Complaint } from "./request.ts";
import { conform, type Filler, leastFor, SPARSE } from "./schema/conform.ts";
import { type Generator, isContinuation } from "./schema/generate.ts";
import { fieldKey } from "./schema/json-schema.ts";
import { isJsonType, type Media, mainMedia, type OperationDetail, responseFor } from "./spec.ts";

export type AnswerKind = "stateful" | "generated" | "handled" | "proxied";

export const marked = <T extends Reply>(reply: T, kind: AnswerKind): T => ({
  ...reply,
  headers: { ...reply.headers, "worldlet-answer": kind },
});

/** A parameter of the `Prefer` header, such as `code` in `Prefer: code=404`. */
export function preference({ headers }: ApiRequest, name: "code" | "example"): string | undefined {
  const [, quoted, bare] =
    new RegExp(`(?:^|[,;\\s])${name}=(?:"([^"]*)"|([^,;\\s]+))`, "i").exec(headers.prefer ?? "") ?? [];
  return quoted ?? bare;
}

export function requiredHeaders(generator: Generator, detail: OperationDetail, status: number): HeaderMap {
  const declared = Object.entries(responseFor(detail, status)?.headers ?? {}).filter(
    ([name]) => /^[\w-]+$/.test(name) && !name.startsWith("content-"),
  );
  return Object.fromEntries(declared.map(([name, schema]) => [name, String(generator.value(schema, name, SPARSE))]));
}

/** Sends a value in the representation that the spec declares for the status. */
export function replyWith(
  generator: Generator,
  detail: OperationDetail,
  status: number,
  makeBody: (media: Media) => unknown,
): Reply {
  const headers = requiredHeaders(generator, detail, status);
  const [type, media] = mainMedia(responseFor(detail, status)?.content) ?? [];
  if (type === undefined || !media || status === 204) return { status, headers, body: "" };
  const body = makeBody(media) ?? null;
  if (isJsonType(type)) return json(body, status, { ...headers, ...(!type.includes("*") && { "content-type": type }) });
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const concrete = type.includes("*") ? "application/octet-stream" : type;
  return {
    status,
    headers: { ...headers, "content-type": concrete },
    body: type === "text/event-stream" && typeof body !== "string" ? `data: ${text}\n\n` : text,
  };
}

/** An example's next page does not exist here. */
function withoutContinuations(generator: Generator, example: unknown, media: Media): unknown {
  const ended = (value: unknown, end: (field: unknown) => unknown, depth = 0): unknown =>
    isRecord(value) && depth < 3
      ? Object.fromEntries(
          Object.entries(value)
            .map(([name, field]) => [
              name,
              isContinuation(name) && !isRecord(field) ? end(field) : ended(field, end, depth + 1),
            ])
            .filter(([, field]) => field !== undefined),
        )
      : value;
  const candidates = [null, undefined].map((nothing) =>
    ended(example, (field) => (typeof field === "boolean" ? false : nothing)),
  );
  return candidates.find((candidate) => generator.validator.accepts(candidate, media.schema)) ?? example;
}

/** A valid example if there is one, or else a made-up value. Fields named in `echoes` take those values where they can. */
export function generatedBody(generator: Generator, media: Media, echoes: Record<string, unknown> = {}): unknown {
  const shape = generator.shapes.of(media.schema);
  const example = generator.usableExample(
    media.examples.map(([, value]) => value),
    shape,
  );
  const body = withoutContinuations(generator, example ?? generator.from(shape, "", 0), media);
  if (!isRecord(body)) return body;
  const byKey = new Map(Object.entries(echoes).map(([name, value]) => [fieldKey(name), value]));
  const fields = generator.shapes.fields(media.schema);
  const echoed = Object.entries(body).map(([name, value]) => {
    const echo = byKey.get(fieldKey(name));
    return [
      name,
      (echo === undefined ? undefined : conform(generator, echo, own(fields, name), undefined, 1)) ?? value,
    ];
  });
  return generator.validator.accepts(Object.fromEntries(echoed), media.schema) ? Object.fromEntries(echoed) : body;
}

/** An error in the API's own format, where the operation declares one, with our message in it. */
export function errorReply(
  generator: Generator,
  detail: OperationDetail | undefined,
  { status, message, param }: Complaint,
): Reply {
  const errors = Object.entries(detail?.responses ?? {}).filter(([code]) => /^[45]/.test(code));
  const declared = [detail && responseFor(detail, status), ...errors.map(([, response]) => response)];
  const [type, media] =
    declared.map((response) => mainMedia(response?.content)).find((found) => found && isJsonType(found[0])) ?? [];
  const plain = { error: { status, message, param }, message };
  if (!media) return json(plain, status);

  const known = {
    message,
    detail: message,
    description: message,
    errorDescription: message,
    errorMessage: message,
    title: message,
    param,
  };
  const numbers = { status, statusCode: status, errorCode: status, code: status };
  const least = leastFor(generator);
  const fill =
    (depth: number): Filler =>
    (name, schema, required) => {
      const types = generator.shapes.types(schema);
      const inner = (innerSchema = schema): unknown => conform(generator, facts, innerSchema, fill(depth + 1), 1);
      const choices = generator.shapes.of(schema).enum ?? [];
      const fitting = choices.find((choice) =>
        (status === 404 ? /not_?found|invalid_request/i : /invalid|bad_?request/i).test(String(choice)),
      );
      if (fitting !== undefined && status < 500) return fitting;
      if (!/^(err|errors?)$/.test(name) || depth > 1) return least(name, schema, required);
      const value = types.includes("object")
        ? inner()
        : types.includes("array")
          ? [inner(generator.shapes.of(schema).items) ?? message]
          : message;
      return generator.validator.accepts(value, schema) ? value : least(name, schema, required);
    };
  const facts = Object.fromEntries(Object.entries({ ...known, ...numbers }).filter(([, value]) => value !== undefined));
  const body =
    Object.keys(generator.shapes.fields(media.schema)).length === 0
      ? plain
      : conform(generator, facts, media.schema, fill(0));
  const valid = generator.validator.accepts(body, media.schema) ? body : generatedBody(generator, media);
  // The API's format may have no room for the reason.
  return json(valid, status, {
    "worldlet-error": message.slice(0, 300),
    ...(type && !type.includes("*") && { "content-type": type }),
  });
}
