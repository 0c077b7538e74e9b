import type { BinaryOperator, Expression, For, ObjectItem, TupleItem } from "./ast.ts";
import { parseHeredoc, parseQuoted } from "./parse-template.ts";
import { gapLines, type Scanner } from "./scanner.ts";

const PRECEDENCE = new Map<string, number>(
  [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]].flatMap((operators, level) =>
    operators.map((operator) => [operator, level] as const),
  ),
);

// Greedy on purpose: Terraform reads `1.2.3` as one bad number, and so `x.1.0` as a bad index.
const NUMBER_LIKE = /\d(?:\.*(?:\d|[eE][+-]?\d))*/y;
const NUMBER = /^\d+(\.\d*)?([eE][+-]?\d+)?$/;

export function readExpression(s: Scanner): Expression {
  const outer = s.enter();
  let result = binary(s, 0);
  if (s.take("?")) {
    const whenTrue = readExpression(s);
    s.require(":", "and the false result of the conditional");
    const whenFalse = readExpression(s);
    result = { kind: "conditional", condition: result, whenTrue, whenFalse, range: s.range(result.range.start) };
  }
  s.leave(outer);
  return result;
}

/** Reads `k, v in collection`, after the keyword `for`. */
export function readForHead(s: Scanner): Pick<For, "keyName" | "valueName" | "collection"> {
  const first = s.identifier('a name after "for"');
  const second = s.take(",") ? s.identifier("a second name after the comma") : undefined;
  if (!s.takeKeyword("in")) s.expected('"in" after the names of the "for"');
  return { keyName: second && first, valueName: second ?? first, collection: readExpression(s) };
}

function binary(s: Scanner, minimum: number): Expression {
  let left = operand(s);
  for (;;) {
    const at = s.peek();
    const pair = s.text.slice(at, at + 2);
    const operator = (PRECEDENCE.has(pair) ? pair : pair.charAt(0)) as BinaryOperator;
    const level = PRECEDENCE.get(operator);
    if (level === undefined || level < minimum) return left;
    s.take(operator);
    const right = binary(s, level + 1);
    s.grow();
    left = { kind: "binary", operator, left, right, range: s.range(left.range.start) };
  }
}

function operand(s: Scanner): Expression {
  const outer = s.enter();
  const result = traversals(s, term(s));
  s.leave(outer);
  return result;
}

function traversals(s: Scanner, from: Expression): Expression {
  const { start } = from.range;
  for (let result = from; ; s.grow()) {
    if (takeDot(s)) {
      if (!s.take("*")) {
        result = dotStep(s, result);
        continue;
      }
      // This older splat takes only the dotted steps that follow it.
      let each: Expression = { kind: "splatItem", range: s.range(s.pos) };
      for (; takeDot(s); s.grow()) each = dotStep(s, each);
      result = { kind: "splat", source: result, each, range: s.range(start) };
    } else if (s.take("[")) {
      if (s.take("*")) {
        s.require("]", 'after "[*"');
        s.grow();
        const each = traversals(s, { kind: "splatItem", range: s.range(s.pos) });
        result = { kind: "splat", source: result, each, range: s.range(start) };
      } else {
        const key = bracketed(s, "]", "to close the index");
        result = { kind: "index", collection: result, key, range: s.range(start) };
      }
    } else return result;
  }
}

function takeDot(s: Scanner): boolean {
  const at = s.peek();
  return s.text[at] === "." && !s.text.startsWith("...", at) && s.take(".");
}

function dotStep(s: Scanner, from: Expression): Expression {
  const at = s.skip();
  const text = numberText(s);
  if (text === undefined) {
    const name = s.identifier('an attribute name after "."');
    return { kind: "attribute", object: from, name, range: s.range(from.range.start) };
  }
  if (text.includes(".")) s.fail("Dotted indexes cannot be chained. Write them in brackets: [1][0].", at);
  const key: Expression = { kind: "number", text, range: s.range(at) };
  return { kind: "index", collection: from, key, range: s.range(from.range.start) };
}

function numberText(s: Scanner): string | undefined {
  NUMBER_LIKE.lastIndex = s.pos;
  const text = NUMBER_LIKE.exec(s.text)?.[0];
  if (text === undefined) return undefined;
  if (!NUMBER.test(text)) s.fail("This is not a valid number. If it is text, put it in double quotes.");
  s.pos += text.length;
  return text;
}

function bracketed(s: Scanner, close: string, purpose: string): Expression {
  const { multiline } = s;
  s.multiline = true;
  const result = readExpression(s);
  s.require(close, purpose);
  s.multiline = multiline;
  return result;
}

