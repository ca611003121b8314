import type { z } from "zod";
import {
  type ApiCall,
  type ApiRequest,
  type Context,
  isRecord,
  jsonBody,
  own,
  parseParams,
} from "../../../world/index.ts";
import { fail, unparsable } from "./errors.ts";

function bodyOf(request: ApiRequest): Record<string, unknown> {
  const body = jsonBody(request, (reason) => unparsable(`The body is not valid JSON: ${reason}`));
  return isRecord(body) ? body : unparsable("The body must be a JSON object");
}

/** A repeated query parameter reads as a list with commas. An empty one, or a null, is left out. */
export function decode(_: Context, { request }: ApiCall): Record<string, unknown> {
  const search = new URLSearchParams(request.query);
  const query = [...search.keys()].map((name) => [name, search.getAll(name).join(",")]);
  return Object.fromEntries([
    ...query.filter(([, value]) => value !== ""),
    ...Object.entries(bodyOf(request)).filter(([, value]) => value !== null),
  ]);
}

/** The code for a fault in one of these fields, where it is not the usual one. */
export type FieldCodes = Record<string, string>;

export const check = (schema: z.ZodType, { request, input }: ApiCall, codes: FieldCodes = {}): unknown =>
  parseParams(schema, input(), ([{ field, path, missing, message, issue }]) => {
    const details = missing ? `${field} is required` : `${field}: ${message}`;
    if (!missing && issue.code === "invalid_type" && own(bodyOf(request), path[0]) !== undefined) unparsable(details);
    fail(400, own(codes, path.at(-1)) ?? (missing ? "missing_parameters" : "invalid_parameters"), details);
  });
