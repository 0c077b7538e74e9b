import * as v from "@iac-interop/core-values";
import * as internal from "@iac-interop/core-values/internal";
import { describe, expect, test } from "vitest";
import { callFunction, evaluate, nodeFileSystem as fs, parseExpression, references } from "../src/index.ts";
import { readRows } from "./answers.ts";

const run = (text, scope?) => evaluate(parseExpression(text), scope);

test("a template may include itself under a condition, though the unused side reaches the limit", () => {
  const t = internal.stringValue("${n}%{ if n > 0 }${templatestring(t, { t = t, n = n - 1 })}%{ endif }");
  expect(String(run("templatestring(t, { t = t, n = 3 })", { variables: { t } }))).toBe('"3210"');
});

describe("unknowns", () => {
  const variables = {
    s: v.unknown(internal.stringType),
    n: v.unknown(internal.numberType),
    b: v.unknown(internal.boolType),
    any: v.unknown(),
    list: v.unknown(internal.listType(internal.stringType)),
    map: v.unknown(internal.mapType(internal.numberType)),
    object: v.unknown(internal.objectType([["a", internal.boolType]])),
  };

  test.each([
    ["merge({ a = s }, { b = 1 })", '{"a" = [unknown], "b" = 1}', "object({ a = string, b = number })"],
    ["merge(map, map)", "[unknown]", "map(number)"],
    ["merge(object, { b = 1 })", "[unknown]", "object({ a = bool, b = number })"],
    ["concat(list, tolist([1]))", "[unknown]", "list(string)"],
    ["flatten([[s], [1]])", "[[unknown], 1]", "tuple([string, number])"],
    ["flatten([list])", "[unknown]", "any"],
    ["length([s, s])", "2", "number"],
    ["length(toset([s, s]))", "[unknown]", "number"],
    ["length(list) > -1", "true", "bool"],
    ["keys(object)", '["a"]', "tuple([string])"],
    ['lookup(map, "k", null)', "[unknown]", "number"],
    ['regexall("(a)", s)', "[unknown]", "list(tuple([string]))"],
    ["toset(list)", "[unknown]", "set(string)"],
    ["contains(any, 1)", "[unknown]", "bool"],
    ["contains([s, 1], 1)", "true", "bool"],
    ['coalesce("a", s)', '"a"', "string"],
    ['startswith("arn:${s}", "arn:")', "true", "bool"],
    ['"arn:${s}" == ""', "false", "bool"],
    ["upper(s) == null", "false", "bool"],
    ["b || true", "true", "bool"],
    ['b ? n : "x"', "[unknown]", "string"],
    ["list[*]", "[unknown]", "list(string)"],
    ["[for x in [1] : x if b]", "[unknown]", "any"],
    ["try([s], 1)", "[unknown]", "any"],
    ["try(object.nope, 1)", "1", "number"],
    ["upper(sensitive(s))", "[secret]", "string"],
  ])("%s is %s of type %s", (text, shown, type) => {
    const value = run(text, { variables });
    expect([String(value), internal.formatType(value.type)]).toEqual([shown, type]);
  });

  test.each([
    "merge({ k = s }, {}).k",
    "concat([s], [1])[0]",
    "concat(tolist([s]), tolist([s]))[1]",
    "flatten([[s]])[0]",
    "values({ k = s })[0]",
    'lookup({ k = s }, "k")',
    'lookup({}, "k", s)',
    "element([s], 3)",
    "slice([1, s], 1, 2)[0]",
    "reverse([s, 1])[1]",
    'zipmap(["k"], [s]).k',
    "coalesce(null, [s])[0]",
    "coalescelist([], [s])[0]",
    "one([s])",
    "chunklist([s], 1)[0][0]",
    "true ? s : null",
  ])("%s is the very value that went in", (text) => {
    expect(run(text, { variables })).toBe(variables.s);
  });

  test("hiding any one argument of a call never contradicts its known result", () => {
    let compared = 0;
    for (const { expr, error } of readRows(new URL("../../../vectors/expressions.jsonl", import.meta.url))) {
      const call = error ? undefined : parseExpression(expr);
      if (call?.kind !== "call" || call.expandFinal || /try|can/.test(call.name) || references(call).length > 0)
        continue;
      const args = call.args.map((arg) => evaluate(arg));
      const known = callFunction(call.name, args);
      for (const [index, arg] of args.entries()) {
        // As in OpenTofu, `merge` takes an unknown object to have its attributes, which a null one will not.
        if (internal.hasDynamicType(arg.type) || (call.name === "merge" && arg.isNull)) continue;
        const result = callFunction(call.name, args.with(index, v.unknown(arg.type)));
        if (v.isKnown(result)) expect(String(v.reveal(result)), expr).toBe(String(v.reveal(known)));
        else if (!internal.hasDynamicType(result.type))
          expect(internal.formatType(result.type), expr).toBe(internal.formatType(known.type));
        if (!result.known) expect(internal.satisfies(known, result.refinements ?? {}), expr).toBe(true);
        compared++;
      }
    }
    expect(compared).toBeGreaterThan(700);
  });
});

test.each([
  'tonumber(sensitive("hunter2"))',
  '{ a = 1 }[sensitive("hunter2")]',
  "[for k, _ in sensitive({ hunter2 = 1 }) : lookup({}, k)]",
  '{ for k in sensitive(["hunter2", "hunter2"]) : k => 1 }',
  'join("", sensitive({ hunter2 = [] }))',
  "transpose(sensitive({ hunter2 = 1 }))",
  "jsonencode(sensitive({ hunter2 = 1 / 0 }))",
  'regex(sensitive("(hunter2"), "")',
  'yamldecode(sensitive("hunter2: [\\n"))',
  'jsondecode(sensitive("hunter2"))',
  'file(sensitive("hunter2"))',
  'templatestring(sensitive("$${hunter2}"), {})',
])("the error of %s does not show the secret", (text) => {
  expect(() => run(text, { fs })).toThrow(/^(?![^]*hunter2)<expression>:1/);
});

test.each([
  ["setproduct(range(1000), range(1000), range(1000))", "limit of 1000000 elements"],
  ["templatestring(t, { t = t })", "limit of 64 levels"],
  ['format("%9999999999s", "")', "limit of 1000000"],
  ['file("a")', "files cannot be read here"],
  ["provider::aws::arn_parse(1)", "needs its provider"],
])("try does not hide that %s is refused", (text, message) => {
  const variables = { t: internal.stringValue("${templatestring(t, { t = t })}".repeat(2)) };
  expect(() => run(`try(${text}, 1)`, { variables })).toThrow(message);
});
