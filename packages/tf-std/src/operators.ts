import { convert as convertValue, ValueError, type Type } from "@iac-interop/core-values";
import { asNumber, compareNumbers, numbersEqual, numberType } from "@iac-interop/core-values/internal";
import { binaryOperation, unaryOperation } from "@iac-interop/hcl";
import type { BinaryOperator } from "@iac-interop/hcl/internal";
import { tobool, tonumber, tostring } from "./functions.ts";
import { toPlain, toValue, type Dynamic, type Plain, type Primitive } from "./plain.ts";

// The operators and conversions where JavaScript's own differ: its numbers round, and its `==` compares identity.

const operator =
  (symbol: BinaryOperator) =>
  (a: Plain, b: Plain): Dynamic =>
    toPlain(binaryOperation(symbol, toValue(a), toValue(b)));

type Arithmetic = (a: Primitive, b: Primitive) => number;
export const add: Arithmetic = operator("+");
export const subtract: Arithmetic = operator("-");
export const multiply: Arithmetic = operator("*");
export const divide: Arithmetic = operator("/");
export const modulo: Arithmetic = operator("%");

/** Terraform's `==`. It converts nothing, so a list never equals a tuple. */
export const equals: (a: Plain, b: Plain) => boolean = operator("==");

export function negate(n: Plain): number {
  return toPlain(unaryOperation("-", toValue(n)));
}

/** Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
export function compare(a: Primitive, b: Primitive): number {
  const [x, y] = [a, b].map((n) => asNumber(convertValue(toValue(n), numberType)));
  return numbersEqual(x!, y!) ? 0 : compareNumbers(x!, y!);
}

/** Terraform's conversion to a type, with the defaults of its optional attributes. */
export function convert(value: Plain | undefined, type: Type): Dynamic {
  return toPlain(convertValue(toValue(value), type));
}

function present<T>(value: T | null, kind: string): T {
  if (value === null) throw new ValueError("type", `a ${kind} is needed, and this value is null`);
  return value;
}

// Unlike `tostring` and its kin, these three refuse a null, as a template or a condition does.
export const string = (value: Plain): string =>
  typeof value === "string" ? value : present(tostring(value as Primitive), "string");
export const number = (value: Plain): number =>
  typeof value === "number" ? value : present(tonumber(value as Primitive), "number");
export const bool = (value: Plain): boolean =>
  typeof value === "boolean" ? value : present(tobool(value as Primitive), "bool");
