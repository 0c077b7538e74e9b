// For this project's own packages. Any release may change these names.

export type { AsStored, Relation, Fields, Infer, InferFields, InferInput, InferInputFields } from "./builders.ts";
export { equals } from "./equals.ts";
export type { ValueErrorCode } from "./error.ts";
export { formatType } from "./type.ts";
export { typeOf, type Refinements } from "./value.ts";

// Types.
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
export { unify } from "./unify.ts";

// Making, reading and walking values.
export { listValue, mapChildren, mapValue, objectValue, setValue, tupleValue } from "./collection.ts";
export { atStep, MAX_DEPTH, within } from "./error.ts";
export { fromJsWith } from "./from-js.ts";
export { formatPath, parsePath, stepKey, type Path, type PathStep } from "./path.ts";
export { orderSet } from "./set-order.ts";
export { compareText, quoteHcl } from "./text.ts";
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

// Numbers.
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

// JSON and schemas.
export { JsonNumber, parseJsonInParts, quoteJson, stringifyJson } from "./json.ts";
export { valueToJson } from "./json-value.ts";
export { variantFields, withRules } from "./builders.ts";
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
