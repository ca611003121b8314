import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ts as Syntax } from "ts-morph";

export interface Field {
  /** As GraphQL writes it, such as `[String!]!`. */
  type: string;
  args: Map<string, string>;
}

export interface Definition {
  kind: "type" | "interface" | "input" | "enum" | "union" | "scalar";
  fields: Map<string, Field>;
  /** An enum's values, a union's types, or the interfaces that a type implements. */
  members: string[];
}

export type Definitions = Map<string, Definition>;

export const namedType = (type: string): string => type.replace(/[[\]!]/g, "");

const isInput = (member: Syntax.PropertySignature): boolean => member.getText().includes("InputMaybe<");
const folded = (name: string): string => name.replaceAll("_", "").toLowerCase();

/** The types that graphql-codegen wrote from Linear's schema, with their bodies still as syntax. */
async function parse(folder: string): Promise<readonly Syntax.Statement[]> {
  const { ts } = await import("ts-morph");
  const name = (await readdir(join(folder, "dist"))).find((file) => /^index-.+\.d\.mts$/.test(file));
  if (!name) throw new Error(`${folder} has no dist/index-*.d.mts, where the SDK declares Linear's schema.`);
  const text = await readFile(join(folder, "dist", name), "utf8");
  return ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true).statements;
}

/** The generator changes the case of acronyms. The SDK's own queries have the names that Linear uses. */
async function spellings(folder: string): Promise<Map<string, string>> {
  const code = await readFile(join(folder, "dist/index.mjs"), "utf8");
  const variables = code.matchAll(/\$\w{1,80}: \[?(\w{1,80})/g);
  return new Map(Array.from(variables, ([, name = ""]) => [folded(name), name]));
}

/** Turns the SDK's declarations back into the schema that they were generated from, as far as its roots reach. */
export async function readDefinitions(folder: string): Promise<Definitions> {
  const { ts } = await import("ts-morph");
  const spelt = await spellings(folder);
  const declared = new Map<string, Syntax.TypeAliasDeclaration | Syntax.EnumDeclaration>();
  for (const statement of await parse(folder)) {
    if (ts.isTypeAliasDeclaration(statement) || ts.isEnumDeclaration(statement)) {
      declared.set(statement.name.text, statement);
    }
  }
  const byFoldedName = new Map([...declared].map(([name, declaration]) => [folded(name), declaration]));
  const definitions: Definitions = new Map();

  const partsOf = (node: Syntax.Node | undefined): readonly Syntax.TypeNode[] =>
    node && ts.isTypeAliasDeclaration(node)
      ? ts.isIntersectionTypeNode(node.type)
        ? node.type.types
        : [node.type]
      : [];
  const propertiesOf = (node: Syntax.Node | undefined): Syntax.PropertySignature[] =>
    partsOf(node).flatMap((part) => (ts.isTypeLiteralNode(part) ? part.members.filter(ts.isPropertySignature) : []));
  const basesOf = (node: Syntax.Node): string[] =>
    partsOf(node).flatMap((part) => (ts.isTypeReferenceNode(part) ? [part.getText()] : []));

  function typeOf(node: Syntax.TypeNode | undefined, input: boolean): string {
    if (node && ts.isIndexedAccessTypeNode(node)) {
      const scalar = node.getText().split('"')[1] ?? "";
      if (!/^(ID|String|Boolean|Int|Float)$/.test(scalar)) {
        definitions.set(scalar, { kind: "scalar", fields: new Map(), members: [] });
      }
      return `${scalar}!`;
    }
    if (!node || !ts.isTypeReferenceNode(node)) throw new Error(`${node?.getText()} is no GraphQL type.`);
    const name = node.typeName.getText();
    if (name === "Array") return `[${typeOf(node.typeArguments?.[0], input)}]!`;
    if (name.endsWith("Maybe")) return typeOf(node.typeArguments?.[0], input).slice(0, -1);
    return `${define(name, input)}!`;
  }

  /** A default value is not declared, so what has one becomes nullable. */
  function memberType(member: Syntax.PropertySignature, input: boolean): string {
    const type = typeOf(member.type, input);
    return member.questionToken ? type.replace(/!$/, "") : type;
  }

  function define(declaredName: string, input: boolean): string {
    const declaration = declared.get(declaredName);
    if (!declaration) throw new Error(`The SDK does not declare ${declaredName}.`);
    const properties = propertiesOf(declaration);
    const typename = properties.find((member) => member.name.getText() === "__typename");
    const name = typename?.type?.getText().slice(1, -1) ?? spelt.get(folded(declaredName)) ?? declaredName;
    if (definitions.has(name)) return name;
    const kind = typename ? "type" : input || properties.some(isInput) ? "input" : "interface";
    const definition: Definition = { kind, fields: new Map(), members: [] };
    definitions.set(name, definition);
    if (ts.isEnumDeclaration(declaration)) {
      definition.kind = "enum";
      definition.members = declaration.members.map((member) => member.initializer?.getText().slice(1, -1) ?? "");
    } else if (properties.length === 0) {
      const variants = ts.isUnionTypeNode(declaration.type) ? declaration.type.types : [declaration.type];
      definition.kind = "union";
      definition.members = variants.map((variant) => define(variant.getText(), false));
    } else definition.members = basesOf(declaration).map((base) => define(base, false));

    for (const member of properties.filter((each) => each !== typename)) {
      const field = member.name.getText();
      const args = propertiesOf(byFoldedName.get(folded(`${declaredName}${field}Args`)));
      definition.fields.set(field, {
        type: memberType(member, input),
        args: new Map(args.map((arg) => [arg.name.getText(), memberType(arg, true)])),
      });
    }
    if (kind === "interface" && name !== "Node") {
      for (const [other, each] of declared) if (basesOf(each).includes(declaredName)) define(other, false);
    }
    return name;
  }

  define("Query", false);
  define("Mutation", false);
  return definitions;
}
