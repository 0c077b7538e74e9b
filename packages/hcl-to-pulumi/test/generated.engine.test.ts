import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { reveal } from "@iac-interop/core-values";
import { asString, objectValue } from "@iac-interop/core-values/internal";
import { evaluate, loadConfiguration, nodeFileSystem, parseExpression } from "@iac-interop/hcl";
import { engineEnv, tempDir } from "@iac-interop/testbed";
import fc from "fast-check";
import { expect, test } from "vitest";
import { runExpressions } from "./run-expressions.ts";

// Random well-typed expressions, answered by OpenTofu, by the evaluator, and by the compiled code.

const VARIABLES = {
  word: ["string", '"Alpha"'],
  digits: ["string", '"12"'],
  absent: ["string", "null"],
  accent: ["string", '"\\u0301"'],
  unset: ["list(string)", "null"],
  small: ["number", "2"],
  fraction: ["number", "0.1"],
  huge: ["number", "9007199254740993"],
  on: ["bool", "true"],
  words: ["list(string)", '["b", "a", "b"]'],
  none: ["list(string)", "[]"],
  names: ["set(string)", '["y", "x"]'],
  tags: ["map(string)", '{ b = "1", "10" = "x", a = "" }'],
  rules: ["list(object({ port = number, note = optional(string) }))", '[{ port = 80 }, { port = 22, note = "ssh" }]'],
  loose: ["any", '{ a = "text", n = 3, list = ["p", "q"], nothing = null }'],
};

const declare = (names, more = "") =>
  names
    .map((name) => `variable "${name}" {\ntype = ${VARIABLES[name][0]}\ndefault = ${VARIABLES[name][1]}\n${more}\n}\n`)
    .join("");

