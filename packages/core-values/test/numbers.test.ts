import fc from "fast-check";
import { expect, test } from "vitest";
import * as v from "../src/index.ts";
import * as internal from "../src/internal.ts";

const n = internal.parseNumber;

test("a double keeps its exact value, and its shortest text", () => {
  fc.assert(
    fc.property(fc.double({ noNaN: true }), (double) => {
      expect(internal.exactDouble(internal.fromDouble(double))).toBe(double);
      expect(internal.toDouble(internal.fromDouble(double))).toBe(double);
      if (Number.isFinite(double)) expect(Number(internal.formatNumber(double))).toBe(double);
    }),
  );
});

test("decimal text of up to 150 digits comes back unchanged", () => {
  const digits = fc.stringMatching(/^-?[1-9]\d{0,70}(\.\d{0,70}[1-9])?$/, { size: "large" });
  fc.assert(fc.property(digits, (text) => internal.formatNumber(n(text)) === text));
});

test("whole numbers add, multiply and divide as bigints do", () => {
  const whole = fc.bigInt({ min: -(2n ** 200n), max: 2n ** 200n }).filter((x) => x !== 0n);
  fc.assert(
    fc.property(whole, whole, (a, b) => {
      const [x, y] = [internal.fromBigInt(a), internal.fromBigInt(b)];
      const results = [
        internal.add(x, y),
        internal.subtract(x, y),
        internal.multiply(x, y),
        internal.modulo(x, y),
        internal.divide(internal.multiply(x, y), y),
      ];
      expect(results.map(internal.toBigInt)).toEqual([a + b, a - b, a * b, a % b, a]);
    }),
  );
});

test("fractions round as in Terraform", () => {
  expect(internal.numbersEqual(internal.add(0.1, 0.2), 0.3)).toBe(true);
  expect(internal.formatNumber(internal.subtract(0.3, 0.1))).toMatch(/^0\.20{150,}2$/);
  expect(internal.exactDouble(0.1)).toBeUndefined();
  expect(internal.numbersEqual(internal.fromDouble(0.1), 0.1)).toBe(true);
});

test("an exact number is on the right side of a whole one, however close", () => {
  const [above, below] = [n(`1.${"0".repeat(40)}1`), n(`0.${"9".repeat(40)}`)];
  expect([above > 1, above < 2, below < 1, below > 0]).toEqual([true, true, true, true]);
});

test("a huge exponent is refused at once", () => {
  expect(() => n("1e999999999")).toThrow(expect.objectContaining({ code: "limit" }));
});

test("JSON is read and written without loss", () => {
  const text = '{"10":9007199254740993,"9":[1.50,-0,"\\u003c\\n"],"__proto__":{}}';
  expect(internal.stringifyJson(v.parseJson(text))).toBe(text);
  fc.assert(
    fc.property(
      fc.json(),
      (json) => void expect(JSON.parse(internal.stringifyJson(v.parseJson(json), "  "))).toEqual(JSON.parse(json)),
    ),
  );
});

test.each(['{"a":"hunter2"', '["hunter2",]', '{"hunter2" 1}', '"hunter2" x', "01", ""])(
  "%s is refused with a place and no contents",
  (text) => {
    expect(() => v.parseJson(text)).toThrow(/^not valid JSON: .* line 1, column \d+$/);
  },
);
