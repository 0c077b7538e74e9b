import { boolType, negate, parseNumber } from "@iac-interop/core-values/internal";
import type { Expression } from "@iac-interop/hcl";
import type { Binary, Unary } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import { isPath } from "../../tree/visit.ts";
import { type Code, isSafe, pinned } from "../code.ts";
import { numberCode } from "../constants.ts";
import type { Scope } from "../scope.ts";
import { BOOL, INTEGER, isInteger, isPrimitive, join, lateIf, notNull, NUMBER, type Shape } from "../shape/shape.ts";
import { thunk } from "./conditional.ts";
import { need, passAs } from "./conversion.ts";
import { withExactType } from "./exact.ts";
import { compileData } from "./expression.ts";
import { lift, strictCall } from "./late.ts";
import { secretIfSkipped } from "./marks.ts";
import { assuming } from "./narrowing.ts";

const ARITHMETIC = { "+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "modulo" } as const;

export function compileUnary(scope: Scope, { operator, operand: inner }: Unary): Code {
  if (operator === "-" && inner.kind === "number")
    return numberCode(negate(parseNumber(inner.text)!), `-${inner.text}`);
  return lift(scope, [compileData(scope, inner)], (plain) => {
    if (operator === "-") return { node: js.helper("negate", plain), shape: NUMBER };
    const flag = need(scope, plain, "bool");
    return lift(scope, [flag], (solid) => ({ node: js.not(solid), shape: BOOL, total: solid.total }));
  });
}

export function compileBinary(outer: Scope, expression: Binary): Code {
  const scope = { ...outer, secret: false };
  const { operator } = expression;
  if (operator === "&&" || operator === "||")
    return secretIfSkipped(scope, logical(scope, expression, operator), expression.left, [expression.right]);
  const operands = [compileData(scope, expression.left), compileData(scope, expression.right)];
  if (operator === "==" || operator === "!=")
    return lift(scope, operands, (a, b) => equality(scope, a!, b!, operator === "=="));
  const numbers = operands.map((code) => need(scope, code, "number"));
  return lift(scope, numbers, (a, b) => {
    const native = { node: js.binary(operator, a!, b!), total: a!.total && b!.total };
    if (operator in ARITHMETIC) return arithmetic(operator as keyof typeof ARITHMETIC, a!, b!, native);
    // Against a whole number, JavaScript compares a bigint or an ExactNumber rightly too.
    if (isInteger(a!.shape) || isInteger(b!.shape)) return { ...native, shape: BOOL };
    return { node: js.binary(operator, js.helper("compare", a!, b!), js.literal(0)), shape: BOOL };
  });
}

function arithmetic(operator: keyof typeof ARITHMETIC, a: Code, b: Code, native: Omit<Code, "shape">): Code {
  const whole = isInteger(a.shape) && isInteger(b.shape);
  const isSmall = ({ literal }: Code): boolean => typeof literal === "number" && literal > 0 && literal <= 1024;
  const exact = { "+": true, "-": true, "*": isSmall(a) || isSmall(b), "/": false, "%": isSmall(b) }[operator];
  if (whole && exact) return { ...native, shape: INTEGER };
  return { node: js.helper(ARITHMETIC[operator], a, b), shape: whole && operator === "%" ? INTEGER : NUMBER };
}

/**
 * As in OpenTofu, the right side is left alone once the left decides. A null counts as false for `&&`, and for `||` it
 * is an error unless the other side is true.
 */
function logical(scope: Scope, { left, right }: Binary, operator: "&&" | "||"): Code {
  const isTrue = (code: Code): Code =>
    lift(scope, [code], (plain) => {
      if (!plain.shape.nullable) return plain;
      // TypeScript narrows a name that is compared, and then refuses the same comparison further on.
      const node = isPath(plain.node)
        ? js.binary("??", plain, js.literal(false))
        : js.binary("===", plain, js.literal(true));
      return { node, shape: BOOL, total: plain.total };
    });
  const asBool = (inner: Scope, expression: Expression): Code => {
    const code = compileData(inner, expression);
    return code.shape.nullable ? passAs(code, boolType) : need(inner, code, "bool");
  };
  const first = asBool(scope, left);
  // The right side can decide although the left fails. A program fails then, but in a `try` it would go on wrongly.
  if (scope.guard?.catches && !first.total) {
    const sides = [first, asBool(scope, right)];
    const shape = lateIf(
      BOOL,
      sides.some((side) => side.shape.timing !== "now"),
    );
    return { node: js.helper(operator === "&&" ? "and" : "or", ...sides.map(thunk)), shape, vague: true };
  }
  const given = asBool(assuming(scope, left, operator === "&&"), right);
  const second = operator === "&&" ? isTrue(given) : need(scope, given, "bool");
  // Waiting for both at once reads best, but works out the right side even where the left has decided.
  const together = (second.applied?.inputs ?? [second]).every(isSafe);
  return lift(scope, [first, ...(together ? [second] : [])], (a, b = second) => {
    const refusesNull = operator === "||" && a!.shape.nullable;
    const rest = refusesNull
      ? lift(scope, [b], (plain) => ({ node: js.binary("||", plain, need(scope, a!, "bool")), shape: BOOL }))
      : b;
    return {
      node: js.binary(operator, isTrue(a!), rest),
      shape: join(BOOL, rest.shape),
      total: a!.total && rest.total,
    };
  });
}

/** Whether `===` gives what Terraform's `==` does, and TypeScript lets it be written. */
function comparesNatively(a: Shape, b: Shape): boolean {
  if (a.kind === "never") return true;
  if (!isPrimitive(a) || (a.kind === "number" && !a.integer)) return false;
  return b.kind === "any" || (b.kind === a.kind && !(a.literal && b.literal));
}

/** TypeScript may know the few types that it can have, and then refuses to compare it with another. */
const isNarrowUnion = ({ shape, isTypedAny }: Code): boolean => shape.kind === "any" && !!shape.opaque && !isTypedAny;

function equality(scope: Scope, a: Code, b: Code, equal: boolean): Code {
  const total = a.total && b.total;
  if (a.shape.kind === "bool" && !a.shape.nullable && typeof b.literal === "boolean") {
    return { node: b.literal === equal ? a.node : js.not(a), shape: BOOL, total };
  }
  if (comparesNatively(a.shape, b.shape) || comparesNatively(b.shape, a.shape)) {
    const [x, y] = [a, b].map((code) =>
      isNarrowUnion(code) && a.literal !== null && b.literal !== null ? pinned(code) : code,
    );
    return { node: js.binary(equal ? "===" : "!==", x!, y!), shape: BOOL, total };
  }
  // In Terraform a list never equals a tuple, so both sides must carry their exact types.
  const exact = (code: Code): Code =>
    isPrimitive(a.shape) || isPrimitive(b.shape) ? code : withExactType(scope, { ...code, shape: notNull(code.shape) });
  const equals = strictCall("equals", [a, b].map(exact), BOOL);
  return equal ? equals : lift(scope, [equals], (plain) => ({ node: js.not(plain), shape: BOOL }));
}
