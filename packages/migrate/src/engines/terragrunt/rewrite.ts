// Terragrunt runs in working copies, whose files are edited so that it runs no hook and gives no mock for a value.
// In one copy each use of a dependency is also replaced by a marker that holds its expression, so that Terragrunt
// itself evaluates everything else, and decides which include gives which input.
import { quoteHcl } from "@iac-interop/core-values/internal";
import {
  children,
  type Expression,
  parseBody,
  parseExpression,
  printExpression,
  references,
  rewrite,
  type TemplatePart,
} from "@iac-interop/hcl";
import type { Attribute, Block, Rewriter } from "@iac-interop/hcl/internal";
import { nameOf, text } from "@iac-interop/hcl/internal/build";
import { argumentOf } from "../terraform/outline.ts";
import { REMOTE_STATE } from "../terraform/providers.ts";

/** A marker is this, and then JSON: a Terraform expression, and the values for its `var.__0`, `var.__1` and so on. */
export const MARKER = "__iac_interop_link__";

type Edit = readonly [range: Pick<Expression["range"], "start" | "end">, text: string];

const edited = (source: string, edits: readonly Edit[]): string =>
  edits
    .toSorted(([a], [b]) => b.start - a.start)
    .reduce((all, [{ start, end }, replacement]) => all.slice(0, start) + replacement + all.slice(end), source);

const readsDependency = (node: Expression): boolean => references(node).some(({ root }) => root === "dependency");

const isLiteral = ({ kind }: Expression): boolean => ["string", "number", "bool", "null"].includes(kind);

/** An expression in Terraform's terms. `lift` gives what stands for a part that only Terragrunt can evaluate. */
function translated(node: Expression, lift: (part: Expression) => Expression): Expression {
  const translate: Rewriter = (part, bound) => {
    if (part.kind === "identifier" && part.name === "dependency") return parseExpression(`data.${REMOTE_STATE}`);
    const isOwn = (each: Expression | TemplatePart): boolean =>
      each.kind === "splatItem" ||
      (each.kind === "identifier" && ["dependency", ...bound].includes(each.name)) ||
      children(each).some(isOwn);
    if (!isOwn(part)) return isLiteral(part) ? part : lift(part);
    if (part.kind !== "template") return undefined;
    // A word in a template often names the environment, and the program must be the same for all.
    const parts = (
      rewrite(
        { ...part, kind: "template" },
        (inner, names) =>
          inner.kind === "template" && inner.parts === part.parts ? undefined : translate(inner, names),
        bound,
      ) as typeof part
    ).parts;
    return {
      ...part,
      heredoc: false,
      parts: parts.map((each) =>
        each.kind === "text" && /\w/.test(each.value)
          ? { kind: "interpolation", expression: lift(text(each.value)), range: each.range }
          : each,
      ),
    };
  };
  return rewrite(node, translate);
}

function markerFor(node: Expression): string {
  const parts: string[] = [];
  const own = translated(node, (part) => parseExpression(`var.__${parts.push(printExpression(part)) - 1}`));
  return `"${MARKER}\${jsonencode([${quoteHcl(printExpression(own))}, [${parts.join(", ")}]])}"`;
}

/** Markers go as deep into objects and tuples as they can, where a deep merge of includes still sees the rest. */
function inputEdits(node: Expression, isTop: boolean): Edit[] {
  if (!readsDependency(node)) return [];
  if (node.kind === "parentheses") return inputEdits(node.expression, isTop);
  if (isTop && node.kind === "call" && node.name === "merge") return node.args.flatMap((arg) => inputEdits(arg, true));
  const isOpen =
    node.kind === "tuple" || (node.kind === "object" && !node.items.some(({ key }) => readsDependency(key)));
  if (isOpen) return node.items.flatMap(({ value }) => inputEdits(value, false));
  // Terragrunt then fails here, since nothing tells which inputs such an expression gives.
  return isTop ? [] : [[node.range, markerFor(node)]];
}

/** In a generated file, a dependency's output becomes the same interpolation in Terraform. */
function contentEdits(node: Expression | TemplatePart): Edit[] {
  if (node.kind !== "interpolation") return children(node).flatMap(contentEdits);
  const { expression } = node;
  if (!readsDependency(expression) || references(expression).some(({ root }) => root !== "dependency")) return [];
  return [[expression.range, quoteHcl(`\${${printExpression(translated(expression, (part) => part))}}`)]];
}

function itemEdits(item: Attribute | Block, isMarked: boolean): Edit[] {
  if (item.kind === "attribute") return isMarked && item.name === "inputs" ? inputEdits(item.value, true) : [];
  const { type, body, range } = item;
  const without = (pattern: RegExp): Edit[] =>
    body.items.flatMap((each): Edit[] => (pattern.test(nameOf(each)) ? [[each.range, ""]] : []));
  if (type === "terraform") return without(/^(before|after|error)_hook$/);
  if (type === "dependency" && !isMarked) return without(/^mock_outputs/);
  if (type === "dependency") {
    const end = { start: range.end - 1, end: range.end };
    const opening = { start: body.items[0]?.range.start ?? end.start, end: body.items[0]?.range.start ?? end.start };
    return [...without(/^(mock_outputs|skip_outputs)/), [end, "\nskip_outputs = true\n}"], [opening, "\n"]];
  }
  const contents = type === "generate" && isMarked ? argumentOf(item, "contents") : undefined;
  return contents ? contentEdits(contents) : [];
}

/** A Terragrunt file without hooks and mocks, and the names of its hooks. With `isMarked` it asks no dependency for outputs. */
export function rewriteTerragruntFile(
  source: string,
  file: string,
  isMarked: boolean,
): { text: string; hooks: string[] } {
  const { items } = parseBody(source, file);
  const hooks = items
    .flatMap((item) => (item.kind === "block" && item.type === "terraform" ? item.body.items : []))
    .flatMap((item) => (item.kind === "block" && item.type.endsWith("_hook") ? item.labels : []));
  return {
    text: edited(
      source,
      items.flatMap((item) => itemEdits(item, isMarked)),
    ),
    hooks,
  };
}
