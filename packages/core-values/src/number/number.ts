import { ValueError } from "../error.ts";
import { aligned, bitLength, ofDouble, PRECISION, round, truncate, type Binary } from "./binary.ts";
import {
  allDigits,
  MAX_EXPONENT,
  parseBinary,
  positional,
  printedDigits,
  roundDigits,
  shortestDigits,
  tooLarge,
  type Decimal,
} from "./decimal.ts";

const BRAND = Symbol.for("iac-interop.ExactNumber");

/** A number that no JavaScript number stands for, such as 9007199254740993 or Terraform's 1/3. */
export class ExactNumber implements Binary {
  readonly mantissa: bigint;
  readonly exponent: number;
  readonly precision: number;
  #text: string | undefined;

  constructor({ mantissa, exponent, precision }: Binary) {
    this.mantissa = mantissa;
    this.exponent = exponent;
    this.precision = precision;
  }

  toString(): string {
    return (this.#text ??= (this.mantissa < 0n ? "-" : "") + positional(shortestDigits(this)));
  }

  /** For `<` and `>`: the nearest double that is on the same side of every small whole number. */
  valueOf(): number {
    const nearest = toDouble(this);
    if (isWhole(this) || !Number.isSafeInteger(nearest)) return nearest;
    return nearest + compareNumbers(this, nearest) * (Math.abs(nearest) * Number.EPSILON || Number.MIN_VALUE);
  }

  toJSON(): string {
    return this.toString();
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `ExactNumber(${this.toString()})`;
  }

  get [BRAND](): true {
    return true;
  }

  static [Symbol.hasInstance](other: unknown): boolean {
    return typeof other === "object" && other !== null && BRAND in other;
  }
}

/**
 * A number as Terraform holds it. A JavaScript number stands for the decimal that it prints as, so `0.1` here is
 * `0.1` in HCL, and not the nearest double. Zeros and infinities are always JavaScript numbers. It is never NaN.
 */
export type Num = number | ExactNumber;

/** A finite number's bits. */
export function toBinary(n: Num): Binary {
  if (typeof n !== "number") return n;
  return Number.isSafeInteger(n) ? round(BigInt(n), 0, PRECISION) : parseBinary(String(n))!;
}

/** The JavaScript number that stands for a float, if there is one. Whole numbers past 2^53 never get one. */
export function fromBinary(binary: Binary): Num {
  const size = bitLength(binary.mantissa) + binary.exponent;
  if (Math.abs(size) > MAX_EXPONENT * 7) throw tooLarge();
  if (binary.exponent >= 0) return size <= 53 ? Number(truncate(binary)) : new ExactNumber(binary);
  const exact = new ExactNumber(binary);
  const double = toDouble(exact);
  if (!Number.isFinite(double)) return exact;
  const { mantissa, exponent } = toBinary(double);
  return mantissa === binary.mantissa && exponent === binary.exponent ? double : exact;
}

const SHORT = /^-?\d{1,15}(?:\.\d{1,14})?$/;

/** The number that Terraform reads from a text, or undefined if the text is not one. */
export function parseNumber(text: string): Num | undefined {
  // A double tells apart all decimals of up to 15 digits.
  if (text.length <= 15 && SHORT.test(text)) return Number(text);
  if (/^[+-]?[iI]nf$/.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  const binary = parseBinary(text);
  if (!binary) return undefined;
  return binary.mantissa === 0n && text.startsWith("-") ? -0 : fromBinary(binary);
}

/** The shortest decimal text that reads back as the same number, with no exponent. */
export function formatNumber(n: Num): string {
  if (typeof n !== "number") return n.toString();
  if (!Number.isFinite(n)) return n > 0 ? "+Inf" : "-Inf";
  if (n === 0) return Object.is(n, -0) ? "-0" : "0";
  const text = String(n);
  return text.includes("e") ? (n < 0 ? "-" : "") + positional(printedDigits(n)) : text;
}

/** The digits of a finite number's magnitude: the shortest, or rounded to so many significant digits or places. */
export function numberDigits(n: Num, to?: { significant: number } | { places: number }): Decimal {
  if (!to) return typeof n === "number" ? printedDigits(n) : shortestDigits(n);
  const exact = allDigits(toBinary(n));
  return roundDigits(exact, "places" in to ? exact.point + to.places : to.significant);
}

export function fromBigInt(n: bigint): Num {
  const double = Number(n);
  if (Number.isSafeInteger(double)) return double;
  // Terraform's own float, if that prints as this number. Otherwise one with as many bits as it takes.
  const usual = fromBinary(round(n, 0, PRECISION));
  return bitLength(n) <= PRECISION || usual.toString() === String(n) ? usual : fromBinary(round(n, 0, bitLength(n)));
}

/** The whole part of a finite number. */
export function toBigInt(n: Num): bigint {
  return truncate(toBinary(n));
}

/** The exact value of a double, as it comes from the wire or from `pow`. Its `0.1` is not the decimal 0.1. */
export function fromDouble(double: number): Num {
  if (Number.isNaN(double)) throw new ValueError("inexact", "NaN is not a number that Terraform can hold");
  return Number.isSafeInteger(double) || !Number.isFinite(double) ? double : fromBinary(ofDouble(double));
}

/** The nearest double. */
export function toDouble(n: Num): number {
  if (typeof n === "number") return n;
  const subnormalBits = bitLength(n.mantissa) + n.exponent + 1074;
  if (subnormalBits < 1) return Number(n.toString());
  const { mantissa, exponent } = round(n.mantissa, n.exponent, Math.min(53, subnormalBits));
  // In two steps, because a power of two can be out of range when the product is not.
  const half = exponent >> 1;
  return Number(mantissa) * 2 ** half * 2 ** (exponent - half);
}

/** The double with exactly this value, if there is one: 0.5 has one, and 0.1 does not. */
export function exactDouble(n: Num): number | undefined {
  if (typeof n === "number" && (Number.isSafeInteger(n) || !Number.isFinite(n))) return n;
  // The shortest text of a small fraction over a power of two is exact, and any other short text is not.
  if (typeof n === "number" && Math.abs(n) < 1e6 && Number.isInteger(n * 256)) return n;
  return bitLength(toBinary(n).mantissa) <= 53 ? sameDouble(toBinary(n), toDouble(n)) : undefined;
}

function sameDouble(binary: Binary, double: number): number | undefined {
  if (!Number.isFinite(double)) return undefined;
  const { mantissa, exponent } = ofDouble(double);
  return mantissa === binary.mantissa && exponent === binary.exponent ? double : undefined;
}

export function isWhole(n: Num): boolean {
  return typeof n === "number" ? Number.isInteger(n) : n.exponent >= 0;
}

export function isFiniteNumber(n: Num): boolean {
  return typeof n !== "number" || Number.isFinite(n);
}

/** Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
export function compareNumbers(a: Num, b: Num): number {
  if (typeof a === "number" && typeof b === "number") return a < b ? -1 : a > b ? 1 : 0;
  if (!isFiniteNumber(a)) return Math.sign(a as number);
  if (!isFiniteNumber(b)) return -Math.sign(b as number);
  const [x, y] = aligned(toBinary(a), toBinary(b));
  return x < y ? -1 : x > y ? 1 : 0;
}

/** Terraform's `==`: whole numbers compare exactly, and others by their shortest text. */
export function numbersEqual(a: Num, b: Num): boolean {
  if (typeof a === "number" && typeof b === "number") return a === b;
  if (isWhole(a) !== isWhole(b)) return false;
  return isWhole(a) ? compareNumbers(a, b) === 0 : formatNumber(a) === formatNumber(b);
}

/** A number for a program: a JavaScript number if one prints the same, a bigint if it is whole, else itself. */
export function numberToJs(n: Num): number | bigint | ExactNumber {
  if (typeof n === "number") return n;
  const text = n.toString();
  if (isWhole(n) && !text.includes(".")) return BigInt(text);
  return formatNumber(Number(text)) === text ? Number(text) : n;
}
