import { fromJs, secretPaths, t as types, unknown } from "@iac-interop/core-values";
import { fromInput, toOutput } from "@iac-interop/pulumi-adapter";
import * as pulumi from "@pulumi/pulumi";
import { expect, test } from "vitest";
import { t, tf } from "../src/tf/index.ts";

// The compiler's tests run these against OpenTofu's answers with every value known. Here some are not, as in a first preview.

const pending = () => toOutput(unknown(types.string()));
const seen = async (input) => String(await fromInput(input));

test("functions that only move members keep keys and lengths known, and each leaf's secrecy", async () => {
  const merged = tf.merge({ a: "x", id: pending() }, { token: pulumi.secret("s") });
  expect(tf.keys(merged)).toEqual(["a", "id", "token"]);
  expect(await seen(merged)).toBe('{"a" = "x", "id" = [unknown], "token" = [secret]}');
  expect(tf.length(tf.concat([pending()], ["b"]))).toBe(2);
  expect(tf.lookup(merged, "a", "other")).toBe("x");
  expect(await seen(tf.flatten([[{ id: pending() }], [{ id: "b" }]]))).toBe('[{"id" = [unknown]}, {"id" = "b"}]');
});

test("a function that needs every member is unknown or secret as a whole", async () => {
  expect(await seen(tf.join(",", ["a", pending()]))).toBe("[unknown]");
  expect(secretPaths(await fromInput(tf.jsonencode({ token: pulumi.secret("s") })))).toEqual([""]);
});

test("a conversion fills in defaults beside a member that is not known", async () => {
  const rules = tf.convert(
    { web: { arn: pending() } },
    t.map(t.object({ arn: t.string(), on: t.bool().default(true) })),
  );
  expect(rules.web.on).toBe(true);
  expect(await seen(rules.web.arn)).toBe("[unknown]");
});

test("try takes the next branch for a failure that shows only once an Output is known", async () => {
  expect(await seen(tf.try(() => ({ port: tf.tonumber(pulumi.output("http")) }), "none"))).toBe('"none"');
  expect(await seen(tf.can(() => tf.tonumber(pulumi.output("80"))))).toBe("true");
  expect(await seen(tf.try(() => tf.tonumber(pending()), 1))).toBe("[unknown]");
});

test("the known leaves of a partly known block can key a for_each", async () => {
  const records = toOutput(fromJs([{ domain: "a.test", value: unknown(types.string()) }]));
  const keyed = await tf.knownKeys(
    tf.partly(records).apply((all) => tf.object(all.map(({ domain, value }) => [domain, value]))),
  );
  expect(await seen(keyed)).toBe('{"a.test" = [unknown]}');
  await expect(tf.known(pending())).rejects.toThrow("not known until the update runs");
});

test("the values of a for_each over a secret stay secret", async () => {
  expect(secretPaths(await fromInput(await tf.knownKeys(pulumi.secret({ db: "hunter2" }))))).toEqual(["db"]);
});

test("a table of variables names every one that is missing or wrong", () => {
  const set = (values) =>
    pulumi.runtime.setAllConfig(
      Object.fromEntries(Object.entries(values).map(([key, text]) => [`${pulumi.getProject()}:${key}`, text])),
    );
  const types = { env: t.string(), size: t.number(), on: t.bool().default(true) };
  set({ size: "many" });
  expect(() => tf.variables(types)).toThrow(/^The variable env has no value.*\nThe config value size does not fit/);
  set({ env: "1.50", size: "3" });
  expect(tf.variables(types)).toEqual({ env: "1.50", size: 3, on: true });
});
