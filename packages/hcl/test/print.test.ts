import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { noComments as comments, parseBody, parseExpression, printBody, printExpression } from "../src/index.ts";
import type { Body, Expression } from "../src/index.ts";
import { meaning } from "./meaning.ts";
import { project, tofu } from "./project.ts";

const range = { file: "", line: 1, column: 1, start: 0, end: 0 };
const pieces = [...'$%{}\\"\n\n\n\r\t ~#aé😀\u0000\u2028\ufeff\u00a0', "${", "%{", "EOT", "  ", "line\n", "line\n"];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((list) => list.join(""));
const line = fc.constantFrom("a", "  b", "", " ", "\tc", "${x}", "%{y}", "EOT", "é", "\\n", '"q"', "5$", "$$");
const lines = fc.array(line, { minLength: 2, maxLength: 4 }).map((list) => `${list.join("\n")}\n`);
const name = fc.constantFrom("a", "long_name", "b-c", "é", "for", "if");
const node = (kind: string, fields = {}) =>
  fc.record({ kind: fc.constant(kind), range: fc.constant(range), ...fields });
const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined });
const few = <T>(arbitrary: fc.Arbitrary<T>, minLength = 0) => fc.array(arbitrary, { minLength, maxLength: 3 });
const bound = fc.constantFrom("k", "v");

const { expression } = fc.letrec((tie) => {
  const inner = tie("expression");
  const string = node("string", { value: fc.oneof(text, lines, name, fc.constant("null")) });
  const literal = node("text", { value: fc.oneof(text, lines).filter(Boolean) });
  const hole = node("interpolation", { expression: inner });
  const around = (middle: fc.Arbitrary<unknown>) =>
    fc.tuple(maybe(literal), middle, literal).map((parts) => parts.filter(Boolean));
  const directive = fc.oneof(
    node("if", { condition: inner, whenTrue: around(hole), whenFalse: fc.array(literal, { maxLength: 1 }) }),
    node("for", { keyName: maybe(bound), valueName: bound, collection: inner, body: around(hole) }),
  );
  const item = (fields: object) => few(fc.record({ ...fields, comments: fc.constant(comments) }));
  const closingComments = fc.constant([]);
  const loop = { keyName: maybe(bound), valueName: bound, collection: inner, value: inner, condition: maybe(inner) };
  const each = node("attribute", { object: node("splatItem"), name });
  return {
    expression: fc.oneof(
      { maxDepth: 4, depthSize: "medium" },
      fc.oneof(
        string,
        node("number", { text: fc.constantFrom("0", "12", "1.5", "1e3", "9007199254740993") }),
        node("bool", { value: fc.boolean() }),
        node("null"),
        node("identifier", { name }),
      ),
      node("template", { parts: around(fc.oneof(hole, hole, directive)), passthrough: fc.constant(false) }),
      node("tuple", { items: item({ value: inner }), closingComments }),
      node("object", { items: item({ key: fc.oneof(string, string, inner), value: inner }), closingComments }),
      node("attribute", { object: inner, name }),
      node("index", { collection: inner, key: inner }),
      node("splat", { source: inner, each: fc.oneof(each, node("splatItem"), node("splat", { source: each, each })) }),
      node("call", { name: fc.constantFrom("f", "provider::p::f"), args: few(inner, 1), expandFinal: fc.boolean() }),
      node("unary", { operator: fc.constantFrom("-", "!"), operand: inner }),
      node("binary", {
        operator: fc.constantFrom(..."|| && == != < <= > >= + - * / %".split(" ")),
        left: inner,
        right: inner,
      }),
      node("conditional", { condition: inner, whenTrue: inner, whenFalse: inner }),
      node("for", { ...loop, key: fc.constant(undefined), group: fc.constant(false) }),
      node("for", { ...loop, key: inner, group: fc.boolean() }),
      node("parentheses", { expression: inner }),
    ),
  };
}) as { expression: fc.Arbitrary<Expression> };

function locals(values: Expression[]): Body {
  const items = values.map((value, i) => ({ kind: "attribute", name: `v${i ** 3}`, value, comments, range }) as const);
  const body = { items, closingComments: [], range };
  return { ...body, items: [{ kind: "block", type: "locals", labels: [], body, comments, range }] };
}

test("parsing what was printed gives the same expression", () => {
  const property = fc.property(expression, (value) => {
    expect(meaning(parseExpression(printExpression(value)))).toEqual(meaning(value));
    expect(meaning(parseBody(printBody(locals([value]))))).toEqual(meaning(locals([value])));
  });
  fc.assert(property, { numRuns: 600 });
});

test("tofu fmt leaves what was printed as it is", () => {
  const printed = printBody(locals(fc.sample(expression, 1000)));
  const dir = project({ "main.tf": printed });
  tofu(dir, ["fmt"]);
  const formatted = readFileSync(join(dir, "main.tf"), "utf8").split("\n");
  const changed = printed.split("\n").flatMap((one, i) => (one === formatted[i] ? [] : [[one, formatted[i]]]));
  expect(changed.slice(0, 5)).toEqual([]);
});

test("tofu reads printed text as the same text, around an interpolation too", () => {
  const texts = fc.sample(fc.tuple(fc.oneof(text, lines), fc.oneof(text, lines)), 500);
  const values = texts.flatMap(([before, after]): Expression[] => [
    { kind: "string", value: before, heredoc: false, range },
    {
      ...{ kind: "template", heredoc: false, passthrough: false, range },
      parts: [
        { kind: "text", value: before, range },
        { kind: "interpolation", expression: parseExpression("1 + 1"), range },
        { kind: "text", value: after, range },
      ],
    },
  ]);
  const output = `output "all" { value = [${values.map((_, i) => `local.v${i ** 3}`).join(", ")}] }`;
  const dir = project({ "main.tf": printBody(locals(values)) + output });
  tofu(dir, ["apply", "-auto-approve"]);
  expect(JSON.parse(tofu(dir, ["output", "-json", "all"]))).toEqual(texts.flatMap(([a, b]) => [a, `${a}2${b}`]));
});

test("a file that a person wrote comes back as it was", () => {
  const written = `# The queue.
resource "aws_sqs_queue" "jobs" {
  name          = "\${var.name}-jobs"
  delay_seconds = (var.delay + 1) * 2
  policy = jsonencode({
    Statement = [
      {
        # Only sending.
        Action   = ["sqs:SendMessage"]
        Resource = aws_sns_topic.all[*].arn
      },
    ]
  })

  script = <<-EOT
    echo $\${HOME}
      cd \${path.module}
  EOT

  timeouts {}
}
`;
  expect(printBody(parseBody(written))).toBe(written);
});
