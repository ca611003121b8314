import { type AnyNode, type Program, parse, type Token, tokTypes } from "acorn";
import { ancestor, full } from "acorn-walk";
import { transform } from "sucrase";
import { messageOf } from "../../../world/util/json.ts";

export interface Transpiled {
  /** An ES module with the source's line numbers, or else why there is none. */
  code?: string;
  error?: string;
  /** Undefined if they cannot be told. */
  exports?: string[];
  warnings: string[];
}

const MUTATORS = /^(push|pop|shift|unshift|splice|set|add|delete|clear)$/;
const isFunction = ({ type }: AnyNode): boolean => /Function/.test(type);

function namesIn(pattern: AnyNode | null | undefined): string[] {
  if (pattern?.type === "Identifier") return [pattern.name];
  if (pattern?.type === "ObjectPattern")
    return pattern.properties.flatMap((part) => namesIn(part.type === "Property" ? part.value : part));
  if (pattern?.type === "ArrayPattern") return pattern.elements.flatMap(namesIn);
  if (pattern?.type === "AssignmentPattern") return namesIn(pattern.left);
  return pattern?.type === "RestElement" ? namesIn(pattern.argument) : [];
}

function declaredBy(node: AnyNode | null | undefined): string[] {
  if (node?.type === "VariableDeclaration") return node.declarations.flatMap(({ id }) => namesIn(id));
  if (node?.type === "ClassDeclaration" || node?.type === "FunctionDeclaration") return namesIn(node.id);
  return node?.type === "ExportNamedDeclaration" || node?.type === "ExportDefaultDeclaration"
    ? declaredBy(node.declaration)
    : [];
}

function exportsOf({ body }: Program): string[] | undefined {
  if (body.some(({ type }) => type === "ExportAllDeclaration")) return undefined;
  return body.flatMap((node) =>
    node.type === "ExportNamedDeclaration"
      ? [...declaredBy(node), ...node.specifiers.flatMap(({ exported }) => namesIn(exported))]
      : [],
  );
}

function mutatedName(node: AnyNode): string | undefined {
  const method = node.type === "CallExpression" && node.callee.type === "MemberExpression" ? node.callee : undefined;
  let target: AnyNode | undefined =
    node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" ? node.argument : undefined;
  if (method && MUTATORS.test(namesIn(method.property).join())) target = method.object;
  while (target?.type === "MemberExpression") target = target.object;
  return namesIn(target)[0];
}

/** A function's variable that a function it hands out goes on changing is out of the keeper's sight. */
function hiddenState(program: Program, file: string): string[] {
  const warnings = new Set<string>();
  const check = (node: AnyNode, _state: unknown, ancestors: AnyNode[]): void => {
    const name = mutatedName(node);
    const scope = ancestors.findLastIndex(
      (outer) => outer.type === "BlockStatement" && outer.body.flatMap(declaredBy).some((each) => each === name),
    );
    const inner = scope < 0 ? -1 : ancestors.findIndex((outer, at) => at > scope && isFunction(outer));
    if (inner >= 0 && /^(ReturnStatement|AssignmentExpression|Property)$/.test(ancestors[inner - 1]?.type ?? "")) {
      warnings.add(
        `${file}:${node.loc?.start.line}: ${name} lives in a closure, so it starts anew on each call. Keep it in a field or at the top of the file.`,
      );
    }
  };
  ancestor(program, { AssignmentExpression: check, UpdateExpression: check, CallExpression: check });
  return [...warnings];
}

/**
 * Makes private fields ordinary ones, which the keeper can read. It also has each loop note its line, which QuickJS
 * does not know when it is stopped at a jump.
 */
function instrumented(file: string, code: string, program: Program, tokens: Token[]): string {
  const edits: [start: number, end: number, text: string][] = [];
  const tests = new Set<number>();
  full(program, (node) => {
    if (node.type === "BinaryExpression" && node.left.type === "PrivateIdentifier") tests.add(node.left.start);
    if (!/^(For|While|DoWhile)/.test(node.type) || !("body" in node) || !node.body || Array.isArray(node.body)) return;
    const { start, end } = node.body;
    edits.push([start, start, `{ __loop = ${JSON.stringify(`${file}:${node.loc?.start.line}`)}; `], [end, end, " }"]);
  });
  for (const { start, end } of tokens.filter(({ type }) => type === tokTypes.privateId)) {
    const name = `__private_${code.slice(start + 1, end)}`;
    edits.push([start, end, tests.has(start) ? JSON.stringify(name) : name]);
  }
  edits.sort(([a], [b]) => a - b);
  return (
    edits.map(([start, , text], at) => code.slice(edits[at - 1]?.[1] ?? 0, start) + text).join("") +
    code.slice(edits.at(-1)?.[1] ?? 0)
  );
}

const stripTypes = (source: string): string =>
  transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;

export function syntaxError(file: string, error: unknown): string {
  const [, reason = messageOf(error), line = 1] = /^(.*) \((\d+):\d+\)$/s.exec(messageOf(error)) ?? [];
  return `${file}:${line}: SyntaxError: ${reason}`;
}

/** Strips types, and shows the keeper the file's top-level variables. */
export function transpile(file: string, source: string): Transpiled {
  try {
    const stripped = stripTypes(source.replace(/^\uFEFF/, "").replace(/^#!.*/, ""));
    const tokens: Token[] = [];
    const program = parse(stripped, { ecmaVersion: "latest", sourceType: "module", locations: true, onToken: tokens });
    const accessors = [...new Set(program.body.flatMap(declaredBy))].map(
      (name) => `get ${name}() { return ${name}; }, set ${name}(__value) { try { ${name} = __value; } catch {} }`,
    );
    const label = JSON.stringify(file);
    return {
      code: `__worldlet.enter(${label}); ${instrumented(file, stripped, program, tokens)}\n;__worldlet.keep(${label}, { ${accessors.join(", ")} });`,
      exports: exportsOf(program),
      warnings: hiddenState(program, file),
    };
  } catch (error) {
    return { error: syntaxError(file, error), warnings: [] };
  }
}

/** Makes a REPL line's declarations global, so that they last until the next line. */
export function transpileLine(source: string): string {
  // As in a browser's console, a line in braces is an object.
  const stripped = stripTypes(/^\s*\{[^;]*\}\s*$/.test(source) ? `(${source})` : source);
  const { body } = parse(stripped, { ecmaVersion: "latest", allowAwaitOutsideFunction: true });
  return body.reduceRight(
    (text, node) =>
      node.type === "VariableDeclaration"
        ? `${text.slice(0, node.start)}var${text.slice(node.start + node.kind.length)}`
        : text,
    stripped,
  );
}
