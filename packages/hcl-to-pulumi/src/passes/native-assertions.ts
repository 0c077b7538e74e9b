// Before: tf.assert(size === null || size > 0, "Give a size.");
// After:  if (size !== null && size <= 0) { throw new pulumi.RunError("Give a size."); }
import { binary, method, PULUMI } from "../tree/build.ts";
import { constantsIn } from "../tree/declarations.ts";
import type { Constant, Expr, File, Node, Sym } from "../tree/nodes.ts";
import { helperArguments, isPath, keyOf, rewrite, some } from "../tree/visit.ts";
import { opposite } from "./guards.ts";

function negated(test: Expr): Expr {
  if (test.kind === "unary" && test.operator === "!") return test.operand;
  if (test.kind === "conditional" && test.whenTrue.kind === "literal" && test.whenTrue.value === true)
    return binary("&&", negated(test.test), negated(test.whenFalse));
  if (test.kind === "conditional" && test.whenFalse.kind === "literal" && test.whenFalse.value === true)
    return binary("&&", test.test, negated(test.whenTrue));
  if (test.kind !== "binary" || (test.operator !== "&&" && test.operator !== "||")) return opposite(test);
  return binary(test.operator === "&&" ? "||" : "&&", negated(test.left), negated(test.right));
}

/** The keys of the values that TypeScript narrows to literals or to null where a test gives `holds`. */
function pinnedBy(test: Expr, holds: boolean, constants: ReadonlyMap<Sym, Constant>): string[] {
  if (test.kind === "unary" && test.operator === "!") return pinnedBy(test.operand, !holds, constants);
  const alias = test.kind === "ref" ? constants.get(test.symbol)?.value : undefined;
  if (isPath(test)) return [keyOf(test), ...(alias && !isPath(alias) ? pinnedBy(alias, holds, new Map()) : [])];
  if (test.kind !== "binary") return [];
  if (test.operator === (holds ? "===" : "!==")) return [test.left, test.right].filter(isPath).map(keyOf);
  if (test.operator !== "&&" && test.operator !== "||") return [];
  const [left, right] = [test.left, test.right].map((side) => pinnedBy(side, holds, constants));
  return (test.operator === "&&") === holds ? [...left!, ...right!] : left!.filter((key) => right!.includes(key));
}

export function nativeAssertions(files: readonly File[]): File[] {
  const constants = constantsIn(files);

  function change(node: Node): Node | undefined {
    if (node.kind !== "do" || node.value.kind !== "call" || !node.value.isPlain) return undefined;
    const [condition, given] = helperArguments(node.value, "assert")!;
    const [test, message] = [negated(condition!), given!.kind === "arrow" ? given!.result : given!];
    // TypeScript would refuse code after the `if`, or inside it, that still allows for other values.
    const inside = pinnedBy(test, true, constants);
    if (pinnedBy(test, false, constants).length > 0 || some(message, (each) => inside.includes(keyOf(each))))
      return undefined;
    const error = { ...method(PULUMI, "RunError", message), isNew: true };
    return { kind: "if", test, statements: [{ kind: "throw", value: error }], comments: node.comments };
  }
  return files.map((file) => rewrite(file, change));
}
