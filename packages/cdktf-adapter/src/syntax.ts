import { type Expression, printExpression } from "@iac-interop/hcl";
import { isIdentifier, noComments as comments, type Step } from "@iac-interop/hcl/internal";

const range = { file: "<cdktf>", line: 1, column: 1, start: 0, end: 0 };

export const text = (value: string): Expression => ({ kind: "string", value, heredoc: false, range });
export const bool = (value: boolean): Expression => ({ kind: "bool", value, range });
export const nothing: Expression = { kind: "null", range };

export function number(digits: string): Expression {
  if (!digits.startsWith("-")) return { kind: "number", text: digits, range };
  return { kind: "unary", operator: "-", operand: number(digits.slice(1)), range };
}

export function call(name: string, ...args: Expression[]): Expression {
  return { kind: "call", name, args, expandFinal: false, range };
}

export function tuple(values: readonly Expression[]): Expression {
  return { kind: "tuple", items: values.map((value) => ({ value, comments })), closingComments: [], range };
}

export function object(entries: readonly (readonly [Expression, Expression])[]): Expression {
  const items = entries.map(([key, value]) => ({ key, value, comments }));
  return { kind: "object", items, closingComments: [], range };
}

export function conditional(condition: Expression, whenTrue: Expression, whenFalse: Expression): Expression {
  return { kind: "conditional", condition, whenTrue, whenFalse, range };
}

export function index(collection: Expression, key: Expression): Expression {
  return { kind: "index", collection, key, range };
}

export function step(from: Expression, key: Step): Expression {
  if (typeof key === "number") return index(from, number(String(key)));
  return isIdentifier(key) ? { kind: "attribute", object: from, name: key, range } : index(from, text(key));
}

/** Text and expressions, joined into a string. */
export function template(pieces: readonly (string | Expression)[]): Expression {
  const parts: ({ kind: "text"; value: string } | { kind: "interpolation"; expression: Expression })[] = [];
  for (const piece of pieces) {
    const value = typeof piece === "string" ? piece : piece.kind === "string" ? piece.value : undefined;
    const last = parts.at(-1);
    if (value === undefined) parts.push({ kind: "interpolation", expression: piece as Expression });
    else if (last?.kind === "text") last.value += value;
    else parts.push({ kind: "text", value });
  }
  const [first = { kind: "text", value: "" }] = parts;
  if (parts.length < 2 && first.kind === "text") return text(first.value);
  const placed = parts.map((part) => ({ ...part, range }));
  return { kind: "template", parts: placed, heredoc: false, passthrough: false, range };
}

/** cdktf scans what a token gives, again and again, for `${`. Written with an escape, a literal one is not found. */
export function code(node: Expression): string {
  return printExpression(node).replaceAll("$${", "\\u0024{");
}

/**
 * Text that is itself in a JSON template, whatever a program joins to either end of it. After a carriage return with
 * no line feed, Terraform takes the rest of such a template for text.
 */
const isInert = (value: string): boolean => !/^\{|[$%]\{|[$%]$|\r(?!\n)|Map Token Value$/.test(value);

/** cdktf's stand-in for a member of a map of numbers, which it refuses to write. */
const RESERVED_NUMBER = 123456789;

/** The expression in JSON syntax. Data keeps its structure, so it can fill a block too. */
export function json(node: Expression): unknown {
  if (node.kind === "null") return null;
  if (node.kind === "bool" || (node.kind === "string" && isInert(node.value))) return node.value;
  if (node.kind === "tuple") return node.items.map(({ value }) => json(value));
  if (node.kind === "object") {
    const keys = node.items.map(({ key }) => (key.kind === "string" ? key.value : undefined));
    // cdktf's merging loses the first of these keys, and takes an object with the second for a construct.
    if (keys.every((key) => key !== undefined && key !== "__proto__" && key !== "_children")) {
      return Object.fromEntries(node.items.map(({ key, value }) => [json(key), json(value)]));
    }
  }
  const written = code(node);
  const isDouble = String(Number(written)) === written && Math.abs(Number(written)) < 1e21;
  return isDouble && Number(written) !== -RESERVED_NUMBER ? Number(written) : `\${${written}}`;
}
