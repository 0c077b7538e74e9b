import * as js from "../../tree/build.ts";
import { camel } from "../../tree/names.ts";
import type { Expr } from "../../tree/nodes.ts";
import { helperArguments, isPath, rewrite, same } from "../../tree/visit.ts";
import { type Code, opened, receiver } from "../code.ts";
import type { Scope } from "../scope.ts";
import { elementOf, isInteger, isSolid, type Shape, timed } from "../shape/shape.ts";
import { asData, stringCode } from "./conversion.ts";
import { lift } from "./late.ts";

/** Whether a JavaScript object, array or string answers to this name when it has no such key. */
const isInherited = (name: string): boolean => name in String.prototype || name in Array.prototype;

/** `receiver.key`, for a member that is sure to be there unless the receiver is null or missing. */
export function nativeMember(from: Code, key: string | number, shape: Shape): Code {
  const { nullable } = from.shape;
  const sure = from.total && !nullable;
  const path = from.optional ?? (from.total && !from.vague ? from.node : undefined);
  const unchecked =
    from.unchecked && (from.shape.kind === "instance" || from.shape.kind === "record")
      ? { ...from, node: from.unchecked, vague: false }
      : undefined;
  return {
    node: js.member(receiver(unchecked ?? from), key),
    shape,
    total: sure,
    optional: sure || !path ? undefined : js.member(path, key, nullable || from.mayBeMissing),
    hint: typeof key === "string" ? camel(key) : undefined,
  };
}

export function attribute(scope: Scope, from: Code, name: string): Code {
  return index(scope, from, stringCode(name));
}

/** `from[key]`. Where JavaScript would give undefined, the code fails as Terraform does. */
export function index(scope: Scope, from: Code, key: Code): Code {
  const { shape } = from;
  if (scope.alias && same(scope.alias.list, from.node) && same(scope.alias.index, key.node)) return scope.alias.item;
  const inner =
    typeof key.literal === "string" || typeof key.literal === "number" ? from.descend?.(key.literal) : undefined;
  if (inner) return inner;
  if (shape.kind === "instance") {
    const member = typeof key.literal === "string" ? shape.instance.member(from, key.literal, scope) : undefined;
    return member ?? index(scope, asData(scope, from), key);
  }
  const fixed = fixedMember(shape, key);
  if (fixed) return lift(scope, [from], (plain) => nativeMember(plain, fixed.key, fixed.shape));
  if (from.applied && shape.kind !== "any") return lift(scope, [from], (plain) => index(scope, plain, key));
  return lookUp(from, key);
}

function fixedMember(shape: Shape, { literal }: Code): { key: string | number; shape: Shape } | undefined {
  let member: Shape | undefined;
  if (shape.kind === "record" && typeof literal === "string") member = shape.fields?.get(literal);
  if (shape.kind === "array" && shape.flavor === "tuple" && typeof literal === "number")
    member = shape.items?.[literal];
  return member && { key: literal as string | number, shape: member };
}

export function lookUp(from: Code, key: Code): Code {
  const element = elementOf(from.shape);
  const late = from.shape.timing !== "now" || key.shape.timing !== "now";
  const earlier = helperArguments(from.node, "get");
  const isPosition = from.shape.kind === "array" && key.shape.kind === "number" && isSolid(key.shape);
  const isUnsure = late || earlier !== undefined || !isSolid(from.shape) || !(isKeyFor(from.shape, key) || isPosition);
  const vague = element.kind !== "any" && isUnsure;
  const code: Code = {
    node: js.helper("get", ...(earlier ?? [vague ? from : opened(from)]), key),
    shape: late ? timed(element, "maybe") : element,
    vague,
    isTypedAny: earlier !== undefined || (from.shape.kind === "any" && (from.isTypedAny || !from.vague)),
    hint: typeof key.literal === "string" ? camel(key.literal) : undefined,
  };
  if (late) return code;
  const native = nativeLookUp(from, key);
  return {
    ...code,
    optional: native?.optional,
    mayBeMissing: true,
    unchecked: native?.node,
  };
}

/** Where JavaScript can tell whether a look-up finds something, that test, and the value that it finds. */
export function presenceOf(code: Code): { test: Expr; value: Code } | undefined {
  const { optional, shape, hint } = code;
  if (!optional || !isPath(optional) || !helperArguments(code.node, "get")) return undefined;
  const node = rewrite(optional, (each) => (each.kind === "member" ? { ...each, optional: false } : undefined));
  return { test: js.binary("!==", optional, js.literal(undefined)), value: { node, shape, hint, total: true } };
}

function isKeyFor(shape: Shape, key: Code): boolean {
  if (shape.kind === "array") return isInteger(key.shape) && shape.flavor !== "set";
  return shape.kind === "record" && key.shape.kind === "string" && !key.shape.nullable;
}

/** JavaScript's own look-up, where it finds exactly what Terraform finds, and undefined otherwise. */
function nativeLookUp(from: Code, key: Code): { node: Expr; optional: Expr | undefined } | undefined {
  const { shape } = from;
  const { literal } = key;
  if (shape.kind === "any" ? shape.opaque || typeof literal !== "string" || /^\d/.test(literal) : !isKeyFor(shape, key))
    return undefined;
  if (typeof literal === "string" && isInherited(literal)) return undefined;
  // With a key that is computed, "constructor" would find something. Only a resource's members then tell that apart.
  if (shape.kind === "record" && literal === undefined && shape.element.kind !== "instance") return undefined;
  const open = opened(shape.kind === "record" && shape.fields ? { ...from, vague: true } : from);
  const path = open.node === from.node && from.optional ? from.optional : from.total ? open.node : undefined;
  return {
    node: js.member(receiver(open), key),
    optional: path && key.total ? js.member(path, key, shape.nullable || !from.total) : undefined,
  };
}
