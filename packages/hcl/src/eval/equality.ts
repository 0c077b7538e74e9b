import { isKnown, type Type, type Value } from "@iac-interop/core-values";
import {
  children,
  equals,
  hasDynamicType,
  isCollectionType,
  memberTypes,
  satisfies,
  stepKey,
} from "@iac-interop/core-values/internal";

/** Terraform's `==`, which never converts. Undefined when the answer depends on an unknown. */
export function areEqual(a: Value, b: Value): boolean | undefined {
  if (!a.known || !b.known) {
    const [known, pending] = a.known ? [a, b] : [b, a];
    if (!known.known) return undefined;
    if (!known.isNull && !couldBeSameType(known.type, pending.type)) return false;
    return satisfies(known, pending.refinements ?? {}) ? undefined : false;
  }
  if (a.isNull || b.isNull) return a.isNull && b.isNull;
  if (isKnown(a) && isKnown(b)) return equals(a, b);
  if (!couldBeSameType(a.type, b.type)) return false;
  if (hasDynamicType(a.type) || hasDynamicType(b.type) || a.type.kind === "set") return undefined;
  const [left, right] = [children(a), children(b)];
  if (left.length !== right.length) return false;
  for (const [i, [step, item]] of left.entries()) {
    const [otherStep, other] = right[i]!;
    const same = stepKey(step) === stepKey(otherStep) && areEqual(item, other);
    if (!same) return same;
  }
  return true;
}

function couldBeSameType(a: Type, b: Type): boolean {
  if (a.kind === "dynamic" || b.kind === "dynamic") return true;
  if (a.kind !== b.kind) return false;
  if (isCollectionType(a) && isCollectionType(b)) return couldBeSameType(a.element, b.element);
  if (a.kind === "object" && b.kind === "object" && [...a.attributes.keys()].some((name) => !b.attributes.has(name))) {
    return false;
  }
  const [left, right] = [memberTypes(a), memberTypes(b)];
  return left.length === right.length && left.every((type, i) => couldBeSameType(type, right[i]!));
}
