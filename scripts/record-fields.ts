import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Project, ts } from "ts-morph";
import { jsonLines, specFile } from "../fidelity/contract/contract.ts";
import { createWorld } from "../node/in-process.ts";
import { packageFile } from "../node/package-files.ts";
import { builtInServices } from "../simulators/index.ts";
import type { RecordFields } from "../world/services/service.ts";
import { isRecord } from "../world/util/json.ts";

/* Writes specs/<service>/record-fields.json from the types of the simulators' collections, and from the company's records, since a type may leave out fields that no code reads. With --check, only compares. */

const DEPTH = 5;
const ANYTHING = -1;

const project = new Project({
  compilerOptions: ts.convertCompilerOptionsFromJson(
    { strict: true, types: [], target: "es2022", module: "nodenext", allowImportingTsExtensions: true, noEmit: true },
    ".",
  ).options,
});
project.addSourceFilesAtPaths(packageFile("simulators", "**", "*.ts"));
const checker = project.getTypeChecker().compilerObject;

/** The record type of a collection, or of the one that a helper's result holds. */
function recordTypeIn(type: ts.Type, mayHold = true): ts.Type | undefined {
  const reader = type.getProperty("positionOf") && type.getProperty("require");
  if (reader) return checker.getTypeOfSymbol(reader).getCallSignatures()[0]?.getReturnType();
  if (!mayHold) return undefined;
  return type.getProperties().flatMap((property) => recordTypeIn(checker.getTypeOfSymbol(property), false) ?? [])[0];
}

/** A collection is declared by a call that is given its name, alone or as an option. */
function recordTypes(service: string, names: string[]): Map<string, ts.Type> {
  const types = new Map<string, ts.Type>();
  let unnamed: ts.Type | undefined;
  const visit = (node: ts.Node): void => {
    const isDeclaration = ts.isCallExpression(node) && node.expression.getText() === "schema.collection";
    if (isDeclaration && !node.arguments.some(ts.isStringLiteral))
      unnamed = recordTypeIn(checker.getTypeAtLocation(node));
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
      const given = [...(node.arguments ?? [])].flatMap((argument): ts.Node[] =>
        ts.isObjectLiteralExpression(argument)
          ? argument.properties.filter(ts.isPropertyAssignment).map(({ initializer }) => initializer)
          : [argument],
      );
      const name = given.filter(ts.isStringLiteral).find(({ text }) => names.includes(text) && !types.has(text))?.text;
      const type = name && recordTypeIn(checker.getTypeAtLocation(node));
      if (name && type) types.set(name, type);
    }
    ts.forEachChild(node, visit);
  };
  for (const file of project.getSourceFiles(packageFile("simulators", service, "**", "*.ts"))) visit(file.compilerNode);
  // Collections that are declared in a loop share one type.
  for (const name of names) if (unnamed && !types.has(name)) types.set(name, unnamed);
  return types;
}

function fieldsOf(types: Map<string, ts.Type>, records: Map<ts.Type, unknown[]>): RecordFields {
  const places = new Map<string, number>();
  const shapeOf = (alternatives: ts.Type[], values: unknown[], depth: number): number => {
    const members = alternatives.flatMap((type) => (type.isUnion() ? type.types : [type]));
    if (
      depth > DEPTH ||
      members.some(({ flags }) => flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive))
    )
      return ANYTHING;
    const canBeId = members.some(({ flags }) => flags & ts.TypeFlags.String);
    const fields = new Map<string, ts.Type[]>();
    const add = (name: string, type: ts.Type | undefined): void =>
      void (type && fields.set(name, [...(fields.get(name) ?? []), type]));
    for (const member of members) {
      const parts = member.isIntersection() ? member.types : [member];
      // What an answer can expand is stored as its id.
      if (!parts.every(({ flags }) => flags & ts.TypeFlags.Object) || (canBeId && member.getProperty("object")))
        continue;
      if (checker.isArrayLikeType(member)) {
        add("[]", member.getNumberIndexType());
        continue;
      }
      const properties = member.getProperties();
      if (properties.length === 0 && !member.getStringIndexType()) return ANYTHING;
      add("*", member.getStringIndexType());
      for (const property of properties)
        if (depth > 0 || !property.name.startsWith("_")) add(property.name, checker.getTypeOfSymbol(property));
    }
    const objects = values.filter(isRecord);
    const seen = fields.has("*") ? [] : objects.flatMap(Object.keys);
    const shape = [...new Set([...fields.keys(), ...seen])].sort().map((name) => {
      const inner = name === "[]" ? values.filter(Array.isArray).flat() : objects.map((object) => object[name]);
      const declared = fields.get(name);
      return [name, declared ? shapeOf(declared, inner, depth + (name === "[]" ? 0.5 : 1)) : ANYTHING];
    });
    const text = JSON.stringify(Object.fromEntries(shape));
    if (!places.has(text)) places.set(text, places.size);
    return places.get(text) ?? ANYTHING;
  };
  const collections = Object.fromEntries(
    [...types]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, type]) => [name, shapeOf([type], records.get(type) ?? [], 0)]),
  );
  return { collections, shapes: Array.from(places.keys(), (text) => JSON.parse(text)) };
}

const company = await createWorld({ seed: 1, clock: { mode: "manual" } });
for (const { name, load } of builtInServices) {
  const names = [...(await load()).schema.collections.values()]
    .filter(({ kind }) => kind !== "private")
    .map((one) => one.name);
  const types = recordTypes(name, names);
  const missing = names.filter((collection) => !types.has(collection));
  if (missing.length > 0) throw new Error(`No type was found for these collections of ${name}: ${missing.join(", ")}`);
  const records = new Map<ts.Type, unknown[]>();
  for (const [collection, type] of types)
    records.set(type, [...(records.get(type) ?? []), ...(await company.records(name, collection))]);
  const { collections, shapes } = fieldsOf(types, records);
  const text = `{"collections":${JSON.stringify(collections)},\n"shapes":${jsonLines(shapes)}}\n`;
  const file = specFile(name, "record-fields.json");
  mkdirSync(dirname(file), { recursive: true });
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (readFileSync(file, "utf8") !== text) throw new Error(`${file} is out of date. Run: npm run record-fields`);
}
