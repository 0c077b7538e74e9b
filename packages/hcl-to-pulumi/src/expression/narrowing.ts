import { asReference, type Expression } from "@iac-interop/hcl";
import { declarationOf } from "../declaration/references.ts";
import type { Scope } from "../scope.ts";
import { addressOf } from "./reference.ts";

/** The scope in which a condition is known to hold, or not to. It narrows only what TypeScript narrows too. */
export function assuming(scope: Scope, condition: Expression, holds: boolean): Scope {
  if (condition.kind === "parentheses") return assuming(scope, condition.expression, holds);
  if (condition.kind !== "binary") return scope;
  const { operator, left, right } = condition;
  if (operator === (holds ? "&&" : "||")) return assuming(assuming(scope, left, holds), right, holds);
  const tested = operator === (holds ? "!=" : "==") && right.kind === "null" ? asReference(left) : undefined;
  if (!tested) return scope;
  const bound = scope.bound.get(tested.root);
  const code =
    tested.steps.length === (bound ? 0 : 1) ? (bound ?? scope.unit.symbols.get(addressOf(tested))) : undefined;
  // TypeScript forgets inside a callback what it knew of an imported name.
  const imported =
    !bound && scope.unit.isRoot && declarationOf(scope.unit.module, tested)?.range.file !== condition.range.file;
  return !imported && code?.shape.timing === "now" && /^[\w$]+$/.test(code.text)
    ? { ...scope, nonNull: new Set(scope.nonNull).add(code.text) }
    : scope;
}
