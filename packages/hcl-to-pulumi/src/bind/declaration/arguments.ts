import type { Type } from "@iac-interop/core-values";
import { type Attribute, type Block, hasDynamicType, isCollectionType } from "@iac-interop/core-values/internal";
import { bodyReferences, type Expression } from "@iac-interop/hcl";
import type { ConfigBody, DynamicBlock, NestedBlock } from "@iac-interop/hcl/internal";
import type { FieldMapping } from "@iac-interop/pulumi-adapter/internal/state";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import * as js from "../../tree/build.ts";
import { camel } from "../../tree/names.ts";
import type { Expr, Item, Property, Sym } from "../../tree/nodes.ts";
import { isPath, same } from "../../tree/visit.ts";
import { cast, type Code } from "../code.ts";
import { numberCode } from "../constants.ts";
import { index } from "../expression/access.ts";
import { compileCondition } from "../expression/conditional.ts";
import { need, passAs, stringCode } from "../expression/conversion.ts";
import { withExactType } from "../expression/exact.ts";
import { compile, compileData } from "../expression/expression.ts";
import { lift, shallowCall } from "../expression/late.ts";
import { compileAs, compileTuple } from "../expression/literal.ts";
import { iterate } from "../expression/loop.ts";
import { assuming } from "../expression/narrowing.ts";
import { directly, WAY_ROUND } from "../providers/direct.ts";
import { bind, refuse, type Scope } from "../scope.ts";
import { ANY, holdsOutputs, isSolid, members, NEVER, recordOf, type Shape, timed } from "../shape/shape.ts";
import { unwrapped } from "./expansion.ts";
import { pairOf } from "./pair.ts";

// The body of a resource, data source or provider, as the object of arguments that its generated class takes.

/** Nothing reads an object of arguments, so its shape says only whether there are Outputs in it. */
function argumentsCode(node: Expr, parts: readonly Code[]): Code {
  return {
    node,
    shape: recordOf("object", parts.some((part) => holdsOutputs(part.shape)) ? timed(NEVER, "maybe") : NEVER),
  };
}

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
      code = compileAttribute(inner, item.value, field.type, field.nested);
      const given = scope.direct && directly(code, field);
      if (scope.direct && !given) scope.direct.fits = false;
      code = given ?? code;
    } else code = compileNested(inner, body, block, field, isSecret);
    parts.push(code);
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

function compileAttribute(scope: Scope, expression: Expression, type: Type, mapping: Mapping | undefined): Code {
  if (mapping) return compileObjects(scope, expression, type, mapping);
  if (hasDynamicType(type)) return withExactType(scope, compileAs(scope, expression, type));
  // The class converts as Terraform does, so only TypeScript's doubts need a conversion written out.
  return compileAs(scope, expression, type, (code, wanted) =>
    alike(code.shape, wanted) ? code : passAs(code, wanted),
  );
}

