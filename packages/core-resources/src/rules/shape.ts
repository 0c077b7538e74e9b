import type { Type, Value } from "@iac-interop/core-values";
import {
  child,
  isCollectionType,
  mapChildren,
  memberTypes,
  nullValue,
  type Attribute,
  type Block,
  type NestedBlock,
  type Path,
} from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";

export const isSingle = ({ nesting }: NestedBlock): boolean => nesting === "single" || nesting === "group";

/** An attribute of an object that may be null. */
export const member = (object: Value, name: string): Value => child(object, name) ?? nullValue();

export const problem = (path: Path, summary: string): Diagnostic => ({ severity: "error", summary, path });

/** Changes each attribute of a block's value, those in nested blocks and nested attributes too. */
export function mapAttributes(
  value: Value,
  block: Block,
  change: (item: Value, attribute: Attribute, path: Path) => Value,
  path: Path = [],
): Value {
  return mapChildren(value, (given, name) => {
    const here = [...path, name];
    const attribute = block.attributes.get(name as string);
    const item = attribute ? change(given, attribute, here) : given;
    const nested = attribute?.nested ?? block.blocks.get(name as string);
    if (!nested) return item;
    if (isSingle(nested)) return mapAttributes(item, nested.block, change, here);
    return mapChildren(item, (element, step) => mapAttributes(element, nested.block, change, [...here, step]));
  });
}

/** Whether a type is the wanted one, in every place where that is not dynamic. */
export function conforms(type: Type, wanted: Type): boolean {
  if (type === wanted || wanted.kind === "dynamic") return true;
  if (type.kind !== wanted.kind) return false;
  if (isCollectionType(type) && isCollectionType(wanted)) return conforms(type.element, wanted.element);
  if (type.kind === "object" && wanted.kind === "object") {
    if ([...wanted.attributes.keys()].some((name) => !type.attributes.has(name))) return false;
  }
  const [members, others] = [memberTypes(type), memberTypes(wanted)];
  return members.length === others.length && members.every((each, i) => conforms(each, others[i]!));
}
