// In the arm of a conditional that is not taken, a member that fails does not fail the others. The types of those
// still convert the chosen arm, so `true ? [1] : [[][0], "a"]` is `["1"]`.
import { stringType } from "@iac-interop/core-values/internal";
import type { Expression } from "@iac-interop/hcl";
import * as js from "../../tree/build.ts";
import type { Expr } from "../../tree/nodes.ts";
import { uses } from "../../tree/visit.ts";
import type { Code } from "../code.ts";
import { builderNode } from "../constants.ts";
import type { Scope } from "../scope.ts";
import { holdsInstances } from "../shape/shape.ts";
import { compileData } from "./expression.ts";

const PART = js.namedType(js.member(js.TF, "Part"));

/** Whether an expression is a string even if it fails. */
export const isText = (node: Expression): boolean =>
  node.kind === "parentheses" ? isText(node.expression) : node.kind === "template" && !node.passthrough;

/** The innermost members of the collections that an expression builds. */
function membersOf(node: Expression, isMember = false): Expression[] {
  if (node.kind === "parentheses") return membersOf(node.expression, isMember);
  if (node.kind === "for") return membersOf(node.value, true);
  if (node.kind === "tuple" || node.kind === "object") return node.items.flatMap(({ value }) => membersOf(value, true));
  return isMember ? [node] : [];
}

/** `(part) => [part(() => list[0]), "a"]`, or undefined for an arm that can only fail as a whole. */
export function armInParts(scope: Scope, arm: Expression, finish: (code: Code) => Code): Expr | undefined {
  const members = new Set(membersOf(arm));
  if (members.size === 0) return undefined;
  const run = scope.names.take(`part ${arm.range.start}`, "part");
  const code = finish(compileData({ ...scope, parts: { members, run } }, arm));
  return uses(code.node, run) ? { ...js.arrow([js.ref(run)], code), parameterTypes: [PART] } : undefined;
}

/** An expression's code, run through `part` if it is a member of such an arm and can fail. */
export function asPart({ parts }: Scope, node: Expression, code: Code): Code {
  if (!parts?.members.has(node) || code.total || holdsInstances(code.shape)) return code;
  const type = isText(node) ? [builderNode(stringType)] : [];
  return { node: js.call(js.ref(parts.run), js.arrow([], code), ...type), shape: code.shape, vague: code.vague };
}
