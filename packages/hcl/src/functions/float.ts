// Terraform's pow and log are Go's, whose last digits differ from JavaScript's. These round at the same steps.

/** A positive finite number as `fraction * 2 ** exponent`, with the fraction in [0.5, 1). */
function split(x: number): [fraction: number, exponent: number] {
  let exponent = Math.floor(Math.log2(x)) + 1;
  if (scale(x, -exponent) < 0.5) exponent--;
  if (scale(x, -exponent) >= 1) exponent++;
  return [scale(x, -exponent), exponent];
}

/** In two steps, because a power of two can be out of range when the product is not. */
function scale(x: number, exponent: number): number {
  const half = Math.trunc(exponent / 2);
  return x * 2 ** half * 2 ** (exponent - half);
}

const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
const ODD_TERMS = [0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586];
const EVEN_TERMS = [0.3999999999940942, 0.22222198432149784, 0.15313837699209373];

export function naturalLog(x: number): number {
  if (!(x > 0 && x < Infinity)) return Math.log(x);
  const [fraction, exponent] = split(x);
  const [f, k] = fraction < Math.SQRT1_2 ? [fraction * 2 - 1, exponent - 1] : [fraction - 1, exponent];
  const s = f / (2 + f);
  const square = s * s;
  const fourth = square * square;
  const series = (terms: number[]): number => terms.reduceRight((sum, term) => term + fourth * sum);
  const rest = square * series(ODD_TERMS) + fourth * series(EVEN_TERMS);
  const half = 0.5 * f * f;
  return k * LN2_HIGH - (half - (s * (half + rest) + k * LN2_LOW) - f);
}

export function power(x: number, y: number): number {
  if (x === 1 || (x === -1 && !Number.isFinite(y))) return 1;
  if (x === 0 || !Number.isFinite(x) || Math.abs(y) >= 2 ** 63 || (x < 0 && !Number.isInteger(y))) return x ** y;
  if (Math.abs(y) === 0.5) return y > 0 ? Math.sqrt(x) : 1 / Math.sqrt(x);
  let whole = Math.floor(Math.abs(y));
  let part = Math.abs(y) - whole;
  if (part > 0.5) [whole, part] = [whole + 1, part - 1];
  let result = part === 0 ? 1 : Math.exp(part * naturalLog(x));
  let exponent = 0;
  const sign = x < 0 && whole % 2 === 1 ? -1 : 1;
  // Squaring keeps fraction and exponent apart, so that nothing overflows before the end.
  for (let [base, shift] = split(Math.abs(x)); whole > 0; whole = Math.floor(whole / 2)) {
    if (Math.abs(shift) > 4096) return x ** y;
    if (whole % 2 === 1) [result, exponent] = [result * base, exponent + shift];
    [base, shift] = base * base < 0.5 ? [base * base * 2, shift * 2 - 1] : [base * base, shift * 2];
  }
  return sign * (y < 0 ? scale(1 / result, -exponent) : scale(result, exponent));
}
