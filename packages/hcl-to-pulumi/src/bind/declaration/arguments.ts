import type { Type } from "@iac-interop/core-values";
import { type Attribute, type Block, hasDynamicType, isCollectionType } from "@iac-interop/core-values/internal";
import type { Expression } from "@iac-interop/hcl";
import type { ConfigBody, DynamicBlock, NestedBlock } from "@iac-interop/hcl/internal";
import type { FieldMapping } from "@iac-interop/pulumi-adapter/internal/state";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import * as js from "../../tree/build.ts";
import type { Item, Property } from "../../tree/nodes.ts";
import { cast, type Code } from "../code.ts";
import { passAs } from "../expression/conversion.ts";
import { withExactType } from "../expression/exact.ts";
import { compileData } from "../expression/expression.ts";
import { compileAs, compileTuple } from "../expression/literal.ts";
import { directly, WAY_ROUND } from "../providers/direct.ts";
import { refuse, type Scope } from "../scope.ts";
import { ANY, isDynamic, members, type Shape } from "../shape/shape.ts";
import { argumentsCode, compileBlocks } from "./blocks.ts";
import { isHosted } from "./installed.ts";

// The body of a resource, data source or provider, as the object of arguments that its generated class takes.

export type IsSecret = (name: string, attribute: Attribute) => boolean;
const bySchema: IsSecret = (_, { sensitive, writeOnly }) => Boolean(sensitive || writeOnly);

export function compileArguments(
  scope: Scope,
  body: ConfigBody,
  block: Block | undefined,
  mapping: Mapping,
  isSecret = bySchema,
): Code {
  const parts: Code[] = [];
  const written = new Set<string>();
  const lines: (Property | Item)[] = [];
  for (const item of body.items) {
    const name = item.kind === "attribute" ? item.name : item.type;
    if (written.has(name)) continue;
    written.add(name);
    const field = mapping.fields.get(name);
    const attribute = block?.attributes.get(name);
    const inner = { ...scope, label: `${scope.label}_${name}`, secret: attribute && isSecret(name, attribute) };
    let code: Code;
    if (!field || (item.kind !== "attribute" && !field.nested))
      code = refuse(
        scope,
        item.range,
        "unknown-argument",
        `The provider's schema has no ${item.kind === "attribute" ? "argument" : "block"} named ${name} here.`,
      );
    else if (field.absent)
      code = refuse(scope, item.range, "not-in-package", `The Pulumi package has nothing for ${name} here.`, WAY_ROUND);
    else if (item.kind === "attribute") {
      code = compileAttribute(inner, item.value, field, attribute?.required === true);
      const given = scope.direct && directly(code, field);
      if (scope.direct && !given) scope.direct.fits = false;
      code = given ?? code;
    } else code = compileNested(inner, body, block, field, isSecret);
    parts.push(code);
    if (item.kind === "attribute" && scope.unit.mayBeSecret.has(item.value)) scope.unit.mayBeSecret.add(name);
    // Terraform lets a read-only attribute be given null. The class has no such argument, and a spread is not checked for one.
    const isReadOnly = attribute && !attribute.required && !attribute.optional;
    const [key, { comments }] = [field?.name ?? name, item];
    const unchecked = js.spread(js.as(js.object([js.property(key, code)]), js.namedType("object")));
    lines.push(isReadOnly ? js.item(unchecked, { comments }) : js.property(key, code, { comments }));
  }
  return argumentsCode({ ...js.object(lines, true), closingComments: body.closingComments }, parts);
}

/** All of a body's blocks of one type. */
export function compileNested(
  scope: Scope,
  { items }: ConfigBody,
  block: Block | undefined,
  field: FieldMapping,
  isSecret = bySchema,
): Code {
  const blocks = items.filter(
    (item): item is NestedBlock | DynamicBlock => item.kind !== "attribute" && item.type === field.terraform,
  );
  const isList = isCollectionType(field.type) && !field.flattened;
  if (scope.direct && (blocks.some(({ kind }) => kind === "dynamic") || (blocks.length > 1 && !isList)))
    scope.direct.fits = false;
  return compileBlocks(scope, blocks, field, (content, within) =>
    compileArguments(within, content, block?.blocks.get(field.terraform)?.block, field.nested!, isSecret),
  );
}

function compileAttribute(scope: Scope, expression: Expression, field: FieldMapping, isRequired: boolean): Code {
  const { type, nested } = field;
  if (nested) return compileObjects(scope, expression, type, nested);
  if (hasDynamicType(type)) return withExactType(scope, compileAs(scope, expression, type));
  // Our host refuses a required argument that is undefined, so a path to one needs no check of its own.
  const isChecked = isRequired && scope.declaration.kind === "resource" && isHosted(scope, scope.declaration);
  return compileAs(scope, expression, type, (given, wanted) => {
    const mayBeUndefined = isChecked && wanted === type;
    const code = mayBeUndefined && given.unchecked ? { node: given.unchecked, shape: given.shape } : given;
    // The class converts as Terraform does, so only TypeScript's doubts need a conversion written out.
    const isTaken = code.isTypedAny || (code.literal === undefined && takes(wanted, code.shape));
    const passed = isTaken ? code : passAs(code, wanted);
    return mayBeUndefined && passed.optional ? { node: passed.optional, shape: passed.shape } : passed;
  });
}

/** Whether TypeScript lets a generated class be given a value for an argument of this type. */
function takes(type: Type, shape: Shape): boolean {
  if (shape.kind === "any") return !shape.opaque;
  if (!isCollectionType(type)) return type.kind === "number" && shape.kind === "string" && !shape.literal;
  return (
    shape.kind === (type.kind === "map" ? "record" : "array") &&
    members(shape).every((member) => member.kind === type.element.kind || takes(type.element, member))
  );
}

/** An attribute that holds objects. Those that are written out get Pulumi's names, and the class takes Terraform's too. */
function compileObjects(scope: Scope, expression: Expression, type: Type, mapping: Mapping): Code {
  if (expression.kind === "tuple" && (type.kind === "list" || type.kind === "set")) {
    return compileTuple(scope, expression, (inner, item) => compileObjects(inner, item, type.element, mapping));
  }
  if (
    expression.kind === "object" &&
    type.kind === "object" &&
    expression.items.every(({ key }) => key.kind === "string" && mapping.fields.has(key.value))
  ) {
    const items = expression.items.map(({ key, value, comments }) => ({
      kind: "attribute" as const,
      name: (key as { value: string }).value,
      value,
      comments,
      range: key.range,
    }));
    return compileArguments(scope, { ...expression, items }, undefined, mapping);
  }
  const code = compileData(scope, expression);
  return isDynamic(code.shape) || code.isTypedAny || code.shape.kind === "never"
    ? code
    : { ...cast(code, ANY), shape: code.shape };
}
