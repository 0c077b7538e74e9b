import type { Type } from "./type.ts";

// Plain JavaScript cannot tell a list from a tuple, or say what an empty one would hold, and Terraform can. So a
// container remembers its type in a property that copying, comparing and printing all skip.
const TAG = Symbol.for("iac-interop.type");

export function tagWithType<T extends object>(container: T, type: Type): T {
  return Object.defineProperty(container, TAG, { value: type, configurable: true });
}

export function typeTag(container: object): Type | undefined {
  return Object.hasOwn(container, TAG) ? (container as Record<typeof TAG, Type>)[TAG] : undefined;
}
