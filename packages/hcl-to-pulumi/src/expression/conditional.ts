import type { Conditional, Expression } from "@iac-interop/hcl";
import { either, operand, type Code } from "../code/code.ts";
import { isExact, type Scope } from "../scope.ts";
import { holdsOutputs, isContainer, join, notNull, timed, type Shape } from "../shape/shape.ts";
import { agree, commonType, fits, needsFinishing, unified } from "../shape/terraform-type.ts";
import { asData, convertTo, need } from "./conversion.ts";
import { compile, compileData } from "./expression.ts";
import { lift } from "./late.ts";
import { assuming } from "./narrowing.ts";

export function compileCondition(scope: Scope, condition: Expression): Code {
  return need(scope, compileData({ ...scope, secret: false }, condition), "bool");
}

/** `condition ? a : b`, with nothing converted. */
export function ternary(scope: Scope, condition: Code, a: Code, b: Code): Code {
  return lift(scope, [condition], (plain) => {
    const shape = join(a.shape, b.shape);
    const fallsBack =
      plain.text === `${operand(a)} !== null` ? [a, b] : plain.text === `${operand(b)} === null` ? [b, a] : undefined;
    if (
      fallsBack?.[0]!.shape.timing === "now" &&
      /^[\w$.]+$/.test(fallsBack[0]!.text) &&
      fallsBack[0]!.literal === undefined
    ) {
      const [value, fallback] = fallsBack as [Code, Code];
      return either(`${value.text} ?? ${operand(fallback)}`, join(notNull(value.shape), fallback.shape), [a, b]);
    }
    const chosen = either(`${operand(plain)} ? ${operand(a)} : ${operand(b)}`, shape, [a, b]);
    return { ...chosen, total: chosen.total && plain.total };
  });
}

/** A choice between two branches of one type, each compiled knowing what the condition gave. */
export function chooseBy(scope: Scope, condition: Expression, branch: (inner: Scope, holds: boolean) => Code): Code {
  const [a, b] = [true, false].map((holds) => branch(assuming(scope, condition, holds), holds));
  return ternary(scope, compileCondition(scope, condition), a!, b!);
}

/** Terraform gives both arms one type, so `true ? 1 : "x"` is a string. */
export function compileConditional(scope: Scope, expression: Conditional): Code {
  const condition = compileCondition(scope, expression.condition);
  let a = compile(assuming(scope, expression.condition, true), expression.whenTrue);
  let b = compile(assuming(scope, expression.condition, false), expression.whenFalse);
  const typesMatter = isExact(scope) && isContainer(a.shape) && isContainer(b.shape);
  if (!typesMatter && agree(a.shape, b.shape)) return ternary(scope, condition, a, b);

  [a, b] = [asData(scope, a), asData(scope, b)];
  const type = commonType([a.shape, b.shape]);
  if (type && !typesMatter) {
    const arm = (code: Code): Code => (fits(code.shape, type) && !needsFinishing(type) ? code : convertTo(code, type));
    return ternary(scope, condition, arm(a), arm(b));
  }
  const shape: Shape = unified([a.shape, b.shape]);
  const late = [condition, a, b].some((code) => holdsOutputs(code.shape));
  // The arm that is not chosen runs too, for its type, and its failure must not end the program.
  if (late && !scope.guard) return compileConditional({ ...scope, guard: { late: true } }, expression);
  const text = `tf.cond(${condition.text}, ${thunk(a)}, ${thunk(b)})`;
  return { text, shape: late ? timed(shape, "maybe") : shape, vague: true };
}

/** Code to hand to a helper that decides whether to run it. What cannot fail is passed as it is. */
export const thunk = (code: Code): string => (code.total ? code.text : `() => (${code.text})`);
