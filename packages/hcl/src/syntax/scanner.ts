import type { Comments, Range } from "./ast.ts";
import { HclError } from "./error.ts";
import { limits } from "../limits.ts";

const IDENTIFIER = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const NO_LINES: readonly never[] = Object.freeze([]);

export function isIdentifier(text: string): boolean {
  IDENTIFIER.lastIndex = 0;
  return IDENTIFIER.exec(text)?.[0] === text;
}

/** The comments and blank lines between two items. */
export type Gap = Omit<Comments, "trailing">;

export const noComments: Comments = { detached: NO_LINES, leading: NO_LINES, trailing: NO_LINES, blankBefore: false };

/** Every comment in a gap, with an empty line between paragraphs. */
export function gapLines({ detached, leading }: Gap): readonly string[] {
  return [...detached, ...(leading.length > 0 ? [leading] : [])].flatMap((lines, i) => (i ? ["", ...lines] : lines));
}

/**
 * A position in a text. There is no token list, because what a character means depends on where the parser is.
 * `pos` rests at the end of the last thing read, so that comments after an expression are left for its item.
 */
export class Scanner {
  readonly text: string;
  readonly file: string;
  pos: number;
  /** True inside brackets, where a line break is only white space. */
  multiline = false;
  /** Comments from the middle of an expression, which go to the item that holds it. */
  #inner: string[] = [];
  #lineStarts: number[];
  #depth = 0;
  #height = 0;

  constructor(text: string, file: string) {
    this.text = text;
    this.file = file;
    this.pos = text.startsWith("\uFEFF") ? 1 : 0;
    this.#lineStarts = [this.pos];
    if (text.length > limits.fileSize) this.fail(`The text is longer than the limit of ${limits.fileSize} characters.`);
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
  }

