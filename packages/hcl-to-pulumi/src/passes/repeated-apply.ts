// Before: tf.apply(ports, (known) => (known !== null ? tf.apply(ports, (known) => known.length) : 0))
// After:  tf.apply(ports, (known) => (known !== null ? known.length : 0))
import type { File, Node } from "../tree/nodes.ts";
import { helperArguments, keyOf, mapChildren } from "../tree/visit.ts";

/** `known` has the keys of the values that the callbacks around a node have been given. */
function unnest<N extends Node>(node: N, known: ReadonlySet<string>): N {
  const [source, callback] = helperArguments(node, "apply") ?? [];
  if (!source || callback?.kind !== "arrow") return mapChildren(node, (child) => unnest(child, known));
  // In one declaration, the binder gives every callback on one value the same parameter.
  if (known.has(keyOf(source))) return unnest(callback.result, known) as N;
  return mapChildren(node, (child) => unnest(child, child === callback ? new Set(known).add(keyOf(source)) : known));
}

export const repeatedApply = (files: readonly File[]): File[] => files.map((file) => unnest(file, new Set()));
