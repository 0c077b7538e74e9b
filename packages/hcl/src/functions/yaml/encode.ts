import type { Value } from "@iac-interop/core-values";
import { asString, children, formatNumber, stepKey, type Num } from "@iac-interop/core-values/internal";

// Written by hand because the text lands in state, so it must be Terraform's to the byte, line folding included.

const WIDTH = 80;
const LONGEST_SIMPLE_KEY = 128;
const BREAK = /[\r\n\u0085\u2028\u2029]/;
const UNPRINTABLE = /[^\n -~\u00A0-\uD7FF\uE000-\uFEFE\uFF00-\uFFFD]/u;
const ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\u0085\u00A0\u2028\u2029'].map((char, i) => [char, '0abtnvfre"\\N_LP'[i]]),
);

export function encodeYaml(value: Value): string {
  const text = node(value, -2, 0, "root");
  const isPlain = value.isNull || value.type.kind === "number" || value.type.kind === "bool";
  return endLine(text) + (isPlain ? "...\n" : "");
}

const endLine = (text: string): string => (BREAK.test(text.at(-1)!) ? text : `${text}\n`);

/**
 * The text of a value that starts at `column`, inside a collection that is indented by `outer`.
 * It follows a dash or question mark (`item`), or a key on the same line (`member`).
 */
function node(value: Value, outer: number, column: number, place: "root" | "item" | "member"): string {
  const space = place === "root" ? "" : " ";
  const { data } = value;
  if (typeof data === "string") return space + string(asString(value), Math.max(outer + 2, 2), column + space.length);
  if (data === null || typeof data === "boolean") return space + String(data);
  if (value.type.kind === "number") return space + formatNumber(data as Num);
  const members = children(value);
  if (members.length === 0) return space + (Array.isArray(data) ? "[]" : "{}");
  const indent = Array.isArray(data) && place === "member" ? outer : outer + 2;
  const margin = " ".repeat(indent);
  const lines = members.map(([step, item]) => {
    const key = stepKey(step);
    if (typeof key === "number") return `-${node(item, indent, indent + 1, "item")}`;
    if (BREAK.test(key) || Buffer.byteLength(key) > LONGEST_SIMPLE_KEY) {
      return `? ${endLine(string(key, indent + 2, indent + 2))}${margin}:${node(item, indent, indent + 1, "item")}`;
    }
    const head = `${quoted(key, 0, -Infinity)}:`;
    return head + node(item, indent, indent + [...head].length, "member");
  });
  return (place === "member" ? `\n${margin}` : space) + lines.map(endLine).join(margin);
}

function string(text: string, indent: number, column: number): string {
  const fitsBlock = text.includes("\n") && !UNPRINTABLE.test(text) && !/ ($|[\n\u2028\u2029])/.test(text);
  if (!fitsBlock) return quoted(text, indent, column);
  const indentHint = /^[ \n\u2028\u2029]/.test(text) ? "2" : "";
  const chompHint = !BREAK.test(text.at(-1)!) ? "-" : BREAK.test(text.at(-2) ?? "\n") ? "+" : "";
  return `|${indentHint}${chompHint}\n${text.replace(/^(?=.)/gm, " ".repeat(indent))}`;
}

/** Folds at the first single space past the width. */
function quoted(text: string, indent: number, start: number): string {
  const chars = [...text];
  const escapeAll = text.startsWith("\uFEFF");
  let result = '"';
  let column = start + 1;
  for (const [i, char] of chars.entries()) {
    if (char === " " && !escapeAll && column > WIDTH && chars[i - 1] !== " " && i > 0 && i < chars.length - 1) {
      const guard = chars[i + 1] === " " ? "\\" : "";
      result += `\n${" ".repeat(indent)}${guard}`;
      column = indent + guard.length;
    } else {
      const written =
        escapeAll || UNPRINTABLE.test(char) || BREAK.test(char) || '"\\'.includes(char) ? escape(char) : char;
      result += written;
      column += written.length;
    }
  }
  return `${result}"`;
}

function escape(char: string): string {
  const code = char.codePointAt(0)!;
  const [letter, width] = code <= 0xff ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
  return `\\${ESCAPES.get(char) ?? letter + code.toString(16).toUpperCase().padStart(width, "0")}`;
}
