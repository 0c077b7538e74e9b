import type { Expression, Interpolation, Range, TemplateFor, TemplatePart } from "./ast.ts";
import { readExpression, readForHead } from "./parse-expression.ts";
import type { Scanner } from "./scanner.ts";

/** Outside quotes, a piece of text never runs past a line break: strip markers and the dedent work line by line. */
type Text = { kind: "text"; value: string; start: number; end: number };

type Piece =
  | Text
  | Interpolation
  | { kind: "if"; condition: Expression; range: Range }
  | Omit<TemplateFor, "body">
  | { kind: "else" | "endif" | "endfor"; range: Range };

const QUOTED_TEXT = /[^"\\$%\r\n]*/y;
const LINE_TEXT = /[^$%\n]*/y;
const NOT_SPACE = /\P{White_Space}|$/u;
const SPACE = /\p{White_Space}/u;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };

export function parseQuoted(s: Scanner): Expression {
  const start = s.pos++;
  const pieces: Piece[] = [];
  for (let strip = false; ; strip = readSequence(s, pieces)) {
    readText(s, pieces, true, strip);
    const char = s.text[s.pos];
    if (char === '"') break;
    if (char !== "$" && char !== "%") {
      s.fail('This string has no closing quote on its line. For a line break, write "\\n" or use a heredoc.', start);
    }
  }
  s.pos++;
  return assemble(s, pieces, s.range(start), false);
}

export function parseHeredoc(s: Scanner): Expression {
  const start = s.pos;
  const indented = s.text[start + 2] === "-";
  s.pos += indented ? 3 : 2;
  const marker = s.identifierAt(s.pos) ?? s.fail('Expected the name that will end the heredoc after "<<".');
  s.pos += marker.length;
  if (s.text[s.pos] === "\r") s.pos++;
  if (s.text[s.pos] !== "\n") s.fail("Nothing may follow the opening of a heredoc on its line, not even a space.");
  s.pos++;
  const pieces: Piece[] = [];
  for (;;) {
    if (s.pos >= s.text.length) s.fail(`This heredoc has no line "${marker}" to close it.`, start);
    const lineBreak = s.text.indexOf("\n", s.pos);
    const end = lineBreak < 0 ? s.text.length : lineBreak;
    if (trimEnd(trimStart(s.text.slice(s.pos, end))) === marker) {
      s.pos = end;
      break;
    }
    readLine(s, pieces);
  }
  if (indented) dedent(pieces);
  return assemble(s, pieces, s.range(start), true);
}

/** Reads the rest of the text as a template with no quotes around it. */
export function parseBare(s: Scanner): Expression {
  const start = s.pos;
  const pieces: Piece[] = [];
  while (s.pos < s.text.length) readLine(s, pieces);
  return assemble(s, pieces, s.range(start), true);
}

function readLine(s: Scanner, pieces: Piece[]): void {
  for (let strip = false; ; strip = readSequence(s, pieces)) {
    if (readText(s, pieces, false, strip) || s.pos >= s.text.length) return;
  }
}

/** Reads up to a sequence, a closing quote or the end of the line. True when it read a line break. */
function readText(s: Scanner, pieces: Piece[], quoted: boolean, strip: boolean): boolean {
  const { text } = s;
  const start = s.pos;
  const pattern = quoted ? QUOTED_TEXT : LINE_TEXT;
  let value = "";
  for (;;) {
    pattern.lastIndex = s.pos;
    pattern.test(text);
    value += text.slice(s.pos, pattern.lastIndex);
    s.pos = pattern.lastIndex;
    const char = text[s.pos];
    if (char === "\\") value += readEscape(s);
    else if ((char === "$" || char === "%") && text[s.pos + 1] !== "{") {
      const escaped = text[s.pos + 1] === char && text[s.pos + 2] === "{";
      value += escaped ? `${char}{` : char;
      s.pos += escaped ? 3 : 1;
    } else break;
  }
  const lineBreak = !quoted && text[s.pos] === "\n";
  if (lineBreak) value += text[s.pos++];
  if (s.pos > start) pieces.push({ kind: "text", value: strip ? trimStart(value) : value, start, end: s.pos });
  return lineBreak;
}

function readEscape(s: Scanner): string {
  const letter = s.text.charAt(s.pos + 1);
  const length = letter === "u" ? 4 : letter === "U" ? 8 : 0;
  const digits = s.text.slice(s.pos + 2, s.pos + 2 + length);
  let value = ESCAPES[letter];
  if (length > 0 && digits.length === length && /^[\da-f]+$/i.test(digits)) {
    const code = parseInt(digits, 16);
    if (code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)) value = String.fromCodePoint(code);
  }
  if (value === undefined) s.fail('This is not a valid escape sequence. For a backslash, write "\\\\".');
  s.pos += 2 + length;
  return value;
}

