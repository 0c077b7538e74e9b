import { convert, type Type, unknown, type Value, ValueError } from "@iac-interop/core-values";
import {
  asEntries,
  children,
  describeType,
  dynamicType,
  hasDynamicType,
  isCollectionType,
  listValue,
  mapValue,
  markSecret,
  nullValue,
  objectValue,
  setValue,
  stepKey,
  tupleValue,
  unmark,
  atStep,
} from "@iac-interop/core-values/internal";
import type { FieldMapping, Mapping } from "../state/mapping.ts";

/** Terraform keeps a list or map of blocks as a tuple or object when a dynamic attribute is inside. */
export function isDynamicBlocks({ block, type }: FieldMapping): boolean {
  return (block === "list" || block === "map") && hasDynamicType(type);
}

/** Does some work inside a secret. Its keys are secret too, so an error does not name them. */
export function insideSecret<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ValueError ? new ValueError(error.code, error.reason) : error;
  }
}

/** Works on a value without its mark, and puts the mark back. */
export function keepingMark(value: Value, work: (plain: Value) => Value): Value {
  return value.secret ? markSecret(insideSecret(() => work(unmark(value)))) : work(value);
}

/**
 * An object under Pulumi's names, as Terraform has it: renamed, unflattened, converted, and with null for what is
 * absent. Terraform's own names and lists of one block are accepted too, so a value can pass from one to the other.
 * A key that the mapping lacks is an error, unless `extras` is "drop".
 */
export function toTerraformForm(value: Value, mapping: Mapping, extras: "refuse" | "drop" = "refuse"): Value {
  return conformAll(value, mapping.type, mapping, extras);
}

type Extras = "refuse" | "drop";

function conformAll(value: Value, type: Type, mapping: Mapping, extras: Extras, open = false): Value {
  return keepingMark(value, (plain) => {
    if (plain.isNull) return nullValue(open ? dynamicType : type);
    if (!plain.known) return unknown(open ? dynamicType : type);
    const keyed = type.kind === "object" || type.kind === "map";
    if (!(keyed ? plain.data instanceof Map : Array.isArray(plain.data))) {
      throw new ValueError("type", `${describeType(type)} is needed, not ${describeType(plain.type)}`);
    }
    if (!isCollectionType(type)) return conformObject(plain, mapping, extras);
    const members = children(plain).map(
      ([step, item]) =>
        [stepKey(step) as string, atStep(step, () => conformAll(item, type.element, mapping, extras))] as const,
    );
    const elements = members.map(([, item]) => item);
    if (hasDynamicType(type)) {
      const loose = keyed ? objectValue(members) : tupleValue(elements);
      return open ? loose : convert(loose, type);
    }
    if (keyed) return mapValue(members, type.element);
    return (type.kind === "set" ? setValue : listValue)(elements, type.element);
  });
}

function conformObject(value: Value, mapping: Mapping, extras: Extras): Value {
  const given = new Map<FieldMapping, Value>();
  for (const [key, item] of asEntries(value)) {
    const field = mapping.names.get(key) ?? mapping.fields.get(key);
    if (field && given.has(field)) throw new ValueError("type", `${field.name} is given under two names`, [key]);
    if (field) given.set(field, item);
    else if (extras === "refuse" && !item.isNull) throw new ValueError("type", "there is no such property", [key]);
  }
  return objectValue(
    Array.from(mapping.fields.values(), (field) => [
      field.terraform,
      atStep(field.name, () => conformField(given.get(field) ?? nullValue(), field, extras)),
    ]),
  );
}

export function conformField(value: Value, field: FieldMapping, extras: Extras = "refuse"): Value {
  const whole = field.flattened || field.block ? keepingMark(value, (plain) => asBlocks(plain, field)) : value;
  if (!field.nested) return convert(whole, field.type);
  // As in Terraform, an object given for an attribute may have more attributes than its type.
  return conformAll(whole, field.type, field.nested, field.block ? extras : "drop", isDynamicBlocks(field));
}

/** Null means that there is no block, and a flattened block is a list of one. */
function asBlocks(value: Value, { flattened, block }: FieldMapping): Value {
  if (!value.known || block === "single" || (isCollectionType(value.type) && value.isNull)) return value;
  if (value.isNull) return block === "map" || block === "group" ? objectValue([]) : tupleValue([]);
  return flattened && !Array.isArray(value.data) ? tupleValue([value]) : value;
}
