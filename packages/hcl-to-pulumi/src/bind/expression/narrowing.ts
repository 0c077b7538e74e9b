// A condition that tests a reference against null tells its branch that the value is there.
import { asReference, type Expression, type Reference } from "@iac-interop/hcl";
import * as js from "../../tree/build.ts";
import { isPath } from "../../tree/visit.ts";
import type { Code } from "../code.ts";
import type { Scope } from "../scope.ts";
import { notNull } from "../shape/shape.ts";

const keyOfReference = ({ root, steps }: Reference): string => `${root} ${JSON.stringify(steps)}`;

/** The scope in which a condition is known to hold, or not to. */
export function assuming(scope: Scope, condition: Expression, holds: boolean): Scope {
  if (condition.kind === "parentheses") return assuming(scope, condition.expression, holds);
  if (condition.kind === "unary" && condition.operator === "!") return assuming(scope, condition.operand, !holds);
  if (condition.kind !== "binary") return scope;
  const { operator, left, right } = condition;
  if (operator === (holds ? "&&" : "||")) return assuming(assuming(scope, left, holds), right, holds);
  const tested = operator === (holds ? "!=" : "==") && right.kind === "null" ? asReference(left) : undefined;
  return tested ? { ...scope, nonNull: new Map(scope.nonNull).set(keyOfReference(tested), tested.root) } : scope;
}

/** An expression's code, as the conditions around it have narrowed it. A pass drops the `!` where TypeScript narrows too. */
export function narrowed(scope: Scope, expression: Expression, code: Code): Code {
  const { nullable, timing, kind } = code.shape;
  if (scope.nonNull.size === 0 || !nullable || timing !== "now" || kind === "any" || kind === "never") return code;
  const reference = asReference(expression);
  if (!reference || !scope.nonNull.has(keyOfReference(reference)) || !isPath(code.node)) return code;
  return { ...code, node: js.nonNull(code), shape: notNull(code.shape), optional: undefined, total: true };
}
