export { t } from "./builders.ts";
export { reveal } from "./collection.ts";
export { convert } from "./convert.ts";
export { ValueError } from "./error.ts";
export { fromJs, secret } from "./from-js.ts";
export { ExactNumber } from "./number/number.ts";
export { toJs } from "./to-js.ts";
export type { Type } from "./type.ts";
export { unknown } from "./unknown.ts";
export { hasSecret, isKnown, isSecret, isValue, type Value } from "./value.ts";
export { get, secretPaths } from "./walk.ts";
export { parseJson } from "./json.ts";
export { valueFromJson } from "./json-value.ts";

// What the functions above return.
export type { Json } from "./json.ts";
export type { Presence } from "./builders.ts";
export type { Builder } from "./builders.ts";
export type { Modifiers, WriteOnlyMark } from "./builders.ts";
