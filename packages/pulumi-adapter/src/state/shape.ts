import type { Type, Value } from "@iac-interop/core-values";
import {
  boolType,
  children,
  collectionType,
  dynamicType,
  hasDynamicType,
  isCollectionType,
  type Nesting,
  numberType,
  objectType,
  stringType,
  tupleType,
} from "@iac-interop/core-values/internal";
import { type AssetRule, type FieldMapping, type Mapping, mappingOf } from "./mapping.ts";
import { camelCase } from "./tokens.ts";

/** A type in Terraform's JSON notation, in which an object's attributes can also say how Pulumi names them. */
export type TypeShape =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", TypeShape]
  | readonly ["tuple", readonly TypeShape[]]
  | readonly ["object", Shape];

/** A mapping as JSON, by Terraform's names. State and generated classes hold one, since neither has the schema. */
export interface Shape {
  readonly [terraform: string]: TypeShape | FieldShape;
}

interface FieldShape {
  /** Absent where it is the camelCase of Terraform's. */
  readonly name?: string;
  readonly block?: Nesting;
  readonly flattened?: true;
  readonly asset?: AssetRule;
  readonly text?: true;
  readonly type: TypeShape;
}

const primitives = { string: stringType, number: numberType, bool: boolType, dynamic: dynamicType };

const expand = (shape: TypeShape | FieldShape): FieldShape =>
  typeof shape === "object" && "type" in shape ? shape : { type: shape };

export function typeOfShape(shape: TypeShape): Type {
  if (typeof shape === "string") return primitives[shape];
  if (shape[0] === "tuple") return tupleType(shape[1].map(typeOfShape));
  if (shape[0] !== "object") return collectionType(shape[0], typeOfShape(shape[1]));
  return objectType(Object.entries(shape[1]).map(([name, field]) => [name, typeOfShape(expand(field).type)]));
}

function nestedMapping(shape: TypeShape): Mapping | undefined {
  if (typeof shape === "string" || shape[0] === "tuple") return undefined;
  return shape[0] === "object" ? mappingOfShape(shape[1]) : nestedMapping(shape[1]);
}

export function mappingOfShape(shape: Shape): Mapping {
  return mappingOf(
    Object.entries(shape).map(([terraform, field]): FieldMapping => {
      const { name = camelCase(terraform), block, flattened = false, type, ...notes } = expand(field);
      return { terraform, name, flattened, block, type: typeOfShape(type), nested: nestedMapping(type), ...notes };
    }),
  );
}

export function shapeOfType(type: Type, mapping?: Mapping, values?: readonly Value[]): TypeShape {
  if (isCollectionType(type)) {
    const elements = values?.flatMap((value) => children(value).map(([, element]) => element));
    return [type.kind, shapeOfType(type.element, mapping, elements)];
  }
  if (type.kind === "tuple") return ["tuple", type.elements.map((element) => shapeOfType(element))];
  if (type.kind !== "object") return type.kind;
  if (mapping) return ["object", shapeOf(mapping, values)];
  return ["object", Object.fromEntries([...type.attributes].map(([name, member]) => [name, shapeOfType(member)]))];
}

/** Given objects, it leaves out the fields that are null in all of them: some schemas run to a megabyte. */
export function shapeOf(mapping: Mapping, objects?: readonly Value[]): Shape {
  const entries: [string, Shape[string]][] = [];
  for (const { terraform, name, block, flattened, type, nested, asset, text } of mapping.fields.values()) {
    const values = objects?.flatMap(({ data }) => (data instanceof Map ? (data.get(terraform) as Value) : []));
    const dynamic = hasDynamicType(type);
    if (!dynamic && values?.every((value) => value.isNull)) continue;
    const shape = shapeOfType(type, nested, dynamic ? undefined : values);
    const notes = {
      ...(name !== camelCase(terraform) && { name }),
      ...(block && { block }),
      ...(flattened && { flattened }),
      ...(asset && { asset }),
      ...(text && { text }),
    };
    entries.push([terraform, Object.keys(notes).length ? { ...notes, type: shape } : shape]);
  }
  return Object.fromEntries(entries);
}
