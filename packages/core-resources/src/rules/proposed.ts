import { unknown, type Value } from "@iac-interop/core-values";
import {
  child,
  children,
  equals,
  mapChildren,
  nullValue,
  type Attribute,
  type Block,
  type NestedBlock,
} from "@iac-interop/core-values/internal";
import { isSingle, mapAttributes, member } from "./shape.ts";

/** The configuration, with the prior value wherever it leaves a computed attribute unset. */
export function proposedState(block: Block, prior: Value, config: Value): Value {
  if (prior.isNull) return config;
  return mapChildren(config, (given, name) => {
    const before = member(prior, name as string);
    const attribute = block.attributes.get(name as string);
    if (attribute?.computed && given.isNull) return wasConfigured(attribute, before) ? given : before;
    const nested = attribute?.nested ?? block.blocks.get(name as string);
    return nested ? proposedMembers(nested, before, given) : given;
  });
}

/** Only a configuration can have set a part that is not computed, so its absence now means removal. */
function wasConfigured({ optional, nested }: Attribute, prior: Value): boolean {
  if (!optional || !nested) return false;
  let found = false;
  for (const object of isSingle(nested) ? [prior] : children(prior).map(([, item]) => item)) {
    mapAttributes(object, nested.block, (item, { computed }) => {
      found ||= !computed && !item.isNull;
      return item;
    });
  }
  return found;
}

function proposedMembers(nested: NestedBlock, prior: Value, config: Value): Value {
  const { block, nesting } = nested;
  if (isSingle(nested)) return proposedState(block, prior, config);
  if (!prior.known) return mapChildren(config, (item) => proposedState(block, unknown(item.type), item));
  if (nesting !== "set")
    return mapChildren(config, (item, step) => proposedState(block, child(prior, step) ?? nullValue(), item));
  const unused = children(prior).map(([, item]) => item);
  return mapChildren(config, (item) => {
    const index = unused.findIndex((before) => couldComeFrom(block, before, item));
    return index < 0 ? item : proposedState(block, unused.splice(index, 1)[0]!, item);
  });
}

/** Whether a prior element differs from a configured one only in computed attributes that are not set. */
function couldComeFrom(block: Block, prior: Value, config: Value): boolean {
  if (!prior.data || !config.data) return equals(prior, config);
  return children(config).every(([name, given]) => {
    const before = member(prior, name as string);
    if (equals(before, given)) return true;
    const attribute = block.attributes.get(name as string);
    // Terraform does not look for a pairing inside a second set.
    if (given.type.kind === "set") return false;
    if (attribute?.computed && given.isNull) return true;
    const nested = attribute?.nested ?? block.blocks.get(name as string);
    if (!nested) return false;
    if (isSingle(nested)) return couldComeFrom(nested.block, before, given);
    return children(before).every(([step, item]) =>
      couldComeFrom(nested.block, item, child(given, step) ?? nullValue()),
    );
  });
}
