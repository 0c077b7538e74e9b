import { readFileSync } from "node:fs";

/** The code blocks of one language in a page of the manual, whose path starts from the repository's root. */
export const examples = (page: string, language: string): string[] =>
  Array.from(readFileSync(new URL(`../../../${page}`, import.meta.url), "utf8").matchAll(/^```(\w*)\n([^]*?)^```/gm))
    .filter(([, name]) => name === language)
    .map(([, , text]) => text!);
