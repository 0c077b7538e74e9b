import { fromJs, t } from "@iac-interop/core-values";
import { Construct } from "constructs";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { libraries, newApp } from "./libraries.ts";

const pieces = [..."$%{}\\\"'\n\r\t ~#&.aé😀\u0001", "${", "%{", "$${", "%%{", "1e5", "${x}", "//", "\\n", "\\u0024"];
const awkward = fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((list) => list.join(""));

describe.each(libraries)("$name under $cli", (library) => {
  const { Fn, Lazy, Op, TerraformIterator, TerraformLocal, TerraformOutput, TerraformVariable } = library.lib;
  const { asList, asNumber, asString, dependsOn, expr, fromToken, lit, ref } = library.adapter;
  const { app, apply, data, run, stack: newStack } = newApp(library);
  const stack = newStack();
  let made = 0;
  const variable = (value: unknown, scope: Construct = stack) =>
    new TerraformVariable(scope, `v${made++}`, { default: lit(value) });
  const [x, five, port, no] = [
    variable("x").stringValue,
    variable(5).numberValue,
    variable(80).numberValue,
    variable(false),
  ];
  const quote = variable('a"b').stringValue;
  const list = variable(["a", "b"]).listValue;
  const map = new TerraformLocal(stack, "map", { k: "v", "*": "star" }).asStringMap;
  const service = data(stack, "service", { status: [{ load_balancer: [{ ingress: [{ ip: "10.0.0.1" }] }] }] });
  const ip = ref(service).output.status[0].load_balancer[0].ingress[0].ip;
  const zones = data(stack, "zones", { names: ["a", "b", "c"] });
  const counted = data(stack, "counted", "one");
  counted.addOverride("count", expr`length(${ref(zones).input.names})`);
  counted.addOverride("depends_on", dependsOn(service, [ref(zones).id]));
  const iterator = TerraformIterator.fromList(list);
  const each = data(stack, "each", expr`upper(${iterator.value})`);
  each.forEach = iterator;
  const overridden = data(stack, "overridden", ["a"]);
  overridden.addOverride("input", lit(["b"]));
  const rawDefault = new TerraformVariable(stack, "raw", {});
  rawDefault.addOverride("default", { myKey: "${text}" });
  const typeOf = (value: unknown, like: string) =>
    expr`${value} == ${new TerraformVariable(stack, `v${made++}`, { type: like, default: [] })}`;

  /** What is reported, the way to write it, and the right value. */
  const rows: [string, unknown, unknown][] = [
    ["a path through lists", ip, "10.0.0.1"],
    ["a path in an array", [asString(ip)], ["10.0.0.1"]],
    ["a count of a length", expr`length(${counted})`, 3],
    ["a ? b : null", [expr`${variable(true)} ? ${x} : null`, expr`${no} ? ${x} : null`], ["x", null]],
    ["a variable in a nested construct", expr`${variable(7, new Construct(stack, "nested"))} + 1`, 8],
    ["a reference with text appended", `${ip}:80`, "10.0.0.1:80"],
    ["an fqn with steps appended", expr`${zones.fqn}.input.names[1]`, "b"],
    ["two objects in a call", expr`merge({ x = ${x} }, { y = ${five} })`, { x: "x", y: 5 }],
    ["a number token in code", expr`${five} + 1`, 6],
    ["holes around a minus", expr`${port}-${five}`, 75],
    ["a token inside quotes", expr`upper("pre-${x}")`, "PRE-X"],
    ["code inside Fn", Fn.upper(asString(expr`${no} ? "a" : ${x}`)), "X"],
    ["code and text inside Fn", Fn.upper(`a-${expr`${no} ? "a" : ${x}`}-b`), "A-X-B"],
    ["a list token in code", expr`join("+", ${list})`, "a+b"],
    ["a hole that looks like code", expr`upper(${"${var.v0}"})`, "${VAR.V0}"],

    ["echo ${HOME}", lit("echo ${HOME}"), "echo ${HOME}"],
    ["a ${1+1}", lit("a ${1+1}"), "a ${1+1}"],
    ["%{http_code}", lit("%{http_code}"), "%{http_code}"],
    ["pid $${x}", [lit("pid $${x}"), Fn.lower(asString("pid $${x}"))], ["pid $${x}", "pid $${x}"]],
    [
      "a key that is a template",
      [lit({ "${1+1}": 1 }), Fn.jsonencode(lit({ "${1+1}": 1 }))],
      [{ "${1+1}": 1 }, '{"${1+1}":1}'],
    ],
    ["a dollar before a token", lit("$" + five), "$5"],
    ["a shell default around a token", lit("${HOME:-" + x + "}"), "${HOME:-x}"],

    ["quotes in Fn", Fn.upper(asString('say "hi" x')), 'SAY "HI" X'],
    [
      "a quote in jsonencode",
      Fn.jsonencode(lit({ 'a"': 'x"y', b: '"quoted"' })),
      '{"a\\"":"x\\"y","b":"\\"quoted\\""}',
    ],
    ["backslashes", Fn.lower(asString("c:\\new\\table")), "c:\\new\\table"],
    ["a regular expression", [Fn.regex(asString("\\d+"), "a12"), expr`regex("\\d+", "a12")`], ["12", "12"]],
    ["CRLF", [Fn.upper(asString("a\r\nb")), Fn.lengthOf(asString("1\n2"))], ["A\r\nB", 3]],
    ["%{x} in Fn", Fn.upper(asString("%{x}")), "%{X}"],
    ["rawString", lit(Fn.rawString('a "b"\nc:\\new %{x}')), 'a "b"\nc:\\new %{x}'],
    ["a token as a key", Fn.jsonencode(lit({ [x]: 1 })), '{"x":1}'],
    ["JSON around a token", expr`jsonencode(${{ a: quote, subnets: list }})`, '{"a":"a\\"b","subnets":["a","b"]}'],

    ["a zero operand", [Op.sub(5, lit(0)), Op.gt(five, lit(0)), expr`${five} - ${0}`], [5, true, 5]],
    ["falsy operands", [Op.eq(five, lit(0)), Op.eq(x, lit("")), Op.neq(x, lit(null))], [false, false, true]],
    [
      "a conditional as an operand",
      [Op.add(lit(Fn.conditional(true, 1, 2)), 10), expr`${Fn.conditional(true, 1, 2)} + 10`],
      [11, 11],
    ],
    ["a step after a conditional", ref(Fn.conditional(true, map, map)).k, "v"],
    ["a falsy default", [expr`lookup(${map}, "zz", ${0})`, expr`lookup(${map}, "zz", ${""})`], [0, ""]],
    ["the key *", ref(map)["*"], "star"],
    ["two indexes", ref([[1, 2]])[0][1], 2],
    ["a token as a step", [ref({ x: 1 })[x], ref([0, 1, 2, 3, 4, "five"])[five]], [1, "five"]],

    ["null in an output and a default", [lit({ a: null }), ref(variable({ a: null }))], [{ a: null }, { a: null }]],
    ["null in jsonencode", Fn.jsonencode(lit(["a", null])), '["a",null]'],
    ["an override that replaces a list", ref(overridden).output, ["b"]],
    [
      "exact numbers",
      expr`[for n in ${[9007199254740993n, -123456789, 0.1, 1e21]} : "\${n}!"]`,
      ["9007199254740993!", "-123456789!", "0.1!", "1000000000000000000000!"],
    ],
    [
      "a bigint on its own",
      expr`tostring(${ref(data(stack, "big", lit(9007199254740993n))).output})`,
      "9007199254740993",
    ],
    ["cdktf's own stand-ins", lit([-123456789, "String Map Token Value"]), [-123456789, "String Map Token Value"]],
    ["a Map and a Set", lit([new Map([["a", 1]]), new Set(["b", "a"])]), [{ a: 1 }, ["a", "b"]]],

    ["a number token in text in Fn", Fn.upper(asString("port " + port)), "PORT 80"],
    ["arithmetic", [asNumber(expr`${port} + 1`), asNumber(expr`${port} * 2`)], [81, 160]],
    ["a digit after a number token", lit(port + "0"), "800"],
    ["the length and a member of a list token", [expr`length(${list})`, ref(list)[0]], [2, "a"]],
    ["a bool token as a condition", expr`${no.booleanValue} ? "yes" : "no"`, "no"],
    ["a member of a map token", ref(map).k, "v"],
    ["base64 and upper case", [expr`base64encode(${x})`, expr`upper(${x})`], ["eA==", "X"]],
    ["asList", Fn.join("-", asList(expr`concat(${list}, ${["c"]})`)), "a-b-c"],

    [
      "keys in a default",
      ref(variable({ myKey: 1, "kubernetes.io/role": 2, BusinessOwner: 3 })),
      { myKey: 1, "kubernetes.io/role": 2, BusinessOwner: 3 },
    ],
    ["template text in a default", ref(rawDefault), { myKey: "${text}" }],
    ["an object with the key fqn", lit({ fqn: "a.b.c", ttl: 60 }), { fqn: "a.b.c", ttl: 60 }],
    [
      "the key __proto__",
      expr`keys(${ref(data(stack, "proto", lit(JSON.parse('{"__proto__":1}')))).output})`,
      ["__proto__"],
    ],
    [
      "a dotted key in an override",
      ref(data(stack, "dotted", lit({ "kubernetes.io/role": 1 }))).output,
      { "kubernetes.io/role": 1 },
    ],
    ["Terraform's own unification", expr`true ? ${1} : ${"a"}`, "1"],

    ["a resource's iterator", expr`[for one in ${each} : one.output]`, ["A", "B"]],
    [
      "an iterator's expression",
      iterator.dynamic({ name: expr`"${iterator.value}!"` }),
      [{ name: "a!" }, { name: "b!" }],
    ],
    ["an iterator's expression in a hole", expr`${iterator.dynamic({ name: iterator.value })}[1].name`, "b"],
    ["Lazy data in a hole", expr`upper(${Lazy.stringValue({ produce: () => "${a} " + x })})`, "${A} X"],
    ["a Lazy that makes new tokens", expr`${Lazy.anyValue({ produce: () => ({ a: Fn.upper(x) }) })}.a`, "X"],
    ["code in a Lazy", Fn.upper(Lazy.stringValue({ produce: () => asString(expr`"${x}-${five}"`) })), "X-5"],
    [
      "deep nesting both ways",
      Array.from({ length: 20 }).reduce<string>((inner) => Fn.upper(asString(expr`lower(${inner})`)), x),
      "X",
    ],
    [
      "fromToken and back",
      lit(fromToken({ a: `pre-${x}`, five, list, map, [x]: 1 })),
      { a: "pre-x", five: 5, list: ["a", "b"], map: { k: "v", "*": "star" }, x: 1 },
    ],
    [
      "the type of an empty list",
      [typeOf(fromJs([], t.list(t.string())), "list(string)"), typeOf([], "list(string)")],
      [true, false],
    ],
    [
      "the type of a set of objects",
      typeOf(fromJs([], t.set(t.object({ a: t.number() }))), "set(object({ a = number }))"),
      true,
    ],
  ];
  rows.forEach(([, value], i) => new TerraformOutput(stack, `row${i}`, { value }));

  const texts = fc.sample(awkward, 150);
  const uses = (text: string) => [
    lit(text),
    lit({ [text]: 1 }),
    lit(text + x + text),
    Fn.join("", [asString(text)]),
    `$ ${lit(text)}${x}`,
  ];
  new TerraformOutput(stack, "awkward", { value: ref(data(stack, "texts", texts.map(uses))).output });

  let outputs: Record<string, unknown>;
  beforeAll(() => {
    app.synth();
    ({ outputs } = apply(stack));
  });

  test.each(rows.map(([name, , right], i) => ({ name, right, i })))("$name", ({ right, i }) => {
    expect(outputs[`row${i}`]).toEqual(right);
  });

  test("awkward strings come back exact: as values, as keys, around tokens and inside Fn", () => {
    expect(outputs.awkward).toEqual(texts.map((text) => [text, { [text]: 1 }, `${text}x${text}`, text, `$ ${text}x`]));
  });

  test("state records what references and depends_on name", () => {
    const { resources } = JSON.parse(run(stack, "state", "pull"));
    const { instances } = resources.find(({ name }: { name: string }) => name === "counted");
    expect(instances[0].dependencies).toEqual(["terraform_data.service", "terraform_data.zones"]);
  });
});
