import { within } from "@iac-interop/core-values/internal";
import { type Expression, parseExpression, rewrite } from "@iac-interop/hcl";
import type { Rewriter } from "@iac-interop/hcl/internal";
import * as hcl from "@iac-interop/hcl/internal/build";
import { capture, renderValue } from "./data.ts";
import type { Library } from "./library.ts";
import { codeOf } from "./syntax.ts";
import type { Render } from "./token.ts";

// In parentheses, since a name may hold a dash and `${a}-${b}` must not become one.
const marker = (index: number): string => `(__hole${index}__)`;
const MARKER = /\(__hole(\d+)__\)/;
const NAME = /^__hole(\d+)__$/;

/** The code is parsed now, so a mistake in it shows where it was written, and no hole can change how it groups. */
export function compileTemplate(library: Library, strings: TemplateStringsArray, holes: readonly unknown[]): Render {
  if (!Array.isArray(strings.raw)) throw new TypeError("expr is a template tag. Write expr`length(${list})`.");
  // As written, so that a backslash means what it means in HCL. Only JavaScript's own two escapes are taken out.
  const source = strings.raw.map((piece) =>
    piece.replace(/\\(`|\$(?=\{))|\\./g, (all: string, kept?: string) => kept ?? all),
  );
  const tree = parseExpression(
    source.reduce((all, piece, i) => all + marker(i - 1) + piece),
    "expr",
  );
  const values = holes.map((hole, index) => {
    try {
      return capture(library, hole);
    } catch (error) {
      throw within(error, `hole_${index + 1}`);
    }
  });
  return (context) => fill(tree, (index) => renderValue(library, values[index]!, context));
}

function fill(tree: Expression, hole: (index: number) => Expression): Expression {
  const split = (text: string): (string | Expression)[] =>
    text.split(MARKER).map((piece, i) => (i % 2 === 0 ? piece : hole(Number(piece))));
  const replace: Rewriter = (node) => {
    const [, index] = (node.kind === "identifier" && NAME.exec(node.name)) || [];
    if (index !== undefined) return hole(Number(index));
    if (node.kind === "string") return hcl.template(split(node.value));
    if (node.kind !== "template" || node.passthrough) return undefined;
    const pieces = node.parts.flatMap((part) => {
      if (part.kind === "text") return split(part.value);
      if (part.kind === "interpolation") return rewrite(part.expression, replace);
      const directive = rewrite({ ...node, parts: [part], passthrough: true }, replace);
      if (!MARKER.test(codeOf(directive))) return directive;
      throw new Error("A hole in the text of a %{ } directive needs an interpolation around it: \\${${hole}}");
    });
    return hcl.template(pieces);
  };
  return rewrite(tree, replace);
}
