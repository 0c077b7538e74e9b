import { parseJson, ValueError } from "@iac-interop/core-values";
import type { Range } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { Scanner } from "../syntax/scanner.ts";

export type JsonNode = JsonString | JsonObject | JsonArray | JsonWord;

export interface JsonString {
  readonly kind: "string";
  readonly value: string;
  readonly range: Range;
}

export interface JsonMember {
  readonly key: JsonString;
  readonly value: JsonNode;
}

/** A key may repeat: that is one way to write several blocks of a type. */
export interface JsonObject {
  readonly kind: "object";
  readonly members: readonly JsonMember[];
  readonly range: Range;
}

export interface JsonArray {
  readonly kind: "array";
  readonly items: readonly JsonNode[];
  readonly range: Range;
}

/** A number, `true`, `false` or `null`, as written. */
export interface JsonWord {
  readonly kind: "word";
  readonly text: string;
  readonly range: Range;
}

const SEPARATORS = /[\s,:]*/y;
const WORD = /[^\s,\]}]+/y;

/** JSON with the place of each node. */
export function parseJsonTree(text: string, file: string): JsonNode {
  const s = new Scanner(text, file);
  try {
    parseJson(text.slice(s.pos));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const [, line = 1, column = 1] = /line (\d+), column (\d+)/.exec(error.message) ?? [];
    throw new HclError(error.message, { file, line: Number(line), column: Number(column) }, { cause: error });
  }

  // The text is valid, so what follows only has to find where each node starts and ends.
  function pass(pattern: RegExp): string | undefined {
    pattern.lastIndex = s.pos;
    pattern.test(text);
    return text[(s.pos = pattern.lastIndex)];
  }

  function until<T>(close: string, read: () => T): T[] {
    const outer = s.enter();
    const found: T[] = [];
    for (s.pos++; pass(SEPARATORS) !== close;) found.push(read());
    s.pos++;
    s.leave(outer);
    return found;
  }

  function node(): JsonNode {
    const first = pass(SEPARATORS);
    const start = s.pos;
    if (first === "[") return { kind: "array", items: until("]", node), range: s.range(start) };
    if (first === "{") {
      const members = until("}", () => ({ key: node() as JsonString, value: node() }));
      return { kind: "object", members, range: s.range(start) };
    }
    if (first !== '"') {
      pass(WORD);
      return { kind: "word", text: text.slice(start, s.pos), range: s.range(start) };
    }
    for (s.pos++; text[s.pos] !== '"';) s.pos += text[s.pos] === "\\" ? 2 : 1;
    const value = JSON.parse(text.slice(start, ++s.pos)) as string;
    return { kind: "string", value: value.toWellFormed(), range: s.range(start) };
  }

  return node();
}
