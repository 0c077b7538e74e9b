import type { Expression, Range } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { parseExpression, parseTemplate } from "../syntax/parse.ts";
import { isIdentifier, noComments } from "../syntax/scanner.ts";
import type { JsonNode, JsonString } from "./tree.ts";

/** What a JSON string is depends on its argument: a template as a rule, text in a `default`, code in `depends_on`. */
export type Reading = "template" | "text" | "code";

export function jsonExpression(node: JsonNode, reading: Reading): Expression {
  const { range } = node;
  switch (node.kind) {
    case "string":
      return fromString(node, reading);
    case "array": {
      const items = node.items.map((item) => ({ value: jsonExpression(item, reading), comments: noComments }));
      return { kind: "tuple", items, closingComments: [], range };
    }
    case "object": {
      const seen = new Set<string>();
      const items = node.members.map(({ key, value }) => {
        if (seen.has(key.value)) throw new HclError("this key is already in its object", key.range);
        seen.add(key.value);
        const name = fromString(key, reading === "code" && isIdentifier(key.value) ? "text" : reading);
        return { key: name, value: jsonExpression(value, reading), comments: noComments };
      });
      return { kind: "object", items, closingComments: [], range };
    }
    case "word": {
      const { text } = node;
      if (text === "null") return { kind: "null", range };
      if (text === "true" || text === "false") return { kind: "bool", value: text === "true", range };
      if (!text.startsWith("-")) return { kind: "number", text, range };
      return { kind: "unary", operator: "-", operand: { kind: "number", text: text.slice(1), range }, range };
    }
  }
}

function fromString({ value, range }: JsonString, reading: Reading): Expression {
  if (reading === "text") return { kind: "string", value: value.normalize("NFC"), heredoc: false, range };
  if (/\r(?!\n).*[$%]\{/s.test(value)) {
    throw new HclError(
      "after a carriage return with no line feed, Terraform reads no template sequence; remove one or the other",
      range,
    );
  }
  try {
    const parsed = reading === "code" && !value.startsWith("${") ? parseExpression(value) : parseTemplate(value);
    const [only] = parsed.kind === "template" && parsed.passthrough ? parsed.parts : [];
    if (only?.kind === "interpolation") return placed(only.expression, range);
    return placed("heredoc" in parsed ? { ...parsed, heredoc: false } : parsed, range);
  } catch (error) {
    if (!(error instanceof HclError)) throw error;
    throw new HclError(`at character ${error.column} of this string: ${error.reason}`, range, { cause: error });
  }
}

/** JSON's escapes shift what is inside a string, so each node takes the place of the whole string. */
function placed<T>(node: T, range: Range): T {
  if (Array.isArray(node)) return node.map((item: unknown) => placed(item, range)) as T;
  if (typeof node !== "object" || node === null) return node;
  const entries = Object.entries(node).map(([key, value]) => [key, key === "range" ? range : placed(value, range)]);
  return Object.fromEntries(entries) as T;
}
