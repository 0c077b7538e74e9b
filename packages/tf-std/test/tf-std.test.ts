import { mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { t } from "@iac-interop/core-values";
import { functionSignatures } from "@iac-interop/hcl";
import { tempDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import * as tf from "../src/index.ts";

// The compiler's tests run every function against OpenTofu's answers. These cover what is particular to plain values.

test("every function of the language is here, but for those about secrecy, which plain values lack", () => {
  const missing = [...functionSignatures().keys()].filter((name) => !(name.replace(/^.*::/, "") in tf));
  expect(missing.sort()).toEqual(["issensitive", "nonsensitive", "sensitive"]);
});

test("a result remembers that it is a set or a list", () => {
  expect(tf.entries(tf.toset(["b", "a", "b"]))).toEqual([
    ["a", "a"],
    ["b", "b"],
  ]);
  expect(() => tf.get(tf.toset(["a"]), 0)).toThrow("a set cannot be indexed");
  expect(tf.equals(tf.compact([""]), [])).toBe(false);
  expect(tf.lookup(tf.convert({ a: 1 }, t.map(t.string())), "b", 2)).toBe("2");
});

test("numbers stay exact", () => {
  expect(tf.add(0.1, 0.2)).toBe(0.3);
  expect(tf.add(Number.MAX_SAFE_INTEGER, 2)).toBe(9007199254740993n);
  expect(tf.multiply(tf.divide(1, 3), 3)).toBe(1);
});

test("keys go in Terraform's order, and none is inherited", () => {
  expect(tf.entries({ 9: 0, 10: 0, "🚀": 0, "～": 0 }).map(([key]) => key)).toEqual(["10", "9", "～", "🚀"]);
  expect(tf.can(() => tf.get({}, "constructor"))).toBe(false);
});

test("try keeps a null, and does not hide a limit", () => {
  expect(tf.try(() => tf.get({ a: null }, "a"), 1)).toBeNull();
  expect(tf.try(() => tf.get({}, "a"), 1)).toBe(1);
  expect(() => tf.try(() => tf.tonumber("1e999999"), 1)).toThrow("exponent");
});

test("a mount finds a file that was outside the project", () => {
  const copy = tempDir();
  mkdirSync(join(copy, "common"));
  writeFileSync(join(copy, "common", "motd.txt"), "Hello");
  expect(tf.fileexists("../common/motd.txt")).toBe(false);
  tf.mount("..", relative(".", copy));
  expect(tf.file("../common/motd.txt")).toBe("Hello");
  expect(tf.fileset("../common", "*.txt")).toEqual(["motd.txt"]);
});
