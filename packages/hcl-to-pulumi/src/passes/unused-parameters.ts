// Before: zones.map((zone, index) => zone.id)     tf.forEach(zones, (key, zone) => zone.id)
// After:  zones.map((zone) => zone.id)            tf.forEach(zones, (_, zone) => zone.id)
import { builtIn } from "../tree/build.ts";
import type { File, Node } from "../tree/nodes.ts";
import { rewrite, symbolsIn } from "../tree/visit.ts";

function change(node: Node): Node | undefined {
  if (node.kind !== "arrow" || node.parameters.length === 0) return undefined;
  const used = symbolsIn([...node.statements, node.result]);
  const isUsed = (parameter: Node): boolean => parameter.kind !== "ref" || used.has(parameter.symbol);
  const kept = node.parameters.slice(0, node.parameters.findLastIndex(isUsed) + 1);
  return { ...node, parameters: kept.map((each, i) => (i > 0 || isUsed(each) ? each : builtIn("_"))) };
}

export const unusedParameters = (files: readonly File[]): File[] => files.map((file) => rewrite(file, change));
