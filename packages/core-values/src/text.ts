/** Orders text by its UTF-8 bytes, as Terraform does. JavaScript's `<` puts emoji before U+E000 to U+FFFF. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    const x = a.charCodeAt(i);
    const y = b.charCodeAt(i);
    if (x !== y) return rank(x) - rank(y);
  }
  return a.length - b.length;
}

const rank = (unit: number): number => (unit >= 0xd800 && unit < 0xe000 ? unit + 0x2800 : unit);

/** The entries in key order. A later duplicate wins. A Map that is already in order is returned as it is. */
export function sortedByKey<T>(entries: Iterable<readonly [string, T]>): ReadonlyMap<string, T> {
  const map: Map<string, T> = entries instanceof Map ? entries : new Map(entries);
  let previous: string | undefined;
  for (const key of map.keys()) {
    if (previous !== undefined && compareText(previous, key) > 0) {
      return new Map([...map].sort(([a], [b]) => compareText(a, b)));
    }
    previous = key;
  }
  return map;
}

const PLAIN_ASCII = /^[ !#-[\]-~]*$/;
const UNPRINTABLE = /["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const GO_ESCAPES = new Map([...'\x07\b\f\n\r\t\v"\\'].map((char, i) => [char, `\\${'abfnrtv"\\'[i]}`]));

/** Text as Go's `%q` writes it, which decides the order of a set's elements. */
export function quoteGo(text: string): string {
  if (PLAIN_ASCII.test(text)) return `"${text}"`;
  const escaped = text.replace(UNPRINTABLE, (char) => {
    const code = char.codePointAt(0)!;
    const [letter, width] = code < 0x80 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
    return GO_ESCAPES.get(char) ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
  });
  return `"${escaped}"`;
}

const HCL_ESCAPES: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t", '"': '"', "\\": "\\" };

/** Writes a text as an HCL string, as Terraform writes the key of an address. */
export function quoteHcl(text: string): string {
  const escaped = text.replace(/["\\]|[$%](?=\{)|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (char) => {
    if (char === "$" || char === "%") return char + char;
    if (HCL_ESCAPES[char]) return `\\${HCL_ESCAPES[char]}`;
    const hex = char.codePointAt(0)!.toString(16);
    return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
  });
  return `"${escaped}"`;
}
