import { convert, isKnown, unknown, type Type } from "@iac-interop/core-values";
import {
  boolType,
  boolValue,
  dynamicType,
  listType,
  mapType,
  markSecret,
  numberType,
  setType,
  stringType,
  unmark,
} from "@iac-interop/core-values/internal";
import { maybeBool } from "../eval/operators.ts";
import { fail, param, type Definition, type Definitions } from "./define.ts";

const anything = param("value", dynamicType, { nullable: true, takesUnknown: true, keepsMarks: true });
const passing = { parameters: [anything], returns: dynamicType, mayReturnNull: true };

function conversion(type: Type): Definition {
  return { ...passing, returns: type, run: ([value]) => convert(value!, type) };
}

export const conversionFunctions: Definitions = {
  tobool: conversion(boolType),
  tolist: conversion(listType(dynamicType)),
  tomap: conversion(mapType(dynamicType)),
  tonumber: conversion(numberType),
  toset: conversion(setType(dynamicType)),
  tostring: conversion(stringType),
  sensitive: { ...passing, run: ([value]) => markSecret(value!) },
  nonsensitive: { ...passing, run: ([value]) => unmark(value!) },
  issensitive: {
    parameters: [anything],
    returns: boolType,
    run: ([value]) => maybeBool(value!.known ? value!.secret : undefined),
  },
  // Values have no ephemeral mark, so there is nothing to take out.
  ephemeralasnull: { ...passing, run: ([value]) => value! },

  // These two see arguments that have already succeeded. The evaluator deals with those that fail.
  can: {
    parameters: [anything],
    returns: boolType,
    run: ([value]) => (isKnown(value!) ? boolValue(true) : unknown(boolType)),
  },
  try: {
    ...passing,
    parameters: [],
    variadic: anything,
    run: ([value = fail("it needs an argument")]) => (isKnown(value) ? value : markSecret(unknown(), value.secret)),
  },
};
