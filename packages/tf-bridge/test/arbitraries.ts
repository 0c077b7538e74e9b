import * as v from "@iac-interop/core-values";
import * as internal from "@iac-interop/core-values/internal";
import fc from "fast-check";

const text = fc
  .oneof(
    fc.string({ unit: "grapheme" }),
    fc.string({ maxLength: 300, size: "max" }),
    fc.constantFrom("__proto__", "10", "9", "", "\uFEFFa", "<&>"),
  )
  .map((each) => each.normalize());

const decimal = fc.oneof(
  fc.integer().map(String),
  fc.bigInt({ min: -(2n ** 80n), max: 2n ** 80n }).map(String),
  fc.tuple(fc.integer(), fc.bigInt({ min: 0n, max: 10n ** 30n })).map(([whole, part]) => `${whole}.${part}`),
  fc.constantFrom(
    "0.1",
    "0.5",
    "9007199254740993",
    "9223372036854775807",
    "9223372036854775808",
    "-9223372036854775808",
    "1e30",
  ),
);

export const types = fc.letrec((tie) => ({
  type: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(internal.stringType, internal.numberType, internal.boolType),
    tie("type").map(internal.listType),
    tie("type").map(internal.setType),
    tie("type").map(internal.mapType),
    fc.array(tie("type"), { maxLength: 3 }).map(internal.tupleType),
    fc.array(fc.tuple(text, tie("type")), { maxLength: 3 }).map((entries) => internal.objectType(entries)),
  ),
})).type;

function known(type, unknowns) {
  const inner = (member) => valuesOf(member, unknowns);
  const several = (member) => fc.array(member, { maxLength: 3 });
  switch (type.kind) {
    case "string":
      return text.map(internal.stringValue);
    case "number":
      return decimal.map((digits) => internal.numberValue(internal.parseNumber(digits)));
    case "bool":
      return fc.boolean().map(internal.boolValue);
    case "list":
      return several(inner(type.element)).map((items) => internal.listValue(items, type.element));
    case "set":
      return several(inner(type.element)).map((items) => internal.setValue(items, type.element));
    case "map":
      return several(fc.tuple(text, inner(type.element))).map((entries) => internal.mapValue(entries, type.element));
    case "tuple":
      return fc.tuple(...type.elements.map(inner)).map(internal.tupleValue);
    default:
      return fc
        .tuple(...[...type.attributes].map(([name, each]) => inner(each).map((item) => [name, item])))
        .map(internal.objectValue);
  }
}

const bound = fc.record({ value: fc.integer(), inclusive: fc.boolean() });
const refinements = fc.record(
  { notNull: fc.boolean(), prefix: fc.string(), min: bound, minLength: fc.nat(5) },
  { requiredKeys: [] },
);

export function valuesOf(type, unknowns) {
  return fc.oneof(
    { weight: 8, arbitrary: known(type, unknowns) },
    { weight: 1, arbitrary: fc.constant(internal.nullValue(type)) },
    { weight: unknowns ? 1 : 0, arbitrary: refinements.map((each) => v.unknown(type, each)) },
  );
}
