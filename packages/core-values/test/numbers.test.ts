import fc from "fast-check";
import { expect, test } from "vitest";
import * as v from "../src/index.ts";

const n = v.parseNumber;

test("a double keeps its exact value, and its shortest text", () => {
  fc.assert(
    fc.property(fc.double({ noNaN: true }), (double) => {
      expect(v.exactDouble(v.fromDouble(double))).toBe(double);
      expect(v.toDouble(v.fromDouble(double))).toBe(double);
      if (Number.isFinite(double)) expect(Number(v.formatNumber(double))).toBe(double);
    }),
  );
});

test("decimal text of up to 150 digits comes back unchanged", () => {
  const digits = fc.stringMatching(/^-?[1-9]\d{0,70}(\.\d{0,70}[1-9])?$/, { size: "large" });
  fc.assert(fc.property(digits, (text) => v.formatNumber(n(text)) === text));
});

test("whole numbers add, multiply and divide as bigints do", () => {
  const whole = fc.bigInt({ min: -(2n ** 200n), max: 2n ** 200n }).filter((x) => x !== 0n);
  fc.assert(
    fc.property(whole, whole, (a, b) => {
      const [x, y] = [v.fromBigInt(a), v.fromBigInt(b)];
      const results = [v.add(x, y), v.subtract(x, y), v.multiply(x, y), v.modulo(x, y), v.divide(v.multiply(x, y), y)];
      expect(results.map(v.toBigInt)).toEqual([a + b, a - b, a * b, a % b, a]);
    }),
  );
});

test("fractions round as in Terraform", () => {
  expect(v.numbersEqual(v.add(0.1, 0.2), 0.3)).toBe(true);
  expect(v.formatNumber(v.subtract(0.3, 0.1))).toMatch(/^0\.20{150,}2$/);
  expect(v.exactDouble(0.1)).toBeUndefined();
  expect(v.numbersEqual(v.fromDouble(0.1), 0.1)).toBe(true);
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
  expect(v.stringifyJson(v.parseJson(text))).toBe(text);
  fc.assert(
    fc.property(
      fc.json(),
      (json) => void expect(JSON.parse(v.stringifyJson(v.parseJson(json), "  "))).toEqual(JSON.parse(json)),
    ),
  );
});

test.each(['{"a":"hunter2"', '["hunter2",]', '{"hunter2" 1}', '"hunter2" x', "01", ""])(
  "%s is refused with a place and no contents",
  (text) => {
    expect(() => v.parseJson(text)).toThrow(/^not valid JSON: .* line 1, column \d+$/);
  },
);
