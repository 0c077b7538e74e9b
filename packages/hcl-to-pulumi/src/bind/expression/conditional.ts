import type { Expression } from "@iac-interop/hcl";
import type { Conditional } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Expr } from "../../tree/nodes.ts";
import { helperArguments, isPath, same } from "../../tree/visit.ts";
import { type Code, either, failure, isSafe, writtenMembers } from "../code.ts";
import { isExact, type Scope } from "../scope.ts";
import { holdsOutputs, isContainer, join, notNull, type Shape, someShape, timed } from "../shape/shape.ts";
import { agree, commonType, fits, needsFinishing, unified } from "../shape/terraform-type.ts";
import { asData, convertTo, need } from "./conversion.ts";
import { withTypedNulls } from "./exact.ts";
import { compile, compileData, NULL_CODE } from "./expression.ts";
import { armInParts, isText } from "./failing-arm.ts";
import { lift } from "./late.ts";
import { secretIfSkipped } from "./marks.ts";
import { assuming } from "./narrowing.ts";

export function compileCondition(scope: Scope, condition: Expression): Code {
  return need(scope, compileData({ ...scope, secret: false }, condition), "bool");
}

/** If a choice is `value !== null ? value : fallback`, or the same the other way round, those two. */
function withFallback({ node }: Code, a: Code, b: Code): [value: Code, fallback: Code] | undefined {
  if (node.kind !== "binary" || !same(node.right, NULL_CODE.node) || !["===", "!=="].includes(node.operator))
    return undefined;
  const [value, fallback] = node.operator === "!==" ? [a, b] : [b, a];
  const isPlain = value.shape.timing === "now" && isPath(node.left) && same(node.left, value.node);
  return isPlain ? [{ ...value, node: node.left }, fallback] : undefined;
}

/** `condition ? a : b`, with nothing converted. */
export function ternary(scope: Scope, condition: Code, a: Code, b: Code): Code {
  return lift(scope, [condition], (plain) => {
    const [value, fallback] = withFallback(plain, a, b) ?? [];
    const chosen =
      value && fallback
        ? either(js.binary("??", value, fallback), join(notNull(value.shape), fallback.shape), [a, b])
        : either(js.conditional(plain, a, b), join(a.shape, b.shape), [a, b]);
    return { ...chosen, total: chosen.total && plain.total };
  });
}

/** A choice between two branches of one type, each bound knowing what the condition gave. */
export function chooseBy(scope: Scope, condition: Expression, branch: (inner: Scope, holds: boolean) => Code): Code {
  const [a, b] = [true, false].map((holds) => branch(assuming(scope, condition, holds), holds));
  return ternary(scope, compileCondition(scope, condition), a!, b!);
}

/** Terraform gives both arms one type, so `true ? 1 : "x"` is a string. */
export function compileConditional(scope: Scope, expression: Conditional): Code {
  const { condition, whenTrue, whenFalse } = expression;
  const a = compile(assuming(scope, condition, true), whenTrue);
  const b = compile(assuming(scope, condition, false), whenFalse);
  const chosen = choose(scope, expression, a, b);
  // At run time the other arm runs too, for its type. Its failure must not end the program, as an Output's would.
  if (helperArguments(chosen.node, "cond") && holdsOutputs(chosen.shape) && !scope.guard)
    return compileConditional({ ...scope, guard: { late: true } }, expression);
  return a.marked && b.marked ? chosen : secretIfSkipped(scope, chosen, condition, [whenTrue, whenFalse]);
}

function choose(scope: Scope, expression: Conditional, a: Code, b: Code): Code {
  const condition = compileCondition(scope, expression.condition);
  const written = [expression.whenTrue, expression.whenFalse] as const;
  const typesMatter = isExact(scope) && isContainer(a.shape) && isContainer(b.shape);
  if (!typesMatter && agree(a.shape, b.shape)) return ternary(scope, condition, a, b);

  [a, b] = [asData(scope, a), asData(scope, b)];
  const type = commonType([a.shape, b.shape]);
  if (type && !typesMatter) {
    const [x, y] = [a, b].map((code) =>
      fits(code.shape, type) && !needsFinishing(type) ? code : convertTo(code, type),
    );
    // An arm that fails has no type unless it is a template, and then the other one is not converted.
    const [keepsA, keepsB] = [a, b].map((arm, i) => arm.total || isText(written[i]!));
    if ((x === a || keepsB) && (y === b || keepsA)) return ternary(scope, condition, x!, y!);
  }
  const isTyped = (shape: Shape): boolean =>
    !someShape(
      shape,
      (node) =>
        node.kind === "any" ||
        node.kind === "never" ||
        (isContainer(node) && !("items" in node ? node.items : "fields" in node && node.fields)),
    );
  if (!type && a.total && b.total && isTyped(a.shape) && isTyped(b.shape))
    return failure("the two results of a conditional must convert to one type");
  const shape = unified([a.shape, b.shape]);
  const late = [condition, a, b].some((code) => holdsOutputs(code.shape));
  const finish = (arm: Code): Code => (type && !typesMatter ? withTypedNulls(arm) : arm);
  const arms = [a, b].map((arm, i) => {
    // An empty collection has nothing that this arm's type could convert.
    const isMoot = arm.total || writtenMembers(i === 0 ? b : a)?.length === 0;
    const inner = assuming(scope, expression.condition, i === 0);
    return (!isMoot && armInParts(inner, written[i]!, finish)) || thunk(finish(arm));
  });
  const settings = isExact(scope) && late ? [js.object([js.property("exact", js.literal(true))])] : [];
  return {
    node: js.helper("cond", condition, ...arms, ...settings),
    shape: late ? timed(shape, "maybe") : shape,
    vague: true,
  };
}

/** Code to hand to a helper that decides whether to run it. What cannot fail is passed as it is. */
export function thunk(code: Code): Expr {
  const bare = code.node.kind === "nonNull" ? { ...code, node: code.node.operand } : code;
  return isSafe(bare) ? code.node : js.arrow([], code);
}