function alike(shape: Shape, type: Type): boolean {
  if (shape.kind === "any") return !shape.opaque;
  return (
    isCollectionType(type) &&
    shape.kind === (type.kind === "map" ? "record" : "array") &&
    members(shape).every((member) => member.kind === type.element.kind || alike(member, type.element))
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
  return (code.shape.kind === "any" && !code.shape.opaque) || code.shape.kind === "never"
    ? code
    : { ...cast(code, ANY), shape: code.shape };
}

type Content = (body: ConfigBody, scope: Scope) => Code;

function compileBlocks(
  scope: Scope,
  blocks: readonly (NestedBlock | DynamicBlock)[],
  field: FieldMapping,
  content: Content,
): Code {
  const [first] = blocks;
  if (field.type.kind === "map") return labelledBlocks(scope, blocks, content);
  const single = field.flattened || !isCollectionType(field.type);
  if (single && blocks.length === 1) {
    const only =
      first!.kind === "block"
        ? content(first!.body, scope)
        : optionalBlock(scope, first!, content, (node) => node, js.literal(null));
    if (only) return only;
  }
  const parts = blocks.map((block) =>
    block.kind === "block" ? content(block.body, scope) : dynamicBlocks(scope, block, content),
  );
  let list: Code;
  if (blocks.length === 1 && first!.kind === "dynamic") list = parts[0]!;
  else if (parts.every((part) => part.shape.timing === "now")) {
    const items = blocks.map(({ kind, comments }, i) =>
      js.item(kind === "block" ? parts[i]! : js.spread(parts[i]!), i === 0 ? {} : { comments }),
    );
    list = argumentsCode({ kind: "array", items }, parts);
  } else {
    list = shallowCall(
      "blocks",
      parts.map((part, i) => (blocks[i]!.kind === "block" ? { ...part, node: js.array(part) } : part)),
      argumentsCode(js.array(), parts).shape,
    );
  }
  return single ? shallowCall("single", [list], list.shape) : list;
}

/** Blocks that a label tells apart, as an object. */
function labelledBlocks(scope: Scope, blocks: readonly (NestedBlock | DynamicBlock)[], content: Content): Code {
  if (blocks.every((block) => block.kind === "block")) {
    const parts = blocks.map((block) => content(block.body, scope));
    const lines = blocks.map((block, i) => js.property(block.labels[0]!, parts[i]!));
    return argumentsCode(js.object(lines, true), parts);
  }
  const pair = (label: Code, body: Code): Code => argumentsCode(js.array(label, body), [label, body]);
  const lists = blocks.map((block) => {
    if (block.kind === "block") {
      const only = pair(stringCode(block.labels[0]!), content(block.body, scope));
      return { ...only, node: js.array(only) };
    }
    const { labels } = block;
    if (!labels)
      return refuse(
        scope,
        block.range,
        "invalid-configuration",
        `A ${block.type} block needs a label.`,
        "Give this one `labels`.",
      );
    return dynamicBlocks(scope, block, (body, inner) => {
      const plain = { ...inner, secret: false };
      const first = labels.kind === "tuple" && labels.items.length === 1 ? labels.items[0]!.value : undefined;
      const label = first ? compileData(plain, first) : index(plain, compileData(plain, labels), numberCode(0));
      return pair(need(plain, label, "string"), content(body, inner));
    });
  });
  const { shape } = argumentsCode(js.array(), lists);
  return shallowCall("object", [shallowCall("blocks", lists, shape)], shape);
}

const contentScope = (scope: Scope, { iterator }: DynamicBlock, key: Code, value: Code): Scope =>
  bind({ ...scope, mayNotRun: true }, iterator, pairOf({ key, value }));

function dynamicBlocks(scope: Scope, block: DynamicBlock, content: Content): Code {
  const optional = optionalBlock(scope, block, content, js.array, js.array());
  if (optional) return optional;
  const take = (...words: string[]): Sym =>
    scope.names.take(`block ${scope.label} ${words.join()}`, camel(...words), camel(...words, "item"));
  const names = { value: take(block.iterator), key: take(block.iterator, "key") };
  const plain = { ...scope, secret: false };
  const source = compile(plain, block.forEach);
  let isCopy = false;
  const blocks = iterate(plain, source, names, (key, value) => {
    const body = content(block.body, contentScope(scope, block, key, value));
    isCopy = copies(body.node, value);
    return { value: body };
  });
  return isCopy && source.shape.kind === "array" && isSolid(source.shape) ? { ...blocks, node: source.node } : blocks;
}

/** Whether a block's arguments are just the members of an object, each under its own name. The object can then stand for them. */
function copies(body: Expr, { node, shape }: Code): boolean {
  const isOwn = (each: Property | Item): boolean =>
    each.kind === "property" && typeof each.key === "string" && same(each.value, js.member(node, each.key));
  const size = shape.kind === "record" && isSolid(shape) ? shape.fields?.size : undefined;
  return body.kind === "object" && body.members.length === size && body.members.every(isOwn);
}

/** The idiom for a block that is there or not: `for_each = condition ? [x] : []`. */
function optionalBlock(
  scope: Scope,
  block: DynamicBlock,
  content: Content,
  present: (node: Expr) => Expr,
  absent: Expr,
): Code | undefined {
  const forEach = unwrapped(block.forEach);
  if (forEach.kind !== "conditional" || forEach.whenTrue.kind !== "tuple" || forEach.whenFalse.kind !== "tuple")
    return undefined;
  const [whenTrue, whenFalse] = [forEach.whenTrue.items, forEach.whenFalse.items];
  if (whenTrue.length + whenFalse.length !== 1) return undefined;
  const holds = whenTrue.length === 1;
  const inner = assuming({ ...scope, secret: false }, forEach.condition, holds);
  const item = (whenTrue[0] ?? whenFalse[0])!.value;
  const value = compile(inner, item);
  // The item's code is repeated wherever the block uses it, so it has to be short.
  const isRead = bodyReferences(block.body).some(({ root }) => root === block.iterator);
  if (isRead && !isPath(value.node) && value.literal === undefined) return undefined;
  const body = content(block.body, contentScope(inner, block, numberCode(0), value));
  const [a, b] = holds ? [present(body.node), absent] : [absent, present(body.node)];
  return lift(scope, [compileCondition(scope, forEach.condition)], (condition) => ({
    node: js.conditional(condition, a, b),
    shape: body.shape,
  }));
}
