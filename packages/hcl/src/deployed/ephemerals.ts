// `ephemeralasnull`. Our values have no ephemeral mark, so the ephemeral parts are found in the expression.
import type { Module } from "../config/model.ts";
import type { Expression } from "../syntax/ast.ts";
import { asReference, references } from "../syntax/references.ts";
import { referent } from "./referent.ts";

function holdsEphemeral(module: Module, expression: Expression): boolean {
  const waiting = new Set([expression]);
  for (const each of waiting) {
    for (const reference of references(each)) {
      const found = /^(var|local|module|ephemeral)$/.test(reference.root)
        ? referent(module, reference)?.declaration
        : undefined;
      if (found?.kind === "local") waiting.add(found.value);
      if (found?.kind === "variable" ? found.ephemeral : found?.kind === "resource" && found.mode === "ephemeral")
        return true;
      if (found?.kind === "call" && reference.steps.some((step) => found.module.outputs.get(String(step))?.ephemeral))
        return true;
    }
  }
  return false;
}

/** An expression with null in place of each part that is ephemeral. */
export function withoutEphemerals(module: Module, node: Expression): Expression {
  if (!holdsEphemeral(module, node)) return node;
  const inner = (each: Expression): Expression => withoutEphemerals(module, each);
  const nothing: Expression = { kind: "null", range: node.range };
  const isPlain = (...parts: (Expression | undefined)[]): boolean =>
    !parts.some((each) => each && holdsEphemeral(module, each));
  switch (node.kind) {
    case "parentheses":
      return inner(node.expression);
    case "tuple":
      return { ...node, items: node.items.map((item) => ({ ...item, value: inner(item.value) })) };
    case "object":
      if (!isPlain(...node.items.map(({ key }) => key))) return nothing;
      return { ...node, items: node.items.map((item) => ({ ...item, value: inner(item.value) })) };
    case "conditional":
      return isPlain(node.condition)
        ? { ...node, whenTrue: inner(node.whenTrue), whenFalse: inner(node.whenFalse) }
        : nothing;
    case "for":
      return isPlain(node.collection, node.key, node.condition) ? { ...node, value: inner(node.value) } : nothing;
    case "call": {
      // These keep each member's own marks. Any other function marks its whole result.
      const args = /^(merge|concat|values|reverse)$/.test(node.name) ? node.args.map(inner) : [nothing];
      return args.some(({ kind }) => kind === "null") ? nothing : { ...node, args };
    }
    case "attribute": {
      const reference = asReference(node);
      if (reference?.root === "local" && reference.steps.length === 1)
        return inner(module.locals.get(node.name)!.value);
      const object =
        asReference(node.object)?.steps.length === 0 || reference?.root === "module" ? nothing : inner(node.object);
      return object.kind === "null" ? nothing : { ...node, object };
    }
    case "index": {
      const collection = isPlain(node.key) ? inner(node.collection) : nothing;
      return collection.kind === "null" ? nothing : { ...node, collection };
    }
    default:
      return nothing;
  }
}
