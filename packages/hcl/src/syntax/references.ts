import type { Call, Expression, Reference, Step, TemplatePart } from "./ast.ts";

/** The expression as a name followed by literal steps, if that is all it is. */
export function asReference(expression: Expression): Reference | undefined {
  const steps: Step[] = [];
  for (let node = expression; ;) {
    if (node.kind === "identifier") return { root: node.name, steps: steps.reverse(), range: expression.range };
    if (node.kind === "attribute") {
      steps.push(node.name);
      node = node.object;
    } else if (node.kind === "index" && (node.key.kind === "string" || node.key.kind === "number")) {
      steps.push(node.key.kind === "string" ? node.key.value : Number(node.key.text));
      node = node.collection;
    } else return undefined;
  }
}

/** Every free name in the expression with its literal steps, in source order. Names in `bound` are left out. */
export function references(expression: Expression, bound: readonly string[] = []): Reference[] {
  const found: Reference[] = [];
  const visit = (node: Expression | TemplatePart, names: readonly string[]): void => {
    if (node.kind === "identifier" || node.kind === "attribute" || node.kind === "index") {
      const reference = asReference(node);
      if (reference && !names.includes(reference.root)) found.push(reference);
      if (reference) return;
    }
    const inner = node.kind === "for" ? [...names, node.valueName, node.keyName ?? node.valueName] : names;
    // The first child of a `for` is its collection, which its own names do not reach.
    children(node).forEach((child, i) => visit(child, i === 0 ? names : inner));
  };
  visit(expression, bound);
  return found;
}

/** Every function call in the expression, outermost first. */
export function calls(node: Expression | TemplatePart): Call[] {
  return [...(node.kind === "call" ? [node] : []), ...children(node).flatMap(calls)];
}

/** The nodes directly inside a node, in source order. */
export function children(node: Expression | TemplatePart): readonly (Expression | TemplatePart)[] {
  switch (node.kind) {
    case "template":
      return node.parts;
    case "interpolation":
    case "parentheses":
      return [node.expression];
    case "if":
      return [node.condition, ...node.whenTrue, ...node.whenFalse];
    case "for":
      if ("body" in node) return [node.collection, ...node.body];
      return [node.collection, node.key, node.value, node.condition].filter((child) => child !== undefined);
    case "tuple":
      return node.items.map((item) => item.value);
    case "object":
      return node.items.flatMap((item) => [item.key, item.value]);
    case "attribute":
      return [node.object];
    case "index":
      return [node.collection, node.key];
    case "splat":
      return [node.source, node.each];
    case "call":
      // The second argument of `convert` is a type, and no expression.
      return /^(core::)?convert$/.test(node.name) ? node.args.slice(0, 1) : node.args;
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    default:
      return [];
  }
}