function term(s: Scanner): Expression {
  const start = s.skip();
  const char = s.text[start];
  switch (char) {
    case '"':
      return parseQuoted(s);
    case "<":
      return s.text[start + 1] === "<" ? parseHeredoc(s) : s.expected("an expression");
    case "(": {
      s.pos++;
      const expression = bracketed(s, ")", "to close the parentheses");
      return { kind: "parentheses", expression, range: s.range(start) };
    }
    case "-":
    case "!":
      s.pos++;
      return { kind: "unary", operator: char, operand: operand(s), range: s.range(start) };
    case "[":
    case "{": {
      const { multiline } = s;
      s.pos++;
      s.multiline = true;
      const isFor = s.takeKeyword("for");
      const result = isFor ? forExpression(s, start) : char === "[" ? tuple(s, start) : object(s, start);
      s.multiline = multiline;
      return result;
    }
  }
  const text = numberText(s);
  if (text !== undefined) return { kind: "number", text, range: s.range(start) };
  let name = s.identifier("an expression");
  const next = s.peek();
  if (s.text[next] === "(" || s.text.startsWith("::", next)) {
    while (s.take("::")) name += `::${s.identifier('a function name after "::"')}`;
    return call(s, name, start);
  }
  const range = s.range(start);
  if (name === "true" || name === "false") return { kind: "bool", value: name === "true", range };
  return name === "null" ? { kind: "null", range } : { kind: "identifier", name, range };
}

function call(s: Scanner, name: string, start: number): Expression {
  s.require("(", "after the function's name");
  const { multiline } = s;
  s.multiline = true;
  const args: Expression[] = [];
  let expandFinal = false;
  while (s.peekChar() !== ")") {
    args.push(readExpression(s));
    expandFinal = s.take("...");
    if (expandFinal || !s.take(",")) break;
  }
  if (!s.take(")")) s.expected(expandFinal ? '")", as only the last argument can be expanded' : '"," or ")"');
  s.multiline = multiline;
  return { kind: "call", name, args, expandFinal, range: s.range(start) };
}

function tuple(s: Scanner, start: number): Expression {
  const items: TupleItem[] = [];
  for (;;) {
    const gap = s.gap();
    if (s.take("]")) return { kind: "tuple", items, closingComments: gapLines(gap), range: s.range(start) };
    const [value, comments] = s.item(gap, (trailing) => {
      const value = readExpression(s);
      s.trailingComments(trailing);
      if (s.take(",")) s.trailingComments(trailing);
      else if (s.peekChar() !== "]") s.expected('"," or "]"');
      return value;
    });
    items.push({ value, comments });
  }
}

function object(s: Scanner, start: number): Expression {
  const items: ObjectItem[] = [];
  s.multiline = false;
  for (;;) {
    const gap = s.gap();
    if (s.take("}")) return { kind: "object", items, closingComments: gapLines(gap), range: s.range(start) };
    if (s.pos >= s.text.length) s.fail('This "{" has no closing "}".', start);
    const [item, comments] = s.item(gap, (trailing) => {
      const key = objectKey(s);
      if (!s.take("=") && !s.take(":")) s.expected('"=" after the key');
      const value = readExpression(s);
      s.trailingComments(trailing);
      if (s.take(",")) s.trailingComments(trailing);
      else if (s.peekChar() !== "}" && !s.atLineEnd()) s.expected('",", "}" or a new line');
      return { key, value };
    });
    items.push({ key: item.key, value: item.value, comments });
  }
}

function objectKey(s: Scanner): Expression {
  const key = readExpression(s);
  if (key.kind !== "identifier" && key.kind !== "bool" && key.kind !== "null") return key;
  const { range } = key;
  return { kind: "string", value: s.text.slice(range.start, range.end).normalize("NFC"), heredoc: false, range };
}

function forExpression(s: Scanner, start: number): Expression {
  const isObject = s.text[start] === "{";
  const head = readForHead(s);
  s.require(":", 'after the collection of the "for"');
  const key = isObject ? readExpression(s) : undefined;
  if (isObject) s.require("=>", 'after the key of the "for"');
  const value = readExpression(s);
  const group = isObject && s.take("...");
  const condition = s.takeKeyword("if") ? readExpression(s) : undefined;
  s.require(isObject ? "}" : "]", 'to close the "for"');
  return { kind: "for", ...head, key, value, condition, group, range: s.range(start) };
}
