export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** A word of a command that the user will paste into a shell. */
export function shellWord(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  return process.platform === "win32" ? `"${text}"` : `'${text.replaceAll("'", `'\\''`)}'`;
}

export const toolTitle = (tool: string | undefined): string =>
  tool === "tofu" ? "OpenTofu" : tool === "pulumi" ? "Pulumi" : "Terraform";

export const deployCommand = (tool: string): string => (tool === "pulumi" ? "pulumi up" : `${tool} apply`);
