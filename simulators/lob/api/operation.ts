import { z } from "zod";
import {
  type ApiRequest,
  authorization,
  type Context,
  holderOf,
  noContent,
  type Operation,
} from "../../../world/index.ts";
import { splitRoute } from "../../kit/route.ts";
import { PARTITIONS } from "../records.ts";
import { answer, fail, INVALID_KEY, invalid } from "./errors.ts";
import { check, type Input, inputOf } from "./input.ts";

type Route = `${"GET" | "POST" | "PATCH" | "DELETE"} /${string}`;

const VERSIONS = ["2020-02-11", "2024-01-01"];
const PUBLISHABLE = /^\/v1\/(us_verifications|intl_verifications|us_autocompletions)$/;

/** `id` is the last one in the path, and `parent` the one before it. */
export interface Call extends Input {
  id: string;
  parent: string;
  request: ApiRequest;
}

/** Gives the context of the key's environment. */
function authenticate(context: Context, request: ApiRequest, path: string): Context {
  const given = authorization(request.headers);
  if (given?.scheme !== "basic" || !given.credential) {
    fail(401, "unauthorized", "Missing authentication. Send your API key as the user name of HTTP Basic.");
  }
  const [, mode, publishable] = /^(test|live)_(pub_)?\S+$/.exec(given.credential) ?? [];
  if (!mode || (context.strict && !holderOf(given.credential, "lob"))) fail(401, "invalid_api_key", INVALID_KEY);
  if (publishable && !PUBLISHABLE.test(path)) {
    fail(403, "publishable_key_not_allowed", "This operation needs a secret key, not a publishable one.");
  }
  return { ...context, partition: mode === "live" ? PARTITIONS.live : PARTITIONS.test };
}

/** Declares an operation under /v1. Lob refuses a parameter that it does not know. */
export function operation<Shape extends z.ZodRawShape>(
  name: string,
  route: Route,
  shape: Shape,
  run: (context: Context, params: z.output<z.ZodObject<Shape, z.core.$strict>>, call: Call) => unknown,
  status = 200,
): Operation {
  const { method, path: rest } = splitRoute(route);
  const path = `/v1${rest}`;
  const params = z.strictObject(shape);
  return {
    id: name,
    method,
    path,
    params,
    handle(anonymous, request) {
      const context = authenticate(anonymous, request, path);
      const version = request.headers["lob-version"];
      if (version && !VERSIONS.includes(version)) {
        invalid(`Lob-Version must be one of ${VERSIONS.join(", ")}`, "unsupported_lob_version");
      }
      const [id = "", parent = ""] = Object.values(request.pathParams).reverse();
      const input = inputOf(context, request);
      const body = run(context, check(params, input.fields), { ...input, id, parent, request });
      return status === 204 ? noContent() : answer(body, status);
    },
  };
}
