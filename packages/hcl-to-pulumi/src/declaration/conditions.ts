import type { Condition } from "@iac-interop/hcl/internal";
import { compileCondition, thunk } from "../expression/conditional.ts";
import { need } from "../expression/conversion.ts";
import { compileData } from "../expression/expression.ts";
import type { Scope } from "../scope.ts";

/** Validations, preconditions and postconditions stop the program. The assertions of a `check` only warn. */
export function compileConditions(
  scope: Scope,
  conditions: readonly Condition[],
  helper: "assert" | "check" = "assert",
): string[] {
  return conditions.map(({ condition, errorMessage, comments }) => {
    const message = need(scope, compileData(scope, errorMessage), "string");
    const text = `tf.${helper}(${compileCondition(scope, condition).text}, ${thunk(message)});`;
    return scope.unit.compilation.comments.around({ ...comments, blankBefore: false }, text).trimEnd();
  });
}
