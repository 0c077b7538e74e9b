import type { BinaryOperator, Expression, For, TemplateFor, TemplatePart } from "../syntax/ast.ts";
import { isIdentifier } from "../syntax/scanner.ts";
import { escapeQuoted } from "./text.ts";

const LEVELS: Record<BinaryOperator, number> = {
  ...{ "||": 1, "&&": 2, "==": 3, "!=": 3, "<": 4, "<=": 4, ">": 4, ">=": 4 },
  ...{ "+": 5, "-": 5, "*": 6, "/": 6, "%": 6 },
};
const UNARY = 7;
/** A step after one of these would be read as a part of it, or `fmt` would put a space before it. */
const CLOSED = 8;
const TERM = 9;

/** Without the parentheses and the `"${...}"` around it, which change nothing. */
export function unwrap(node: Expression): Expression {
  if (node.kind === "parentheses") return unwrap(node.expression);
  const [only] = node.kind === "template" && node.passthrough ? node.parts : [];
  return only?.kind === "interpolation" ? unwrap(only.expression) : node;
}

function level(node: Expression): number {
  if (node.kind === "conditional") return 0;
  if (node.kind === "binary") return LEVELS[node.operator];
  if (node.kind === "unary") return UNARY;
  return ["number", "string", "template", "splat"].includes(node.kind) ? CLOSED : TERM;
}

function operand(node: Expression, minimum: number): string {
  return level(unwrap(node)) < minimum ? `(${inline(node)})` : inline(node);
}

/** The expression on one line, with only the parentheses that it needs. */
export function inline(written: Expression): string {
  const node = unwrap(written);
  switch (node.kind) {
    case "string":
      return `"${escapeQuoted(node.value, true)}"`;
    case "number":
      return node.text;
    case "bool":
      return String(node.value);
    case "null":
      return "null";
    case "identifier":
      return node.name;
    case "template": {
      // On its own, an interpolation would give its value unconverted.
      const parts = node.parts.filter((part) => part.kind !== "text" || part.value !== "");
      const alone = parts.length === 1 && parts[0]!.kind === "interpolation";
      return `"${templateParts(parts, true)}${alone ? '${""}' : ""}"`;
    }
    case "tuple":
      return `[${node.items.map(({ value }, i) => (i === 0 ? notKeyword(inline(value)) : inline(value))).join(", ")}]`;
    case "object":
      if (node.items.length === 0) return "{}";
      return `{ ${node.items.map(({ key, value }) => `${objectKey(key)} = ${inline(value)}`).join(", ")} }`;
    case "attribute":
      return `${operand(node.object, TERM)}.${node.name}`;
    case "index": {
      // `fmt` deletes a key that is a bare `true`, `false` or `null`.
      const key = inline(node.key).replace(/^(true|false|null)$/, "($1)");
      return `${operand(node.collection, TERM)}[${key}]`;
    }
    case "splat":
      return `${operand(node.source, TERM)}[*]${inline(node.each)}`;
    case "splatItem":
      return "";
    case "call":
      return `${node.name}(${expanded(node.args.map(inline).join(", "), node.expandFinal)})`;
    case "unary":
      return node.operator + operand(node.operand, CLOSED);
    case "binary": {
      const own = LEVELS[node.operator];
      return `${operand(node.left, own)} ${node.operator} ${operand(node.right, own + 1)}`;
    }
    case "conditional":
      return `${operand(node.condition, 1)} ? ${operand(node.whenTrue, 1)} : ${inline(node.whenFalse)}`;
    case "for":
      return forExpression(node, inline(node.value));
    case "parentheses":
      return inline(node.expression);
  }
}

/** First in its brackets, the name `for` would start a loop. */
export const notKeyword = (text: string): string => (/^for(?![\p{ID_Continue}-])/u.test(text) ? `(${text})` : text);

const expanded = (text: string, expand: boolean): string => (expand ? `${text}...` : text);

/** `fmt` takes a minus in these places for a subtraction, and spaces it so. */
const signed = (text: string): string => (text.startsWith("-") ? `(${text})` : text);

/** `fmt` takes a keyword before a bracket for a call or an index. */
function keyword(word: "in" | "if", node: Expression): string {
  const text = signed(inline(node));
  return word + ((word === "in" ? /^\(/ : /^[([]/).test(text) ? "" : " ") + text;
}

function forHead({ keyName, valueName, collection }: For | TemplateFor): string {
  return `for ${keyName === undefined ? "" : `${keyName}, `}${valueName} ${keyword("in", collection)}`;
}

export function forExpression(node: For, value: string): string {
  const result = node.key ? `${inline(node.key)} => ${expanded(signed(value), node.group)}` : value;
  const text = `${forHead(node)} : ${result}${node.condition ? ` ${keyword("if", node.condition)}` : ""}`;
  return node.key ? `{ ${text} }` : `[${text}]`;
}

export function objectKey(written: Expression): string {
  const key = unwrap(written);
  if (key.kind === "string") return isIdentifier(key.value) && key.value !== "for" ? key.value : inline(key);
  return key.kind === "template" || key.kind === "number" ? inline(key) : `(${inline(key)})`;
}

export function sequence(sign: "$" | "%", content: string): string {
  const text = signed(content);
  return `${sign}{${text.startsWith("{") ? " " : ""}${text}${text.endsWith("}") ? " " : ""}}`;
}

function templateParts(parts: readonly TemplatePart[], outermost: boolean): string {
  const print = (part: TemplatePart, index: number): string => {
    switch (part.kind) {
      case "text":
        return escapeQuoted(part.value, outermost && index === parts.length - 1);
      case "interpolation":
        return sequence("$", inline(part.expression));
      case "if": {
        const otherwise = part.whenFalse.length > 0 ? `%{else}${templateParts(part.whenFalse, false)}` : "";
        return `${sequence("%", keyword("if", part.condition))}${templateParts(part.whenTrue, false)}${otherwise}%{endif}`;
      }
      case "for":
        return `${sequence("%", forHead(part))}${templateParts(part.body, false)}%{endfor}`;
    }
  };
  return parts.map(print).join("");
}
