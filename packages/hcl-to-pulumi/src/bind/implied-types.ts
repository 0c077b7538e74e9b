// A root variable with no type can often have only one in effect, because every use converts it to the same.
import type { Type } from "@iac-interop/core-values";
import { type Block, isCollectionType, stringType, typeEquals } from "@iac-interop/core-values/internal";
import { asReference, children, type Expression, type TemplatePart } from "@iac-interop/hcl";
import { type ConfigBody, inConditions, type Module, referencesIn, type Variable } from "@iac-interop/hcl/internal";
import type { CompileOptions } from "../program.ts";
import { schemaOfBlock } from "./declaration/installed.ts";
import { declarationOf, declarationsOf, referencesOf } from "./declaration/references.ts";

/** Whatever a stack gives for such a variable converts to one of these, or else to nothing that the source could use. */
const isMadeOfStrings = (type: Type): boolean =>
  type.kind === "string" || (isCollectionType(type) && type.element.kind === "string");

/** The type that a node's child at some position is converted to, if the node's value is converted to `type`. */
function typeOfChild(node: Expression | TemplatePart, position: number, type: Type | undefined): Type | undefined {
  if (node.kind === "template") return node.passthrough ? type : stringType;
  if (node.kind === "parentheses" || node.kind === "interpolation") return type;
  if (!type || !isMadeOfStrings(type)) return undefined;
  if (node.kind === "tuple") return type.kind === "list" || type.kind === "set" ? stringType : undefined;
  if (node.kind === "object") return type.kind === "map" ? stringType : undefined;
  const name = node.kind === "call" && !node.expandFinal ? node.name : undefined;
  if (type.kind === "map") return name === "merge" ? type : undefined;
  return type.kind === "string" && (name === "coalesce" || (node.kind === "conditional" && position > 0))
    ? type
    : undefined;
}

/** By its range, each reference whose value is at once converted, with the type. */
function conversionsIn(module: Module, providers: CompileOptions["providers"]): Map<object, Type> {
  const found = new Map<object, Type>();
  function visit(node: Expression | TemplatePart, type?: Type): void {
    if (node.kind !== "attribute" || asReference(node)?.steps.length !== 1)
      children(node).forEach((child, i) => visit(child, typeOfChild(node, i, type)));
    else if (type) found.set(node.range, type);
  }
  function visitBody({ items }: ConfigBody, block: Block | undefined): void {
    for (const item of items) {
      if (item.kind === "attribute") visit(item.value, block?.attributes.get(item.name)?.type);
      else visitBody(item.body, block?.blocks.get(item.type)?.block);
    }
  }

  for (const { value } of [...module.locals.values(), ...module.outputs.values()]) visit(value);
  for (const block of [...module.providers.values(), ...module.resources.values()])
    visitBody(block.body, schemaOfBlock(providers, module, block));
  for (const call of module.calls.values())
    for (const { name, value } of call.arguments) visit(value, call.module.variables.get(name)?.type);
  return found;
}

/** The variables that declare no type and are only ever used as one, each with that type. */
export function impliedTypes(root: Module, providers: CompileOptions["providers"]): Map<Variable, Type> {
  const conversions = conversionsIn(root, providers);
  const references = [
    ...declarationsOf(root).flatMap(referencesOf),
    ...[...root.variables.values()].flatMap(({ validations }) => inConditions(validations)),
    ...root.imports.flatMap(({ to, id, identity, forEach }) => referencesIn(to, id, identity, forEach)),
  ];
  const uses = new Map<Variable, (Type | undefined)[]>();
  for (const reference of references) {
    const variable = declarationOf(root, reference);
    if (variable?.kind === "variable" && !variable.typeExpression && variable.type.kind === "dynamic")
      uses.set(variable, [...(uses.get(variable) ?? []), conversions.get(reference.range)]);
  }
  return new Map(
    [...uses].flatMap(([variable, [type, ...others]]) =>
      type && isMadeOfStrings(type) && others.every((other) => other && typeEquals(other, type))
        ? [[variable, type]]
        : [],
    ),
  );
}
