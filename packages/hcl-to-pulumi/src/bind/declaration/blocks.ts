// The nested blocks of one type, written or dynamic, as the value of one argument.
import { isCollectionType } from "@iac-interop/core-values/internal";
import { bodyReferences, type Expression } from "@iac-interop/hcl";
import type { ConfigBody, DynamicBlock, NestedBlock } from "@iac-interop/hcl/internal";
import type { FieldMapping } from "@iac-interop/pulumi-adapter/internal/state";
import * as js from "../../tree/build.ts";
import { camel } from "../../tree/names.ts";
import type { Expr, Item, Property, Sym } from "../../tree/nodes.ts";
import { isPath, same } from "../../tree/visit.ts";
import type { Code } from "../code.ts";
import { numberCode } from "../constants.ts";
import { index, presenceOf } from "../expression/access.ts";
import { compileCondition } from "../expression/conditional.ts";
import { need, stringCode } from "../expression/conversion.ts";
import { compile, compileData } from "../expression/expression.ts";
import { lift, shallowCall } from "../expression/late.ts";
import { iterate } from "../expression/loop.ts";
import { assuming } from "../expression/narrowing.ts";
import { bind, refuse, type Scope } from "../scope.ts";
import { BOOL, hasAtMostOne, holdsOutputs, isDynamic, isSolid, NEVER, recordOf, timed } from "../shape/shape.ts";
import { unwrapped } from "./expansion.ts";
import { pairOf } from "./pair.ts";

/** Nothing reads an object of arguments, so its shape says only whether there are Outputs in it. */
export function argumentsCode(node: Expr, parts: readonly Code[]): Code {
  return {
    node,
    shape: recordOf("object", parts.some((part) => holdsOutputs(part.shape)) ? timed(NEVER, "maybe") : NEVER),
  };
}

type Content = (body: ConfigBody, scope: Scope) => Code;

export function compileBlocks(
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
  if (!single) return list;
  const isSure = hasAtMostOne(list.shape) && isSolid(list.shape);
  return isSure
    ? argumentsCode(js.method(list, "at", js.literal(0)), [list])
    : shallowCall("single", [list], list.shape);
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
  return isCopy && source.shape.kind === "array" && isSolid(source.shape)
    ? { node: source.node, shape: blocks.shape }
    : blocks;
}

/** Whether a block's arguments are just the members of an object, each under its own name. The object can then stand for them. */
function copies(body: Expr, { node, shape }: Code): boolean {
  const isOwn = (each: Property | Item): boolean =>
    each.kind === "property" && typeof each.key === "string" && same(each.value, js.member(node, each.key));
  const size = shape.kind === "record" && isSolid(shape) ? shape.fields?.size : undefined;
  return body.kind === "object" && body.members.length === size && body.members.every(isOwn);
}

/** The one element that a dynamic block's `for_each` can have. */
interface SoleElement {
  readonly scope: Scope;
  readonly value: Code;
  /** The element is there if `test` gives `holds`, or always if there is no test. */
  readonly test?: Code;
  readonly holds: boolean;
}

const itemsOf = (node: Expression | undefined): Expression[] | undefined =>
  node?.kind === "tuple" ? node.items.map(({ value }) => value) : undefined;

/** Recognizes `[x]`, `condition ? [x] : []` and `try([x.y], [])`. */
function soleElement(scope: Scope, forEach: Expression): SoleElement | undefined {
  const written = itemsOf(forEach);
  if (written) return written.length === 1 ? { scope, value: compile(scope, written[0]!), holds: true } : undefined;
  if (forEach.kind === "conditional") {
    const [whenTrue, whenFalse] = [itemsOf(forEach.whenTrue), itemsOf(forEach.whenFalse)];
    if (!whenTrue || !whenFalse || whenTrue.length + whenFalse.length !== 1) return undefined;
    const holds = whenTrue.length === 1;
    const inner = assuming(scope, forEach.condition, holds);
    const value = compile(inner, (whenTrue[0] ?? whenFalse[0])!);
    return { scope: inner, value, test: compileCondition(scope, forEach.condition), holds };
  }
  const isTry = forEach.kind === "call" && forEach.name === "try" && forEach.args.length === 2 && !forEach.expandFinal;
  const [tried, otherwise] = isTry ? forEach.args.map(itemsOf) : [];
  if (tried?.length !== 1 || otherwise?.length !== 0) return undefined;
  const found = compile({ ...scope, guard: { late: false } }, tried[0]!);
  // Inside a callback TypeScript forgets the test, which matters only for a value that has a type.
  const presence = isDynamic(found.shape) ? presenceOf(found) : undefined;
  return presence && { scope, value: presence.value, test: { node: presence.test, shape: BOOL }, holds: true };
}

/** A dynamic block that has one instance or none, written without a loop. */
function optionalBlock(
  scope: Scope,
  block: DynamicBlock,
  content: Content,
  present: (node: Expr) => Expr,
  absent: Expr,
): Code | undefined {
  const element = soleElement({ ...scope, secret: false }, unwrapped(block.forEach));
  if (!element) return undefined;
  const { value, test, holds } = element;
  // The element's code is repeated wherever the block uses it, so it has to be short.
  const isRead = bodyReferences(block.body).some(({ root }) => root === block.iterator);
  if (isRead && !isPath(value.node) && value.literal === undefined) return undefined;
  const body = content(block.body, contentScope(element.scope, block, numberCode(0), value));
  if (!test) return { node: present(body.node), shape: body.shape };
  const [a, b] = holds ? [present(body.node), absent] : [absent, present(body.node)];
  return lift(scope, [test], (condition) => ({ node: js.conditional(condition, a, b), shape: body.shape }));
}
