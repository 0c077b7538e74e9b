import type { Value } from "@iac-interop/core-values";
import { asEntries, formatNumber, objectValue, quoteHcl, type Num } from "@iac-interop/core-values/internal";
import { evaluate } from "../eval/evaluate.ts";
import { HclError } from "../syntax/error.ts";
import { parseBody } from "../syntax/parse.ts";
import { isIdentifier } from "../syntax/scanner.ts";
import { fail, type Definitions } from "./define.ts";
import { decoder, encoder } from "./structured.ts";

const STRING = /"(?:[^"\\]|\\.)*"/g;
const ASSIGNMENT = /^("(?:[^"\\]|\\.)*"|[^\s"]+) = /;

/** With its line breaks, but no indent yet. */
function literal({ type, data }: Value): string {
  if (typeof data === "string") return quoteHcl(data);
  if (Array.isArray(data)) return `[${data.map(literal).join(", ")}]`;
  if (data instanceof Map) return data.size === 0 ? "{}" : `{\n${assignments(data)}}`;
  return type.kind === "number" && data !== null ? formatNumber(data as Num) : String(data);
}

function assignments(entries: ReadonlyMap<string, Value>): string {
  return Array.from(entries, ([key, value]) => `${isIdentifier(key) ? key : quoteHcl(key)} = ${literal(value)}\n`).join(
    "",
  );
}

/** As `tofu fmt` does: one level for each line that leaves brackets open, and neighbouring `=` signs in one column. */
function layOut(text: string): string {
  const open: number[] = [];
  const lines = text.split("\n").map((line) => {
    const code = line.replace(STRING, "");
    const net = code.replace(/[^[{]/g, "").length - code.replace(/[^\]}]/g, "").length;
    for (let closing = -net; closing > 0;) {
      const left = open.pop()! - closing;
      if (left > 0) open.push(left);
      closing = -left;
    }
    const indent = "  ".repeat(open.length);
    if (net > 0) open.push(net);
    return { indent, line, key: net === 0 ? ASSIGNMENT.exec(line)?.[1] : undefined };
  });
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while (lines[end]?.key !== undefined) end++;
    const run = lines.slice(start, end);
    const width = run.reduce((most, { key }) => Math.max(most, [...key!].length), 0);
    for (const one of run)
      one.line = one.key + " ".repeat(width - [...one.key!].length) + one.line.slice(one.key!.length);
  }
  return lines.map(({ indent, line }) => indent + line).join("\n");
}

function decodeTfvars(text: string): Value {
  try {
    const { items } = parseBody(text);
    return objectValue(
      items.map((item) =>
        item.kind === "attribute" ? [item.name, evaluate(item.value)] : fail("the text holds a block"),
      ),
    );
  } catch (error) {
    if (!(error instanceof HclError)) throw error;
    return fail(`the text has a fault on line ${error.line}`);
  }
}

/** The functions of the provider that is built into Terraform, and so has no binary to ask. */
export const builtinProviderFunctions: Definitions = {
  "provider::terraform::decode_tfvars": decoder(decodeTfvars),
  "provider::terraform::encode_expr": encoder((value) => layOut(literal(value))),
  "provider::terraform::encode_tfvars": encoder((value) => {
    if (![...asEntries(value).keys()].every(isIdentifier)) fail("a key is not a valid name for a variable");
    return layOut(assignments(asEntries(value)));
  }),
};
