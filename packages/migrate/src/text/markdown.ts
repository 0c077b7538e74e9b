/** Inline code that is safe in a table, whatever the text holds. */
export function code(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const pad = fence.length > 1 ? " " : "";
  return fence + pad + text.replaceAll("|", "\\|") + pad + fence;
}

export const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

export const shell = (...lines: string[]): string => ["```sh", ...lines, "```"].join("\n");

export const bullets = (lines: readonly string[]): string =>
  lines.map((line) => `- ${line.replace(/[<\\*]/g, "\\$&").replaceAll("\n", "\n  ")}`).join("\n");
