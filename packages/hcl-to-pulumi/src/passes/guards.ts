// What is known to be true at each place in the tree, because of the conditions around it.
import { not } from "../tree/build.ts";
import type { Expr, Node } from "../tree/nodes.ts";
import { mapChildren, symbolsIn, uses } from "../tree/visit.ts";

const OPPOSITES: Record<string, string> = { "===": "!==", "!==": "===", "<": ">=", ">=": "<", ">": "<=", "<=": ">" };

/** `!test`, as the opposite comparison where there is one. */
export const opposite = (test: Expr): Expr =>
  test.kind === "binary" && test.operator in OPPOSITES ? { ...test, operator: OPPOSITES[test.operator]! } : not(test);

/** The expressions that are all true if `test` gives `holds`. */
export function conjuncts(test: Expr, holds = true): Expr[] {
  if (test.kind === "unary" && test.operator === "!") return conjuncts(test.operand, !holds);
  if (test.kind === "binary" && test.operator === (holds ? "&&" : "||"))
    return [...conjuncts(test.left, holds), ...conjuncts(test.right, holds)];
  return [holds ? test : opposite(test)];
}

/** What becomes known on the way from a node into one of its children. */
function learned(parent: Node, child: Node): Expr[] {
  if (parent.kind === "conditional" && child !== parent.test) return conjuncts(parent.test, child === parent.whenTrue);
  if (parent.kind === "if" && child !== parent.test) return conjuncts(parent.test);
  const isLogical = parent.kind === "binary" && (parent.operator === "&&" || parent.operator === "||");
  return isLogical && child !== parent.left ? conjuncts(parent.left, parent.operator === "&&") : [];
}

/**
 * Rewrites a tree from its leaves up, and tells `change` what is true at each node. `survives` says which of those
 * facts still count inside a callback.
 */
export function rewriteGuarded<N extends Node>(
  node: N,
  change: (node: Node, known: readonly Expr[]) => Node | undefined,
  survives: (fact: Expr) => boolean = () => true,
  known: readonly Expr[] = [],
): N {
  const isHidden = (fact: Expr): boolean =>
    node.kind === "arrow" && [...symbolsIn(node.parameters)].some((each) => uses(fact, each));
  const kept = node.kind === "arrow" ? known.filter((fact) => survives(fact) && !isHidden(fact)) : known;
  const inner = mapChildren(node, (child) => {
    const more = learned(node, child);
    return rewriteGuarded(child, change, survives, more.length > 0 ? [...kept, ...more] : kept);
  });
  return (change(inner, known) ?? inner) as N;
}
