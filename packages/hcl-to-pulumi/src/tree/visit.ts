// Walking, searching, comparing and rewriting the tree.
import { TF } from "./build.ts";
import type { Expr, Node, Sym } from "./nodes.ts";

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "kind" in value;

/** Whether `test` holds for a node or for any node inside it. */
export function some(node: Node, test: (node: Node) => boolean): boolean {
  if (test(node)) return true;
  for (const value of Object.values(node) as unknown[])
    if (
      Array.isArray(value) ? value.some((each) => isNode(each) && some(each, test)) : isNode(value) && some(value, test)
    )
      return true;
  return false;
}

/** Calls `see` with a node, and then with each node inside it. */
export function visit(node: Node, see: (node: Node) => void): void {
  some(node, (each) => (see(each), false));
}

/** A node with each of its children changed. It is the same object if none of them is another. */
export function mapChildren<N extends Node>(node: N, change: (child: Node) => Node): N {
  let copy: Record<string, unknown> | undefined;
  for (const [key, value] of Object.entries(node) as [string, unknown][]) {
    if (typeof value !== "object") continue;
    const all: readonly unknown[] = Array.isArray(value) ? value : [value];
    const changed = all.map((each) => (isNode(each) ? change(each) : each));
    if (changed.some((each, i) => each !== all[i])) (copy ??= { ...node })[key] = all === value ? changed : changed[0];
  }
  return (copy ?? node) as N;
}

/** Rewrites a tree from its leaves up. `change` gives undefined for a node that stays. */
export function rewrite<N extends Node>(node: N, change: (node: Node) => Node | undefined): N {
  const inner = mapChildren(node, (child) => rewrite(child, change));
  return (change(inner) ?? inner) as N;
}

export const isRefTo = (node: Node, symbol: Sym): boolean => node.kind === "ref" && node.symbol === symbol;
export const uses = (node: Node, symbol: Sym): boolean => some(node, (each) => isRefTo(each, symbol));

/** Every symbol that these nodes use or declare. */
export function symbolsIn(nodes: readonly Node[]): Set<Sym> {
  const found = new Set<Sym>();
  for (const node of nodes) visit(node, (each) => void (each.kind === "ref" && found.add(each.symbol)));
  return found;
}

/** The arguments of a node that is a call of `tf.name`. */
export function helperArguments(node: Node, name: string): readonly Expr[] | undefined {
  const callee = node.kind === "call" && node.callee.kind === "member" ? node.callee : undefined;
  return node.kind === "call" && callee?.key === name && isRefTo(callee.object, TF.symbol) ? node.args : undefined;
}

/** Whether an expression is a name, followed by members that are written out. */
export function isPath(node: Expr): boolean {
  if (node.kind === "nonNull") return isPath(node.operand);
  return node.kind === "ref" || (node.kind === "member" && typeof node.key !== "object" && isPath(node.object));
}

const keys = new WeakMap<Node, string>();
const UNCOMPARED = new Set(["comments", "closingComments", "doc", "multiline"]);

/** A key that is the same for nodes that mean the same at run time. It ignores comments, layout and `!`. */
export function keyOf(node: Node): string {
  if (node.kind === "ref") return node.symbol.name;
  if (node.kind === "nonNull") return keyOf(node.operand);
  if (!keys.has(node)) {
    const part = (value: unknown): string =>
      Array.isArray(value) ? `[${value.map(part).join()}]` : isNode(value) ? keyOf(value) : JSON.stringify(value);
    const parts = Object.entries(node).flatMap(([name, value]) => (UNCOMPARED.has(name) ? [] : part(value)));
    keys.set(node, `(${parts.join()})`);
  }
  return keys.get(node)!;
}

export const same = (a: Node, b: Node): boolean => keyOf(a) === keyOf(b);
