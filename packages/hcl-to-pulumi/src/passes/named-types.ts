// Before: const rules: { port: number; ... }[] = ...;     (extra as { port: number; ... }[]).map(...)
// After:  type Rule = { port: number; ... };
//         const rules: Rule[] = ...;                      (extra as Rule[]).map(...)
import { namedType } from "../tree/build.ts";
import { type Names, pascal, singular } from "../tree/names.ts";
import type { Expr, File, Node, Statement } from "../tree/nodes.ts";
import { keyOf, mapChildren, some } from "../tree/visit.ts";

/** A smaller type reads better where it stands. */
const FEWEST_FIELDS = 4;

const isLarge = (node: Node): boolean => node.kind === "recordType" && node.fields.length >= FEWEST_FIELDS;

/** A word for what an expression gives: the end of a path, or the first word among the arguments of a call. */
function wordFor(node: Expr): string | undefined {
  if (node.kind === "ref") return node.symbol.name;
  if (node.kind === "member") return typeof node.key === "string" ? node.key : undefined;
  const word = node.kind === "call" ? node.args.find((each) => each.kind === "literal") : undefined;
  return typeof word?.value === "string" && /^[a-z]\w*$/.test(word.value) ? word.value : undefined;
}

/** What the code calls the values inside a node. */
function hintIn(node: Node, outer: string): string {
  if (node.kind === "field") return node.name;
  if (node.kind === "property" && typeof node.key === "string") return node.key;
  if (node.kind === "cast") return wordFor(node.operand) ?? outer;
  if (node.kind === "const" && node.target.kind === "ref") return node.target.symbol.name;
  return node.kind === "arrayType" || (node.kind === "namedType" && node.name === "Record") ? singular(outer) : outer;
}

function inFile(file: File, names: Names): File {
  // What is inside a type that comes again is counted once, since it will be written once.
  const counts = new Map<string, number>();
  const count = (node: Node): Node => {
    if (isLarge(node)) counts.set(keyOf(node), (counts.get(keyOf(node)) ?? 0) + 1);
    return isLarge(node) && counts.get(keyOf(node))! > 1 ? node : mapChildren(node, count);
  };
  count(file);

  const chosen = new Map<string, string>();
  const declared: Statement[] = [];
  function hoist(node: Node, outer: string): Node {
    const hint = hintIn(node, outer);
    const inner = (): Node => mapChildren(node, (child) => hoist(child, hint));
    if (node.kind !== "recordType" || (counts.get(keyOf(node)) ?? 0) < 2) return inner();
    if (!chosen.has(keyOf(node))) {
      const { name } = names.take(`type ${file.path} ${keyOf(node)}`, pascal(hint), `${pascal(hint)}Value`);
      chosen.set(keyOf(node), name);
      declared.push({ kind: "interface", name, fields: (inner() as typeof node).fields, isExported: false });
    }
    return namedType(chosen.get(keyOf(node))!);
  }
  const { statements } = hoist(file, "value") as File;
  return { ...file, statements: [...declared, ...statements] };
}

export const namedTypes = (files: readonly File[], names: Names): File[] =>
  files.map((file) => (some(file, isLarge) ? inFile(file, names) : file));
