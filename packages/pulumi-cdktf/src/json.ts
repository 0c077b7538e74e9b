// Looking into JSON whose form is not sure.
import type { Json } from "@iac-interop/core-values";

export function at(json: Json | undefined, ...path: string[]): Json | undefined {
  return path.reduce((node, key) => (node instanceof Map ? node.get(key) : undefined), json);
}

export function textAt(json: Json | undefined, ...path: string[]): string | undefined {
  const found = at(json, ...path);
  return typeof found === "string" ? found : undefined;
}

export function entriesAt(json: Json | undefined, ...path: string[]): [string, Json][] {
  const found = at(json, ...path);
  return found instanceof Map ? [...found] : [];
}

export function itemsAt(json: Json | undefined, ...path: string[]): Json[] {
  const found = at(json, ...path);
  return Array.isArray(found) ? found : [];
}
