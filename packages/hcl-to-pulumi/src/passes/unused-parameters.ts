// Before: zones.map((zone, index) => zone.id)     tf.forEach(zones, (key, zone) => zone.id)
// After:  zones.map((zone) => zone.id)            tf.forEach(zones, (_, zone) => zone.id)
import { array, builtIn } from "../tree/build.ts";
import type { Expr, File, Node } from "../tree/nodes.ts";
import { rewrite, symbolsIn } from "../tree/visit.ts";

function change(node: Node): Node | undefined {
  if (node.kind !== "arrow" || node.parameters.length === 0) return undefined;
  const used = symbolsIn([...node.statements, node.result]);
  const isUsed = (parameter: Node): boolean => parameter.kind !== "ref" || used.has(parameter.symbol);
  const kept = node.parameters.slice(0, node.parameters.findLastIndex(isUsed) + 1);
  function shortened(parameter: Expr, position: number): Expr {
    if (parameter.kind !== "array") return position > 0 || isUsed(parameter) ? parameter : builtIn("_");
    const values = parameter.items.map(({ value }) => value);
    return array(...values.slice(0, Math.max(1, values.findLastIndex(isUsed) + 1)).map(shortened));
  }
  return { ...node, parameters: kept.map(shortened) };
}

export const unusedParameters = (files: readonly File[]): File[] => files.map((file) => rewrite(file, change));
