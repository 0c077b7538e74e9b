// State that was stored under another schema.
import { convert, toJs, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  children,
  isCollectionType,
  nullValue,
  objectValue,
  stepKey,
  tupleValue,
  typeFromJson,
  within,
  absentBlocks,
  mapChildren,
  type Block,
} from "@iac-interop/core-values/internal";
import { isSingle, member } from "../rules/shape.ts";

/** A document holds a dynamic value beside its type. */
function unwrapped(document: Value): Value {
  const [type, value] = [member(document, "type"), member(document, "value")];
  if (type.isNull) return document;
  return fromDocument(value, typeFromJson(toJs(type)));
}

/** Part of a stored document as a value of a type. Attributes that it lacks are null, and those that the type lacks go. */
export function fromDocument(document: Value, type: Type): Value {
  if (document.isNull) return nullValue(type);
  if (type.kind === "dynamic") return unwrapped(document);
  const inner = (item: Value, wanted: Type | undefined, key: string | number): Value => {
    try {
      if (!wanted) throw new ValueError("type", "the type has no such element");
      return fromDocument(item, wanted);
    } catch (error) {
      throw within(error, key);
    }
  };
  const keyed = document.data instanceof Map;
  if (type.kind === "object" && keyed) {
    return objectValue(
      [...type.attributes].map(([name, wanted]) => [name, inner(member(document, name), wanted, name)]),
    );
  }
  if (!(isCollectionType(type) || type.kind === "tuple") || children(document).length === 0)
    return convert(document, type);
  const members = children(document).map(([step, item]): [string, Value] => {
    const key = stepKey(step);
    return [key as string, inner(item, type.kind === "tuple" ? type.elements[key as number] : type.element, key)];
  });
  return convert(keyed ? objectValue(members) : tupleValue(members.map(([, item]) => item)), type);
}

/** A block's value with the present schema's fields, inside dynamic lists of blocks too, which keep their stored type. */
export function withPresentFields(value: Value, block: Block): Value {
  if (value.isNull) return value;
  const attributes = [...block.attributes].map(([name, { type }]): [string, Value] => [
    name,
    convert(member(value, name), type),
  ]);
  const blocks = [...block.blocks].map(([name, nested]): [string, Value] => {
    const item = member(value, name);
    if (item.isNull) return [name, absentBlocks(nested)];
    const present = (each: Value): Value => withPresentFields(each, nested.block);
    return [name, isSingle(nested) ? present(item) : mapChildren(item, present)];
  });
  return objectValue([...attributes, ...blocks]);
}
