import { readFileSync } from "node:fs";
import { children, parseExpression } from "@iac-interop/hcl";
import { beforeAll, expect, test } from "vitest";
import { runExpressions } from "./run-expressions.ts";

const vectors = ["expressions", "expressions-edge"]
  .flatMap((name) =>
    readFileSync(new URL(`../../../vectors/${name}.jsonl`, import.meta.url), "utf8")
      .trim()
      .split("\n"),
  )
  .map((line) => JSON.parse(line))
  .filter(({ group }) => group !== "engine-quirks" && group !== "syntax-errors");

// What docs/language.md lists under "Differences". OpenTofu fails on each but the first, on which a program fails.
const DIFFERENCES = new Set([
  "[[][0] || true, [][0] && false]",
  'true || "x"',
  "[for x in [] : x if null]",
  "[for x in [] : x if {}.a]",
  "merge(tolist(null), { a = 1 })",
]);

/** The expression with each literal replaced by a variable that holds it, so that the compiler cannot see its value. */
function withVariables(text, declare) {
  const literals = [];
  const visit = (node) => {
    if (["string", "number", "bool"].includes(node.kind) && !node.heredoc) literals.push(node);
    else (node.kind === "object" ? node.items.map((item) => item.value) : children(node)).forEach(visit);
  };
  try {
    visit(parseExpression(text));
  } catch {
    return { expr: text, variables: "" };
  }
  // `list.0` has no place for a variable.
  const movable = literals.filter(
    ({ range }) => text[range.start - 1] !== "." && !/[\n$%]/.test(text.slice(range.start, range.end)),
  );
  const variables = movable.map(
    ({ kind, range }, i) =>
      `variable "v${i}" {\n${declare(kind)}\ndefault = ${text.slice(range.start, range.end)}\n}\n`,
  );
  const expr = movable.reduceRight(
    (all, { range }, i) => `${all.slice(0, range.start)}(var.v${i})${all.slice(range.end)}`,
    text,
  );
  return { expr, variables: variables.join("") };
}

const forms = {
  "as written": (text) => ({ expr: text, variables: "" }),
  "over typed variables": (text) => withVariables(text, (kind) => `type = ${kind}`),
  "over variables of any type": (text) => withVariables(text, () => "type = any"),
  "over Outputs": (text) => withVariables(text, (kind) => `type = ${kind}\nsensitive = true`),
};

const cases = Object.entries(forms).flatMap(([form, written]) =>
  vectors
    // Pulumi takes minutes over the tens of thousands of Outputs that a long loop would make.
    .filter(({ expr }) => form !== "over Outputs" || !/range\(\d{3}/.test(expr))
    .map((row) => ({ form, row, ...written(row.expr), valid: !row.error })),
);

let results, typeErrors;
beforeAll(async () => void ({ results, typeErrors } = await runExpressions(cases)));

test("each expression that OpenTofu takes compiles to code that type-checks", () => expect(typeErrors).toEqual([]));

test.each(Object.keys(forms))("compiled %s, each gives OpenTofu's JSON or fails too", (name) => {
  // An Output has one flag, so more can be secret than in OpenTofu, but never less.
  // With every literal secret, only the functions that ask about secrecy may answer otherwise.
  const allSecret = name === "over Outputs";
  const wrong = cases.flatMap(({ form, row }, i) => {
    const { json, secret, error } = results[i];
    if (form !== name || (allSecret && row.expr.includes("issensitive"))) return [];
    const right = row.error ? error !== undefined : json === row.json && (secret || !row.sensitive || allSecret);
    return right || DIFFERENCES.has(row.expr)
      ? []
      : [`${row.id}: ${row.expr} => ${error ?? json}${secret ? " (secret)" : ""}, not ${row.json ?? "an error"}`];
  });
  expect(wrong.join("\n")).toBe("");
});
