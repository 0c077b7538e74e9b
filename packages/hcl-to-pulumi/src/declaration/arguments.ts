import type { Type } from "@iac-interop/core-values";
import { hasDynamicType, isCollectionType, type Attribute, type Block } from "@iac-interop/core-values/internal";
import type { Expression } from "@iac-interop/hcl";
import type { ConfigBody, DynamicBlock, NestedBlock } from "@iac-interop/hcl/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import type { FieldMapping } from "@iac-interop/pulumi-adapter/internal/state";
import { cast, operand, type Code } from "../code/code.ts";
import { camel } from "../code/names.ts";
import { property } from "../code/text.ts";
import { numberCode } from "../code/value.ts";
import { index } from "../expression/access.ts";
import { compileCondition } from "../expression/conditional.ts";
import { need, passAs, stringCode } from "../expression/conversion.ts";
import { withExactType } from "../expression/exact.ts";
import { compile, compileData } from "../expression/expression.ts";
import { lift, shallowCall } from "../expression/late.ts";
import { compileAs, compileTuple } from "../expression/literal.ts";
import { iterate } from "../expression/loop.ts";
import { assuming } from "../expression/narrowing.ts";
import { bind, refuse, type Scope } from "../scope.ts";
import { ANY, holdsOutputs, members, NEVER, recordOf, timed, type Shape } from "../shape/shape.ts";
import { directly, WAY_ROUND } from "./direct.ts";
import { pairOf } from "./pair.ts";

// The body of a resource, data source or provider, as the object of arguments that its generated class takes.

/** Nothing reads an object of arguments, so its shape says only whether there are Outputs in it. */
function argumentsCode(text: string, parts: readonly Code[]): Code {
  return {
    text,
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
  const { comments } = scope.unit.compilation;
  const parts: Code[] = [];
  const written = new Set<string>();
  let text = "";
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
    const member = property(field?.name ?? name, code.text);
    text += comments.around(item.comments, isReadOnly ? `...({ ${member} } as object),` : `${member},`);
  }
  text = text.trimStart() + comments.lines(body.closingComments);
  return argumentsCode(text ? `{\n${text}}` : "{}", parts);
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
  const { comments } = scope.unit.compilation;
  const [first] = blocks;
  if (field.type.kind === "map") return labelledBlocks(scope, blocks, content);
  const single = field.flattened || !isCollectionType(field.type);
  if (single && blocks.length === 1) {
    const only =
      first!.kind === "block"
        ? content(first!.body, scope)
        : optionalBlock(scope, first!, content, (text) => text, "null");
    if (only) return only;
  }
  const parts = blocks.map((block) =>
    block.kind === "block" ? content(block.body, scope) : dynamicBlocks(scope, block, content),
  );
  let list: Code;
  if (blocks.length === 1 && first!.kind === "dynamic") list = parts[0]!;
  else if (parts.every((part) => part.shape.timing === "now")) {
    const lines = blocks.map((block, i) => {
      const text = `${block.kind === "block" ? parts[i]!.text : `...${operand(parts[i]!)}`},`;
      return i === 0 ? `${text}\n` : comments.around(block.comments, text);
    });
    list = argumentsCode(`[${lines.join("")}]`, parts);
  } else {
    list = shallowCall(
      "blocks",
      parts.map((part, i) => (blocks[i]!.kind === "block" ? { ...part, text: `[${part.text}]` } : part)),
      argumentsCode("", parts).shape,
    );
  }
  return single ? shallowCall("single", [list], list.shape) : list;
}

/** Blocks that a label tells apart, as an object. */
function labelledBlocks(scope: Scope, blocks: readonly (NestedBlock | DynamicBlock)[], content: Content): Code {
  if (blocks.every((block) => block.kind === "block")) {
    const parts = blocks.map((block) => content(block.body, scope));
    const lines = blocks.map((block, i) => property(block.labels[0]!, parts[i]!.text));
    return argumentsCode(`{\n${lines.join(",\n")}}`, parts);
  }
  const pair = (label: Code, body: Code): Code => argumentsCode(`[${label.text}, ${body.text}]`, [label, body]);
  const lists = blocks.map((block) => {
    if (block.kind === "block") {
      const only = pair(stringCode(block.labels[0]!), content(block.body, scope));
      return { ...only, text: `[${only.text}]` };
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
  const { shape } = argumentsCode("", lists);
  return shallowCall("object", [shallowCall("blocks", lists, shape)], shape);
}

function dynamicBlocks(scope: Scope, block: DynamicBlock, content: Content): Code {
  const optional = optionalBlock(scope, block, content, (text) => `[${text}]`, "[]");
  if (optional) return optional;
  const take = (...words: string[]): string =>
    scope.names.take(`block ${scope.label} ${words.join()}`, camel(...words), camel(...words, "item"));
  const names = { value: take(block.iterator), key: take(block.iterator, "key") };
  const plain = { ...scope, secret: false };
  return iterate(plain, compile(plain, block.forEach), names, (key, value) => ({
    value: content(block.body, bind(scope, block.iterator, pairOf({ key, value }))),
  }));
}

/** The idiom for a block that is there or not: `for_each = condition ? [x] : []`. */
function optionalBlock(
  scope: Scope,
  block: DynamicBlock,
  content: Content,
  present: (text: string) => string,
  absent: string,
): Code | undefined {
  const { forEach } = block;
  if (forEach.kind !== "conditional" || forEach.whenTrue.kind !== "tuple" || forEach.whenFalse.kind !== "tuple")
    return undefined;
  const [whenTrue, whenFalse] = [forEach.whenTrue.items, forEach.whenFalse.items];
  if (whenTrue.length + whenFalse.length !== 1) return undefined;
  const holds = whenTrue.length === 1;
  const inner = assuming({ ...scope, secret: false }, forEach.condition, holds);
  const item = (whenTrue[0] ?? whenFalse[0])!.value;
  const value = compile(inner, item);
  // The item's code is repeated wherever the block uses it, so it has to be short.
  if (value.text.length > 40) return undefined;
  const body = content(block.body, bind(inner, block.iterator, pairOf({ key: numberCode(0), value })));
  const arms = holds ? [present(body.text), absent] : [absent, present(body.text)];
  return lift(scope, [compileCondition(scope, forEach.condition)], (condition) => ({
    text: `${operand(condition)} ? ${arms[0]} : ${arms[1]}`,
    shape: body.shape,
  }));
}
