import { convert, unknown, type Type, type Value } from "@iac-interop/core-values";
import {
  absentBlocks,
  asElements,
  asString,
  collectionType,
  listType,
  listValue,
  mapValue,
  markSecret,
  nestedBlockType,
  nullValue,
  objectType,
  objectValue,
  setValue,
  stringType,
  tupleValue,
  type Attribute,
  type Block,
  type NestedBlock as BlockSchema,
} from "@iac-interop/core-values/internal";
import { at } from "../config/block-reader.ts";
import type { ConfigBody, DynamicBlock, NestedBlock } from "../config/model.ts";
import { iterate } from "../eval/access.ts";
import { evaluate, type Scope } from "../eval/evaluate.ts";
import { HclError } from "../syntax/error.ts";

type Written = NestedBlock | DynamicBlock;

export function withVariable(scope: Scope, name: string, value: Value): Scope {
  return { ...scope, variables: { ...scope.variables, [name]: value } };
}

/** The value of a body under its schema. What is not written is null, or an empty collection of blocks. */
export function decodeBody(items: ConfigBody["items"], schema: Block, scope: Scope): Value {
  const values = new Map<string, Value>();
  const written = new Map<string, Written[]>();
  for (const item of items) {
    if (item.kind !== "attribute") {
      written.set(item.type, [...(written.get(item.type) ?? []), item]);
      continue;
    }
    const attribute = schema.attributes.get(item.name);
    if (!attribute) throw new HclError(`the provider's schema has no argument "${item.name}" here`, item.range);
    const value = evaluate(item.value, scope);
    values.set(
      item.name,
      at(item.value.range, `the value of "${item.name}" does not fit`, () => convert(value, constraint(attribute))),
    );
  }
  for (const [name, blocks] of written) {
    const { range } = blocks[0]!;
    const nested = schema.blocks.get(name) ?? attributeAsBlocks(schema.attributes.get(name));
    if (!nested) throw new HclError(`the provider's schema has no block "${name}" here`, range);
    const value = at(range, `the "${name}" blocks do not fit`, () => decodeBlocks(blocks, nested, scope));
    if (value) values.set(name, value);
  }
  for (const [name, { type }] of schema.attributes) if (!values.has(name)) values.set(name, nullValue(type));
  for (const [name, nested] of schema.blocks) if (!values.has(name)) values.set(name, absentBlocks(nested));
  return objectValue(values);
}

/** Inside a nested attribute, what is not required may be left out. */
function constraint({ type, nested }: Attribute): Type {
  if (!nested) return type;
  const attributes = [...nested.block.attributes];
  const object = objectType(
    attributes.map(([name, attribute]) => [name, constraint(attribute)]),
    attributes.filter(([, attribute]) => !attribute.required).map(([name]) => name),
  );
  return nested.nesting === "single" || nested.nesting === "group" ? object : collectionType(nested.nesting, object);
}

/** Older providers declare a list or set of objects, such as `ingress`, that users write as blocks. */
function attributeAsBlocks(attribute: Attribute | undefined): BlockSchema | undefined {
  const type = attribute?.type;
  if ((type?.kind !== "list" && type?.kind !== "set") || type.element.kind !== "object") return undefined;
  const attributes = new Map(Array.from(type.element.attributes, ([name, member]) => [name, { type: member }]));
  return { nesting: type.kind, block: { attributes, blocks: new Map() } };
}

/** Undefined when the dynamic blocks make none. */
function decodeBlocks(blocks: readonly Written[], schema: BlockSchema, scope: Scope): Value | undefined {
  const type = nestedBlockType(schema);
  const made: [label: string, value: Value][] = [];
  for (const block of blocks) {
    if (block.kind === "block") {
      made.push([block.labels[0] ?? "", decodeBody(block.body.items, schema.block, scope)]);
      continue;
    }
    const collection = evaluate(block.forEach, scope);
    const { secret } = collection;
    const entries = iterate(collection);
    if (!entries) return markSecret(unknown(type), secret);
    for (const [key, value] of entries) {
      const inner = withVariable(
        scope,
        block.iterator,
        markSecret(objectValue(Object.entries({ key, value })), secret),
      );
      const [label] = block.labels ? asElements(convert(evaluate(block.labels, inner), listType(stringType))) : [];
      made.push([label ? asString(label) : "", markSecret(decodeBody(block.body.items, schema.block, inner), secret)]);
    }
  }
  const values = made.map(([, value]) => value);
  if (values.length === 0) return undefined;
  switch (schema.nesting) {
    case "list":
      return type.kind === "dynamic" ? tupleValue(values) : listValue(values);
    case "set":
      return setValue(values);
    case "map":
      return type.kind === "dynamic" ? objectValue(made) : mapValue(made);
    default:
      if (values.length > 1)
        throw new HclError(`only one "${blocks[0]!.type}" block is allowed here`, blocks[0]!.range);
      return values[0];
  }
}
