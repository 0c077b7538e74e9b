import { MAX_DEPTH, ValueError } from "./error.ts";

/** A JSON number as it was written. `parseNumber` gives its value. */
export class JsonNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** JSON with nothing lost: numbers keep their text, and objects keep their order and every key. */
export type Json = null | boolean | string | JsonNumber | Json[] | Map<string, Json>;

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORDS = [
  ["true", true],
  ["false", false],
  ["null", null],
] as const;

/** Reads JSON, which `JSON.parse` would round. A later duplicate key wins. An error gives a place, and no contents. */
export function parseJson(text: string): Json {
  return parseJsonInParts(text, undefined, (item) => item);
}

/**
 * Like `parseJson`, for an object whose member `name` is a long array. Each element of that goes to `digest` as soon as
 * it is read, and only what `digest` gives is kept, so that the whole tree is never in memory at once.
 */
export function parseJsonInParts(text: string, name: string | undefined, digest: (item: Json) => Json): Json {
  let at = 0;

  function fail(expected: string): never {
    let [line, lineStart] = [1, 0];
    for (let end; (end = text.indexOf("\n", lineStart)) >= 0 && end < at; line++) lineStart = end + 1;
    const place = `line ${line}, column ${at - lineStart + 1}`;
    const problem = at >= text.length ? `it ends early, at ${place}` : `expected ${expected} at ${place}`;
    throw new ValueError("syntax", `not valid JSON: ${problem}`);
  }

  function peek(): number {
    let code = text.charCodeAt(at);
    while (code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09) code = text.charCodeAt(++at);
    return code;
  }

  function string(): string {
    const start = at++;
    let escaped = false;
    for (let code; (code = text.charCodeAt(at)) !== 0x22; at++) {
      if (!(code >= 0x20)) fail("a closing quote");
      if (code === 0x5c) {
        escaped = true;
        at++;
      }
    }
    at++;
    if (!escaped) return text.slice(start + 1, at - 1);
    try {
      return JSON.parse(text.slice(start, at)) as string;
    } catch {
      at = start;
      return fail("a string with valid escapes");
    }
  }

  // A large document repeats its keys, and a Map hashes each new string that it is given.
  const recentKeys = new Array<string>(text.length < 1 << 16 ? 0 : 4096).fill("");

  function key(): string {
    if (recentKeys.length === 0) return string();
    let end = at + 1;
    let hash = 0;
    for (let code; (code = text.charCodeAt(end)) !== 0x22; end++) {
      if (!(code >= 0x20) || code === 0x5c) return string();
      hash = (Math.imul(hash, 31) + code) | 0;
    }
    const slot = hash & (recentKeys.length - 1);
    const last = recentKeys[slot]!;
    if (last.length !== end - at - 1 || !text.startsWith(last, at + 1)) return (recentKeys[slot] = string());
    at = end + 1;
    return last;
  }

  /** Steps over a comma or the closing bracket, and says whether more members follow. */
  function more(close: number): boolean {
    const code = peek();
    if (code !== 0x2c && code !== close) fail(`"," or "${String.fromCharCode(close)}"`);
    at++;
    return code === 0x2c;
  }

  function opens(close: number, depth: number): boolean {
    if (depth >= MAX_DEPTH) throw new ValueError("limit", `JSON may nest ${MAX_DEPTH} deep`);
    at++;
    return peek() !== close || more(close);
  }

  function value(depth: number, inParts: boolean): Json {
    const code = peek();
    if (code === 0x22) return string();
    if (code === 0x5b) {
      const items: Json[] = [];
      for (let next = opens(0x5d, depth); next; next = more(0x5d)) {
        const item = value(depth + 1, false);
        items.push(inParts ? digest(item) : item);
      }
      return items;
    }
    if (code === 0x7b) {
      const members = new Map<string, Json>();
      for (let next = opens(0x7d, depth); next; next = more(0x7d)) {
        const member = peek() === 0x22 ? key() : fail("a key");
        if (peek() !== 0x3a) fail('":"');
        at++;
        members.set(member, value(depth + 1, depth === 0 && member === name));
      }
      return members;
    }
    for (const [word, meaning] of WORDS) {
      if (code !== word.charCodeAt(0) || !text.startsWith(word, at)) continue;
      at += word.length;
      return meaning;
    }
    const start = (NUMBER.lastIndex = at);
    if (!NUMBER.test(text)) fail("a value");
    at = NUMBER.lastIndex;
    return new JsonNumber(text.slice(start, at));
  }

  const result = value(0, false);
  if (!Number.isNaN(peek())) fail("the end");
  return result;
}

// eslint-disable-next-line no-control-regex -- JSON escapes control characters
const NEEDS_CARE = /[\x00-\x1f"\\<>&\u2028\u2029\ud800-\udfff]/;

/** A JSON string as Go writes it, and so as Terraform does: `<`, `>`, `&` and the line separators are escaped. */
export function quoteJson(text: string): string {
  if (!NEEDS_CARE.test(text)) return `"${text}"`;
  if (!text.isWellFormed()) throw new ValueError("inexact", "this text has a lone surrogate, which UTF-8 cannot hold");
  return JSON.stringify(text).replace(
    /[<>&\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Writes JSON on one line, or with this indent for each level. */
export function stringifyJson(json: Json, indent = "", margin = "\n"): string {
  if (typeof json === "string") return quoteJson(json);
  if (json === null || typeof json === "boolean") return String(json);
  if (!Array.isArray(json) && !(json instanceof Map)) return json.text;
  const inner = margin + indent;
  const [between, colon] = indent ? [`,${inner}`, ": "] : [",", ":"];
  // Added up and not joined: a join would copy a large document once for each level.
  let body = "";
  if (Array.isArray(json)) for (const item of json) body += (body ? between : "") + stringifyJson(item, indent, inner);
  else
    for (const [key, item] of json)
      body += (body ? between : "") + quoteJson(key) + colon + stringifyJson(item, indent, inner);
  if (indent && body) body = inner + body + margin;
  return Array.isArray(json) ? `[${body}]` : `{${body}}`;
}
