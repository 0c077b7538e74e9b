// Shapes as JSON, in which two that mean the same have the same text.
import { join, NEVER, objectOf, type Shape, tupleOf } from "./shape.ts";

/** An instance is stored as the data that it stands for. */
export function storeShape(shape: Shape): unknown {
  if (shape.kind === "instance") return storeShape(join(shape.instance.asData, { ...shape, kind: "never" }));
  const stored = Object.entries(shape).flatMap(([name, part]: [string, unknown]) => {
    if (!part || (name === "timing" && part === "now")) return [];
    if (name === "element")
      return "items" in shape && shape.items
        ? []
        : "fields" in shape && shape.fields
          ? []
          : [[name, storeShape(part as Shape)]];
    if (name === "items") return [[name, (part as Shape[]).map(storeShape)]];
    if (name !== "fields") return [[name, part]];
    return [[name, Array.from(part as Map<string, Shape>, ([key, field]) => [key, storeShape(field)])]];
  });
  return Object.fromEntries(stored.sort(([a], [b]) => (a! < b! ? -1 : 1)));
}

export function restoreShape(json: unknown): Shape {
  const { element, items, fields, ...rest } = json as {
    element?: unknown;
    items?: unknown[];
    fields?: [string, unknown][];
  };
  const members = items
    ? tupleOf(items.map(restoreShape))
    : fields
      ? objectOf(new Map(fields.map(([key, field]) => [key, restoreShape(field)])))
      : element !== undefined && { element: restoreShape(element) };
  return { ...NEVER, ...members, ...rest } as Shape;
}
