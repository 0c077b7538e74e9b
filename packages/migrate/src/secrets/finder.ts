import { quoteJson } from "@iac-interop/core-values/internal";

/** Shorter text turns up inside other text by chance. */
export const DISTINCT_LENGTH = 8;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** A text as it is, and as a string in JSON or TypeScript writes it. */
export function writtenForms(text: string): string[] {
  const escaped = [inJson(text), quoteJson(text).slice(1, -1)];
  return [...new Set([text, ...escaped, ...escaped.map(inJson)])];
}

/** Sixteen bits from the start of a secret, by which most places in a text are passed over with nothing allocated. */
const hintAt = (text: string, at: number): number =>
  (text.charCodeAt(at) * 961 + text.charCodeAt(at + 3) * 31 + text.charCodeAt(at + DISTINCT_LENGTH - 1)) & 0xffff;

/** Gives a search for any of many long secrets, whose cost does not grow with their number. */
export function secretFinder(secrets: Iterable<string>): (text: string) => Set<string> {
  const byStart = new Map<string, [form: string, secret: string][]>();
  const hints = new Uint8Array(1 << 16);
  for (const secret of secrets) {
    const core = secret.trim().length >= DISTINCT_LENGTH ? secret.trim() : secret;
    for (const form of writtenForms(core)) {
      const start = form.slice(0, DISTINCT_LENGTH);
      hints[hintAt(start, 0)] = 1;
      if (!byStart.get(start)?.push([form, secret])) byStart.set(start, [[form, secret]]);
    }
  }
  return (text) => {
    const found = new Set<string>();
    for (let at = 0; byStart.size > 0 && at + DISTINCT_LENGTH <= text.length; at++) {
      if (!hints[hintAt(text, at)]) continue;
      for (const [form, secret] of byStart.get(text.slice(at, at + DISTINCT_LENGTH)) ?? []) {
        if (text.startsWith(form, at)) found.add(secret);
      }
    }
    return found;
  };
}
