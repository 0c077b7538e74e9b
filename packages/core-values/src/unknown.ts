import { listValue, mapValue, setValue } from "./collection.ts";
import { compareNumbers, type Num } from "./number/number.ts";
import { dynamicType, isCollectionType, plainType, type Type } from "./type.ts";
import {
  children,
  isKnown,
  makeUnknown,
  markSecret,
  numberValue,
  type Bound,
  type Refinements,
  type Value,
} from "./value.ts";

/**
 * A value that is not known yet. Refinements that do not fit the type are left out. As in Terraform, those that leave
 * one possibility give a known value: a list of exactly two elements is a known list of two unknowns.
 */
export function unknown(type: Type = dynamicType, refinements?: Refinements): Value {
  const plain = plainType(type);
  const certain = refinements ? fitting(plain, refinements) : {};
  return markSecret(determined(plain, certain) ?? makeUnknown(plain, certain), type.marksSecret === true);
}

function fitting(type: Type, { notNull, prefix, min, max, minLength, maxLength }: Refinements): Refinements {
  const isNumber = type.kind === "number";
  const hasLength = isCollectionType(type);
  return {
    ...(notNull && type.kind !== "dynamic" && { notNull }),
    ...(prefix && type.kind === "string" && { prefix }),
    ...(isNumber && min && min.value !== -Infinity && { min }),
    ...(isNumber && max && max.value !== Infinity && { max }),
    ...(hasLength && minLength && { minLength }),
    ...(hasLength && maxLength !== undefined && maxLength < Number.MAX_SAFE_INTEGER && { maxLength }),
  };
}

/** A longer list stays unknown, so that a few bytes from a provider cannot ask for gigabytes. */
const MAX_EXPANSION = 1 << 16;

function determined(type: Type, { notNull, min, max, minLength = 0, maxLength }: Refinements): Value | undefined {
  if (!notNull) return undefined;
  if (min?.inclusive && max?.inclusive && compareNumbers(min.value, max.value) === 0) return numberValue(min.value);
  if (!isCollectionType(type) || minLength !== maxLength || minLength > MAX_EXPANSION) return undefined;
  const elements = Array.from({ length: minLength }, () => unknown(type.element));
  if (type.kind === "list") return listValue(elements, type.element);
  if (type.kind === "set") return minLength <= 1 ? setValue(elements, type.element) : undefined;
  return minLength === 0 ? mapValue([], type.element) : undefined;
}

/** Whether a value could be what an unknown with these refinements turns out to be. */
export function satisfies(value: Value, { notNull, prefix, min, max, minLength, maxLength }: Refinements): boolean {
  const { data } = value;
  if (data === undefined) return true;
  if (data === null) return !notNull;
  if (typeof data === "string") return data.startsWith(prefix ?? "");
  if (value.type.kind === "number") return inside(data as Num, min, 1) && inside(data as Num, max, -1);
  const { length } = children(value);
  const mayShrink = value.type.kind === "set" && !isKnown(value);
  return length >= (minLength ?? 0) && (mayShrink || length <= (maxLength ?? Infinity));
}

function inside(n: Num, bound: Bound | undefined, side: 1 | -1): boolean {
  const order = bound ? compareNumbers(n, bound.value) * side : 1;
  return order > 0 || (order === 0 && bound!.inclusive);
}
