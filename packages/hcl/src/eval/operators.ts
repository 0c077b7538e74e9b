import { convert, hasSecret, unknown, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  add,
  asBool,
  asNumber,
  boolType,
  boolValue,
  compareNumbers,
  describeType,
  divide,
  dynamicType,
  isCollectionType,
  markSecret,
  modulo,
  multiply,
  negate,
  nullValue,
  numbersEqual,
  numberType,
  numberValue,
  subtract,
  typeEquals,
  unify,
  type Bound,
  type Refinements,
} from "@iac-interop/core-values/internal";
import type { BinaryOperator, UnaryOperator } from "../syntax/ast.ts";
import { isNotNull, lengthBounds, numberBounds } from "./bounds.ts";
import { areEqual } from "./equality.ts";

const ARITHMETIC = { "+": add, "-": subtract, "*": multiply, "/": divide, "%": modulo };

export function operatorType(operator: BinaryOperator | UnaryOperator): Type {
  return operator in ARITHMETIC ? numberType : boolType;
}

export function maybeBool(answer: boolean | undefined): Value {
  return answer === undefined ? unknown(boolType, { notNull: true }) : boolValue(answer);
}

/** Converts a value that must not be null. `role` starts the message of a failure. */
export function required(value: Value, type: Type, role: string): Value {
  if (value.isNull) throw new ValueError("type", `${role} is null`);
  try {
    return convert(value, type);
  } catch (error) {
    throw error instanceof ValueError ? new ValueError(error.code, `${role} does not fit: ${error.message}`) : error;
  }
}

export function unaryOperation(operator: UnaryOperator, operand: Value): Value {
  const type = operatorType(operator);
  const value = required(operand, type, `the operand of "${operator}"`);
  if (!value.known) return markSecret(unknown(type, { notNull: true }), value.secret);
  return markSecret(operator === "!" ? boolValue(!asBool(value)) : numberValue(negate(asNumber(value))), value.secret);
}

export function binaryOperation(operator: BinaryOperator, left: Value, right: Value): Value {
  if (operator === "==" || operator === "!=") {
    const same = areEqual(left, right);
    const answer = same === undefined ? undefined : same === (operator === "==");
    return markSecret(maybeBool(answer), hasSecret(left) || hasSecret(right));
  }
  const result =
    operator === "&&" || operator === "||"
      ? logical(operator, convert(left, boolType), convert(right, boolType))
      : numeric(
          operator,
          required(left, numberType, `the left operand of "${operator}"`),
          required(right, numberType, `the right operand of "${operator}"`),
        );
  return markSecret(result, left.secret || right.secret);
}

/** Whether this operand alone gives the answer of `&&` or `||`. OpenTofu counts a null as false here. */
export function decides(operator: "&&" | "||", operand: Value): boolean {
  return operand.known && (convert(operand, boolType).data === true) === (operator === "||");
}

function logical(operator: "&&" | "||", left: Value, right: Value): Value {
  if (decides(operator, left) || decides(operator, right)) return boolValue(operator === "||");
  if (!left.known || !right.known) return maybeBool(undefined);
  if (left.isNull || right.isNull) throw new ValueError("type", `an operand of "${operator}" is null`);
  return boolValue(operator === "&&");
}

function numeric(operator: Exclude<BinaryOperator, "==" | "!=" | "&&" | "||">, left: Value, right: Value): Value {
  switch (operator) {
    case "<":
    case "<=":
      return maybeBool(isBelow(left, right, operator === "<="));
    case ">":
    case ">=":
      return maybeBool(isBelow(right, left, operator === ">="));
  }
  if (!left.known || !right.known) return unknown(numberType, { notNull: true });
  return numberValue(ARITHMETIC[operator](asNumber(left), asNumber(right)));
}

function isBelow(a: Value, b: Value, orEqual: boolean): boolean | undefined {
  if (a.known && b.known) {
    return compareNumbers(asNumber(a), asNumber(b)) < 0 || (orEqual && numbersEqual(asNumber(a), asNumber(b)));
  }
  const [left, right] = [numberBounds(a), numberBounds(b)];
  if (compareNumbers(left.max.value, right.min.value) < 0) return true;
  return compareNumbers(left.min.value, right.max.value) > 0 ? false : undefined;
}

/** The type that both results of a conditional take. Dynamic means that the chosen one is not converted. */
export function conditionalType(whenTrue: Value, whenFalse: Value): Type {
  const [a, b] = [whenTrue.type, whenFalse.type];
  if (a.kind === "dynamic" && whenTrue.isNull && !whenTrue.secret) return b;
  if (b.kind === "dynamic" && whenFalse.isNull && !whenFalse.secret) return a;
  if (a.kind === "dynamic" || b.kind === "dynamic") return dynamicType;
  const type = unify([a, b]);
  if (type) return type;
  const found = a.kind === b.kind ? `${a.kind}s that differ` : `${describeType(a)} and ${describeType(b)}`;
  throw new ValueError("type", `the two results of a conditional must convert to one type, and these are ${found}`);
}

/** `condition ? whenTrue : whenFalse`. For a result that failed to evaluate, pass an untyped unknown. */
export function conditional(condition: Value, whenTrue: Value, whenFalse: Value): Value {
  const type = conditionalType(whenTrue, whenFalse);
  const choice = required(condition, boolType, "the condition");
  const result = choice.known
    ? convert(asBool(choice) ? whenTrue : whenFalse, type)
    : whenTrue.isNull && whenFalse.isNull
      ? nullValue(type)
      : unknown(type, shared(whenTrue, whenFalse));
  return markSecret(result, condition.secret || whenTrue.secret || whenFalse.secret);
}

function shared(a: Value, b: Value): Refinements {
  const notNull = isNotNull(a) && isNotNull(b);
  if (!typeEquals(a.type, b.type)) return { notNull };
  if (a.type.kind === "number") {
    const [x, y] = [numberBounds(a), numberBounds(b)];
    return { notNull, min: wider(x.min, y.min, -1), max: wider(x.max, y.max, 1) };
  }
  if (!isCollectionType(a.type)) return { notNull };
  const [x, y] = [lengthBounds(a), lengthBounds(b)];
  return { notNull, minLength: Math.min(x[0], y[0]), maxLength: Math.max(x[1], y[1]) };
}

function wider(a: Bound, b: Bound, side: 1 | -1): Bound {
  const order = compareNumbers(a.value, b.value) * side;
  return order > 0 || (order === 0 && a.inclusive) ? a : b;
}