const arbitraries = fc.letrec((tie) => {
  // In a form, `S`, `N`, `B`, `L` and `M` after a `#` stand for a string, number, bool, list and map of strings.
  const form = (text) =>
    fc.tuple(...Array.from(text.matchAll(/#([SNBLM])/g), ([, kind]) => tie(kind))).map((parts) =>
      text.replace(
        /#[SNBLM]/g,
        (
          (i = 0) =>
          () =>
            parts[i++]
        )(),
      ),
    );
  const choice = (kind, leaves, forms) =>
    fc.oneof(
      { maxDepth: 3, depthIdentifier: "expression" },
      fc.constantFrom(...leaves),
      ...[...forms, `(#B ? #${kind} : #${kind})`, `try(#${kind}, #${kind})`].map(form),
    );
  return {
    S: choice(
      "S",
      ['"a"', '""', '"b-c"', "var.word", "var.digits", "var.loose.a", "var.tags.b"],
      [
        '"${#S}-${#N}"',
        '"%{if #B}${#S}%{else}no%{endif}"',
        "upper(#S)",
        "tostring(#N)",
        "join(#S, #L)",
        "element(#L, #N)",
        "#L[#N]",
        "#M[#S]",
        "lookup(#M, #S, #S)",
        "coalesce(var.absent, #S, #S)",
        "(#B ? #N : #S)",
        '(var.absent == null ? #S : "${var.absent}!")',
        "try(var.loose.missing, #S)",
        "jsonencode([#M, #N, #B])",
        'format("%s/%v", #S, #N)',
        "try(var.rules[#N].note, #S)",
        "try(var.loose.nothing, var.loose.a, #S)",
        "try(var.tags.c, var.tags.a, #S)",
        "lookup(#M, #S, #N)",
      ],
    ),
    N: choice(
      "N",
      ["0", "1", "3", "var.small", "var.fraction", "var.huge", "var.loose.n"],
      [
        "(#N + #N)",
        "(#N * #N)",
        "(#N - #N)",
        "(#N % 3)",
        "length(#L)",
        "length(#M)",
        "length(#S)",
        "max(#N, #N)",
        "min(length(#L), length(keys(#M)))",
        "tonumber(#S)",
        "sum(var.rules[*].port)",
      ],
    ),
    B: choice(
      "B",
      ["true", "false", "var.on"],
      [
        "(#N < #N)",
        "(#N >= #N)",
        "(#S == #S)",
        "(#N != #N)",
        "(#L == #L)",
        "(!#B)",
        "contains(#L, #S)",
        "can(#S)",
        "can(#N)",
        "alltrue([#B, #B])",
        'anytrue([for x in #L : x == "b"])',
        "alltrue([for x in values(#M) : #L[0] != x])",
        "contains(keys(#M), #S)",
        "can(var.loose.nothing)",
        "try(#B && #B, true)",
        "try(#B || #B, false)",
      ],
    ),
    L: choice(
      "L",
      ["[]", "var.words", "var.none", "var.loose.list"],
      [
        "[#S, #S]",
        "concat(#L, #L)",
        "distinct(#L)",
        "compact(#L)",
        "keys(#M)",
        "values(#M)",
        "tolist(var.names)",
        "flatten([#L, #S])",
        'split("-", #S)',
        "[for x in #L : upper(x) if x != var.word]",
        '[for k, v in #M : "${k}=${v}"]',
        '[for i, x in #L : "${i}${x}${#S}" if i != 1]',
        "[for k, v in var.names : k]",
        "reverse(#L)",
      ],
    ),
    M: choice(
      "M",
      ["{}", "var.tags"],
      [
        "{ a = #S, (#S) = #S }",
        "merge(#M, #M)",
        "tomap({ k = #S, n = #N })",
        "{ for x in #L : x => #S }",
        "{ for k, v in #M : upper(k) => #S if v != var.digits }",
        "{ for k, v in #M : k => #S if v != var.digits }",
        "zipmap([#S], [#S])",
      ],
    ),
  };
});

// Cases that the random ones would seldom meet.
const CHOSEN = [
  // What is left of an arm that fails converts the other.
  'var.on ? [var.small] : [var.none[0], "a"]',
  'var.on ? var.small : "a${var.none[0]}"',
  'var.on ? { a = var.small } : { a = "a${var.none[0]}", b = var.none[0] }',
  '!var.on ? [var.small] : [var.none[0], "a"]',
  // The right side decides, although the left fails.
  'try(var.none[0] == "a" || var.on, "failed")',
  'try(var.none[0] == "a" && !var.on, "failed")',
  'try(var.none[0] == "a" && var.on, "failed")',
  // An accent composes with the letter before it, and with nothing else.
  '[length(regexall("\\u00e9", "e${var.accent}")), "${var.word}${var.accent}" == "Alph\\u00e1", "-${var.accent}"]',
  '[md5(join("", [var.word, var.accent])), md5("%{for x in [var.word, var.accent]}${x}%{endfor}")]',
  // Types that a plain value does not carry.
  'lookup(tomap({ for x in var.none : x => x }), "k", var.small)',
  'lookup(tomap({ for x in var.words : "${x}${length(x)}" => x if x == "a" }), "k", var.small)',
  "[flatten([var.loose.nothing]), flatten([var.loose.list, var.loose]), flatten([var.loose.a, [var.names]])]",
  "coalescelist(var.unset, var.words)",
  'concat(split("-", var.word), range(var.small))',
  // A branch that is not taken marks the result, wherever its secret comes from.
  'issensitive(true ? "a" : { k = sensitive("s") }.k)',
  '[for x in [sensitive("s"), "t"] : issensitive(true ? "a" : "${x}!")]',
  '[for x in [sensitive("s"), "t"] : issensitive("%{if true}a%{else}${x}%{endif}")]',
  '[for x in [sensitive({ a = "s" })] : issensitive(true ? "a" : x.a)]',
];

function askOpenTofu(expressions) {
  const dir = tempDir("oracle");
  const answers = expressions.map((expr) => `try(jsonencode(${expr}), "error"),\n`).join("");
  writeFileSync(
    join(dir, "main.tf"),
    `${declare(Object.keys(VARIABLES))}output "answers" {\nvalue = [\n${answers}]\n}\n`,
  );
  const tofu = (...args) => execFileSync("tofu", args, { cwd: dir, env: engineEnv(), encoding: "utf8" });
  tofu("apply", "-auto-approve");
  return { dir, answers: JSON.parse(tofu("output", "-json", "answers")) };
}

test("OpenTofu, the evaluator and the compiled code agree on generated expressions", async () => {
  const expressions = [
    ...CHOSEN,
    ...new Set(fc.sample(fc.oneof(...Object.values(arbitraries)), Number(process.env.GENERATED_EXPRESSIONS ?? 400))),
  ];
  const { dir, answers } = askOpenTofu(expressions);
  expect(answers.filter((answer) => answer !== "error").length).toBeGreaterThan(expressions.length / 2);
  const disagreements = (got) =>
    expressions
      .flatMap((expr, i) => (got[i] === answers[i] ? [] : [`${expr} => ${got[i]}, not ${answers[i]}`]))
      .sort((a, b) => a.length - b.length)
      .join("\n");

  const { variables } = loadConfiguration({ fs: nodeFileSystem, dir }).root;
  const scope = { variables: { var: objectValue([...variables].map(([name, variable]) => [name, variable.default])) } };
  const evaluated = expressions.map((expr) =>
    asString(reveal(evaluate(parseExpression(`try(jsonencode(${expr}), "error")`), scope))),
  );
  expect.soft(disagreements(evaluated)).toBe("");

  // A sensitive variable is an Output.
  for (const more of ["", "sensitive = true"]) {
    const cases = expressions.map((expr, i) => ({
      expr,
      valid: answers[i] !== "error",
      variables: declare(
        Object.keys(VARIABLES).filter((name) => expr.includes(`var.${name}`)),
        more,
      ),
    }));
    const { results, typeErrors } = await runExpressions(cases);
    expect.soft(disagreements(results.map(({ json }) => json ?? "error")), more).toBe("");
    expect.soft(typeErrors.join("\n"), more).toBe("");
  }
});
