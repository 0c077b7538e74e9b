import type { Comments } from "@iac-interop/hcl/internal";

const LINE_END = /\r\n|[\n\r\u2028\u2029]/;

/** Prints the source's comments and descriptions, but for lines that hold a secret. */
export interface CommentWriter {
  lines(lines: readonly string[]): string;
  doc(description: string | undefined): string;
  /** Code with the comments and the blank line that stood around its source. */
  around(comments: Comments | undefined, code: string): string;
}

export function commentWriter(holdsSecret: (text: string) => boolean): CommentWriter {
  const safe = (lines: readonly string[]): string[] =>
    lines
      .flatMap((line) => line.replaceAll("\u200d", "").split(LINE_END))
      .map((line) => (holdsSecret(line) ? "(A line that held a secret was left out.)" : line))
      // A comment must not become an order to the compiler or the formatter.
      .map((line) => line.replace(/^(\s*)(@ts-|prettier-ignore)/, "$1(source:) $2"));

  const lines = (text: readonly string[]): string =>
    safe(text)
      .map((line) => (/^#{3,}$/.test(line) ? `// ${"-".repeat(Math.min(line.length, 77))}\n` : `// ${line}\n`))
      .join("");

  return {
    lines,
    doc(description) {
      const text = safe(description?.trim() ? [description.trim().replaceAll("*/", "*\\/")] : []);
      if (text.length <= 1) return text.map((line) => `/** ${line} */\n`).join("");
      return `/**\n${text.map((line) => ` * ${line}\n`).join("")} */\n`;
    },
    around(comments, code) {
      if (!comments) return `${code}\n`;
      const detached = comments.detached.map((paragraph) => `${lines(paragraph)}\n`).join("");
      const trailing = comments.trailing.length > 0 ? ` ${lines(comments.trailing)}` : "\n";
      return `${comments.blankBefore ? "\n" : ""}${detached}${lines(comments.leading)}${code}${trailing}`;
    },
  };
}
