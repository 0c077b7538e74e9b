import type { Value } from "@iac-interop/core-values";
import {
  type Attribute,
  type Block,
  child,
  children,
  hasDynamicType,
  isPrimitiveType,
  type NestedBlock,
  stepKey,
} from "@iac-interop/core-values/internal";
import type { Body } from "@iac-interop/hcl";
import { attribute, block as blockOf } from "@iac-interop/hcl/internal/build";
import { expressionOf, type Place } from "./expressions.ts";

type Items = Body["items"][number][];
export type Surroundings = Omit<Place, "type" | "nested" | "sensitive"> & { readonly legacy: boolean };

/** Whether the provider's old SDK made a schema. Its resources have an `id` that can be set, and no newer kinds of attribute. */
export function isLegacy({ attributes }: Block): boolean {
  const isOld = ({ nested, type }: Attribute): boolean => !nested && !hasDynamicType(type);
  return attributes.get("id")?.optional === true && [...attributes.values()].every(isOld);
}

/** That SDK declares some blocks, such as `ingress`, as lists of objects. As blocks, their unset fields can be left out. */
function asBlocks({ type }: Attribute): NestedBlock | undefined {
  if ((type.kind !== "list" && type.kind !== "set") || type.element.kind !== "object") return undefined;
  const attributes = new Map(Array.from(type.element.attributes, ([name, member]) => [name, { type: member }]));
  return { nesting: type.kind, block: { attributes, blocks: new Map() } };
}

function countLeaves(value: Value): number {
  if (value.isNull) return 0;
  return isPrimitiveType(value.type) ? 1 : children(value).reduce((sum, [, item]) => sum + countLeaves(item), 0);
}

/** One argument of a block: an attribute, any number of nested blocks, or nothing if it is not set. */
export function argumentItems(name: string, value: Value, schema: Block, around: Surroundings): Items {
  if (value.isNull) return [];
  const declared = schema.attributes.get(name);
  const place = { ...around, label: `${around.label}_${name}` };
  const nested = declared ? around.legacy && children(value).length > 0 && asBlocks(declared) : schema.blocks.get(name);
  if (!nested) {
    const { type, nested: fields, sensitive = false } = declared!;
    return [attribute(name, expressionOf(value, { ...place, type, nested: fields, sensitive }))];
  }
  const inside = { ...place, certain: place.certain && countLeaves(value) === 1 };
  const bodyOf = (item: Value): Items =>
    children(item).flatMap(([step]) => argumentItems(step as string, child(item, step)!, nested.block, inside));
  if (nested.nesting === "single" || nested.nesting === "group") {
    const items = bodyOf(value);
    return nested.nesting === "group" && items.length === 0 ? [] : [blockOf(name, [], items)];
  }
  return children(value).map(([step]) =>
    blockOf(name, nested.nesting === "map" ? [stepKey(step) as string] : [], bodyOf(child(value, step)!)),
  );
}
