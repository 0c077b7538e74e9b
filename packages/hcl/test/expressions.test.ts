import { describe, expect, test } from "vitest";
import { answer, expected, readRows } from "./answers.ts";

// These depend on the precision that Go happened to give an integer, or on a fault in its address library.
const differing = new Set(["engine-quirks-002", "engine-quirks-003", "engine-quirks-010"]);

describe.each(["expressions.jsonl", "expressions-edge.jsonl"])("OpenTofu's answers in %s", (file) => {
  const rows = readRows(new URL(`../../../vectors/${file}`, import.meta.url)).filter(({ id }) => !differing.has(id));
  test.each(rows)("$id", (row) => {
    expect(answer(row.expr), row.expr).toEqual(expected(row));
  });
});
