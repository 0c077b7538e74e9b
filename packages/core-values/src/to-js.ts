import { ValueError } from "./error.ts";
import { numberToJs, type Num } from "./number/number.ts";
import { stepKey, type Path } from "./path.ts";
import { tagWithType } from "./type-tag.ts";
import { children, type Value } from "./value.ts";

/**
 * Plain JavaScript: arrays, objects and primitives. A whole number past 2^53 is a bigint, and a fraction that no
 * JavaScript number prints as is an ExactNumber. It throws on a secret, until that is revealed, and on an unknown.
 */
export function toJs(value: Value): unknown {
  return toJsWith(value, (node, path) => {
    if (node.secret) throw new ValueError("secret", "this value is secret; call reveal() to read it", path);
    throw new ValueError("unknown", "this value is not known yet", path);
  });
}

/** Like `toJs`, but each outermost secret or unknown becomes whatever `opaque` returns for it. */
export function toJsWith(value: Value, opaque: (node: Value, path: Path) => unknown, path: Path = []): unknown {
  const { type, data } = value;
  if (value.secret || data === undefined) return opaque(value, path);
  if (data === null || typeof data !== "object") return data;
  if (type.kind === "number") return numberToJs(data as Num);
  const members = children(value).map(
    ([step, item]) => [stepKey(step), toJsWith(item, opaque, [...path, step])] as const,
  );
  // fromEntries defines each key, so `__proto__` stays a key.
  return tagWithType(Array.isArray(data) ? members.map(([, item]) => item) : Object.fromEntries(members), type);
}
