// Terraform keeps all text in Unicode's composed form (NFC). Two such texts can give one that is not, where an accent
// at the start of the second follows a letter at the end of the first.
import * as js from "../../tree/build.ts";
import type { Expr } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import { STRING } from "../shape/shape.ts";

/** What is known of a piece of text. */
type Piece = Pick<Code, "shape" | "literal">;

export const ANY_TEXT: Piece = { shape: STRING };

/** An accent composes with no ASCII character but a letter, `<`, `=` and `>`. */
const endsClosed = ({ shape, literal }: Piece): boolean =>
  shape.kind === "number" || (typeof literal === "string" && /[^A-Za-z<=>\P{ASCII}]$/u.test(literal));

const startsClosed = ({ shape, literal }: Piece): boolean =>
  shape.kind !== "string" || (typeof literal === "string" && /^\p{ASCII}/u.test(literal));

/** `joined` gives these pieces one after another. It is normalized only if two of them could compose. */
export function inNormalForm(joined: Expr, pieces: readonly Piece[]): Expr {
  const filled = pieces.filter(({ literal }) => literal !== "");
  const isNormal = filled.every((piece, i) => i === 0 || endsClosed(filled[i - 1]!) || startsClosed(piece));
  return isNormal ? joined : js.method(joined, "normalize");
}
