// Before: tracing.encryption !== null ? tracing.encryption!.key : null
// After:  tracing.encryption !== null ? tracing.encryption.key : null
import { topLevelSymbols } from "../tree/declarations.ts";
import type { Expr, File } from "../tree/nodes.ts";
import { isPath, same } from "../tree/visit.ts";
import { rewriteGuarded } from "./guards.ts";

/** The path that a fact shows not to be null. */
function tested(fact: Expr): Expr | undefined {
  const isTest =
    fact.kind === "binary" && fact.operator === "!==" && fact.right.kind === "literal" && fact.right.value === null;
  return isTest && isPath(fact.left) ? fact.left : undefined;
}

export function needlessAssertions(files: readonly File[]): File[] {
  const shared = files.map(topLevelSymbols);
  return files.map((file, i) => {
    // Inside a callback, TypeScript remembers only what it knew of a constant of the same file.
    function survives(fact: Expr): boolean {
      const path = tested(fact);
      return path?.kind === "ref" && !shared.some((symbols, other) => other !== i && symbols.has(path.symbol));
    }
    return rewriteGuarded(
      file,
      (node, known) =>
        node.kind === "nonNull" && known.some((fact) => tested(fact) && same(tested(fact)!, node))
          ? node.operand
          : undefined,
      survives,
    );
  });
}
