import type { Value } from "@iac-interop/core-values";
import {
  type Attribute,
  type Block,
  children,
  isPrimitiveType,
  mapChildren,
  markSecret,
  nullValue,
  transform,
  unmark,
} from "@iac-interop/core-values/internal";
import { toTerraformForm } from "../wire/conform.ts";
import { toProperties } from "../wire/encode.ts";
import type { WireObject } from "../wire/wire.ts";
import type { Mapping } from "./mapping.ts";

/** Set on inputs that a migration wrote, whose secrecy is finer than a program's can be. The first update drops it. */
export const MIGRATED = "__migrated";

/** Changes each attribute of a block's value, at any depth. */
export function mapAttributes(value: Value, block: Block, change: (item: Value, attribute: Attribute) => Value): Value {
  return mapChildren(value, (item, name) => {
    const attribute = block.attributes.get(name as string);
    const nested = attribute?.nested ?? block.blocks.get(name as string);
    const inside = (member: Value): Value => mapAttributes(member, nested!.block, change);
    const single = nested?.nesting === "single" || nested?.nesting === "group";
    const below = !nested ? item : single ? inside(item) : mapChildren(item, inside);
    return attribute ? change(below, attribute) : below;
  });
}

/** A null tells nothing, and its mark would make all that is around it secret in a program. */
export function withoutSecretNulls(value: Value): Value {
  return transform(value, (node) => (node.isNull ? unmark(node) : node));
}

/** A configuration without its write-only values, which state never holds. */
export function withoutWriteOnly(config: Value, block: Block): Value {
  return mapAttributes(config, block, (item, { writeOnly, type }) => (writeOnly ? nullValue(type) : item));
}

/** A write-only value is secret like a sensitive one. */
export function withSchemaSecrets(config: Value, block: Block): Value {
  const marked = mapAttributes(config, block, (item, { sensitive, writeOnly }) =>
    markSecret(item, Boolean(sensitive || writeOnly)),
  );
  return withoutSecretNulls(marked);
}

/** A configuration as Pulumi stores it. */
export function toInputs(config: Value, block: Block, mapping: Mapping): WireObject {
  return toProperties(withSchemaSecrets(config, block), mapping);
}

/** The inputs that a migration stores for a known configuration, which may leave out what is not set. */
export function migratedInputs(config: Value, block: Block, mapping: Mapping): WireObject {
  return { ...toInputs(withoutWriteOnly(toTerraformForm(config, mapping), block), block, mapping), [MIGRATED]: true };
}

export const isZero = (value: Value): boolean =>
  isPrimitiveType(value.type) ? !value.data : children(value).length === 0;

/** The least configuration that could have given an object: what can be set, and is not empty. */
export function configOf(value: Value, block: Block): Value {
  const id = block.attributes.get("id");
  return mapAttributes(value, block, (item, attribute) => {
    const wanted =
      attribute.required || (attribute.optional && attribute !== id && !attribute.deprecated && !isZero(item));
    return wanted ? item : nullValue(attribute.type);
  });
}
