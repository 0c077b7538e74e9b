import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluate, HclError, limits, parseBody, parseExpression, parseTemplate, references } from "../src/index.ts";
import { readRows } from "./answers.ts";

describe("comments", () => {
  const text = `# Licence

# About a
// twice
a = [ # opening
  1, # one

  /* two
   * lines */
  2
  # closing
] # after a
b = {
  k = max(1, # inside
  2), # after k
}

# The end\u2028alert(1)
`;

  test.each([text, `\uFEFF${text.replaceAll("\n", "\r\n")}`])("go to the item that they are about", (source) => {
    expect(parseBody(source)).toMatchObject({
      closingComments: ["The end", "alert(1)"],
      items: [
        {
          range: { line: 5, column: 1 },
          comments: { detached: [["Licence"]], leading: ["About a", "twice"], trailing: ["after a"] },
          value: {
            closingComments: ["closing"],
            items: [
              { comments: { leading: ["opening"], trailing: ["one"], blankBefore: false } },
              { comments: { leading: ["two", "lines"], trailing: [], blankBefore: true } },
            ],
          },
        },
        {
          comments: { blankBefore: false },
          value: { items: [{ comments: { leading: ["inside"], trailing: ["after k"] } }] },
        },
      ],
    });
  });
});

test("references are the free names, with their literal steps", () => {
  const found = references(
    parseExpression('[for k, v in v.all : a.b[0]["c"][k].d if "%{ for x in x.y }${x.z}${m[*].n}%{ endfor }"]'),
  );
  expect(found.map(({ root, steps }) => [root, ...steps])).toEqual([
    ["v", "all"],
    ["a", "b", 0, "c"],
    ["x", "y"],
    ["m"],
  ]);
});

test.each([
  ["a = 1\nb = [1 2]", 'f.tf:2:8: Expected "," or "]", but found a number.'],
  ["a = 1\na = 2", 'f.tf:2:1: The argument "a" is already set on line 1.'],
  ["x {\n  a = 1\n", 'f.tf:1:3: This block has no closing "}".'],
  ["a = <<E\nsecret\n", 'f.tf:1:5: This heredoc has no line "E" to close it.'],
  ['a = "C:\\dir"', "f.tf:1:8: This is not a valid escape sequence."],
  ["# c\ra = 1", "f.tf:1:1: The lines end in carriage returns alone."],
  ["a = 1\rb = 2\n", "f.tf:1:6: Expected a new line after the argument, but found a carriage return"],
  ["a = 10.0.0.1", "f.tf:1:5: This is not a valid number."],
])("%j is refused with its place", (text, message) => {
  expect(() => parseBody(text, "f.tf")).toThrow(message);
});

describe("nesting", () => {
  const shapes = {
    brackets: (n) => "[".repeat(n) + "]".repeat(n),
    objects: (n) => `${"{a=".repeat(n)}1${"}".repeat(n)}`,
    calls: (n) => `${"abs(".repeat(n)}1${")".repeat(n)}`,
    templates: (n) => `${'"a${'.repeat(n)}1${'}"'.repeat(n)}`,
    directives: (n) => `"${"%{if true}".repeat(n)}${"%{endif}".repeat(n)}"`,
    signs: (n) => `${"-".repeat(n)}1`,
    sums: (n) => `1${"+1".repeat(n)}`,
    conditionals: (n) => `${"true ? 1 : ".repeat(n)}1`,
    splats: (n) => `[]${"[*]".repeat(n)}`,
  };

  test.each(Object.entries(shapes))("of %s evaluates up to the limit, and is refused past it", (_, shape) => {
    expect(evaluate(parseExpression(shape(limits.nesting / 2 - 2))).known).toBe(true);
    expect(() => parseExpression(shape(100_000))).toThrow(`limit of ${limits.nesting} levels`);
  });

  test("of blocks is refused past the limit", () => {
    expect(() => parseBody("a {\n".repeat(100_000))).toThrow(`limit of ${limits.nesting} levels`);
  });
});

describe("fuzzing", () => {
  const samples = readRows(new URL("../../../vectors/expressions.jsonl", import.meta.url)).map(
    ({ expr }) => expr as string,
  );
  const file = readFileSync(new URL("fixtures/deployed/main.tf", import.meta.url), "utf8");
  const fragment = fc.constantFrom(
    ...'{ } [ ] ( ) " ${ %{ ~} ~ <<E <<-E E for in if else endif endfor ? : :: = => ... . * , # /* */ \\ \\u $ % - ! 0 1e9 null a'.split(
      " ",
    ),
    ...["\n", "\r\n", "\r", " ", "", "\uFEFF", "\ud800", "😀", "\0"],
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fragment), { minLength: 1, maxLength: 3 });
  const mutate = (text: string, changes) =>
    changes.reduce(
      (t, [at, cut, added]) => t.slice(0, at % (t.length + 1)) + added + t.slice((at % (t.length + 1)) + cut),
      text,
    );

  function givesResultOrHclError(text: string, action: () => unknown) {
    try {
      action();
    } catch (error) {
      if (!(error instanceof HclError)) throw error;
      expect(error.line).toBeLessThanOrEqual(text.split("\n").length);
      expect(error.column).toBeGreaterThan(0);
    }
  }

  test("damaged expressions parse and evaluate, or fail with an HclError", () => {
    const texts = fc.oneof(
      fc.tuple(fc.constantFrom(...samples), edits).map(([text, changes]) => mutate(text, changes)),
      fc.array(fragment, { maxLength: 30 }).map((parts) => parts.join("")),
    );
    const property = fc.property(texts, (text) => {
      givesResultOrHclError(text, () => evaluate(parseExpression(text)));
      givesResultOrHclError(text, () => evaluate(parseTemplate(text)));
    });
    fc.assert(property, { numRuns: 20_000 });
  });

  test("damaged files parse, or fail with an HclError", () => {
    const property = fc.property(edits, (changes) => {
      const text = mutate(file, changes);
      givesResultOrHclError(text, () => parseBody(text));
    });
    fc.assert(property, { numRuns: 2000 });
  });
});
