import { convert, type Type, type Value, ValueError } from "@iac-interop/core-values";
import { collectionType, dynamicType, isCollectionType, mapChildren, stepKey } from "@iac-interop/core-values/internal";

/**
 * A value that has been JSON, with the Terraform type that it had, as far as it still fits that. JSON has no lists,
 * sets or maps, and a stack's output has a large number as text. Nothing is dropped, and nothing becomes a string.
 */
export function retype(value: Value, hint: Type | undefined): Value {
  if (!hint || value.isNull || !value.known) return value;
  const hintAt = (key: string | number): Type | undefined =>
    hint.kind === "object"
      ? hint.attributes.get(String(key))
      : hint.kind === "tuple"
        ? hint.elements[Number(key)]
        : undefined;
  const inner = mapChildren(value, (item, step) =>
    retype(item, isCollectionType(hint) ? hint.element : hintAt(stepKey(step))),
  );
  const isLongNumber = hint.kind === "number" && typeof value.data === "string" && value.data.length > 15;
  if (!isLongNumber && !isCollectionType(hint)) return inner;
  const isEmpty =
    (inner.data as { length?: number; size?: number }).length === 0 || (inner.data as Map<string, Value>).size === 0;
  try {
    return convert(inner, isCollectionType(hint) && !isEmpty ? collectionType(hint.kind, dynamicType) : hint);
  } catch (error) {
    if (error instanceof ValueError) return inner;
    throw error;
  }
}
