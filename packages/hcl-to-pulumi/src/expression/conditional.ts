import type { Expression } from "@iac-interop/hcl";
import type { Conditional } from "@iac-interop/hcl/internal";
import { either, operand, type Code } from "../code/code.ts";
import { isExact, type Scope } from "../scope.ts";
import { ANY, holdsOutputs, isContainer, join, notNull, someShape, timed, type Shape } from "../shape/shape.ts";
import { agree, commonType, fits, needsFinishing, unified } from "../shape/terraform-type.ts";
import { asData, convertTo, need } from "./conversion.ts";
import { withTypedNulls } from "./exact.ts";
import { compile, compileData } from "./expression.ts";
import { asSecret, lift } from "./late.ts";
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
  const a = compile(assuming(scope, expression.condition, true), expression.whenTrue);
  const b = compile(assuming(scope, expression.condition, false), expression.whenFalse);
  const chosen = choose(scope, compileCondition(scope, expression.condition), a, b);
  // At run time the other arm runs too, for its type. Its failure must not end the program, as an Output's would.
  if (chosen.text.startsWith("tf.cond(") && holdsOutputs(chosen.shape) && !scope.guard)
    return compileConditional({ ...scope, guard: { late: true } }, expression);
  // One secret arm makes the result secret, whichever is chosen.
  return (a.secret || b.secret) && !(a.secret && b.secret) ? asSecret(asData(scope, chosen)) : chosen;
}

function choose(scope: Scope, condition: Code, a: Code, b: Code): Code {
  const typesMatter = isExact(scope) && isContainer(a.shape) && isContainer(b.shape);
  if (!typesMatter && agree(a.shape, b.shape)) return ternary(scope, condition, a, b);

  [a, b] = [asData(scope, a), asData(scope, b)];
  const type = commonType([a.shape, b.shape]);
  if (type && !typesMatter) {
    const [x, y] = [a, b].map((code) =>
      fits(code.shape, type) && !needsFinishing(type) ? code : convertTo(code, type),
    );
    // An arm that fails has no type, and then the other one is not converted.
    if ((x === a || b.total) && (y === b || a.total)) return ternary(scope, condition, x!, y!);
  }
  const isTyped = (shape: Shape): boolean =>
    !someShape(
      shape,
      (node) =>
        node.kind === "any" ||
        node.kind === "never" ||
        (isContainer(node) && !("items" in node ? node.items : "fields" in node && node.fields)),
    );
  if (!type && a.total && b.total && isTyped(a.shape) && isTyped(b.shape)) {
    return { text: 'tf.fail("the two results of a conditional must convert to one type")', shape: ANY };
  }
  const shape = unified([a.shape, b.shape]);
  const late = [condition, a, b].some((code) => holdsOutputs(code.shape));
  const arms = [a, b].map((arm) => thunk(type && !typesMatter ? withTypedNulls(arm) : arm));
  const text = `tf.cond(${condition.text}, ${arms.join(", ")}${isExact(scope) && late ? ", { exact: true }" : ""})`;
  return { text, shape: late ? timed(shape, "maybe") : shape, vague: true };
}

/** Code to hand to a helper that decides whether to run it. What cannot fail is passed as it is. */
export const thunk = (code: Code): string => (code.total ? code.text : `() => (${code.text})`);
