/** A tree without what does not change its meaning: places, comments, parentheses, and the form of a string. */
export function meaning(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(meaning);
  if (typeof node !== "object" || node === null) return node;
  const { kind, expression, passthrough, parts } = node as Record<string, never>;
  if (kind === "parentheses") return meaning(expression);
  if (passthrough && parts[0]["kind"] === "interpolation") return meaning(parts[0]["expression"]);
  const ignored = ["range", "comments", "closingComments", "heredoc", "passthrough"];
  return Object.fromEntries(
    Object.entries(node).flatMap(([key, value]) => (ignored.includes(key) ? [] : [[key, meaning(value)]])),
  );
}
