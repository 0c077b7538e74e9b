import { ValueError } from "@iac-interop/core-values";
import { exactDouble, formatNumber, isWhole, parseNumber, toBigInt, type Num } from "@iac-interop/core-values/internal";
import { isString, type Reader } from "./msgpack-reader.ts";
import type { Writer } from "./msgpack-writer.ts";

export function readNumber(reader: Reader): Num {
  const n = isString(reader.peek()) ? parseNumber(reader.string()) : reader.number();
  if (n === undefined) throw new ValueError("type", "a number is needed, and this string is not one");
  return n;
}

/** As an int64 if that is exact, else as a float64 if that is exact and it is not whole, else as decimal text. */
export function writeNumber(writer: Writer, n: Num): void {
  if (Number.isSafeInteger(n)) return writer.integer(n as number);
  if (isWhole(n)) {
    const whole = toBigInt(n);
    return BigInt.asIntN(64, whole) === whole ? writer.integer(whole) : writer.string(formatNumber(n));
  }
  const double = exactDouble(n);
  if (double === undefined) writer.string(formatNumber(n));
  else writer.double(double);
}
