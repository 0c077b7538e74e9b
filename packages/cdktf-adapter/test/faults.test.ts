import { get, isKnown, isSecret, t, toJs, unknown } from "@iac-interop/core-values";
import { formatType } from "@iac-interop/core-values/internal";
import { Construct } from "constructs";
import { describe, expect, test } from "vitest";
import { libraries, newApp } from "./libraries.ts";

describe.each(libraries)("$name", (library) => {
  const { Aspects, Fn, TerraformLocal, TerraformVariable, Token } = library.lib;
  const { dependsOn, expr, fromToken, lit, ref, TokenCheck } = library.adapter;

  function setUp() {
    const { app, stack: newStack } = newApp(library);
    const stack = newStack();
    Aspects.of(stack).add(new TokenCheck());
    const variable = new TerraformVariable(stack, "v", {});
    const local = (value: unknown) => new TerraformLocal(new Construct(stack, "group"), "bad", { at: value });
    return { app, stack, variable, local, text: variable.stringValue, n: variable.numberValue };
  }
  type Tokens = ReturnType<typeof setUp>;

  test.each<[string, (tokens: Tokens) => unknown, RegExp]>([
    ["a product", ({ n }) => n * 2, /calculated with a number token/],
    ["a quotient inside Fn", ({ n }) => Fn.abs(n / 4), /calculated with a number token/],
    ["a negation in text", ({ n }) => `port ${-n}`, /calculated with a number token/],
    ["an overflow", ({ n }) => n * 1024 ** 4, /-Infinity would be written as null/],
    ["a digit appended", ({ n }) => n + "0", /a digit straight after a number token/],
    ["Java's form of a number token", ({ n }) => String(n).replace("e+", "E"), /number token/],
    ["NaN", () => NaN, /NaN would be written as null/],
    ...["", "a", "ab"].map((before): [string, (tokens: Tokens) => unknown, RegExp] => [
      `base64 after "${before}"`,
      ({ text }) => Buffer.from(before + text).toString("base64"),
      /encoded a token's placeholder/,
    ]),
    ["hex", ({ text }) => Buffer.from(text).toString("hex"), /encoded a token's placeholder/],
    ["a URL", ({ text }) => encodeURIComponent(text), /changed a token's placeholder/],
    ["upper case", ({ text }) => text.toUpperCase(), /changed a token's placeholder/],
    ["JSON of a resolvable", ({ variable }) => JSON.stringify({ a: variable.value }), /JSON.stringify met a token/],
    ["a dollar before a token", ({ text }) => "$" + text, /straight before a token/],
    ["a carriage return before a token", ({ text }) => "\r" + text, /lone carriage return/],
    ["undefined in an array", () => ["a", undefined, "c"], /at\[1\]: undefined would be dropped/],
    ["a Date", () => new Date(), /a Date would be written as \{\}/],
    ["a Map", () => new Map([["a", 1]]), /a Map would be written/],
  ])("the aspect fails the synth on %s, with the construct's path", (_, make, message) => {
    const tokens = setUp();
    tokens.local(make(tokens));
    expect(() => tokens.app.synth()).toThrow(message);
    expect(() => tokens.app.synth()).toThrow(/^\[main\/group\/bad\] locals\.\w+\.at/);
  });

  test("the aspect passes sound tokens", () => {
    const { app, local, n, text, variable } = setUp();
    local([
      n,
      `${text}:${n}`,
      Fn.base64encode(text),
      variable.listValue,
      Token.asNumberList(variable.value),
      1e300,
      Number.MAX_VALUE,
      lit("$" + text),
    ]);
    expect(() => app.synth()).not.toThrow();
  });

  test("data with no exact value is refused where it is written, with its path", () => {
    const { n, text, variable, stack } = setUp();
    expect(() => lit({ a: ["a", undefined] })).toThrow(/^a\[1\]: undefined has no exact value/);
    expect(() => lit({ a: new Date() })).toThrow(/^a: an instance of Date/);
    expect(() => lit([NaN])).toThrow(/^\[0\]: /);
    expect(() => lit([Infinity])).toThrow(/infinite/);
    expect(() => lit(unknown(t.string()))).toThrow(/no token stands behind/);
    expect(() => expr`${1} + ${n * 2}`).toThrow(/^hole_2: JavaScript calculated/);
    expect(() => lit(text.toUpperCase())).toThrow(/changed a token's placeholder/);
    expect(() => expr`length(${text}`).toThrow(/Expected "," or "\)"/);
    expect(() => ref(variable).a * 2).toThrow(/cannot calculate/);
    expect(() => JSON.stringify({ a: ref(variable).a })).toThrow(/jsonencode/);
    expect(() => ref(undefined)).toThrow(/undefined has no exact value/);
    expect(() => dependsOn(new Construct(stack, "empty"))).toThrow(/takes resources/);
  });

  test("an escape is refused in a variable's default, where it would stay in the value", () => {
    const { app, stack } = setUp();
    new TerraformVariable(stack, "script", { default: lit({ a: "${HOME}" }) });
    expect(() => app.synth()).toThrow(/default of main\/script cannot hold an expression/);
  });

  test("fromToken gives each token a typed unknown, and leaves the rest known", () => {
    const { n, text, variable, stack } = setUp();
    const hidden = new TerraformVariable(stack, "hidden", { sensitive: true });
    const { value: any, listValue: list } = variable;
    const maps = (["asStringMap", "asNumberMap", "asBooleanMap", "asAnyMap"] as const).map((as) =>
      Token[as](variable.value),
    );
    const value = fromToken({
      all: [text, n, list, Token.asNumberList(any), ...maps, any],
      joined: `id-${n}`,
      plain: [1, null],
      hidden,
    });
    expect(formatType(get(value, "all").type)).toBe(
      "tuple([string, number, list(string), list(number), map(string), map(number), map(bool), any, any])",
    );
    expect(Array.from({ length: 9 }, (_, i) => isKnown(get(value, `all[${i}]`)))).not.toContain(true);
    expect(get(value, "joined").refinements).toEqual({ notNull: true, prefix: "id-" });
    expect(toJs(get(value, "plain"))).toEqual([1, null]);
    expect(isSecret(get(value, "hidden"))).toBe(true);
    const typed = fromToken({ on: any }, t.object({ on: t.bool().secret() }));
    expect([formatType(typed.type), isSecret(get(typed, "on"))]).toEqual(["object({ on = bool })", true]);
    expect(() => lit(typed)).not.toThrow();
  });
});
