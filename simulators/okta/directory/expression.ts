import { own, Unsupported, valueAt } from "../../../world/index.ts";
import { compare } from "../../kit/numbers.ts";
import { invalid } from "../api/errors.ts";
import { literalOf, SyntaxProblem, Tokens, wordsOf } from "../api/lexer.ts";
import { asText } from "../api/params.ts";
import type { Fields, Group } from "../records.ts";

/** What an expression in Okta's Expression Language may refer to. */
export interface Facts {
  variables: Fields;
  groups(): Group[];
}

export type Expression = (facts: Facts) => unknown;

const VARIABLE = /^(user|source|appuser|app|org|access)(\.|$)/;

const LONGEST_TEXT = 65_536;
const textOf = (value: unknown): string => asText(value).slice(0, LONGEST_TEXT);

const onText =
  (run: (text: string, other: string) => unknown) =>
  ([text, other]: unknown[]): unknown =>
    run(textOf(text), textOf(other));

const inGroup =
  (matches: (group: Group, wanted: string) => boolean) =>
  (wanted: unknown[], facts: Facts): boolean =>
    facts.groups().some((group) => wanted.some((value) => matches(group, textOf(value))));

const groupNames =
  (method: "startsWith" | "endsWith" | "includes") =>
  ([, pattern, limit]: unknown[], facts: Facts): string[] =>
    facts
      .groups()
      .map(({ profile }) => profile.name)
      .filter((name) => name.toLowerCase()[method](textOf(pattern).toLowerCase()))
      .slice(0, Number(limit));

const FUNCTIONS: Record<string, (values: unknown[], facts: Facts) => unknown> = {
  "String.toLowerCase": onText((text) => text.toLowerCase()),
  "String.toUpperCase": onText((text) => text.toUpperCase()),
  "String.len": onText((text) => text.length),
  "String.append": onText((text, other) => text + other),
  "String.stringContains": onText((text, other) => text.includes(other)),
  "String.startsWith": onText((text, other) => text.startsWith(other)),
  "String.substringBefore": onText((text, other) => text.split(other, 1)[0]),
  "String.substringAfter": onText((text, other) => text.split(other).slice(1).join(other)),
  "Arrays.contains": ([list, item]) => [list].flat().includes(item),
  "Arrays.size": ([list]) => [list ?? []].flat().length,
  "Arrays.isEmpty": ([list]) => [list ?? []].flat().length === 0,
  "Groups.startsWith": groupNames("startsWith"),
  "Groups.endsWith": groupNames("endsWith"),
  "Groups.contains": groupNames("includes"),
  isMemberOfGroup: inGroup((group, id) => group.id === id),
  isMemberOfAnyGroup: inGroup((group, id) => group.id === id),
  isMemberOfGroupName: inGroup((group, name) => group.profile.name === name),
  isMemberOfGroupNameStartsWith: inGroup((group, start) => group.profile.name.startsWith(start)),
  isMemberOfGroupNameContains: inGroup((group, part) => group.profile.name.includes(part)),
};

type Operator = (left: unknown, right: unknown) => unknown;

const ordered =
  (holds: (sign: number) => boolean): Operator =>
  (left, right) =>
    holds(compare(left, right));
const either: Operator = (left, right) => left === true || right === true;
const both: Operator = (left, right) => left === true && right === true;
const equal: Operator = (left, right) => left === right;
const unequal: Operator = (left, right) => left !== right;

/** From the loosest to the tightest. */
const OPERATORS: Record<string, Operator>[] = [
  { "?:": (left, right) => (left === null || left === "" ? right : left) },
  { or: either, "||": either },
  { and: both, "&&": both },
  {
    "==": equal,
    eq: equal,
    "!=": unequal,
    ne: unequal,
    "<": ordered((sign) => sign < 0),
    "<=": ordered((sign) => sign <= 0),
    ">": ordered((sign) => sign > 0),
    ">=": ordered((sign) => sign >= 0),
  },
  { "+": (a, b) => (typeof a === "number" && typeof b === "number" ? a + b : textOf(a) + textOf(b)) },
];

function call(tokens: Tokens, name: string): Expression {
  const run = own(FUNCTIONS, name);
  if (!run) throw new Unsupported(`the expression function ${name}`);
  const operands: Expression[] = [];
  while (!tokens.take(")")) {
    if (operands.length > 0) tokens.expect(",");
    operands.push(conditional(tokens));
  }
  return (facts) =>
    run(
      operands.map((operand) => operand(facts)),
      facts,
    );
}

function operand(tokens: Tokens): Expression {
  if (tokens.take("!", "not")) {
    const negated = tokens.nested(() => operand(tokens));
    return (facts) => negated(facts) !== true;
  }
  if (tokens.take("(")) {
    const inner = conditional(tokens);
    tokens.expect(")");
    return inner;
  }
  const word = tokens.next();
  const literal = word === "null" ? null : literalOf(word);
  if (literal !== undefined) return () => literal;
  if (tokens.take("(")) return call(tokens, word);
  if (!/^[a-z]\w*$/i.test(word) && !VARIABLE.test(word)) throw new SyntaxProblem(`Unexpected ${word}.`);
  return ({ variables }) => valueAt(variables, word) ?? null;
}

function binary(tokens: Tokens, level: number): Expression {
  const operators = OPERATORS[level];
  if (!operators) return operand(tokens);
  let result = binary(tokens, level + 1);
  for (;;) {
    const apply = own(operators, tokens.take(...Object.keys(operators)));
    if (!apply) return result;
    const [left, right] = [result, binary(tokens, level + 1)];
    result = (facts) => apply(left(facts), right(facts));
  }
}

function conditional(tokens: Tokens): Expression {
  return tokens.nested(() => {
    const condition = binary(tokens, 0);
    if (!tokens.take("?")) return condition;
    const whenTrue = conditional(tokens);
    tokens.expect(":");
    const whenFalse = conditional(tokens);
    return (facts) => (condition(facts) === true ? whenTrue : whenFalse)(facts);
  });
}

/** `field` is the parameter to blame if the source is not an expression. */
export function compile(source: string, field = "expression"): Expression {
  try {
    const tokens = new Tokens(source);
    return tokens.whole(() => conditional(tokens));
  } catch (error) {
    if (error instanceof SyntaxProblem) invalid(field, `The expression is invalid. ${error.message}`);
    throw error;
  }
}

/** The attributes of a user that an expression reads. */
export const userAttributesIn = (source: string): string[] =>
  wordsOf(source).flatMap((word) => /^user\.(?:profile\.)?(\w+)/.exec(word)?.[1] ?? []);

/** The words that stand for nothing. In a claim each is null, and a group rule is refused for one. */
export const bareNamesIn = (source: string): string[] =>
  wordsOf(source).filter(
    (word, at, words) =>
      /^[a-z]/i.test(word) &&
      words[at + 1] !== "(" &&
      !VARIABLE.test(word) &&
      !/^(true|false|null|and|or|not|eq|ne)$/i.test(word),
  );
