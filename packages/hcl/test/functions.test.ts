import { generateKeyPairSync, constants, publicEncrypt } from "node:crypto";
import * as v from "@iac-interop/core-values";
import { describe, expect, test } from "vitest";
import {
  callFunction,
  evaluate,
  functionSignatures,
  nodeFileSystem as fs,
  parseExpression,
  references,
} from "../src/index.ts";
import { readRows, typeJson } from "./answers.ts";
import { project, tofu } from "./project.ts";

const run = (text, scope?) => evaluate(parseExpression(text), scope);

test("every function of OpenTofu is here, with its parameters", () => {
  const theirs = JSON.parse(tofu(".", ["metadata", "functions", "-json"])).function_signatures;
  const names = Object.keys(theirs).filter((name) => !name.includes("::"));
  expect([...functionSignatures().keys()].filter((name) => !name.includes("::")).sort()).toEqual(names.sort());
  for (const name of names) {
    const { parameters = [], variadic_parameter: rest } = theirs[name];
    const ours = functionSignatures().get(name)!;
    expect(
      [ours.parameters.map(({ type }) => typeJson(type)), ours.variadic && typeJson(ours.variadic.type)],
      name,
    ).toEqual([parameters.map(({ type }) => type), rest?.type]);
  }
});

test("the functions that read files, and rsadecrypt, agree with OpenTofu", () => {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const ciphertext = publicEncrypt({ key: publicKey, padding: constants.RSA_PKCS1_PADDING }, Buffer.from("é")).toString(
    "base64",
  );
  const patterns = [
    "*",
    "**",
    "**/*.txt",
    "sub/**",
    "*/?.txt",
    "{a,sub/{b,c}}.txt",
    "[!a]*",
    "[a-c].txt",
    "../*.tftpl",
    "a.txt",
    "s**/*",
    "**/deep/*",
    "sub",
  ];
  const value = `[
    [for pattern in ${JSON.stringify(patterns)} : fileset("d", pattern)], fileset("gone", "*"), can(fileset("d", "[")),
    file("d/a.txt"), can(file("d/bytes")), filebase64("d/bytes"), can(file("gone")), can(file("d")),
    filemd5("d/bytes"), filesha1("d/bytes"), filesha256("d/bytes"), filesha512("d/bytes"), filebase64sha256("d/bytes"), filebase64sha512("d/bytes"),
    fileexists("d/a.txt"), fileexists("gone"), can(fileexists("d")), abspath("d/../x/"), pathexpand("~/x/"),
    templatefile("list.tftpl", { items = [1, 2] }), can(templatefile("list.tftpl", {})), templatefile("down.tftpl", { n = 3 }),
    rsadecrypt("${ciphertext}", file("key.pem")), can(rsadecrypt("AAAA", file("key.pem"))),
  ]`;
  const dir = project({
    "main.tf": `output "all" {\n value = ${value}\n}`,
    "key.pem": privateKey.export({ type: "pkcs1", format: "pem" }),
    "list.tftpl": "\uFEFFitems:\r\n%{ for item in items ~}\r\n  - ${item} $${x} \\n\r\n%{ endfor ~}\r\n",
    "down.tftpl": '${n}%{ if n > 0 }${templatefile(n > 0 ? "down.tftpl" : "gone", { n = n - 1 })}%{ endif }',
    "d/a.txt": "\uFEFFe\u0301\r\n",
    "d/bytes": Buffer.from([0xff, 0, 1]),
    ...Object.fromEntries([".dot", "sub/b.txt", "sub/c.txt", "sub/deep/d.txt"].map((name) => [`d/${name}`, ""])),
  });
  tofu(dir, ["apply", "-auto-approve"]);
  expect(JSON.parse(JSON.stringify(run(value, { fs, dir })))).toEqual(
    JSON.parse(tofu(dir, ["output", "-json", "all"])),
  );
});

test("the functions of the built-in provider agree with OpenTofu", () => {
  const sample = String.raw`{ a = 1, long_name = "x\n\"$\u0024{y} = [\u0001", b = [{ c = null, "d e" = [] }, { f = { g = {} } }], h = [[{ i = true }], 2], é = 1.5, j = 2 }`;
  const value = `[
  provider::terraform::encode_expr(${sample}), provider::terraform::encode_tfvars(${sample}), provider::terraform::encode_expr("a"),
  provider::terraform::decode_tfvars(provider::terraform::encode_tfvars(${sample})), can(provider::terraform::decode_tfvars("a = b")),
  can(provider::terraform::encode_tfvars({ "a b" = 1 })),
]`;
  const required =
    'terraform {\n required_providers {\n terraform = { source = "terraform.io/builtin/terraform" }\n }\n}';
  const dir = project({ "main.tf": `${required}\noutput "all" {\n value = ${value}\n}` });
  tofu(dir, ["apply", "-auto-approve"]);
  expect(JSON.parse(JSON.stringify(run(value)))).toEqual(JSON.parse(tofu(dir, ["output", "-json", "all"])));
});

test("a template may include itself under a condition, though the unused side reaches the limit", () => {
  const t = v.stringValue("${n}%{ if n > 0 }${templatestring(t, { t = t, n = n - 1 })}%{ endif }");
  expect(String(run("templatestring(t, { t = t, n = 3 })", { variables: { t } }))).toBe('"3210"');
});

describe("unknowns", () => {
  const variables = {
    s: v.unknown(v.stringType),
    n: v.unknown(v.numberType),
    b: v.unknown(v.boolType),
    any: v.unknown(),
    list: v.unknown(v.listType(v.stringType)),
    map: v.unknown(v.mapType(v.numberType)),
    object: v.unknown(v.objectType([["a", v.boolType]])),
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
    expect([String(value), v.formatType(value.type)]).toEqual([shown, type]);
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
        if (v.hasDynamicType(arg.type) || (call.name === "merge" && arg.isNull)) continue;
        const result = callFunction(call.name, args.with(index, v.unknown(arg.type)));
        if (v.isKnown(result)) expect(String(v.reveal(result)), expr).toBe(String(v.reveal(known)));
        else if (!v.hasDynamicType(result.type)) expect(v.formatType(result.type), expr).toBe(v.formatType(known.type));
        if (!result.known) expect(v.satisfies(known, result.refinements ?? {}), expr).toBe(true);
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
  const variables = { t: v.stringValue("${templatestring(t, { t = t })}".repeat(2)) };
  expect(() => run(`try(${text}, 1)`, { variables })).toThrow(message);
});
