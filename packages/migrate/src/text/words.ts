import { reveal, type Value } from "@iac-interop/core-values";
import { stringifyJson, valueToJson } from "@iac-interop/core-values/internal";

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** A word of a command that the user will paste into a shell. */
export function shellWord(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  return process.platform === "win32" ? `"${text}"` : `'${text.replaceAll("'", `'\\''`)}'`;
}

export const toolTitle = (tool: string | undefined): string =>
  tool === "tofu" ? "OpenTofu" : tool === "pulumi" ? "Pulumi" : "Terraform";

export const deployCommand = (tool: string): string => (tool === "pulumi" ? "pulumi up" : `${tool} apply`);

/** Names a few items, and counts the rest. */
export function some(items: readonly string[], most = 5): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** A value as JSON text, with any secret in clear. */
export const jsonText = (value: Value, indent?: string): string => stringifyJson(valueToJson(reveal(value)), indent);
