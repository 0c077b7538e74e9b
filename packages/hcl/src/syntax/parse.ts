import type { Attribute, Block, Body, Expression } from "./ast.ts";
import { readExpression } from "./parse-expression.ts";
import { parseBare, parseQuoted } from "./parse-template.ts";
import { gapLines, noComments, Scanner } from "./scanner.ts";

/** Parses one expression. Line breaks in it are white space. */
export function parseExpression(text: string, file = "<expression>"): Expression {
  const s = new Scanner(text, file);
  s.multiline = true;
  const expression = readExpression(s);
  if (s.peek() < text.length) s.expected("the end of the expression");
  return expression;
}

/** Parses a file of attributes and blocks: a configuration, variables, lock or CLI configuration file. */
export function parseBody(text: string, file = "<file>"): Body {
  const s = new Scanner(text, file);
  // Otherwise a comment on the first line would silently take in the whole file.
  if (!text.includes("\n") && /\r./.test(text))
    s.fail("The lines end in carriage returns alone. Save the file with LF or CRLF line ends.");
  return readBody(s, undefined);
}

/** Parses a template file. Gives a `template`, or a `string` when it has no interpolation or directive. */
export function parseTemplate(text: string, file = "<template>"): Expression {
  return parseBare(new Scanner(text, file));
}

/** Reads to the brace that closes the one at `open`, or else to the end of the text. */
function readBody(s: Scanner, open: number | undefined): Body {
  const start = open ?? s.pos;
  const items: (Attribute | Block)[] = [];
  const lines = new Map<string, number>();
  for (;;) {
    const gap = s.gap();
    const atEnd = s.pos >= s.text.length;
    if (atEnd && open !== undefined) s.fail('This block has no closing "}".', open);
    if (atEnd || (open !== undefined && s.take("}"))) {
      return { items, closingComments: gapLines(gap), range: s.range(start) };
    }
    const [item, comments] = s.item(gap, (trailing) => {
      const item = readItem(s);
      s.trailingComments(trailing);
      if (!s.atLineEnd()) s.expected(`a new line after the ${item.kind === "block" ? "block" : "argument"}`);
      return item;
    });
    if (item.kind === "attribute") {
      const earlier = lines.get(item.name);
      if (earlier) s.fail(`The argument "${item.name}" is already set on line ${earlier}.`, item.range.start);
      lines.set(item.name, item.range.line);
    }
    items.push({ ...item, comments });
  }
}

function readItem(s: Scanner): Attribute | Block {
  const start = s.pos;
  const name = s.identifier("the name of an argument or block");
  if (s.take("=")) return readAttribute(s, name, start);
  const labels: string[] = [];
  while (!s.take("{")) labels.push(readLabel(s, labels.length === 0));
  const outer = s.enter();
  const body = s.atLineEnd() ? readBody(s, s.pos - 1) : readOneLineBody(s);
  s.leave(outer);
  return { kind: "block", type: name, labels, body, comments: noComments, range: s.range(start) };
}

function readAttribute(s: Scanner, name: string, start: number): Attribute {
  return { kind: "attribute", name, value: readExpression(s), comments: noComments, range: s.range(start) };
}

function readLabel(s: Scanner, first: boolean): string {
  if (s.text[s.skip()] !== '"') return s.identifier(first ? '"=" or a block' : '"{" on the same line');
  const label = parseQuoted(s);
  return label.kind === "string" ? label.value : s.fail("A block label cannot hold a template.", label.range.start);
}

function readOneLineBody(s: Scanner): Body {
  const open = s.pos - 1;
  const items: Attribute[] = [];
  if (!s.take("}")) {
    const start = s.skip();
    const name = s.identifier('an argument or "}"');
    s.require("=", "(a block on one line holds one argument and no blocks)");
    items.push(readAttribute(s, name, start));
    s.require("}", "on the same line (a block on one line holds one argument)");
  }
  return { items, closingComments: [], range: s.range(open) };
}
