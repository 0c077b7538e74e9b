import { readFileSync } from "node:fs";
import { fromJs, secret, t, toJs, ValueError } from "@iac-interop/core-values";
import { dynamicType, equals, listType, MAX_DEPTH, stringType, walk } from "@iac-interop/core-values/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeJson, decodeMsgpack, encodeJson, encodeMsgpack, typeFromJson, typeToJson } from "../src/index.ts";
import { types, valuesOf } from "./arbitraries.ts";

const rows = readFileSync(new URL("../../../vectors/msgpack.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const hex = (bytes) => Buffer.from(bytes).toString("hex");

describe("go-cty's answers", () => {
  test.each(rows)("$id", (row) => {
    const type = typeFromJson(row.type);
    const decode = () => decodeMsgpack(Buffer.from(row.hex, "hex"), type);
    if (row.error) return expect(decode).toThrow(ValueError);
    const value = decode();
    expect(typeToJson(type)).toEqual(row.type);
    expect(hex(encodeMsgpack(value, type))).toBe(row.reencoded ?? row.hex);
    if (row.json === undefined) return expect(() => encodeJson(value, type)).toThrow(ValueError);
    expect(encodeJson(value, type)).toBe(row.json);
    const fromJson = decodeJson(row.json, type);
    expect(encodeJson(fromJson, type)).toBe(row.json);
    if (row.jsonExact !== false) expect(hex(encodeMsgpack(fromJson, type))).toBe(row.reencoded ?? row.hex);
  });
});

function refinementsIn(value) {
  const found = [];
  walk(value, (node) => void found.push(node.refinements));
  return found;
}

describe("round trips", () => {
  const samples = (unknowns) =>
    types.chain((type) => fc.tuple(valuesOf(type, unknowns), fc.constantFrom(type, dynamicType)));

  test("msgpack keeps types, numbers and refinements", () => {
    fc.assert(
      fc.property(samples(true), ([value, type]) => {
        const back = decodeMsgpack(encodeMsgpack(value, type), type);
        expect(equals(back, value)).toBe(true);
        expect(refinementsIn(back)).toEqual(refinementsIn(value));
      }),
      { numRuns: 400 },
    );
  });

  test("JSON keeps types and numbers", () => {
    fc.assert(
      fc.property(samples(false), ([value, type]) => equals(decodeJson(encodeJson(value, type), type), value)),
      { numRuns: 400 },
    );
  });

  test.each([31, 32, 255, 256, 65_535, 65_536])("a string, a list and a map of size %i", (size) => {
    const items = Array.from({ length: size }, (_, i) => i);
    const value = fromJs({ text: "é".repeat(size), plain: "a".repeat(size), items, keyed: { ...items } });
    expect(equals(decodeMsgpack(encodeMsgpack(value, dynamicType), dynamicType), value)).toBe(true);
  });

  test("a null beside an object with a dynamic attribute takes its type", () => {
    const type = t.list(t.object({ a: t.dynamic() }));
    const value = fromJs([{ a: "x" }, null], t.list(t.object({ a: t.string() })));
    expect(equals(decodeMsgpack(encodeMsgpack(value, type), type), value)).toBe(true);
  });
});

describe("refusals", () => {
  test.each([encodeMsgpack, encodeJson])("%o names the path of what cannot cross", (encode) => {
    const type = t.object({ rule: t.list(t.map(t.string())) });
    expect(() => encode(fromJs({ rule: [{ "a.b": secret("hush") }] }), type)).toThrow(/^rule\[0\]\["a\.b"\]: .*secret/);
    expect(() => encode(fromJs({ rule: [], extra: 1 }), type)).toThrow(/^extra: /);
    expect(() => encode(fromJs({}), type)).toThrow(/^rule: /);
    expect(() => encode(fromJs({ rule: [{ a: [] }] }), type)).toThrow(/^rule\[0\]\.a: /);
  });

  test("JSON gets go-cty's repairs, and no others", () => {
    const type = t.object({ a: t.string(), b: t.number() });
    expect(toJs(decodeJson('{"a": 1.50}', type))).toEqual({ a: "1.50", b: null });
    expect(() => decodeJson('{"c": 1}', type)).toThrow(/^c: /);
    expect(() => decodeJson('{"b": true}', type)).toThrow(/^b: /);
  });

  test("nesting past the limit", () => {
    const wrapper = `92c409${hex(Buffer.from('"dynamic"'))}`;
    expect(() => decodeMsgpack(Buffer.from(wrapper.repeat(100_000), "hex"), dynamicType)).toThrow(/nest/);
    expect(() => decodeJson("[".repeat(100_000), listType(stringType))).toThrow(/nest/);
    expect(() =>
      typeFromJson(JSON.parse(`${'["list",'.repeat(MAX_DEPTH + 1)}"bool"${"]".repeat(MAX_DEPTH + 1)}`)),
    ).toThrow(/nest/);
  });

  test("damaged bytes give a value or a ValueError", () => {
    const damaged = fc.tuple(
      fc.constantFrom(...rows.filter((row) => row.hex)),
      fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 }),
    );
    fc.assert(
      fc.property(damaged, ([row, edits]) => {
        const bytes = Buffer.from(row.hex, "hex");
        for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
        try {
          return decodeMsgpack(bytes, typeFromJson(row.type)).type !== undefined;
        } catch (error) {
          return error instanceof ValueError;
        }
      }),
      { numRuns: 5000 },
    );
  });
});
