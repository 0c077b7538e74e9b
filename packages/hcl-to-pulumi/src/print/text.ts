// Users' text, as TypeScript that keeps it text.
import { isIdentifier } from "../tree/names.ts";

const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Characters that an editor hides, reorders or takes for a line's end. */
const INVISIBLE = /[\x7f-\xa0\xad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;

export function quote(text: string): string {
  return JSON.stringify(text).replace(INVISIBLE, unicodeEscape);
}

/** Text between the backticks of a template literal. With `lines`, line feeds stay as they are. */
export function templateText(text: string, lines: boolean): string {
  const escape = (line: string): string =>
    quote(line)
      .slice(1, -1)
      .replace(/\\(.)|`|\$(?=\{)/g, (match, escaped) => (escaped === '"' ? '"' : escaped ? match : `\\${match}`));
  return lines ? text.split("\n").map(escape).join("\n") : escape(text);
}

/** A name in an object, a type or an export. */
export const propertyName = (name: string): string => (isIdentifier(name) ? name : quote(name));