/** Reads `${...}` or `%{...}`. True when it ends with a strip marker. */
function readSequence(s: Scanner, pieces: Piece[]): boolean {
  const { multiline, pos: start } = s;
  s.pos += 2;
  if (s.text[s.pos] === "~") {
    s.pos++;
    const previous = pieces.at(-1);
    if (previous?.kind === "text") previous.value = trimEnd(previous.value);
  }
  s.multiline = true;
  const content = s.text[start] === "$" ? interpolation(s) : directive(s);
  const strip = s.take("~}");
  if (!strip && !s.take("}")) {
    s.expected(`"}" to close the template sequence (for the text "${s.text[start]}{", double its first character)`);
  }
  s.multiline = multiline;
  pieces.push({ ...content, range: s.range(start) });
  return strip;
}

function interpolation(s: Scanner) {
  return { kind: "interpolation", expression: readExpression(s) } as const;
}

function directive(s: Scanner) {
  if (s.takeKeyword("if")) return { kind: "if", condition: readExpression(s) } as const;
  if (s.takeKeyword("for")) return { kind: "for", ...readForHead(s) } as const;
  for (const kind of ["else", "endif", "endfor"] as const) if (s.takeKeyword(kind)) return { kind };
  return s.expected('if, else, endif, for or endfor after "%{" (for that text, write "%%{")');
}

function dedent(pieces: readonly Piece[]): void {
  const indented: Text[] = [];
  let margin = Infinity;
  let atLineStart = true;
  for (const piece of pieces) {
    if (piece.kind !== "text") {
      if (atLineStart) return;
      continue;
    }
    const endsLine = piece.value.endsWith("\n");
    const indent = piece.value.search(NOT_SPACE);
    if (atLineStart && !(endsLine && indent === piece.value.length)) {
      margin = Math.min(margin, indent);
      indented.push(piece);
    }
    atLineStart = endsLine;
  }
  for (const piece of indented) piece.value = piece.value.slice(margin);
}

/** Nests the directives and joins neighbouring texts. */
function assemble(s: Scanner, pieces: readonly Piece[], range: Range, heredoc: boolean): Expression {
  if (pieces.every((piece) => piece.kind === "text")) {
    return { kind: "string", value: joinTexts(pieces), heredoc, range };
  }
  let next = 0;
  const take = (kind: Piece["kind"]): boolean => pieces[next]?.kind === kind && ++next > 0;
  const close = (kind: Piece["kind"], opening: Range): Range => {
    if (!take(kind)) s.fail(`This directive has no "%{ ${kind} }" to close it.`, opening.start);
    return s.range(opening.start, (pieces[next - 1] as { range: Range }).range.end);
  };
  const sequence = (): TemplatePart[] => {
    const outer = s.enter();
    const parts: TemplatePart[] = [];
    for (let piece; (piece = pieces[next]);) {
      if (piece.kind === "text") {
        const first = next;
        while (take("text"));
        const texts = pieces.slice(first, next) as Text[];
        const value = joinTexts(texts);
        if (value) parts.push({ kind: "text", value, range: s.range(piece.start, texts.at(-1)!.end) });
      } else if (piece.kind === "interpolation") {
        next++;
        parts.push(piece);
      } else if (piece.kind === "if") {
        next++;
        const whenTrue = sequence();
        const whenFalse = take("else") ? sequence() : [];
        parts.push({ ...piece, whenTrue, whenFalse, range: close("endif", piece.range) });
      } else if (piece.kind === "for") {
        next++;
        parts.push({ ...piece, body: sequence(), range: close("endfor", piece.range) });
      } else break;
    }
    s.leave(outer);
    return parts;
  };
  const parts = sequence();
  const stray = pieces[next];
  if (stray && stray.kind !== "text") s.fail(`This "%{ ${stray.kind} }" belongs to no directive.`, stray.range.start);
  return { kind: "template", parts, heredoc, passthrough: pieces.length === 1, range };
}

function joinTexts(texts: readonly Text[]): string {
  let value = "";
  for (const text of texts) value += text.value;
  return value.normalize("NFC");
}

// Go's white space, which differs from that of JavaScript's own trim.
function trimStart(text: string): string {
  return text.slice(text.search(NOT_SPACE));
}

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && SPACE.test(text[end - 1]!)) end--;
  return text.slice(0, end);
}
