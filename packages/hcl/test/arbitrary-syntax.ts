import fc from "fast-check";
import { noComments as comments } from "../src/internal.ts";
import type { Body, Expression } from "../src/internal.ts";

export const range = { file: "", line: 1, column: 1, start: 0, end: 0 };
const pieces = [...'$%{}\\"\n\n\n\r\t ~#aé😀\u0000\u2028\ufeff\u00a0', "${", "%{", "EOT", "  ", "line\n", "line\n"];
export const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((list) => list.join(""));
const line = fc.constantFrom("a", "  b", "", " ", "\tc", "${x}", "%{y}", "EOT", "é", "\\n", '"q"', "5$", "$$");
export const lines = fc.array(line, { minLength: 2, maxLength: 4 }).map((list) => `${list.join("\n")}\n`);
export const name = fc.constantFrom("a", "long_name", "b-c", "é", "for", "if");
export const node = (kind: string, fields = {}) =>
  fc.record({ kind: fc.constant(kind), range: fc.constant(range), ...fields });
const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined });
const few = <T>(arbitrary: fc.Arbitrary<T>, minLength = 0) => fc.array(arbitrary, { minLength, maxLength: 3 });
const bound = fc.constantFrom("k", "v");

export const { expression } = fc.letrec((tie) => {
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

export function locals(values: Expression[]): Body {
  const items = values.map((value, i) => ({ kind: "attribute", name: `v${i ** 3}`, value, comments, range }) as const);
  const body = { items, closingComments: [], range };
  return { ...body, items: [{ kind: "block", type: "locals", labels: [], body, comments, range }] };
}
