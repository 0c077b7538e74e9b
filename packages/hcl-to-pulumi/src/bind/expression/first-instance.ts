// The idioms that read an attribute of a block's first instance, if it has one, such as `one(aws_vpc.main[*].id)`.
import { asReference, type Expression } from "@iac-interop/hcl";
import * as js from "../../tree/build.ts";
import { type Code, either } from "../code.ts";
import { numberCode } from "../constants.ts";
import type { Scope } from "../scope.ts";
import { isSolid, join } from "../shape/shape.ts";
import { attribute, index } from "./access.ts";
import { neverNull } from "./attempt.ts";
import { stringCode } from "./conversion.ts";
import { compile, NULL_CODE } from "./expression.ts";

interface Idiom {
  readonly splat: Expression;
  /** What it gives if there is no instance. */
  readonly fallback: Code;
  /** With several instances, it does not give the first one's attribute. */
  readonly needsSole: boolean;
}

const isZero = (node: Expression | undefined): boolean => node?.kind === "number" && node.text === "0";

/** The first element of `concat(splat, [literal])`. */
function firstOfPadded(scope: Scope, list: Expression): Idiom | undefined {
  if (list.kind !== "call" || list.name !== "concat" || list.args.length !== 2 || list.expandFinal) return undefined;
  const [splat, padding] = list.args;
  const first = padding!.kind === "tuple" && padding!.items.length === 1 ? padding!.items[0]!.value : undefined;
  const isLiteral = first && ["string", "number", "bool", "null"].includes(first.kind);
  return isLiteral ? { splat: splat!, fallback: compile(scope, first), needsSole: false } : undefined;
}

function idiomOf(scope: Scope, node: Expression): Idiom | undefined {
  if (node.kind === "index") return isZero(node.key) ? firstOfPadded(scope, node.collection) : undefined;
  if (node.kind !== "call" || node.args.length > 2) return undefined;
  const [first, second] = node.args;
  if (node.name === "one" && first && !second) return { splat: first, fallback: NULL_CODE, needsSole: true };
  if (node.name === "join" && first?.kind === "string" && second)
    return { splat: second, fallback: stringCode(""), needsSole: true };
  return node.name === "element" && isZero(second) ? firstOfPadded(scope, first!) : undefined;
}

/** `vpcs[0]?.id ?? fallback`, if an expression is such an idiom. */
export function ofFirstInstance(scope: Scope, node: Expression): Code | undefined {
  const { splat, fallback, needsSole } = idiomOf(scope, node) ?? {};
  if (splat?.kind !== "splat" || !fallback || !asReference(splat.source)) return undefined;
  if (splat.each.kind !== "attribute" || splat.each.object.kind !== "splatItem") return undefined;
  const source = compile(scope, splat.source);
  const { shape: list } = source;
  if (list.kind !== "array" || list.element.kind !== "instance" || !isSolid(list) || (needsSole && !list.atMostOne))
    return undefined;
  const found = attribute(scope, index(scope, source, numberCode(0)), splat.each.name);
  const isNull = fallback.literal === null;
  // `join` gives a string, and fails on a null.
  const isSame = needsSole ? found.shape.kind === "string" && !found.shape.nullable : neverNull(found);
  if (!found.optional || !(isNull || isSame)) return undefined;
  const shape = { ...join(found.shape, fallback.shape), hasUntypedNull: isNull };
  return {
    ...either(js.binary("??", found.optional, fallback), shape, [found, fallback]),
    total: true,
    marked: found.marked,
    mayBeSecret: found.mayBeSecret,
  };
}
