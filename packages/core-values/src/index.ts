// For everyone.
export { t } from "./builders.ts";
export type { Builder, Fields, Infer, InferFields, InferInput, InferInputFields, Modifiers } from "./builders.ts";
export { reveal } from "./collection.ts";
export { convert } from "./convert.ts";
export { equals } from "./equals.ts";
export { ValueError, type ValueErrorCode } from "./error.ts";
export { fromJs, secret } from "./from-js.ts";
export { ExactNumber } from "./number/number.ts";
export { toJs } from "./to-js.ts";
export { formatType, type Type } from "./type.ts";
export { unknown } from "./unknown.ts";
export { hasSecret, isKnown, isSecret, isValue, typeOf, type Refinements, type Value } from "./value.ts";
export { get, secretPaths } from "./walk.ts";

// For adapters: types.
export {
  boolType,
  collectionType,
  describeType,
  dynamicType,
  hasDynamicType,
  isCollectionType,
  isPrimitiveType,
  listType,
  mapType,
  memberTypes,
  numberType,
  objectType,
  plainType,
  setType,
  stringType,
  tupleType,
  typeEquals,
} from "./type.ts";
export type { CollectionType, ObjectType, TupleType } from "./type.ts";
export { typeFromJson } from "./type-from-json.ts";
export { convertible, unify } from "./unify.ts";

// For adapters: making, reading and walking values.
export { listValue, mapChildren, mapValue, objectValue, setValue, tupleValue } from "./collection.ts";
export { atStep, MAX_DEPTH, within } from "./error.ts";
export { fromJsWith } from "./from-js.ts";
export { formatPath, parsePath, stepKey, type Path, type PathStep } from "./path.ts";
export { orderSet } from "./set-order.ts";
export { compareText } from "./text.ts";
export { toJsWith } from "./to-js.ts";
export { tagWithType, typeTag } from "./type-tag.ts";
export { satisfies } from "./unknown.ts";
export {
  asBool,
  asElements,
  asEntries,
  asNumber,
  asString,
  boolValue,
  children,
  makeValue,
  markSecret,
  nullValue,
  numberValue,
  someValue,
  stringValue,
  unmark,
  type Bound,
} from "./value.ts";
export { child, markPaths, secretSteps, transform, walk } from "./walk.ts";

// For adapters: numbers.
export { add, divide, modulo, multiply, negate, subtract } from "./number/arithmetic.ts";
export {
  compareNumbers,
  exactDouble,
  formatNumber,
  fromBigInt,
  fromDouble,
  isFiniteNumber,
  isWhole,
  numberDigits,
  numbersEqual,
  numberToJs,
  parseNumber,
  toBigInt,
  toDouble,
  type Num,
} from "./number/number.ts";

// For adapters: JSON and schemas.
export { JsonNumber, parseJson, parseJsonInParts, quoteJson, stringifyJson, type Json } from "./json.ts";
export { valueFromJson, valueToJson } from "./json-value.ts";
export { variantFields } from "./builders.ts";
export {
  absentBlocks,
  emptyBlock,
  impliedType,
  markSensitive,
  nestedAttributeType,
  nestedBlockType,
  hasSensitive,
} from "./schema.ts";
export type { Attribute, Block, NestedBlock, Nesting, Schema } from "./schema.ts";
