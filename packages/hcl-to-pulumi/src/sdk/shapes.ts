import type { Shape } from "@iac-interop/pulumi-adapter/internal/state";
import { propertyKey } from "./text.ts";

/** A nested shape that is longer than this gets a name, so that its repeats cost a word each. */
const INLINE_LENGTH = 80;

/** The declaration of `const shape`, after those of its parts. */
export function shapeDeclarations(shape: Shape): string[] {
  const parts = new Map<string, string>();
  // In an object literal, only a computed `__proto__` is a key.
  const entries = (object: object): string[] =>
    Object.entries(object).map(
      ([key, item]) => `${key === "__proto__" ? '["__proto__"]' : propertyKey(key)}: ${literal(item)}`,
    );
  const multiline = (object: object): string =>
    `{\n${entries(object)
      .map((entry) => `  ${entry},\n`)
      .join("")}}`;

  function nested(object: object): string {
    const text = multiline(object);
    if (text.length <= INLINE_LENGTH) return text.replace(/,\n}$/, " }").replaceAll("\n  ", " ").replace("{\n}", "{}");
    if (!parts.has(text)) parts.set(text, `shape${parts.size + 1}`);
    return parts.get(text)!;
  }

  function literal(json: unknown): string {
    if (typeof json !== "object" || json === null) return JSON.stringify(json);
    if (!Array.isArray(json)) return `{ ${entries(json).join(", ")} }`;
    return json[0] === "object" ? `["object", ${nested(json[1] as object)}]` : `[${json.map(literal).join(", ")}]`;
  }

  const whole = multiline(shape).replace("{\n}", "{}");
  return [...parts, [whole, "shape"]].map(([text, name]) => `const ${name}: host.Shape = ${text};`);
}
