import { type ApiRequest, type Context, certain, own, Refusal } from "../../world/index.ts";
import { errorReply } from "./api/errors.ts";
import type { Input } from "./api/request.ts";
import { placeholders } from "./compile/paths.ts";
import type { Fields, Records } from "./records.ts";
import type { Generator } from "./schema/generate.ts";
import type { CompiledSpec, OperationDetail, OperationEntry } from "./spec.ts";

/** One call to a spec's operation, with all that is needed to answer it. */
export interface Exchange {
  context: Context;
  request: ApiRequest;
  spec: CompiledSpec;
  entry: OperationEntry;
  detail: OperationDetail;
  input: Input;
  generator: Generator;
}

export function refuseWith({ generator, detail }: Exchange, status: number, message: string): never {
  throw new Refusal(errorReply(generator, detail, { status, message }));
}

export function requireRecord(exchange: Exchange, records: Records, id: string): Fields {
  return records.get(id) ?? refuseWith(exchange, 404, `There is no ${id} in ${records.plan.name}.`);
}

/** What a request gives for each of its path's placeholders, in their order. */
export const pathValuesOf = ({ entry, request }: Exchange): string[] =>
  placeholders(entry.path).map((name) => certain(own(request.pathParams, name.replace(/[{+]/g, "")), `{${name}}`));

export const pathValueAt = (values: string[], at: number): string => certain(values.at(at), `path value ${at}`);
