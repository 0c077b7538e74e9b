import { numbersEqual, type Num } from "./number/number.ts";
import { typeEquals } from "./type.ts";
import type { Value } from "./value.ts";

/**
 * Whether two values have the same type and contents. Marks and refinements do not count, and two unknowns of one
 * type are equal. A tuple never equals a list, nor a typed null an untyped one.
 */
export function equals(a: Value, b: Value): boolean {
  return typeEquals(a.type, b.type) && sameContents(a, b);
}

/** `equals`, for values whose types are known to be the same. */
export function sameContents(a: Value, b: Value): boolean {
  const x = a.data;
  const y = b.data;
  if (x === y) return true;
  if (x === null || x === undefined || y === null || y === undefined) return false;
  if (a.type.kind === "number") return numbersEqual(x as Num, y as Num);
  if (Array.isArray(x) && Array.isArray(y)) {
    if (x.length !== y.length) return false;
    if (x.every((item: Value, i) => sameContents(item, y[i]))) return true;
    // Elements whose numbers agree in ten digits have no fixed order.
    return a.type.kind === "set" && covers(x, y) && covers(y, x);
  }
  if (!(x instanceof Map && y instanceof Map) || x.size !== y.size) return false;
  for (const [key, item] of x) if (!y.has(key) || !sameContents(item, y.get(key))) return false;
  return true;
}

function covers(these: readonly Value[], those: readonly Value[]): boolean {
  return those.every((item, i) => sameContents(item, these[i]!) || these.some((other) => sameContents(item, other)));
}
