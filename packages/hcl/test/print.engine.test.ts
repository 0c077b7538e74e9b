import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExpression, printBody } from "../src/index.ts";
import type { Expression } from "../src/internal.ts";
import { project, tofu } from "./project.ts";
import { expression, lines, locals, range, text } from "./arbitrary-syntax.ts";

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
