// `try` and `can`.
import type { Expression } from "@iac-interop/hcl";
import * as js from "../../tree/build.ts";
import type { Expr } from "../../tree/nodes.ts";
import { type Code, either } from "../code.ts";
import type { Scope } from "../scope.ts";
import { BOOL, holdsInstances, isContainer, isDynamic, joinAll, lateIf, timed } from "../shape/shape.ts";
import { agreeAll } from "../shape/terraform-type.ts";
import { presenceOf } from "./access.ts";
import { thunk } from "./conditional.ts";
import { asData } from "./conversion.ts";
import { compile } from "./expression.ts";

interface Arm {
  readonly code: Code;
  /** Whether it may fail only once an Output is known. */
  readonly late: boolean;
}

function compileArm(scope: Scope, expression: Expression, finish = (_: Scope, code: Code): Code => code): Arm {
  const guard = { late: false, catches: true };
  const inner = { ...scope, guard };
  const code = finish(inner, compile(inner, expression));
  if (guard.late && scope.guard) scope.guard.late = true;
  return { code, late: guard.late && !code.total && code.optional === undefined };
}

/** Whether `??` after the path is taken only when the path fails. It would be for a null too, which `try` keeps. */
export const neverNull = ({ shape }: Code): boolean => shape.timing === "output" || !shape.nullable;

export function compileTry(scope: Scope, expressions: readonly Expression[]): Code {
  let arms = expressions.map((expression) => compileArm(scope, expression));
  const shapes = arms.map(({ code }) => code.shape);
  if (shapes.some(holdsInstances) && !agreeAll(shapes))
    arms = expressions.map((expression) => compileArm(scope, expression, asData));
  const sure = arms.findIndex(({ code }) => code.total);
  if (sure >= 0) arms = arms.slice(0, sure + 1);
  const codes = arms.map(({ code }) => code);
  const last = codes.at(-1)!;
  if (codes.length === 1 && last.total) return last;

  const joined = joinAll(codes.map((code) => code.shape));
  // Unlike a conditional, `try` does not give its arms one type.
  const shape = last.literal === null ? { ...joined, hasUntypedNull: true } : joined;
  const native = arms.at(-1)!.late ? undefined : nativeTry(codes);
  if (native) return { ...either(native, shape, codes), total: last.total };
  const late = arms.some((arm) => arm.late);
  const chosen = either(js.helper("try", ...codes.map(thunk)), late ? timed(shape, "maybe") : shape, codes);
  // TypeScript gives a literal argument its literal type.
  const isNarrow = !isDynamic(shape) && codes.some(({ shape: each }) => !isContainer(each));
  return { ...chosen, vague: chosen.vague || late || isNarrow, total: last.total };
}

/** The first of these that does not fail, where each but the last is a path that JavaScript can test. */
function nativeTry([first, ...others]: readonly Code[]): Expr | undefined {
  if (others.length === 0) return first!.node;
  const rest = first!.optional && nativeTry(others);
  if (!rest) return undefined;
  if (neverNull(first!) || (others.length === 1 && others[0]!.literal === null))
    return js.binary("??", first!.optional!, rest);
  const presence = presenceOf(first!);
  return presence && js.conditional(presence.test, presence.value, rest);
}

export function compileCan(scope: Scope, expression: Expression): Code {
  const { code, late } = compileArm(scope, expression);
  if (code.optional && (neverNull(code) || presenceOf(code)))
    return { node: js.binary("!==", code.optional, js.literal(undefined)), shape: BOOL, total: true };
  return { node: js.helper("can", js.arrow([], code)), shape: lateIf(BOOL, late), total: true, vague: late };
}
