const ARITHMETIC = "JavaScript calculated with a number token, which is only a placeholder; write expr`${n} * 2`";

/** A number token is a double near -8e298, or -2e289 for a list. A real number of that size is round, or the largest. */
export function corruptNumber(value: number): string | undefined {
  if (!Number.isFinite(value))
    return `${value} would be written as null; if it comes from a token, calculate inside expr`;
  return corruptText(String(value));
}

const PLACEHOLDER = "{TfToken[";

/** The placeholder in base64, at each of its three alignments, without the characters that its neighbours change. */
const BASE64 = [0, 1, 2].map((shift) =>
  Buffer.from(" ".repeat(shift) + PLACEHOLDER)
    .toString("base64")
    .slice(3, 11),
);
const ENCODED = new RegExp([...BASE64, Buffer.from(PLACEHOLDER).toString("hex")].join("|"));

/** What shows that a token was damaged, in text whose string tokens are gone. `isToken` excuses a number token. */
export function corruptText(text: string, isToken: (digits: string) => boolean = () => false): string | undefined {
  if (ENCODED.test(text))
    return "JavaScript encoded a token's placeholder, not its value; write expr`base64encode(${x})`";
  if (/tftoken(\[|%5b|.token)/i.test(text)) {
    return "JavaScript changed a token's placeholder, not its value; call a Terraform function inside expr";
  }
  if (/<unresolved-(token|lazy|terraform)/.test(text))
    return "JSON.stringify met a token; write expr`jsonencode(${x})`";
  const numbers = text.match(/-?(?!1\.7976931348)\d\.\d{8,}e\+?(2[7-9]|30)\d/gi) ?? [];
  return numbers.every(isToken) ? undefined : ARITHMETIC;
}
