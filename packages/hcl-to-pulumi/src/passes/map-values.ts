// Before: tf.object(tf.entries(services).map(([name, service]) => [name, service.url]))
// After:  tf.mapValues(services, (service) => service.url)
import { arrow, helper } from "../tree/build.ts";
import type { Expr, File, Node } from "../tree/nodes.ts";
import { helperArguments, isRefTo, rewrite, uses } from "../tree/visit.ts";

const pairOf = (node: Expr | undefined): Expr[] =>
  node?.kind === "array" && node.items.length === 2 ? node.items.map(({ value }) => value) : [];

function change(node: Node): Node | undefined {
  const [rows] = helperArguments(node, "object") ?? [];
  if (rows?.kind !== "call" || rows.callee.kind !== "member" || rows.callee.key !== "map") return undefined;
  const [[source] = [], callback] = [helperArguments(rows.callee.object, "entries"), rows.args[0]];
  if (!source || callback?.kind !== "arrow") return undefined;
  // The binder passes a key on unconverted only where it is a string, so the source is a map.
  const [[key, value], [newKey, result]] = [pairOf(callback.parameters[0]), pairOf(callback.result)];
  if (key?.kind !== "ref" || !newKey || !isRefTo(newKey, key.symbol) || uses(result!, key.symbol)) return undefined;
  return helper("mapValues", source, arrow([value!], result!));
}

export const mapValues = (files: readonly File[]): File[] => files.map((file) => rewrite(file, change));
