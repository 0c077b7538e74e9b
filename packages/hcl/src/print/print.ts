import type { Attribute, Block, Body, Comments, Expression, TemplatePart } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { children } from "../syntax/references.ts";
import { isIdentifier } from "../syntax/scanner.ts";
import { forExpression, inline, notKeyword, objectKey, sequence, unwrap } from "./inline.ts";
import { columns, doubleSigns, escapeQuoted, fitsHeredoc } from "./text.ts";

const WIDTH = 100;
const STEP = "  ";

/** An expression, on one line. */
export const printExpression = (expression: Expression): string => inline(expression);

/** A file, laid out as `tofu fmt` would leave it. A comment at the end of a line moves above it. */
export function printBody(body: Body): string {
  return bodyText(body, "");
}

/** A `key = value`, or without a key, lines that stand between those. */
interface Row {
  readonly key?: string;
  readonly text: string;
}

function commentRows({ detached, leading, trailing }: Comments, indent: string): Row[] {
  const paragraphs = detached.flatMap((lines) => [...commentLines(lines, indent), { text: "" }]);
  return [...paragraphs, ...commentLines([...leading, ...trailing], indent)];
}

function commentLines(lines: readonly string[], indent: string): Row[] {
  const single = lines.flatMap((line) => line.split(/[\r\n]/));
  return single.map((line) => ({ text: `${indent}#${line.startsWith("#") ? "" : " "}${line}`.trimEnd() }));
}

/** `fmt` lines up the signs of neighbouring rows, up to one whose brackets stay open. */
function rowsText(rows: readonly Row[], indent: string): string {
  const aligned = rows.map(({ key, text }) => key !== undefined && (text.startsWith("<<") || !text.includes("\n")));
  let width = 0;
  const lines = rows.map(({ key, text }, index) => {
    if (key === undefined) return `${text}\n`;
    if (!aligned[index]) return `${indent}${key} = ${text}\n`;
    if (!aligned[index - 1]) {
      width = 0;
      for (let next = index; aligned[next]; next++) width = Math.max(width, columns(rows[next]!.key!));
    }
    return `${indent}${key}${" ".repeat(width - columns(key))} = ${text}\n`;
  });
  return lines.join("");
}

function bodyText({ items, closingComments }: Body, indent: string, isCall = false): string {
  const rows = items.flatMap((item, index): Row[] => {
    const before = items[index - 1];
    const gap = before && (item.comments.blankBefore || item.kind === "block" || before.kind === "block");
    return [...(gap ? [{ text: "" }] : []), ...commentRows(item.comments, indent), itemRow(item, indent, isCall)];
  });
  return rowsText([...rows, ...commentLines(closingComments, indent)], indent);
}

function itemRow(item: Attribute | Block, indent: string, inCall: boolean): Row {
  const name = item.kind === "attribute" ? item.name : item.type;
  if (!isIdentifier(name)) throw new HclError(`native syntax cannot hold the name ${JSON.stringify(name)}`, item.range);
  if (inCall && name === "providers" && item.kind === "attribute" && item.value.kind === "object") {
    // Only here is a key such as `aws.west` a name, which takes no parentheses.
    const rows = item.value.items.map(({ key, value }) =>
      assignment(key.kind === "string" ? objectKey(key) : inline(key), value, indent + STEP),
    );
    if (rows.length > 0) return { key: name, text: `{\n${rowsText(rows, indent + STEP)}${indent}}` };
  }
  if (item.kind === "attribute") return assignment(name, item.value, indent);
  const head = [name, ...item.labels.map((label) => `"${escapeQuoted(label, true)}"`)].join(" ");
  const inner = bodyText(
    item.type === "variable" && !indent ? typed(item.body) : item.body,
    indent + STEP,
    item.type === "module" && !indent,
  );
  return { text: `${indent}${head} {${inner && `\n${inner}${indent}`}}` };
}

