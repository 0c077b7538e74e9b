/** `mantissa * 2 ** exponent`, one of the floats that have `precision` bits. The mantissa is odd, or zero. */
export interface Binary {
  readonly mantissa: bigint;
  readonly exponent: number;
  readonly precision: number;
}

/** Terraform reads every number into a binary float of this many bits. */
export const PRECISION = 512;

export const magnitude = (n: bigint): bigint => (n < 0n ? -n : n);

export function bitLength(n: bigint): number {
  if (n === 0n) return 0;
  const hex = magnitude(n).toString(16);
  return hex.length * 4 + 28 - Math.clz32(parseInt(hex[0]!, 16));
}

/** The nearest float to `mantissa * 2 ** exponent`, ties to even. */
export function round(mantissa: bigint, exponent: number, precision: number): Binary {
  if (mantissa === 0n) return { mantissa, exponent: 0, precision };
  let bits = magnitude(mantissa);
  const excess = bitLength(bits) - precision;
  if (excess > 0) {
    const shift = BigInt(excess);
    const kept = bits >> shift;
    const dropped = bits - (kept << shift);
    const half = 1n << (shift - 1n);
    bits = dropped > half || (dropped === half && (kept & 1n) === 1n) ? kept + 1n : kept;
    exponent += excess;
  }
  const zeros = bitLength(bits & -bits) - 1;
  bits >>= BigInt(zeros);
  return { mantissa: mantissa < 0n ? -bits : bits, exponent: exponent + zeros, precision };
}

/** The nearest float to `top / bottom * 2 ** exponent`. */
export function quotient(top: bigint, bottom: bigint, exponent: number, precision: number): Binary {
  const shift = Math.max(0, precision + 2 + bitLength(bottom) - bitLength(top));
  const scaled = magnitude(top) << BigInt(shift);
  const whole = scaled / magnitude(bottom);
  // One more bit stands for the remainder, so that a near tie does not round as a tie.
  const bits = (whole << 1n) | (whole * magnitude(bottom) === scaled ? 0n : 1n);
  return round(top < 0n !== bottom < 0n ? -bits : bits, exponent - shift - 1, precision);
}

/** Both mantissas on the smaller exponent, and that exponent. */
export function aligned(a: Binary, b: Binary): [bigint, bigint, number] {
  const exponent = Math.min(a.exponent, b.exponent);
  return [a.mantissa << BigInt(a.exponent - exponent), b.mantissa << BigInt(b.exponent - exponent), exponent];
}

export function truncate({ mantissa, exponent }: Binary): bigint {
  return exponent >= 0 ? mantissa << BigInt(exponent) : mantissa / (1n << BigInt(-exponent));
}

const scratch = new DataView(new ArrayBuffer(8));

/** The exact value of a finite double. */
export function ofDouble(double: number): Binary {
  scratch.setFloat64(0, Math.abs(double));
  const bits = scratch.getBigUint64(0);
  const biased = Number(bits >> 52n);
  const mantissa = BigInt.asUintN(52, bits) | (biased === 0 ? 0n : 1n << 52n);
  return round(double < 0 ? -mantissa : mantissa, Math.max(biased, 1) - 1075, 53);
}
