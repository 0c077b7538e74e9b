// Before: [east.map((item) => item.id), west.map((item2) => item2.id)]
// After:  [east.map((item) => item.id), west.map((item) => item.id)]
//
// The binder gives each parameter in a declaration another name. Only one that is inside another needs that.
import { ref } from "../tree/build.ts";
import { firstFree, type Names } from "../tree/names.ts";
import type { File, Node, Sym } from "../tree/nodes.ts";
import { mapChildren, symbolsIn, visit } from "../tree/visit.ts";

export function plainNames(files: readonly File[], names: Names): File[] {
  function rename<N extends Node>(node: N, outer: ReadonlyMap<Sym, Sym>): N {
    if (node.kind === "ref") return outer.has(node.symbol) ? (ref(outer.get(node.symbol)!) as N) : node;
    if (node.kind !== "arrow" || node.parameters.length === 0)
      return mapChildren(node, (child) => rename(child, outer));
    const free = symbolsIn([node]);
    visit(node, (each) => {
      for (const symbol of each.kind === "arrow" ? symbolsIn(each.parameters) : []) free.delete(symbol);
    });
    const taken = new Set([...outer.values(), ...[...free].filter((each) => !outer.has(each))].map(({ name }) => name));
    const inner = new Map(outer);
    for (const symbol of symbolsIn(node.parameters)) {
      const name = symbol.candidates
        ? firstFree(symbol.candidates, (each) => taken.has(each) || names.has(each))
        : symbol.name;
      taken.add(name);
      inner.set(symbol, { name });
    }
    return mapChildren(node, (child) => rename(child, inner));
  }
  return files.map((file) => rename(file, new Map()));
}