/** `fmt` spells out the element type of a bare `list`, `set` or `map`. */
function typed(body: Body): Body {
  const items = body.items.map((item) => {
    if (item.kind === "block" || item.name !== "type" || item.value.kind !== "identifier") return item;
    const { name, range } = item.value;
    if (!["list", "set", "map"].includes(name)) return item;
    const args = [{ kind: "identifier", name: "any", range } as const];
    return { ...item, value: { kind: "call", name, args, expandFinal: false, range } as const };
  });
  return { ...body, items };
}

function assignment(key: string, value: Expression, indent: string): Row {
  return { key, text: heredoc(unwrap(value), indent) ?? laidOut(value, indent, key.length + 3) };
}

const holdsObject = (node: Expression | TemplatePart): boolean =>
  (node.kind === "object" && node.items.length > 0) || children(node).some(holdsObject);

/** `used` is how much of the first line is taken, after its indent. */
function laidOut(written: Expression, indent: string, used: number): string {
  const node = unwrap(written);
  const flat = inline(node);
  const commented = node.kind === "tuple" && node.items.some(({ comments }) => commentRows(comments, "").length > 0);
  if (indent.length + used + flat.length <= WIDTH && !holdsObject(node) && !commented) return flat;
  const inner = indent + STEP;
  switch (node.kind) {
    case "object": {
      // The first `=` of a line is the one that `fmt` aligns, so none may stand in a key.
      if (node.items.length === 0 || node.items.some(({ key }) => holdsObject(key))) return flat;
      const rows = node.items.flatMap(({ key, value, comments }) => [
        ...commentRows(comments, inner),
        assignment(objectKey(key), value, inner),
      ]);
      return `{\n${rowsText([...rows, ...commentLines(node.closingComments, inner)], inner)}${indent}}`;
    }
    case "tuple": {
      if (node.items.length === 0) return flat;
      const rows = node.items.flatMap(({ value, comments }) => [
        ...commentRows(comments, inner),
        { text: `${inner}${notKeyword(laidOut(value, inner, 1))},` },
      ]);
      return `[\n${rowsText([...rows, ...commentLines(node.closingComments, inner)], inner)}${indent}]`;
    }
    case "call": {
      const last = node.args.at(-1);
      if (!last) return flat;
      const dots = node.expandFinal ? "..." : "";
      const others = node.args.slice(0, -1);
      const head = `${node.name}(${others.map((arg) => `${inline(arg)}, `).join("")}`;
      if (!others.some(holdsObject) && indent.length + used + head.length < WIDTH) {
        const hugged = laidOut(last, indent, used + head.length);
        if (hugged.includes("\n") || others.length === 0) return `${head}${hugged}${dots})`;
      }
      const args = node.args.map((arg) => inner + laidOut(arg, inner, 1));
      return `${node.name}(\n${args.join(",\n")}${dots || ","}\n${indent})`;
    }
    case "for":
      if ([node.collection, node.key, node.condition].some((part) => part && holdsObject(part))) return flat;
      return unwrap(node.value).kind === "object" ? forExpression(node, laidOut(node.value, indent, 0)) : flat;
    default:
      return flat;
  }
}

/** For text of several whole lines. */
function heredoc(node: Expression, indent: string): string | undefined {
  if (node.kind !== "string" && node.kind !== "template") return undefined;
  let text = "";
  for (const part of node.kind === "string" ? [{ kind: "text", value: node.value } as const] : node.parts) {
    if (part.kind === "interpolation") text += sequence("$", inline(part.expression));
    else if (part.kind === "text" && fitsHeredoc(part.value)) text += doubleSigns(part.value);
    else return undefined;
  }
  const lines = text.split("\n");
  if (lines.pop() !== "" || lines.length < 2) return undefined;
  let marker = "EOT";
  while (text.includes(marker)) marker += "T";
  // The indented form takes away the margin that all lines share, and does not count lines of white space.
  const indents = lines.some((line) => /^[!-~]/.test(line)) && lines.every((line) => /^$|^[ \t]*[!-~]/.test(line));
  if (!indents) return `<<${marker}\n${text}${marker}`;
  return `<<-${marker}\n${lines.map((line) => `${line && indent + STEP + line}\n`).join("")}${indent}${marker}`;
}
