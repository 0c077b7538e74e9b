import { isKnown, unknown } from "@iac-interop/core-values";
import {
  add,
  asElements,
  asNumber,
  asString,
  compareNumbers,
  dynamicType,
  fromBigInt,
  fromDouble,
  isFiniteNumber,
  isWhole,
  listType,
  listValue,
  negate,
  numbersEqual,
  numberType,
  numberValue,
  toBigInt,
  toDouble,
  type Num,
} from "@iac-interop/core-values/internal";
import { required } from "../eval/operators.ts";
import { limits } from "../limits.ts";
import { fail, integer, param, type Definition, type Definitions } from "./define.ts";
import { naturalLog, power } from "./float.ts";
import { requireSequence } from "./sequences.ts";

const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

function numberFunction(names: readonly string[], run: (...args: Num[]) => Num): Definition {
  return {
    parameters: names.map((name) => param(name, numberType)),
    returns: numberType,
    run: (args) => numberValue(run(...args.map(asNumber))),
  };
}

function floatFunction(names: readonly string[], run: (a: number, b: number) => number): Definition {
  const double = (n: Num): number =>
    isFiniteNumber(n) && !Number.isFinite(toDouble(n))
      ? fail("an argument is too large for a 64-bit float")
      : toDouble(n);
  return numberFunction(names, (a, b) => fromDouble(run(double(a), double(b))));
}

function roundToward(n: Num, side: 1 | -1): Num {
  if (n === 0) return 0;
  if (!isFiniteNumber(n) || isWhole(n)) return n;
  return fromBigInt(toBigInt(n) + BigInt(compareNumbers(n, 0) === side ? side : 0));
}

function extreme(side: 1 | -1): Definition {
  return {
    parameters: [],
    variadic: param("numbers", numberType),
    returns: numberType,
    run(args) {
      if (args.length === 0) fail("it needs a number");
      return args.reduce((best, next) => (compareNumbers(asNumber(next), asNumber(best)) === side ? next : best));
    },
  };
}

function range(args: Num[]): Num[] {
  if (args.length < 1 || args.length > 3) fail("it takes one, two or three arguments");
  const [start, end, step = compareNumbers(end!, start!) < 0 ? -1 : 1] = args.length === 1 ? [0, args[0]!] : args;
  const direction = compareNumbers(step, 0) < 0 ? -1 : 1;
  if (compareNumbers(start!, end!) === direction) fail("the step leads away from the end");
  const numbers: Num[] = [];
  for (let n = start!; compareNumbers(end!, n) === direction && !numbersEqual(n, end!); n = add(n, step)) {
    if (numbers.push(n) > limits.range) fail(`the result would pass the limit of ${limits.range} elements`);
  }
  return numbers;
}

function parseInteger(text: string, base: number): bigint {
  if (base < 2 || base > DIGITS.length) fail(`the base must be between 2 and ${DIGITS.length}`);
  const invalid = (): never => fail("the string is not a whole number in that base");
  const [, sign, digits] = /^([+-]?)([\da-zA-Z]+)$/.exec(text) ?? invalid();
  let total = 0n;
  for (const char of base <= 36 ? digits!.toLowerCase() : digits!) {
    const digit = DIGITS.indexOf(char);
    total = digit < base ? total * BigInt(base) + BigInt(digit) : invalid();
  }
  return sign === "-" ? -total : total;
}

export const numberFunctions: Definitions = {
  abs: numberFunction(["num"], (n) => (n === 0 ? 0 : compareNumbers(n, 0) < 0 ? negate(n) : n)),
  ceil: numberFunction(["num"], (n) => roundToward(n, 1)),
  floor: numberFunction(["num"], (n) => roundToward(n, -1)),
  log: floatFunction(["num", "base"], (n, base) => naturalLog(n) / naturalLog(base)),
  max: extreme(1),
  min: extreme(-1),
  parseint: {
    parameters: [param("number", dynamicType), param("base", numberType)],
    returns: numberType,
    run: ([text, base]) => numberValue(fromBigInt(parseInteger(asString(text!), integer(base!, "the base")))),
  },
  pow: floatFunction(["num", "power"], power),
  range: {
    parameters: [],
    variadic: param("params", numberType),
    returns: listType(numberType),
    run: (args) => listValue(range(args.map(asNumber)).map(numberValue), numberType),
  },
  signum: {
    parameters: [param("num", numberType)],
    returns: numberType,
    run: ([n]) => numberValue(Math.sign(integer(n!, "the argument"))),
  },
  sum: {
    parameters: [param("list", dynamicType)],
    returns: numberType,
    run([list]) {
      requireSequence(list!);
      const items = asElements(list!);
      if (items.length === 0) fail("the list is empty");
      if (!isKnown(list!)) return unknown(numberType);
      return numberValue(
        items.map((item) => asNumber(required(item, numberType, "an element"))).reduce((a, b) => add(a, b)),
      );
    },
  },
};
