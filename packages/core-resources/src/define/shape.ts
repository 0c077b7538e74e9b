// Builders, checked once and given Terraform's names and types.
import { type Builder, type Type, ValueError } from "@iac-interop/core-values";
import {
  collectionType,
  dynamicType,
  hasDynamicType,
  isCollectionType,
  objectType,
  plainType,
  tupleType,
  variantFields,
  type Fields,
  type Path,
} from "@iac-interop/core-values/internal";
import { terraformName } from "./names.ts";

export interface Shape {
  readonly builder: Builder;
  /** The type of its values, under Terraform's names. Blocks that hold a dynamic attribute make this dynamic. */
  readonly type: Type;
  /** Terraform writes it as a nested block, and not with `=`. */
  readonly block: boolean;
  /** An object's fields. For variants, those of them all. */
  readonly fields?: readonly Field[];
  /** A collection's element, or a tuple's elements. */
  readonly members?: readonly Shape[];
  /** `by` is the sibling that chooses among them. */
  readonly variants?: { readonly by: string; readonly cases: ReadonlyMap<string, readonly Field[]> };
  /** No object with named fields is in it, so its values are the same under either tool's names. */
  readonly unnamed: boolean;
}

export interface Field extends Shape {
  /** Its name in TypeScript. */
  readonly name: string;
  /** Its name in Terraform. */
  readonly terraform: string;
}

export const typeOfFields = (fields: readonly Field[]): Type =>
  objectType(fields.map(({ terraform, type }) => [terraform, type]));

/** The shape of the element at a position or key. */
export const memberShape = ({ builder, members }: Shape, key: string | number): Shape =>
  members![builder.kind === "tuple" ? (key as number) : 0]!;

const holdsDynamic = ({ type }: Shape): boolean => hasDynamicType(type);

/** Only a block, or the top of a configuration, can hold blocks. Elsewhere they are objects and lists. */
export function shapeOf(builder: Builder, path: Path, inBlock = false): Shape {
  const layout = (builder as Builder | undefined)?.layout;
  if (!layout) throw new ValueError("type", "a builder such as t.string() is needed", path);
  if (layout.form === "attribute") return attributeShape(builder, path);

  const block = inBlock && layout.form !== "object";
  const fields = fieldsOf(layout.form === "variants" ? variantFields(layout.variants) : layout.fields, path, block);
  const object = { builder, type: typeOfFields(fields), block, fields, unnamed: false };
  if (layout.form === "variants") {
    const cases = Object.entries(layout.variants).map(([name, each]) => [name, fieldsOf(each, path, block)] as const);
    return { ...object, variants: { by: layout.by, cases: new Map(cases) } };
  }
  if (layout.form !== "blocks") return object;
  const element = { ...object, builder: elementOfBlocks(builder) };
  const kind = builder.kind === "set" ? "set" : "list";
  refuseDynamicInSet(builder, element, path);
  const type = block && holdsDynamic(object) ? dynamicType : collectionType(kind, object.type);
  return { builder, type, block, members: [element], unnamed: false };
}

function elementOfBlocks(builder: Builder): Builder {
  const { element } = builder as Builder & { element: Type };
  return {
    ...builder,
    ...element,
    marksSecret: false,
    presence: "required",
    defaultValue: undefined,
    rules: {},
  } as Builder;
}

function refuseDynamicInSet({ kind }: Builder, element: Shape, path: Path): void {
  if (kind !== "set" || !holdsDynamic(element)) return;
  const reason = "Terraform does not allow a dynamic value in a set; use t.blocks, or make the whole field dynamic";
  throw new ValueError("type", reason, [...path, ...dynamicPath(element)]);
}

function attributeShape(builder: Builder, path: Path): Shape {
  const inner = builder.kind === "tuple" ? builder.elements : isCollectionType(builder) ? [builder.element] : undefined;
  if (!inner) return { builder, type: plainType(builder), block: false, unnamed: true };
  const members = inner.map((each) => shapeOf(each as Builder, path));
  if (members.some(({ variants }) => variants)) {
    throw new ValueError("type", "t.variants needs a sibling, so it must be a field of an object or a block", path);
  }
  const renamed = builder.kind === "tuple" ? members.flatMap(renamedFields)[0] : undefined;
  if (renamed) {
    const reason = `fields inside a tuple have one name in every tool, so call this ${renamed.terraform}`;
    throw new ValueError("syntax", reason, [...path, renamed.name]);
  }
  refuseDynamicInSet(builder, members[0]!, path);
  const types = members.map(({ type }) => type);
  const type = isCollectionType(builder) ? collectionType(builder.kind, types[0]!) : tupleType(types);
  return { builder, type, block: false, members, unnamed: members.every(({ unnamed }) => unnamed) };
}

function renamedFields({ fields = [], members = [] }: Shape): Field[] {
  return [
    ...fields.filter(({ name, terraform }) => name !== terraform),
    ...[...fields, ...members].flatMap(renamedFields),
  ];
}

function dynamicPath({ fields, members }: Shape): string[] {
  const field = fields?.find(holdsDynamic);
  const member = members?.find(holdsDynamic);
  return field ? [field.name, ...dynamicPath(field)] : member ? dynamicPath(member) : [];
}

export function fieldsOf(builders: Fields, path: Path, inBlock: boolean, reserved: readonly string[] = []): Field[] {
  const fields: Field[] = [];
  for (const [name, builder] of Object.entries(builders)) {
    const here = [...path, name];
    const terraform = terraformName(name, here);
    const field = { ...shapeOf(builder, here, inBlock), name, terraform };
    if (reserved.includes(terraform) || (field.block && terraform === "dynamic")) {
      throw new ValueError("syntax", "this name is reserved by Terraform or Pulumi; choose another", here);
    }
    const twin = fields.find((other) => other.terraform === terraform);
    if (twin) throw new ValueError("syntax", `this and ${twin.name} would both be ${terraform} in Terraform`, here);
    const by = field.variants?.by;
    if (by !== undefined && builders[by]?.kind !== "string") {
      throw new ValueError("missing", `these variants need a sibling string named ${by}`, here);
    }
    const stranger = Object.values(builder.rules.relations ?? {})
      .flat()
      .find((sibling) => sibling === name || !Object.hasOwn(builders, sibling));
    if (stranger !== undefined) throw new ValueError("missing", `there is no sibling named ${stranger}`, here);
    fields.push(field);
  }
  return fields;
}

/** A path under TypeScript's names, as Terraform has it. Keys of maps and of dynamic values stay. */
export function terraformPath(path: Path, { fields, members, builder }: Partial<Shape>): Path {
  const [step, ...rest] = path;
  if (step === undefined) return [];
  const key = typeof step === "object" ? step.key : step;
  const field = fields?.find(({ name }) => name === key);
  if (field) return [field.terraform, ...terraformPath(rest, field)];
  const member = members?.[builder?.kind === "tuple" ? (key as number) : 0];
  return member ? [typeof key === "string" ? { key } : key, ...terraformPath(rest, member)] : path;
}
