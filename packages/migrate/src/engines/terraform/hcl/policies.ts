import { type Json, parseJson, ValueError } from "@iac-interop/core-values";
import { JsonNumber } from "@iac-interop/core-values/internal";
import { asReference, evaluate, type Expression, parseExpression, type TemplatePart } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import { call, object, range, text, tuple } from "@iac-interop/hcl/internal/build";

/** The aws provider compares these as policies, so their spacing and the order of their keys do not count. */
const isPolicy = (resourceType: string, name: string): boolean =>
  resourceType.startsWith("aws_") && ["policy", "assume_role_policy", "access_policies"].includes(name);

// A private-use character stands for each interpolation while the text is read as JSON.
const HOLE = /\uE000(\d+)\uE001/;

/** Inside quotes a value became text. In an object it would keep its type, unless it is sure to be a string. */
function asText(node: Expression): Expression {
  const isString = ["arn", "id", "name", "bucket"].includes(String(asReference(node)?.steps.at(-1)));
  return isString && /^(data\.)?aws_/.test([asReference(node)!.root, asReference(node)!.steps[0]].join("."))
    ? node
    : call("tostring", node);
}

function expressionOf(json: Json, holes: readonly Expression[]): Expression {
  const inner = (item: Json): Expression => expressionOf(item, holes);
  if (json instanceof Map) return object(Array.from(json, ([key, value]) => [inner(key), inner(value)]));
  if (Array.isArray(json)) return tuple(json.map(inner));
  if (typeof json !== "string") return parseExpression(json instanceof JsonNumber ? json.text : String(json));
  const parts = json.split(HOLE).flatMap((piece, i): TemplatePart[] => {
    if (i % 2 === 1) return [{ kind: "interpolation", expression: holes[Number(piece)]!, range }];
    return piece === "" ? [] : [{ kind: "text", value: piece, range }];
  });
  if (!HOLE.test(json)) return text(json);
  const [only] = parts;
  if (parts.length === 1 && only?.kind === "interpolation") return asText(only.expression);
  return { kind: "template", parts, heredoc: false, passthrough: false, range };
}

function encoded(node: Expression, loosely: boolean): Expression | undefined {
  if (node.kind !== "string" && (node.kind !== "template" || !loosely)) return undefined;
  const holes: Expression[] = [];
  let written = "";
  for (const part of node.kind === "string" ? [{ kind: "text", value: node.value } as const] : node.parts) {
    if (part.kind === "interpolation") written += `\uE000${holes.push(part.expression) - 1}\uE001`;
    else if (part.kind === "text" && !part.value.includes("\uE000")) written += part.value;
    else return undefined;
  }
  if (!/^\s*\[?\s*\{\s*"/.test(written)) return undefined;
  try {
    const encoding = call("jsonencode", expressionOf(parseJson(written), holes));
    return loosely || evaluate(encoding).data === written ? encoding : undefined;
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

/** Writes JSON text as `jsonencode({...})` where that gives the same bytes, or the same policy. */
export function withJsonencode(block: Block, resourceType = block.type === "resource" ? block.labels[0]! : ""): Block {
  if (block.type === "variable" || block.type === "terraform") return block;
  const items = block.body.items.map((item) =>
    item.kind === "block"
      ? withJsonencode(item, resourceType)
      : { ...item, value: encoded(item.value, isPolicy(resourceType, item.name)) ?? item.value },
  );
  return { ...block, body: { ...block.body, items } };
}
