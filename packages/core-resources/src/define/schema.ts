// Fields as a Terraform schema.
import type { Type } from "@iac-interop/core-values";
import {
  collectionType,
  isCollectionType,
  nestedAttributeType,
  objectType,
  tupleType,
  type Attribute,
  type Block,
  type NestedBlock,
} from "@iac-interop/core-values/internal";
import type { Field, Shape } from "./shape.ts";

/** In a variant nothing is required or defaulted, as far as Terraform can tell: that depends on the sibling. */
export type Role = "input" | "variant" | "output" | "writeOnly";

export const holdsSecret = (shape: Shape): boolean =>
  shape.builder.marksSecret === true || (shape.fields ?? shape.members ?? []).some(holdsSecret);

/** The object whose fields can have flags of their own: the shape itself, or its element. */
export function nestedObject(shape: Shape): Shape | undefined {
  if (shape.fields) return shape;
  return isCollectionType(shape.builder) && shape.members![0]!.fields ? shape.members![0] : undefined;
}

/** The type, with the attributes that a configuration may leave out. */
function constraint({ builder, type, fields, members }: Shape, relaxed: boolean): Type {
  if (fields) {
    const optional = fields.filter((field) => relaxed || field.variants || field.builder.presence !== "required");
    return objectType(
      fields.map((field) => [field.terraform, constraint(field, relaxed || !!field.variants)]),
      optional.map(({ terraform }) => terraform),
    );
  }
  const types = members?.map((member) => constraint(member, relaxed));
  return !types ? type : isCollectionType(builder) ? collectionType(builder.kind, types[0]!) : tupleType(types);
}

function nestedOf(field: Field, object: Shape, role: Role, secret: boolean): NestedBlock {
  const { builder } = field;
  const inner = field.variants && role === "input" ? "variant" : role;
  return {
    nesting: isCollectionType(builder) ? builder.kind : "single",
    block: blockOf(object.fields!, () => inner, secret || object.builder.marksSecret === true),
  };
}

function flags({ builder: { presence, rules }, variants }: Field, role: Role): Partial<Attribute> {
  if (role === "output") return { computed: true };
  const required = presence === "required" && role !== "variant" && !variants;
  return {
    ...(required ? { required } : { optional: true }),
    ...(role === "input" && (presence === "defaulted" || rules.computed) && { computed: true }),
    ...(rules.deprecated !== undefined && { deprecated: true }),
    ...(role === "writeOnly" && { writeOnly: true }),
  };
}

function attributeOf(field: Field, role: Role, secret: boolean): Attribute {
  const { description } = field.builder;
  const object = nestedObject(field);
  // Terraform can lose the flags inside a computed collection, so there a secret hides the whole attribute.
  const flagged = object && role !== "writeOnly" && (role !== "output" || object === field);
  const nested = flagged && object.fields!.length > 0 ? nestedOf(field, object, role, false) : undefined;
  const type = role === "output" ? field.type : constraint(field, role === "variant" || !!field.variants);
  const sensitive = secret || (nested ? field.builder.marksSecret : holdsSecret(field));
  return {
    ...(nested ? { type: nestedAttributeType(nested), nested } : { type }),
    ...flags(field, role),
    ...(sensitive && { sensitive }),
    ...(description && { description }),
  };
}

/** A block has no flag for secrecy, so `secret` goes to each attribute in it. */
export function blockOf(fields: readonly Field[], roleOf: (field: Field) => Role, secret = false): Block {
  const attributes = new Map<string, Attribute>();
  const blocks = new Map<string, NestedBlock>();
  for (const field of fields) {
    const role = field.builder.rules.writeOnly ? "writeOnly" : roleOf(field);
    if (!field.block) attributes.set(field.terraform, attributeOf(field, role, secret));
    else {
      const { description, marksSecret = false } = field.builder;
      const { nesting, block } = nestedOf(field, nestedObject(field)!, role, secret || marksSecret);
      blocks.set(field.terraform, {
        nesting,
        block: { ...block, ...(description && { description }) },
        ...(nesting === "single" && flags(field, role).required && { minItems: 1, maxItems: 1 }),
      });
    }
  }
  return { attributes, blocks };
}
