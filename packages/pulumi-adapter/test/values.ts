import * as core from "@iac-interop/core-values";
import * as internal from "@iac-interop/core-values/internal";
import fc from "fast-check";
import { SIGNATURE_KEY, TYPE_KEY, UNKNOWN } from "../src/wire/wire.ts";

const awkward = ["__proto__", "toString", "hasOwnProperty", "constructor", "then", "", "a.b", "snake_case", "value"];
const reserved = [SIGNATURE_KEY, TYPE_KEY, UNKNOWN, "__pulumiOutput", "__pulumiUnknown", "iac-interop-escaped:x"];
const text = fc.oneof(fc.constantFrom(...awkward, ...reserved), fc.string({ unit: "binary", maxLength: 6 }));
const number = fc.oneof(
  fc.integer(),
  fc.double({ noNaN: true }),
  fc.bigInt().map(internal.fromBigInt),
  fc.constantFrom("0.1000000000000000000000001", "9007199254740993", "-0").map(internal.parseNumber),
);

export const types = fc.letrec((tie) => ({
  type: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(internal.stringType, internal.numberType, internal.boolType),
    fc.tuple(fc.constantFrom("list", "set", "map"), tie("type")).map(([kind, of]) => internal.collectionType(kind, of)),
    fc.array(tie("type"), { maxLength: 3 }).map(internal.tupleType),
    fc.array(fc.tuple(text, tie("type")), { maxLength: 3 }).map((entries) => internal.objectType(entries)),
  ),
})).type;

function contents(type, unknowns) {
  const of = (member) => valuesOf(member, unknowns);
  const some = (arbitrary) => fc.array(arbitrary, { maxLength: 2 });
  switch (type.kind) {
    case "string":
      return text.map(internal.stringValue);
    case "number":
      return number.map(internal.numberValue);
    case "bool":
      return fc.boolean().map(internal.boolValue);
    case "dynamic":
      return types.chain(of);
    case "tuple":
      return fc.tuple(...type.elements.map(of)).map(internal.tupleValue);
    case "object":
      return fc
        .tuple(...[...type.attributes].map(([name, each]) => of(each).map((v) => [name, v])))
        .map(internal.objectValue);
    case "map":
      return some(fc.tuple(text, of(type.element))).map((entries) => internal.mapValue(entries, type.element));
    default:
      return some(of(type.element)).map((items) =>
        (type.kind === "set" ? internal.setValue : internal.listValue)(items, type.element),
      );
  }
}

/** Values of a type, with nulls, secrets and perhaps unknowns at any depth. */
export function valuesOf(type, unknowns = true) {
  const blanks = fc.constantFrom(internal.nullValue(type), ...(unknowns ? [core.unknown(type)] : []));
  const plain = fc.oneof({ weight: 6, arbitrary: contents(type, unknowns) }, { weight: 1, arbitrary: blanks });
  return fc.tuple(plain, fc.nat(7)).map(([value, dice]) => internal.markSecret(value, dice === 7));
}

/** All that tells one value from another. */
export const facts = (value) => [String(core.reveal(value)), internal.formatType(value.type), core.secretPaths(value)];
