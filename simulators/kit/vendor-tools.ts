import { z } from "zod";
import {
  type HeaderMap,
  isRecord,
  type ToolApi,
  ToolError,
  Unsupported,
  type VendorTool,
  valueAt,
} from "../../world/index.ts";

export type Fields = Record<string, unknown>;

export type DeclareTool = <Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (api: ToolApi, input: z.output<z.ZodObject<Shape>>) => Promise<unknown>,
) => VendorTool;

/** Declares the tools of a provider's own MCP server, which either drops or refuses an argument that it does not know. */
export function vendorTools(unknownArguments: "drop" | "refuse"): { reading: DeclareTool; writing: DeclareTool } {
  const declare =
    (readOnly: boolean): DeclareTool =>
    (name, description, shape, run) => {
      const schema = z.object(shape);
      const input = unknownArguments === "drop" ? schema : schema.strict();
      return { name, description, readOnly, input, run: (api, given) => run(api, schema.parse(given)) };
    };
  return { reading: declare(true), writing: declare(false) };
}

/** Tools that an agent is offered as it is in production, and that only say that they are not simulated. */
export const notSimulated = (descriptions: Record<string, string>, shape: z.ZodRawShape = {}): VendorTool[] =>
  Object.entries(descriptions).map(([name, description]) => ({
    name,
    description: `${description} Not simulated.`,
    readOnly: /(^|_)(get|list|read|search|extract)_/.test(name),
    input: z.looseObject(shape),
    run: () => Promise.reject(new Unsupported(`the tool ${name}`)),
  }));

/** Ends a tool that was given any of these arguments, before it writes anything. */
export function refuseArguments(given: Fields): void {
  const [name] = Object.keys(filled(given));
  if (name) throw new Unsupported(`the argument ${name}`);
}

export function mistake(message: string): never {
  throw new ToolError(message);
}

export const required = <T>(name: string, value: T | undefined): T =>
  value ?? mistake(`missing required parameter: ${name}`);

/** A template for routes, in which a value stays one segment of the path. */
export const route = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  String.raw(parts, ...values.map((value) => encodeURIComponent(String(value).toWellFormed())));

export const textAt = (value: unknown, path: string): string => String(valueAt(value, path) ?? "");

export function listAt(value: unknown, path?: string): unknown[] {
  const found = path === undefined ? value : valueAt(value, path);
  return Array.isArray(found) ? found : [];
}

/** The fields that a list of names, with spaces between them, asks for. `as:from.path` renames one. */
export const pick = (value: unknown, names: string): Fields =>
  Object.fromEntries(
    names.split(" ").map((field) => {
      const [name = "", path = name] = field.split(":");
      return [name, valueAt(value, path)];
    }),
  );

const isEmpty = (value: unknown): boolean =>
  !value || (Array.isArray(value) ? value.length === 0 : isRecord(value) && Object.keys(value).length === 0);

/** Without the fields that are null, false, zero or empty. */
export const filled = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));

export const headersNamed = (given: HeaderMap, ...names: string[]): HeaderMap =>
  Object.fromEntries(Object.entries(given).filter(([name]) => names.includes(name)));

export async function graphql(api: ToolApi, query: string, variables: Fields = {}): Promise<unknown> {
  const answer = await api.call("POST /graphql", { query, variables });
  const errors = listAt(answer, "errors").map((error) => textAt(error, "message"));
  return errors.length > 0 ? mistake(errors.join("; ")) : valueAt(answer, "data");
}
