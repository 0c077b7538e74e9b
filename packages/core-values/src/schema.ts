import { listValue, mapChildren, mapValue, objectValue, setValue, tupleValue } from "./collection.ts";
import { collectionType, dynamicType, hasDynamicType, objectType, type ObjectType, type Type } from "./type.ts";
import { markSecret, nullValue, type Value } from "./value.ts";

/** The shape of a resource, data source or provider configuration, under Terraform's names. */
export interface Schema {
  readonly version: number;
  readonly block: Block;
}

export interface Block {
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: ReadonlyMap<string, NestedBlock>;
  readonly description?: string;
  readonly deprecated?: boolean;
}

/** `group` is one block that is never null. */
export type Nesting = "single" | "group" | "list" | "set" | "map";

export interface Attribute {
  /** For a nested attribute, `nestedAttributeType(nested)`. */
  readonly type: Type;
  /** Attributes with flags of their own, written with `=`. Its block has no nested blocks. */
  readonly nested?: NestedBlock;
  readonly required?: boolean;
  readonly optional?: boolean;
  readonly computed?: boolean;
  readonly sensitive?: boolean;
  readonly writeOnly?: boolean;
  readonly description?: string;
  readonly deprecated?: boolean;
}

export interface NestedBlock {
  readonly nesting: Nesting;
  readonly block: Block;
  /** Zero or absent means no bound. */
  readonly minItems?: number;
  readonly maxItems?: number;
}

const impliedTypes = new WeakMap<Block, ObjectType>();

/** The type of a block's values. It has no optional attributes: what is not set is null. */
export function impliedType(block: Block): ObjectType {
  let type = impliedTypes.get(block);
  if (!type) {
    type = objectType([
      ...[...block.attributes].map(([name, attribute]) => [name, attribute.type] as const),
      ...[...block.blocks].map(([name, nested]) => [name, nestedBlockType(nested)] as const),
    ]);
    impliedTypes.set(block, type);
  }
  return type;
}

export function nestedAttributeType({ nesting, block }: NestedBlock): Type {
  return nesting === "single" || nesting === "group" ? impliedType(block) : collectionType(nesting, impliedType(block));
}

/** A list or map of blocks that hold a dynamic attribute is itself dynamic, since its members can differ in type. */
export function nestedBlockType(nested: NestedBlock): Type {
  const type = nestedAttributeType(nested);
  return (type.kind === "list" || type.kind === "map") && hasDynamicType(type) ? dynamicType : type;
}

/** A block in which nothing is set. */
export function emptyBlock(block: Block): Value {
  return objectValue([
    ...[...block.attributes].map(([name, attribute]) => [name, nullValue(attribute.type)] as const),
    ...[...block.blocks].map(([name, nested]) => [name, absentBlocks(nested)] as const),
  ]);
}

/** What a nested block's value is when none is written. */
export function absentBlocks(nested: NestedBlock): Value {
  const element = impliedType(nested.block);
  const dynamic = nestedBlockType(nested).kind === "dynamic";
  switch (nested.nesting) {
    case "single":
      return nullValue(element);
    case "group":
      return emptyBlock(nested.block);
    case "list":
      return dynamic ? tupleValue([]) : listValue([], element);
    case "set":
      return setValue([], element);
    case "map":
      return dynamic ? objectValue([]) : mapValue([], element);
  }
}

/** Marks each attribute that the schema calls sensitive, null and unknown ones too. */
export function markSensitive(value: Value, block: Block): Value {
  if (!hasSensitive(block)) return value;
  if (!value.known) return markSecret(value);
  return mapChildren(value, (item, name) => {
    const attribute = block.attributes.get(name as string);
    if (attribute?.sensitive) return markSecret(item);
    const nested = attribute?.nested ?? block.blocks.get(name as string);
    if (!nested || !hasSensitive(nested.block)) return item;
    if (nested.nesting === "single" || nested.nesting === "group" || !item.known)
      return markSensitive(item, nested.block);
    return mapChildren(item, (member) => markSensitive(member, nested.block));
  });
}

const sensitiveBlocks = new WeakMap<Block, boolean>();

/** Whether an attribute is sensitive, at any depth. */
export function hasSensitive(block: Block): boolean {
  let found = sensitiveBlocks.get(block);
  if (found === undefined) {
    found =
      [...block.attributes.values()].some(
        ({ sensitive, nested }) => sensitive || (nested && hasSensitive(nested.block)),
      ) || [...block.blocks.values()].some((nested) => hasSensitive(nested.block));
    sensitiveBlocks.set(block, found);
  }
  return found;
}
