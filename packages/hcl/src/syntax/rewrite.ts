import type { Body, Expression, TemplatePart } from "./ast.ts";

/** `bound` has the names that the `for` expressions around the node bind. Undefined means: go on inside the node. */
export type Rewriter = (node: Expression, bound: readonly string[]) => Expression | undefined;

/** A copy of the expression, from the outside in. What `replace` gives is not visited again. */
export function rewrite(node: Expression, replace: Rewriter, bound: readonly string[] = []): Expression {
  const replacement = replace(node, bound);
  if (replacement) return replacement;
  const inner = (child: Expression): Expression => rewrite(child, replace, bound);
  switch (node.kind) {
    case "template":
      return { ...node, parts: rewriteParts(node.parts, replace, bound) };
    case "parentheses":
      return { ...node, expression: inner(node.expression) };
    case "tuple":
      return { ...node, items: node.items.map((item) => ({ ...item, value: inner(item.value) })) };
    case "object":
      return {
        ...node,
        items: node.items.map((item) => ({ ...item, key: inner(item.key), value: inner(item.value) })),
      };
    case "attribute":
      return { ...node, object: inner(node.object) };
    case "index":
      return { ...node, collection: inner(node.collection), key: inner(node.key) };
    case "splat":
      return { ...node, source: inner(node.source), each: inner(node.each) };
    case "call":
      return { ...node, args: node.args.map(inner) };
    case "unary":
      return { ...node, operand: inner(node.operand) };
    case "binary":
      return { ...node, left: inner(node.left), right: inner(node.right) };
    case "conditional":
      return {
        ...node,
        condition: inner(node.condition),
        whenTrue: inner(node.whenTrue),
        whenFalse: inner(node.whenFalse),
      };
    case "for": {
      const names = [...bound, node.valueName, node.keyName ?? node.valueName];
      const [key, value, condition] = [node.key, node.value, node.condition].map(
        (child) => child && rewrite(child, replace, names),
      );
      return { ...node, collection: inner(node.collection), key, value: value!, condition };
    }
    default:
      return node;
  }
}

function rewriteParts(parts: readonly TemplatePart[], replace: Rewriter, bound: readonly string[]): TemplatePart[] {
  return parts.map((part) => {
    switch (part.kind) {
      case "text":
        return part;
      case "interpolation":
        return { ...part, expression: rewrite(part.expression, replace, bound) };
      case "if":
        return {
          ...part,
          condition: rewrite(part.condition, replace, bound),
          whenTrue: rewriteParts(part.whenTrue, replace, bound),
          whenFalse: rewriteParts(part.whenFalse, replace, bound),
        };
      case "for": {
        const body = rewriteParts(part.body, replace, [...bound, part.valueName, part.keyName ?? part.valueName]);
        return { ...part, collection: rewrite(part.collection, replace, bound), body };
      }
    }
  });
}

/** Rewrites every argument of a body, and of the blocks inside it. */
export function rewriteBody(body: Body, replace: Rewriter): Body {
  const items = body.items.map((item) =>
    item.kind === "attribute"
      ? { ...item, value: rewrite(item.value, replace) }
      : { ...item, body: rewriteBody(item.body, replace) },
  );
  return { ...body, items };
}
