import { convert, isKnown, unknown, ValueError, type Value } from "@iac-interop/core-values";
import {
  absentBlocks,
  children,
  hasDynamicType,
  impliedType,
  listValue,
  mapChildren,
  mapValue,
  markSecret,
  nestedAttributeType,
  nestedBlockType,
  nullValue,
  objectValue,
  setValue,
  stepKey,
  stringValue,
  tupleValue,
  atStep,
  type Attribute,
  type Block,
  type NestedBlock,
} from "@iac-interop/core-values/internal";
import { isSingle } from "./shape.ts";

/** Terraform's text is always in NFC, and a provider's answer would differ from a configuration that was not. */
function normalized(value: Value): Value {
  const { data, type } = value;
  if (typeof data === "string")
    return data === data.normalize() ? value : markSecret(stringValue(data.normalize()), value.secret);
  const inner = mapChildren(value, normalized);
  if (!(inner.data instanceof Map) || [...inner.data.keys()].every((key) => key === key.normalize())) return inner;
  const entries = [...inner.data].map(([key, item]): [string, Value] => [key.normalize(), item]);
  return markSecret(type.kind === "map" ? mapValue(entries) : objectValue(entries), value.secret);
}

function conformMembers(value: Value, nested: NestedBlock, isBlock: boolean): Value {
  const { nesting, block, minItems = 0, maxItems = 0 } = nested;
  if (isSingle(nested)) return conformObject(value, block);
  const keyed = nesting === "map";
  if (keyed ? !(value.data instanceof Map) : !Array.isArray(value.data)) {
    throw new ValueError("type", `a ${nesting} of objects is needed`);
  }
  const members = children(value);
  // Terraform has no way to say that one block of several is unknown.
  if (isBlock && members.some(([, item]) => !item.known))
    return markSecret(unknown(nestedBlockType(nested)), value.secret);
  const items = members.map(([step, item]) =>
    atStep(step, () => {
      if (item.isNull && isBlock) throw new ValueError("type", "a block cannot be null");
      return item.isNull ? nullValue(impliedType(block)) : conformObject(item, block);
    }),
  );
  const entries = members.map(([step], i): [string, Value] => [String(stepKey(step)), items[i]!]);
  const element = impliedType(block);
  const loose = isBlock && hasDynamicType(element);
  const collection = keyed
    ? loose
      ? objectValue(entries)
      : mapValue(entries, element)
    : nesting === "set"
      ? setValue(items, element)
      : loose
        ? tupleValue(items)
        : listValue(items, element);
  const count = children(collection).length;
  if (count < minItems) throw new ValueError("missing", `at least ${minItems} of these blocks must be given`);
  if (maxItems > 0 && count > maxItems && (nesting !== "set" || isKnown(collection))) {
    throw new ValueError("limit", `at most ${maxItems} of these blocks may be given`);
  }
  return markSecret(collection, value.secret);
}

function conformAttribute(value: Value, attribute: Attribute): Value {
  const { type, nested, required, optional, computed } = attribute;
  if (value.isNull && required) throw new ValueError("missing", "this attribute is required");
  if (!value.isNull && computed && !optional)
    throw new ValueError("type", "the provider sets this attribute, so it cannot be given");
  if (!nested) return normalized(convert(value, type));
  if (value.isNull) return nullValue(type);
  return value.known
    ? conformMembers(value, nested, false)
    : markSecret(unknown(nestedAttributeType(nested)), value.secret);
}

function conformBlocks(value: Value, nested: NestedBlock): Value {
  if (!value.known) return markSecret(unknown(nestedBlockType(nested)), value.secret);
  if (!value.isNull) return conformMembers(value, nested, true);
  if (nested.minItems) throw new ValueError("missing", "this block is required");
  return absentBlocks(nested);
}

function conformObject(value: Value, block: Block): Value {
  if (!value.known) return markSecret(unknown(impliedType(block)), value.secret);
  const given = value.data ?? new Map<string, Value>();
  if (!(given instanceof Map)) throw new ValueError("type", "an object is needed");
  for (const name of given.keys()) {
    if (!block.attributes.has(name) && !block.blocks.has(name))
      throw new ValueError("type", "the schema has no such attribute", [name]);
  }
  const entries = new Map<string, Value>();
  const item = (name: string): Value => given.get(name) ?? nullValue();
  for (const [name, attribute] of block.attributes)
    entries.set(
      name,
      atStep(name, () => conformAttribute(item(name), attribute)),
    );
  for (const [name, nested] of block.blocks)
    entries.set(
      name,
      atStep(name, () => conformBlocks(item(name), nested)),
    );
  return markSecret(objectValue(entries), value.secret);
}

/**
 * A configuration as a provider must get it: converted to the schema's types, with a null for each attribute that is
 * not set and an empty collection for each absent block. Marks stay. It throws a `ValueError` for one that is invalid.
 */
export function conformConfig(config: Value, block: Block): Value {
  return conformObject(config, block);
}
