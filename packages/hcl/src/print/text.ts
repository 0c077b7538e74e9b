const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", '"': '\\"', "\\": "\\\\" };

function escapeCharacter(char: string): string {
  const code = char.codePointAt(0)!.toString(16);
  return ESCAPES[char] ?? (code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`);
}

/** A `$` or `%` that would run into a doubled one, or into the sequence that may follow the text. */
const RUNS_ON = /[$%](?=[$%]+\{)|[$%](?=[$%]*$)/g;

export const doubleSigns = (text: string): string => text.replace(/([$%])\{/g, "$1$1{");

/** Text as it stands between quotes. `last` says that no template sequence follows it. */
export function escapeQuoted(text: string, last: boolean): string {
  const escaped = text.replace(/["\\\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escapeCharacter) + (last ? '"' : "");
  return doubleSigns(escaped.replace(RUNS_ON, escapeCharacter)).slice(0, last ? -1 : undefined);
}

/** A heredoc has no escapes, so it takes only text that shows as it is. */
export function fitsHeredoc(text: string): boolean {
  return text.search(RUNS_ON) < 0 && !/(?![\n\t ])[\p{C}\p{Z}]/u.test(text);
}

const segmenter = new Intl.Segmenter();

/** The width that `fmt` aligns by. */
export function columns(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...segmenter.segment(text)].length;
}
