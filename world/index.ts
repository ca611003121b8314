/** `worldlet/simulator`: all that a simulator may use of the kernel. */

export { z } from "zod";
export type {
  Api,
  ApiCall,
  Conventions,
  DeclareOperation,
  OperationOptions,
  ParamsOutput,
  ParamsSchema,
} from "./api/define-api.ts";
export { defineApi } from "./api/define-api.ts";
export type { FormObject, FormValue } from "./api/form.ts";
export { decodeForm, encodeForm, FormError, formFields, indexedToList, nestFields, splitForm } from "./api/form.ts";
export { hostedPage, type PageHandler } from "./api/hosted-page.ts";
export { Html, html, isWebUrl, page, problemPage } from "./api/html.ts";
export { idempotencyStore } from "./api/idempotency.ts";
export { jsonBody, jsonOr, queryOf } from "./api/input.ts";
export { type Listing, listing, type Ordered, orderedByKey } from "./api/listing.ts";
export { decodeMultipart, type Part } from "./api/multipart.ts";
export type { CursorFormat, PageOf, PageRequest } from "./api/pagers.ts";
export { opaqueCursors, pageByCursor, pageById, pageByNumber } from "./api/pagers.ts";
export { type ParamProblem, type ParamProblems, parseParams, problemsOf } from "./api/params.ts";
export { type Deferred, JSON_UTF8, type Result, respond, respondAfter, toReply } from "./api/respond.ts";
export { endpoint, type RouteText, type Target, targetOf } from "./api/route.ts";
export { plainWording } from "./api/wording.ts";
export { Sockets } from "./calls/sockets.ts";
export type { Context, CryptoPort, RsaKey, ZlibPort } from "./context.ts";
export { derive, draw, nextNumber, note, noteOperation, Unsupported, unsupported } from "./context.ts";
export { holderOf, issueCredential, mapValues, SELF } from "./http/handles.ts";
export type { ApiRequest, HeaderMap, Reply } from "./http/messages.ts";
export {
  authorization,
  bodyText,
  isAbsoluteUrl,
  json,
  mediaType,
  noContent,
  Refusal,
  redirect,
} from "./http/messages.ts";
export { refuse, refuseField } from "./http/problem.ts";
export { PAGE, type RealOrigins } from "./http/real-hosts.ts";
export { LimitExceeded } from "./limits.ts";
export type { Collection, Id, Page, Query, Selection } from "./records/collection.ts";
export { deleteFile, readFile, writeFile } from "./records/files.ts";
export type { Job } from "./records/jobs.ts";
export { type Public, publicFields } from "./records/private-fields.ts";
export { Schema } from "./records/schema.ts";
export { changeRecords, renameCollection, renameJob, type Upgrade } from "./records/upgrade-steps.ts";
export { defineSimulator, type SimulatorDefinition } from "./services/define-simulator.ts";
export * from "./services/mcp-support.ts";
export type * from "./services/service.ts";
export { action } from "./services/service.ts";
export { defineSettings, type Settings } from "./services/settings.ts";
export { concatenate, fromBase64, fromUtf8, sha256Hex, toBase64, toBase64Url, utf8, validUtf8 } from "./util/bytes.ts";
export { certain } from "./util/certain.ts";
export { canonicalJson, decodeStored, isRecord, JsonError, own, parseJson, sameJson, valueAt } from "./util/json.ts";
export { globMatches, nearestName, unknownName } from "./util/names.ts";
export { ALPHANUMERIC, DIGITS, HEX, Random, UPPER_ALPHANUMERIC } from "./util/random.ts";
export { DAY, HOUR, iso, MINUTE, SECOND, unixSeconds } from "./util/time.ts";
export { listEndpoints, registerEndpoint, removeEndpoint } from "./webhooks/endpoints.ts";
export { listeners, publish, sendTo } from "./webhooks/publish.ts";
