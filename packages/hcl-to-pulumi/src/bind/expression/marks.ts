// Terraform evaluates the branch that is not taken too, and its sensitive mark goes onto the result. A program skips
// that branch, so the binder works out which expressions carry the mark. Where that depends on a caller or on a value,
// the program looks at those parts of the skipped branch that a secret may have gone into.
import { asReference, children, type Expression, type TemplatePart } from "@iac-interop/hcl";
import * as js from "../../tree/build.ts";
import { keyOf } from "../../tree/visit.ts";
import type { Code } from "../code.ts";
import { isRemoteState } from "../declaration/installed.ts";
import { declarationOf } from "../declaration/references.ts";
import type { Scope } from "../scope.ts";
import { holdsOutputs, isPrimitive, timed } from "../shape/shape.ts";
import { thunk } from "./conditional.ts";
import { asData } from "./conversion.ts";
import { compile } from "./expression.ts";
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

const mayHoldSecret = (scope: Scope, node: Expression | TemplatePart): boolean =>
  scope.unit.mayBeSecret.has(node) ||
  (!isExpression(node) && children(node).some((each) => mayHoldSecret(scope, each)));

const isExpression = (node: Expression | TemplatePart): node is Expression =>
  !["text", "interpolation", "if"].includes(node.kind) && !("body" in node);

function mayTakeSecret(scope: Scope, node: Expression, code: Code): boolean {
  const { mayBeSecret, module } = scope.unit;
  if (!holdsOutputs(code.shape) && code.shape.kind !== "instance") return false;
  if (node.kind === "call" && node.name === "nonsensitive" && isPrimitive(code.shape)) return false;
  if (code.secret || code.marked || children(node).some((each) => mayHoldSecret(scope, each))) return true;
  // A name that a loop binds has an element of something that was bound before it.
  if (node.kind === "identifier" || node.kind === "splatItem") return mayBeSecret.has(scope.declaration);
  const reference = asReference(node);
  const source = reference && !scope.bound.has(reference.root) ? declarationOf(module, reference) : undefined;
  if (source?.kind === "variable" || source?.kind === "local") return mayBeSecret.has(source);
  // An attribute has the mark of the argument of its name.
  return (
    (source?.kind === "resource" && isRemoteState(source)) || (node.kind === "attribute" && mayBeSecret.has(node.name))
  );
}

/** The parts of a branch that pass their marks on to it. */
const markingParts = (node: Expression | TemplatePart): Expression[] =>
  isExpression(node) && (!PASSING.has(node.kind) || node.kind === "attribute" || node.kind === "index")
    ? [node]
    : node.kind === "for"
      ? [node.collection]
      : children(node).flatMap(markingParts);

/** Records whether an expression is marked, now that those inside it are bound. */
export function withMark(scope: Scope, node: Expression, given: Code): Code {
  const code = mayTakeSecret(scope, node, given) ? { ...given, mayBeSecret: true } : given;
  if (code.mayBeSecret) scope.unit.mayBeSecret.add(node).add(scope.declaration);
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
  if (isMarked(scope, test)) return choice;
  if (branches.some((each) => isMarked(scope, each))) return asSecret(asData(scope, choice));
  const skipped = branches
    .flatMap(markingParts)
    .filter((each) => mayHoldSecret(scope, each))
    .map((each) => compile({ ...scope, guard: { late: true } }, each))
    .filter(({ shape }) => shape.timing !== "now");
  if (skipped.length === 0) return choice;
  const data = asData(scope, choice);
  const distinct = new Map(skipped.map((each) => [keyOf(each.node), thunk(each)]));
  return {
    node: js.helper("secretWith", data, ...distinct.values()),
    shape: timed(data.shape, "maybe"),
    vague: data.vague,
  };
}
