import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as v from "../src/index.ts";
import * as internal from "../src/internal.ts";

const primitives = {
  string: internal.stringType,
  number: internal.numberType,
  bool: internal.boolType,
  dynamic: internal.dynamicType,
};

function type(json) {
  if (typeof json === "string") return primitives[json];
  const [kind, inner, optional] = json;
  if (kind === "tuple") return internal.tupleType(inner.map(type));
  if (kind !== "object") return internal.collectionType(kind, type(inner));
  return internal.objectType(
    Object.entries(inner).map(([name, attribute]) => [name, type(attribute)]),
    optional,
  );
}

/** Builds the row's input without `convert`, which is what is under test. */
function value(json, of) {
  if (json === null) return internal.nullValue(of);
  if (internal.isPrimitiveType(of)) return v.valueFromJson(json);
  const member = (key) => of.element ?? of.elements?.[key] ?? of.attributes.get(key);
  const entries = [...json.entries()].map(([key, item]) => [key, value(item, member(key))]);
  const make = internal[`${of.kind}Value`];
  return make(Array.isArray(json) ? entries.map(([, item]) => item) : entries, of.element);
}

const rows = readFileSync(new URL("../../../vectors/convert.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(rows)("$id", (row) => {
  const input = value(v.parseJson(row.json), type(row.from));
  if (row.error) {
    expect(() => v.convert(input, type(row.to))).toThrow(v.ValueError);
    return;
  }
  const result = v.convert(input, type(row.to));
  expect(internal.formatType(result.type)).toBe(internal.formatType(type(row.type)));
  expect(internal.stringifyJson(internal.valueToJson(result))).toBe(row.result);
});
