import { convert, isKnown, unknown, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  asElements,
  asString,
  boolType,
  describeType,
  dynamicType,
  isPrimitiveType,
  listType,
  listValue,
  markSecret,
  numberType,
  numberValue,
  unify,
} from "@iac-interop/core-values/internal";
import { lengthBounds } from "../eval/bounds.ts";
import { areEqual } from "../eval/equality.ts";
import { maybeBool } from "../eval/operators.ts";
import { fail, param, type Definitions } from "./define.ts";
import { graphemes } from "./graphemes.ts";
import { elementType, requireOrdered, requireSequence } from "./sequences.ts";

const anyList = listType(dynamicType);
const listAndValue = [param("list", dynamicType), param("value", dynamicType)];

function commonType(args: readonly Value[]): Type {
  return unify(args.map((arg) => arg.type)) ?? fail("the arguments must convert to one type");
}

/** Terraform's `coalesce` passes over an argument that does not convert after all. */
function converted(value: Value, type: Type): Value | undefined {
  try {
    return convert(value, type);
  } catch (error) {
    if (error instanceof ValueError && error.code !== "limit") return undefined;
    throw error;
  }
}

function length(value: Value): Value {
  const { type } = value;
  if (type.kind === "string" && value.known) return numberValue(graphemes(asString(value)).length);
  if (isPrimitiveType(type) && type.kind !== "string")
    fail(`a string or a collection is needed, not ${describeType(type)}`);
  const [least, most] =
    type.kind === "string" ? [graphemes(value.refinements?.prefix ?? "").length, Infinity] : lengthBounds(value);
  if (least === most) return numberValue(least);
  return unknown(numberType, { min: { value: least, inclusive: true }, max: { value: most, inclusive: true } });
}

export const searchFunctions: Definitions = {
  alltrue: {
    parameters: [param("list", listType(boolType))],
    returns: boolType,
    run([list]) {
      const other = asElements(list!).find((item) => item.data !== true);
      return maybeBool(other ? (other.known ? false : undefined) : true);
    },
  },
  anytrue: {
    parameters: [param("list", listType(boolType))],
    returns: boolType,
    run: ([list]) =>
      maybeBool(asElements(list!).some((item) => item.data === true) || (isKnown(list!) ? false : undefined)),
  },
  coalesce: {
    parameters: [],
    variadic: param("vals", dynamicType, { nullable: true, takesUnknown: true }),
    returns: dynamicType,
    run(args) {
      const type = commonType(args);
      for (const arg of args) {
        if (!arg.known) return unknown(type);
        const value = arg.isNull ? undefined : converted(arg, type);
        if (value && value.data !== "") return value;
      }
      return fail("every argument is null or empty");
    },
  },
  contains: {
    parameters: listAndValue,
    returns: boolType,
    run([list, value]) {
      requireSequence(list!);
      const answers = asElements(list!).map((item) => areEqual(item, value!));
      return maybeBool(answers.includes(true) || (answers.includes(undefined) ? undefined : false));
    },
  },
  index: {
    parameters: listAndValue,
    returns: numberType,
    run([list, value]) {
      requireOrdered(list!);
      for (const [index, item] of asElements(list!).entries()) {
        const same = areEqual(item, value!);
        if (same !== false) return same ? numberValue(index) : unknown(numberType);
      }
      return fail("the list does not hold the value");
    },
  },
  length: {
    parameters: [param("value", dynamicType, { takesUnknown: true, keepsMarks: true })],
    returns: numberType,
    run: ([value]) => markSecret(length(value!), value!.secret),
  },
  matchkeys: {
    parameters: [param("values", anyList), param("keys", anyList), param("searchset", anyList)],
    returns: anyList,
    infer: (values) => values.type,
    run([values, ...rest]) {
      const type = commonType(rest);
      const [keys, wanted] = rest.map((list) => asElements(convert(list, type)));
      if (keys!.length !== asElements(values!).length) fail("the values and the keys differ in length");
      if (wanted!.length > 0 && ![values!, ...rest].every(isKnown)) return unknown(values!.type);
      const found = asElements(values!).filter((_, i) => wanted!.some((key) => areEqual(key, keys![i]!)));
      return listValue(found, elementType(values!.type));
    },
  },
};
