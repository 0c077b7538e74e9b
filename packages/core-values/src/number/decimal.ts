import { ValueError } from "../error.ts";
import { bitLength, magnitude, PRECISION, quotient, round, type Binary } from "./binary.ts";

/** `0.digits * 10 ** point`, with no zero at either end of the digits. Zero has no digits. */
export interface Decimal {
  readonly digits: string;
  readonly point: number;
}

/** The largest power of ten in a number. Text such as `1e999999999` would take gigabytes to print. */
export const MAX_EXPONENT = 10_000;

export function tooLarge(): ValueError {
  return new ValueError("limit", `a number's exponent must be between -${MAX_EXPONENT} and ${MAX_EXPONENT}`);
}

function decimal(digits: string, point: number): Decimal {
  let end = digits.length;
  while (end > 0 && digits[end - 1] === "0") end--;
  return { digits: digits.slice(0, end), point: end === 0 ? 0 : point };
}

/** Every digit of a float's magnitude. */
export function allDigits({ mantissa, exponent }: Omit<Binary, "precision">): Decimal {
  const bits = magnitude(mantissa);
  const digits = String(exponent >= 0 ? bits << BigInt(exponent) : bits * 5n ** BigInt(-exponent));
  return decimal(digits, digits.length + Math.min(exponent, 0));
}

function cut({ digits, point }: Decimal, count: number, up: boolean): Decimal {
  const kept = digits.slice(0, count);
  if (!up || count >= digits.length) return decimal(kept, point);
  const raised = String(BigInt(`0${kept}`) + 1n);
  return decimal(raised, point + raised.length - kept.length);
}

/** Rounds to this many significant digits, ties to even. */
export function roundDigits(value: Decimal, count: number): Decimal {
  if (count < 0) return decimal("", 0);
  const rest = value.digits.slice(count);
  return cut(value, count, rest === "5" ? Number(value.digits[count - 1] ?? 0) % 2 === 1 : rest > "5");
}

/** The fewest digits that stay within half a unit in the last place, chosen as Go's big floats choose them. */
export function shortestDigits(value: Binary): Decimal {
  const exact = allDigits(value);
  const padding = value.precision + 1 - bitLength(value.mantissa);
  const halves = magnitude(value.mantissa) << BigInt(padding);
  const exponent = value.exponent - padding;
  const below = allDigits({ mantissa: halves - 1n, exponent }).digits;
  const above = allDigits({ mantissa: halves + 1n, exponent }).digits;
  const ownsTies = (halves & 2n) === 0n;
  for (let count = 1; count <= exact.digits.length; count++) {
    const [low, digit, high] = [below, exact.digits, above].map((text) => Number(text[count - 1] ?? 0));
    const down = low !== digit || (ownsTies && count === below.length);
    const up = high !== digit && (ownsTies || digit! + 1 < high! || count < above.length);
    if (down && up) return roundDigits(exact, count);
    if (down || up) return cut(exact, count, up);
  }
  return exact;
}

/** The digits that JavaScript prints for a finite double's magnitude. */
export function printedDigits(double: number): Decimal {
  const [digits, exponent] = Math.abs(double).toExponential().split("e");
  return decimal(digits!.replace(".", ""), Number(exponent) + 1);
}

/** Digits with a point and no exponent. */
export function positional({ digits, point }: Decimal): string {
  if (point >= digits.length) return digits.padEnd(point, "0") || "0";
  return point > 0 ? `${digits.slice(0, point)}.${digits.slice(point)}` : `0.${"0".repeat(-point)}${digits}`;
}

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([eEpP])([+-]?\d+))?$/;

/** The float that Terraform reads from a text, or undefined. `1p4` is 16. */
export function parseBinary(text: string): Binary | undefined {
  const match = NUMBER.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = "", letter = "e", written = "0"] = match;
  const power = Number(written);
  if (Math.max(Math.abs(power), whole!.length, fraction.length) > MAX_EXPONENT) throw tooLarge();
  const mantissa = BigInt(`${sign === "-" ? "-" : ""}${whole}${fraction}`);
  const fives = (letter.toLowerCase() === "e" ? power : 0) - fraction.length;
  const twos = power - fraction.length;
  return fives >= 0
    ? round(mantissa * 5n ** BigInt(fives), twos, PRECISION)
    : quotient(mantissa, 5n ** BigInt(-fives), twos, PRECISION);
}
