import { z } from "zod";
import {
  type ApiCall,
  type ApiRequest,
  type Context,
  defineApi,
  derive,
  draw,
  type FormObject,
  type HeaderMap,
  json,
  type Operation,
} from "../../../world/index.ts";
import type { EventType } from "../webhooks.ts";
import { authenticate, versionOf } from "./auth.ts";
import type { StripeContext } from "./context.ts";
import { invalid, missingParam, StripeError } from "./errors.ts";
import { type Changes, revise } from "./events.ts";
import { idempotency } from "./idempotency.ts";
import { checkParams, formOf } from "./input.ts";
import { list, text } from "./params.ts";
import { type Expansions, expansionsOf, present, presentError, visibleTo } from "./present.ts";
import { checkPublishableParams } from "./publishable.ts";
import { type ApiObject, findById, type Resource } from "./resource.ts";
import { refuseRetiredParams } from "./retired-params.ts";

type Call = ApiCall<object, FormObject>;

const expandParam = z.strictObject({ expand: list(text).optional() });

function expansionsIn(context: Context, { name, input }: Call): Expansions {
  const { expand } = input();
  return expansionsOf(expand ? checkParams(context, name, expandParam, { expand }).expand : []);
}

/** Events name the request that caused them, so a write's id must not depend on how many reads came before it. */
function requestIdOf(context: Context, { method }: ApiRequest): string {
  return `req_${(method === "GET" ? derive(context, `read/${context.callNumber}`) : draw(context, "req")).text(14)}`;
}

function checkClientSecret(context: Context, id: string, secret: unknown): void {
  if (secret === undefined) missingParam("client_secret");
  const intent = findById(context, id);
  if (intent && "client_secret" in intent && intent.client_secret !== secret) {
    invalid("The client_secret provided does not match the client_secret associated with the intent.", {
      param: "client_secret",
    });
  }
}

/** An SDK that is given an empty id sends the list's path with a slash after it. */
function refuseEmptyId({ method, path }: ApiRequest): void {
  if (!path.endsWith("/")) return;
  throw new StripeError(404, {
    message: `Unrecognized request URL (${method}: ${path}). If you are trying to list objects, remove the trailing slash. If you are trying to retrieve an object, make sure you passed a valid (non-empty) identifier in your code.`,
  });
}

export const { operation } = defineApi<StripeContext, object, FormObject>({
  authenticate: (context, { name, request }) => ({
    ...context,
    ...authenticate(context, request, name),
    version: versionOf(context, request),
    versionNamed: "stripe-version" in request.headers,
    request: { id: requestIdOf(context, request), idempotency_key: request.headers["idempotency-key"] ?? null },
  }),
  idempotency,
  decode: (_, { request }) => formOf(request),
  unknownParams: "refuse",
  commonParams: expandParam.shape,
  validate(context, call, schema) {
    refuseEmptyId(call.request);
    const { expand: _, ...form } = call.input();
    const { id } = call.request.pathParams;
    if (id && (context.publishable || (form.client_secret && /Intents\./.test(call.name)))) {
      checkClientSecret(context, id, form.client_secret);
      delete form.client_secret;
    }
    if (context.publishable) checkPublishableParams(call.name, form, id ? findById(context, id) : undefined);
    refuseRetiredParams(context, call.name, form);
    const params = checkParams(context, call.name, schema, form);
    // A bad `expand` is refused before anything runs.
    expansionsIn(context, call);
    return params;
  },
  render: (context, call, { body }) => json(visibleTo(context, present(context, body, expansionsIn(context, call)))),
  renderError: (context, _, refusal) => presentError(context, refusal),
  finish(context, { request }, reply) {
    const key = request.headers["idempotency-key"];
    const headers: HeaderMap = { ...reply.headers, "request-id": context.request?.id ?? requestIdOf(context, request) };
    if (context.version) headers["stripe-version"] = context.version;
    if (context.partition) headers["stripe-account"] = context.partition;
    if (key && key.length <= 255) headers["idempotency-key"] = key;
    return { ...reply, headers };
  },
});

export function retrieveOperation<T extends ApiObject, Index extends string>(
  name: string,
  route: `GET /${string}/{id}`,
  resource: Resource<T, Index>,
): Operation {
  return operation(name, route, {}, (context, _, { id }) => resource.need(context, id));
}

/** Declares an update whose parameters are all fields of the record, and which has no other effect than its events. */
export function updateOperation<T extends ApiObject, Index extends string>(
  name: string,
  route: `POST /${string}/{id}`,
  resource: Resource<T, Index>,
  params: z.ZodType<NoInfer<Changes<T>>>,
  ...events: EventType[]
): Operation {
  return operation(name, route, { params }, (context, changes, { id }) =>
    revise(context, resource, resource.need(context, id), changes, ...events),
  );
}
