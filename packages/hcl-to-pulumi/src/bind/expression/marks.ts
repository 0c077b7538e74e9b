// Terraform evaluates the branch that is not taken too, and its sensitive mark goes onto the result. A program skips
// that branch, so the binder works out which expressions carry the mark.
import { children, type Expression, type TemplatePart } from "@iac-interop/hcl";
import type { Code } from "../code.ts";
import type { Scope } from "../scope.ts";
import { asData } from "./conversion.ts";
import { asSecret } from "./late.ts";

const PASSING = new Set([
  "template",
  "interpolation",
  "if",
  "binary",
  "unary",
  "parentheses",
  "conditional",
  "attribute",
  "index",
]);

/** These keep a member's mark on that member, or take it off. */
const KEEPS_APART = /^(core::)?(nonsensitive|issensitive|try|can|ephemeralasnull)$/;

/** Whether Terraform marks the whole value of an expression that has been bound. */
export function isMarked(scope: Scope, node: Expression | TemplatePart): boolean {
  if (scope.unit.marked.has(node)) return true;
  return (node.kind === "interpolation" || node.kind === "if") && children(node).some((each) => isMarked(scope, each));
}

/** Records whether an expression is marked, now that those inside it are bound. */
export function withMark(scope: Scope, node: Expression, code: Code): Code {
  const passes = PASSING.has(node.kind) || (node.kind === "call" && !KEEPS_APART.test(node.name));
  if (!code.secret && !code.marked && !(passes && children(node).some((each) => isMarked(scope, each)))) return code;
  scope.unit.marked.add(node);
  return { ...code, marked: true };
}

/** A choice that `test` makes, as a secret if a branch is marked that the program may skip. */
export function secretIfSkipped(
  scope: Scope,
  choice: Code,
  test: Expression,
  branches: readonly (Expression | TemplatePart)[],
): Code {
  const isHidden = !isMarked(scope, test) && branches.some((each) => isMarked(scope, each));
  return isHidden ? asSecret(asData(scope, choice)) : choice;
}
