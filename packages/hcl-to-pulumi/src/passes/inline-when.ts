// Before: const roles = tf.when(on, () => new aws.IamRole(...));
//         const zones = await tf.settled(tf.when(on, () => aws.getZone(...)));
//         tf.when(on, () => new aws.Route(...));
// After:  const roles = on ? [new aws.IamRole(...)] : [];
//         const zones = on ? [await aws.getZone(...)] : [];
//         if (on) { new aws.Route(...); }
import { array, awaited, conditional, run } from "../tree/build.ts";
import { constantsIn } from "../tree/declarations.ts";
import type { Arrow, Constant, Expr, File, Node, Sym } from "../tree/nodes.ts";
import { helperArguments, keyOf, rewrite, some, visit } from "../tree/visit.ts";

/** The keys of the values whose types a test narrows to a literal or to null. TypeScript looks through constants too. */
function narrowedBy(test: Expr, constants: ReadonlyMap<Sym, Constant>): Set<string> {
  const found = new Set<string>();
  const tests = new Set([test]);
  for (const each of tests) {
    if (each.kind === "ref" && constants.has(each.symbol)) tests.add(constants.get(each.symbol)!.value);
    if (each.kind === "unary") tests.add(each.operand);
    if (each.kind === "binary" && (each.operator === "&&" || each.operator === "||"))
      tests.add(each.left).add(each.right);
    else for (const side of comparedIn(each)) found.add(keyOf(side));
    found.add(keyOf(each));
  }
  return found;
}

function comparedIn(node: Node): Expr[] {
  const isEquality = node.kind === "binary" && (node.operator === "===" || node.operator === "!==");
  return isEquality ? [node.left, node.right].filter(({ kind }) => kind !== "literal") : [];
}

export function inlineWhen(files: readonly File[]): File[] {
  const constants = constantsIn(files);

  /** The test and the callback of `tf.when`, with the callback's result awaited if the call is. */
  function choice(value: Expr): [Expr, Arrow] | undefined {
    const promises = value.kind === "unary" ? helperArguments(value.operand, "settled")?.[0] : undefined;
    const [test, make] = helperArguments(promises ?? value, "when") ?? [];
    if (!test || make?.kind !== "arrow") return undefined;
    // Inside a branch, TypeScript refuses a comparison that the test has already decided.
    const narrowed = narrowedBy(test, constants);
    const mayBeNull = new Set<string>();
    visit(test, (node) => {
      if (
        node.kind === "binary" &&
        node.operator === "!==" &&
        node.right.kind === "literal" &&
        node.right.value === null
      )
        mayBeNull.add(keyOf(node.left));
    });
    const isDecided = (side: Expr): boolean => narrowed.has(keyOf(side)) && !mayBeNull.has(keyOf(side));
    if (some(make, (node) => comparedIn(node).some(isDecided))) return undefined;
    return [test, promises && !make.isAsync ? { ...make, result: awaited(make.result) } : make];
  }

  return files.map((file) =>
    rewrite(file, (node) => {
      const [test, make] = (node.kind === "const" || node.kind === "do" ? choice(node.value) : undefined) ?? [];
      if (!test || !make) return undefined;
      if (node.kind === "const")
        return make.statements.length > 0
          ? undefined
          : { ...node, value: conditional(test, array(make.result), array()) };
      return {
        kind: "if",
        test,
        statements: [...make.statements, ...(make.result.kind === "ref" ? [] : [run(make.result)])],
      };
    }),
  );
}
