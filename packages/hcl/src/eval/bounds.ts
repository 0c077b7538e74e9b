import { isKnown, type Value } from "@iac-interop/core-values";
import { asNumber, children, memberTypes, type Bound } from "@iac-interop/core-values/internal";

// What is certain about a value, whether it is known or not.

export function isNotNull(value: Value): boolean {
  return value.known ? !value.isNull : value.refinements?.notNull === true;
}

export function numberBounds(value: Value): { min: Bound; max: Bound } {
  const exact = value.known && !value.isNull ? { value: asNumber(value), inclusive: true } : undefined;
  return {
    min: exact ?? value.refinements?.min ?? { value: -Infinity, inclusive: true },
    max: exact ?? value.refinements?.max ?? { value: Infinity, inclusive: true },
  };
}

/** The least and the most elements of a collection or structure. */
export function lengthBounds(value: Value): [number, number] {
  const { type, data, refinements } = value;
  if (type.kind === "tuple" || type.kind === "object") {
    const { length } = memberTypes(type);
    return [length, length];
  }
  if (!data) return [refinements?.minLength ?? 0, refinements?.maxLength ?? Infinity];
  const length = Array.isArray(data) ? data.length : children(value).length;
  // Unknown elements of a set may turn out to be equal.
  return [type.kind === "set" && length > 1 && !isKnown(value) ? 1 : length, length];
}

/** Whether the elements can be listed, though each may be unknown. */
export function hasKnownLength(value: Value): boolean {
  const [least, most] = lengthBounds(value);
  return value.known && least === most;
}
