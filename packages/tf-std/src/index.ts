export * from "./functions.ts";
export { attempt as try, can } from "./attempt.ts";
export { elements, entries, get, group, mapValues, object, sequence } from "./collections.ts";
export { definePath, leftBehind, pathOf, mount } from "./mounts.ts";
export {
  add,
  bool,
  compare,
  convert,
  divide,
  equals,
  modulo,
  multiply,
  negate,
  number,
  string,
  subtract,
} from "./operators.ts";
export type { Dynamic, Plain, Primitive } from "./plain.ts";
