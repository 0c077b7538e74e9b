// Builders for syntax trees that are printed, and never parsed from a file.
import type { Type } from "@iac-interop/core-values";
import type { Attribute, Block, Body, Expression, Step } from "./ast.ts";
import { isIdentifier, noComments as comments } from "./scanner.ts";

/** The place of a node that stands in no file. */
export const range = { file: "<generated>", line: 1, column: 1, start: 0, end: 0 };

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

export function object(entries: readonly (readonly [string | Expression, Expression])[]): Expression {
  const items = entries.map(([key, value]) => ({ key: typeof key === "string" ? text(key) : key, value, comments }));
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

/** A null that keeps its type. */
export function typedNull(type: Type): Expression {
  if (type.kind === "dynamic") return nothing;
  if (["string", "number", "bool"].includes(type.kind)) return call(`to${type.kind}`, nothing);
  return asType(nothing, type);
}

/** Some value of a type. HCL has no other way to name one outside a variable. */
function example(type: Type): Expression {
  switch (type.kind) {
    case "list":
    case "set":
      return call(`to${type.kind}`, tuple([example(type.element)]));
    case "map":
      return call("tomap", object([[text("key"), example(type.element)]]));
    case "tuple":
      return tuple(type.elements.map(example));
    case "object":
      return object(Array.from(type.attributes, ([name, member]) => [text(name), example(member)] as const));
    default:
      return typedNull(type);
  }
}

/** Gives a null or an empty collection a type, which it takes from the other arm of a conditional. */
export const asType = (empty: Expression, type: Type): Expression => conditional(bool(true), empty, example(type));

export function attribute(name: string, value: Expression): Attribute {
  return { kind: "attribute", name, value, comments, range };
}

export const body = (items: Body["items"]): Body => ({ items, closingComments: [], range });

export function block(type: string, labels: readonly string[], items: Body["items"]): Block {
  return { kind: "block", type, labels, body: body(items), comments, range };
}

export const nameOf = (item: Attribute | Block): string => (item.kind === "attribute" ? item.name : item.type);

/** The block with these arguments set, and without those that are undefined. */
export function withArguments(old: Block, changes: Readonly<Record<string, Expression | undefined>>): Block {
  const kept = old.body.items.filter((item) => !Object.hasOwn(changes, nameOf(item)));
  const added = Object.entries(changes).flatMap(([name, value]) => (value ? [attribute(name, value)] : []));
  return { ...old, body: body([...kept, ...added]) };
}

/** The block's address, as an expression writes it. */
export const addressOf = ({ type, labels }: Block): string =>
  (type === "resource" ? labels : [type, ...labels]).join(".");