  range(start: number, end = this.pos): Range {
    const starts = this.#lineStarts;
    let low = 0;
    for (let high = starts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle]! <= start) low = middle;
      else high = middle - 1;
    }
    return { file: this.file, line: low + 1, column: start - starts[low]! + 1, start, end };
  }

  fail(reason: string, at = this.pos): never {
    throw new HclError(reason, this.range(at, at));
  }

  /** Names the kind of thing that was found, never its text: a variables file may hold secrets. */
  expected(what: string): never {
    const at = this.peek();
    return this.fail(`Expected ${what}, but found ${this.#describe(at)}.`, at);
  }

  /** The offset of the next character that matters. */
  peek(multiline = this.multiline): number {
    const { text } = this;
    for (let at = this.pos; ;) {
      const code = text.charCodeAt(at);
      if (code === 32 || code === 9) at++;
      else if (code > 47) return at;
      else {
        const end = Math.max(this.#commentEnd(at), multiline ? this.#lineBreakEnd(at) : at);
        if (end === at) return at;
        at = end;
      }
    }
  }

  peekChar(): string | undefined {
    return this.text[this.peek()];
  }

  /** Moves to the next character that matters, and gives its offset. */
  skip(): number {
    const end = this.peek();
    while (this.pos < end) if (!this.#readComment(this.#inner)) this.pos++;
    return end;
  }

  take(token: string): boolean {
    if (!this.text.startsWith(token, this.peek())) return false;
    this.pos = this.skip() + token.length;
    return true;
  }

  require(token: string, purpose: string): void {
    if (!this.take(token)) this.expected(`"${token}" ${purpose}`);
  }

  identifierAt(at: number): string | undefined {
    IDENTIFIER.lastIndex = at;
    return IDENTIFIER.test(this.text) ? this.text.slice(at, IDENTIFIER.lastIndex) : undefined;
  }

  identifier(what: string): string {
    const name = this.identifierAt(this.skip()) ?? this.expected(what);
    this.pos += name.length;
    return name;
  }

  takeKeyword(keyword: string): boolean {
    return this.identifierAt(this.peek()) === keyword && this.take(keyword);
  }

  atLineEnd(): boolean {
    const at = this.peek(false);
    return at >= this.text.length || this.#lineBreakEnd(at) > at;
  }

  /** Reads the comments up to the end of this line. */
  trailingComments(lines: string[]): void {
    const end = this.peek(false);
    while (this.pos < end) if (!this.#readComment(lines)) this.pos++;
  }

  /** Reads up to the next item. */
  gap(): Gap {
    const end = this.peek(true);
    const detached: string[][] = [];
    let leading: string[] = [];
    let blankBefore = false;
    let breaks = 0;
    while (this.pos < end) {
      if (this.#readComment(leading)) breaks = 0;
      else if (this.text[this.pos++] === "\n" && ++breaks === 2) {
        if (leading.length > 0) detached.push(leading);
        else blankBefore = true;
        leading = [];
      }
    }
    return { detached, leading, blankBefore };
  }

  /** Reads one item, and adds the comments from inside it to those of the gap above it. */
  item<T>(gap: Gap, read: (trailing: string[]) => T): [T, Comments] {
    const outer = this.#inner;
    const inner = (this.#inner = []);
    const trailing: string[] = [];
    const result = read(trailing);
    this.#inner = outer;
    const leading = inner.length > 0 ? [...gap.leading, ...inner] : gap.leading;
    const bare = !gap.blankBefore && gap.detached.length + leading.length + trailing.length === 0;
    return [result, bare ? noComments : { detached: gap.detached, leading, trailing, blankBefore: gap.blankBefore }];
  }

  /** Starts a subtree. Bounding the height of the tree keeps every recursive reader of it within the stack. */
  enter(): number {
    const outer = this.#height;
    this.#height = this.#depth++;
    this.grow();
    return outer;
  }

  /** Notes that what was read since `enter` gains a parent, as in `a + b + c`. */
  grow(): void {
    if (++this.#height > limits.nesting) {
      this.fail(
        `This is nested deeper than the limit of ${limits.nesting} levels. Move part of it into a local value.`,
      );
    }
  }

  leave(outer: number): void {
    this.#depth--;
    this.#height = Math.max(outer, this.#height);
  }

  #lineBreakEnd(at: number): number {
    if (this.text[at] === "\n") return at + 1;
    return this.text[at] === "\r" && this.text[at + 1] === "\n" ? at + 2 : at;
  }

  /** Where the comment that starts at `at` ends, before its line break. Gives `at` when there is none. */
  #commentEnd(at: number): number {
    const { text } = this;
    if (text[at] === "#" || (text[at] === "/" && text[at + 1] === "/")) {
      const end = text.indexOf("\n", at);
      return end < 0 ? text.length : end;
    }
    if (text[at] !== "/" || text[at + 1] !== "*") return at;
    const end = text.indexOf("*/", at + 2);
    return end < 0 ? this.fail('This comment has no closing "*/".', at) : end + 2;
  }

  #readComment(lines: string[]): boolean {
    const end = this.#commentEnd(this.pos);
    if (end === this.pos) return false;
    for (const line of commentLines(this.text.slice(this.pos, end))) lines.push(line);
    this.pos = end;
    return true;
  }

  #describe(at: number): string {
    const code = this.text.codePointAt(at);
    if (code === undefined) return "the end of the text";
    if (this.#lineBreakEnd(at) > at) return "the end of the line";
    if (this.identifierAt(at)) return "a name";
    const char = String.fromCodePoint(code);
    if (char === '"') return "a string";
    if (/\d/.test(char)) return "a number";
    if (/['‘’“”]/.test(char)) return `the quote ${char} (strings take straight double quotes)`;
    if (char === "\r") return "a carriage return with no line feed (save the file with LF or CRLF line ends)";
    if (char === "\0" || char === "\uFFFD") return "bytes that are not UTF-8 text (save the file as UTF-8)";
    if (char === "\u00A0") return "a no-break space (replace it with a plain space)";
    if (char === "\uFEFF") return "a byte-order mark in the middle of the text";
    return /[!-~]/.test(char) ? `"${char}"` : `the character U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  }
}

/** Splits at everything that any language takes for a line break, so that a line is safe in another language's comment. */
function commentLines(comment: string): string[] {
  const block = comment.startsWith("/*");
  const inside = block ? comment.slice(2, -2) : comment.slice(comment[0] === "#" ? 1 : 2);
  const lines = inside.trimEnd().split(/\r\n|[\r\n\u0085\u2028\u2029]/);
  if (!block) return lines.map((line) => line.replace(/^ /, "").trimEnd());
  const clean = lines.map((line) => line.replace(/^\s*(\*+( |$))?/, "").trimEnd());
  return clean[0] === "" ? clean.slice(1) : clean;
}
