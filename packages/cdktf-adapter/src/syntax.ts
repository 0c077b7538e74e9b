import { type Expression, printExpression } from "@iac-interop/hcl";

/** cdktf scans what a token gives, again and again, for `${`. Written with an escape, a literal one is not found. */
export function codeOf(node: Expression): string {
  return printExpression(node).replaceAll("$${", "\\u0024{");
}

/**
 * Text that is itself in a JSON template, whatever a program joins to either end of it. After a carriage return with
 * no line feed, Terraform takes the rest of such a template for text.
 */
const isInert = (value: string): boolean => !/^\{|[$%]\{|[$%]$|\r(?!\n)|Map Token Value$/.test(value);

/** cdktf's stand-in for a member of a map of numbers, which it refuses to write. */
const RESERVED_NUMBER = 123456789;

/** The expression in JSON syntax. Data keeps its structure, so it can fill a block too. */
export function jsonOf(node: Expression): unknown {
  if (node.kind === "null") return null;
  if (node.kind === "bool" || (node.kind === "string" && isInert(node.value))) return node.value;
  if (node.kind === "tuple") return node.items.map(({ value }) => jsonOf(value));
  if (node.kind === "object") {
    const keys = node.items.map(({ key }) => (key.kind === "string" ? key.value : undefined));
    // cdktf's merging loses the first of these keys, and takes an object with the second for a construct.
    if (keys.every((key) => key !== undefined && key !== "__proto__" && key !== "_children")) {
      return Object.fromEntries(node.items.map(({ key, value }) => [jsonOf(key), jsonOf(value)]));
    }
  }
  const written = codeOf(node);
  const isDouble = String(Number(written)) === written && Math.abs(Number(written)) < 1e21;
  return isDouble && Number(written) !== -RESERVED_NUMBER ? Number(written) : `\${${written}}`;
}
