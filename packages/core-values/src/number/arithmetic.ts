import { ValueError } from "../error.ts";
import { aligned, bitLength, PRECISION, quotient, round, truncate } from "./binary.ts";
import { ExactNumber, fromBinary, isFiniteNumber, toBinary, type Num } from "./number.ts";

// Each result is rounded as Terraform rounds it: to the precision of the more precise operand.

const isSafe = (n: Num): n is number => Number.isSafeInteger(n);
const sign = (n: Num): number => (typeof n === "number" ? n : n.mantissa < 0n ? -1 : 1);

/** Where an operand is zero or infinite, only signs matter, and JavaScript's arithmetic is right. */
function defined(result: number, what: string): number {
  if (Number.isNaN(result)) throw new ValueError("inexact", `${what} has no result`);
  return result;
}

export function negate(n: Num): Num {
  return typeof n === "number" ? -n : new ExactNumber({ ...n, mantissa: -n.mantissa });
}

export function add(a: Num, b: Num): Num {
  if (isSafe(a) && isSafe(b) && isSafe(a + b)) return a + b;
  if (!isFiniteNumber(a) || !isFiniteNumber(b)) return defined(sign(a) + sign(b), "infinity minus infinity");
  const [left, right] = [toBinary(a), toBinary(b)];
  const [x, y, exponent] = aligned(left, right);
  return fromBinary(round(x + y, exponent, Math.max(left.precision, right.precision)));
}

export function subtract(a: Num, b: Num): Num {
  return add(a, negate(b));
}

export function multiply(a: Num, b: Num): Num {
  if (isSafe(a) && isSafe(b) && isSafe(a * b)) return a * b;
  if ([a, b].some((n) => n === 0 || !isFiniteNumber(n))) return defined(sign(a) * sign(b), "zero times infinity");
  const [left, right] = [toBinary(a), toBinary(b)];
  const product = round(left.mantissa * right.mantissa, left.exponent + right.exponent, PRECISION);
  return fromBinary({ ...product, precision: Math.max(left.precision, right.precision, bitLength(product.mantissa)) });
}

export function divide(a: Num, b: Num): Num {
  if (isSafe(a) && isSafe(b) && a % b === 0) return a / b;
  if ([a, b].some((n) => n === 0 || !isFiniteNumber(n))) {
    return defined(sign(a) / sign(b), "dividing zero by zero, or infinity by infinity,");
  }
  const [left, right] = [toBinary(a), toBinary(b)];
  const precision = Math.max(left.precision, right.precision);
  return fromBinary(quotient(left.mantissa, right.mantissa, left.exponent - right.exponent, precision));
}

/** The remainder, with the sign of `a`. As in Terraform, `a % 0` is `a`. */
export function modulo(a: Num, b: Num): Num {
  if (!isFiniteNumber(a) || !isFiniteNumber(b)) return multiply(a, b);
  if (b === 0) return a;
  if (isSafe(a) && isSafe(b)) return (a % b) + 0;
  const [left, right] = [toBinary(a), toBinary(b)];
  const times = truncate(toBinary(divide(a, b)));
  const taken = round(right.mantissa * times, right.exponent, left.precision);
  const [x, y, exponent] = aligned(left, taken);
  return fromBinary(round(x - y, exponent, left.precision));
}
