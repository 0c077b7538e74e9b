import * as js from "../tree/build.ts";
import type { Constant, Expr, ObjectLiteral, Ref, Sym } from "../tree/nodes.ts";
import { keyOf, same, some } from "../tree/visit.ts";
import { ANY, isContainer, isDynamic, type Shape } from "./shape/shape.ts";
import { holdsAny } from "./shape/terraform-type.ts";
import { hasMixedMembers, typeOf } from "./shape/typescript-type.ts";

/** A bound expression: its node in the tree, and its shape. TypeScript's type for the node is always assignable to the shape's. */
export interface Code {
  readonly node: Expr;
  readonly shape: Shape;
  /** TypeScript's own type for it is too narrow to work on, as for `[]`, or comes from where it is used. */
  readonly vague?: boolean | undefined;
  /** TypeScript's own type for it is `any`, whatever its shape is, so it can be passed anywhere. */
  readonly isTypedAny?: boolean | undefined;
  /** Its value, if it is a literal. */
  readonly literal?: string | number | boolean | null | undefined;
  /** It is surely a secret Output. */
  readonly secret?: boolean | undefined;
  /** Terraform marks it as sensitive. */
  readonly marked?: boolean | undefined;
  /** A secret may have gone into it, which only the running program can tell. */
  readonly mayBeSecret?: boolean | undefined;
  /** It cannot fail. */
  readonly total?: boolean | undefined;
  /** For a path that can fail, the same path with `?.`, which gives undefined instead. */
  readonly optional?: Expr | undefined;
  /** The last step of `optional` is a look-up, which can itself give undefined. */
  readonly mayBeMissing?: boolean | undefined;
  /** For a checked look-up, JavaScript's own. That is enough where whatever takes the value would fail on undefined. */
  readonly unchecked?: Expr | undefined;
  /** For an array in the order of a map's keys, plain JavaScript that gives the same elements in some order. */
  readonly unordered?: Expr | undefined;
  /** For an `apply`, its parts, so that whatever uses it can move inside. */
  readonly applied?: { readonly inputs: readonly Code[]; readonly body: Code } | undefined;
  /** For a nested block as data, a better way to one of its members. */
  readonly descend?: ((key: string | number) => Code | undefined) | undefined;
  /** A good name for a parameter that stands for it. */
  readonly hint?: string | undefined;
}

/** A name that is in scope. */
export const named = (symbol: Sym, shape: Shape): Code => ({
  node: js.ref(symbol),
  shape,
  total: true,
  hint: symbol.name,
});

/** Code that fails when it runs, as Terraform's expression would. */
export const failure = (reason: string): Code => ({ node: js.helper("fail", js.literal(reason)), shape: ANY });

/** The symbol of code that `named` made. */
export const symbolOf = ({ node }: Code): Sym => (node as Ref).symbol;

/** Whether code can run anywhere. Code that relies on a test for null around it is total only there. */
export const isSafe = (code: Code): boolean =>
  code.total === true && !some(code.node, ({ kind }) => kind === "nonNull");

/** The elements or members of a tuple or an object that is written out, which can stand in a larger one. */
export function writtenMembers({ node, shape }: Code): ObjectLiteral["members"] | undefined {
  if (node.kind === "array" && shape.kind === "array" && shape.items) return node.items;
  const isFixed = node.kind === "object" && shape.kind === "record" && shape.fields;
  return isFixed && node.members.every(({ kind }) => kind === "property") ? node.members : undefined;
}

export function cast({ node, total }: Code, shape: Shape): Code {
  const type = typeOf(shape);
  return { node: node.kind === "cast" && same(node.type, type) ? node : js.as(node, type), shape, total };
}

/** The code for a place that gives TypeScript no hint of its type. */
export const pinned = (code: Code): Code => (code.vague ? cast(code, code.shape) : code);

/** The node, fit to have a member read from it. A null fails there, as it does in Terraform. */
export function receiver(code: Code): Expr {
  if (code.vague) return cast(code, { ...code.shape, nullable: false }).node;
  return code.shape.nullable && code.shape.kind !== "any" ? js.nonNull(code) : code.node;
}

/** A container whose members are all treated alike, with a TypeScript type that lets them be. */
export function opened(code: Code): Code {
  const { shape } = code;
  if (!isContainer(shape)) return code;
  const open = { ...shape, items: undefined, fields: undefined };
  return code.vague || hasMixedMembers(shape) ? cast(code, open) : { ...code, shape: open };
}

/** A node that gives one of these parts. Where their shapes meet only as `any`, TypeScript has to be told so. */
export function either(node: Expr, shape: Shape, parts: readonly Code[]): Code {
  const total = parts.every((part) => part.total);
  // A union with `any` is `any`.
  if (isDynamic(shape) && parts.some((part) => isDynamic(part.shape) && !part.vague)) return { node, shape, total };
  const typeKey = (each: Shape): string => keyOf(typeOf({ ...each, nullable: false }));
  const typed = parts.filter((part) => part.shape.kind !== "never");
  // Beside a collection, TypeScript gives `[]` or `{}` that collection's type.
  const filled = typed.filter((part) => writtenMembers(part)?.length !== 0);
  if (filled.length > 0 && filled.every((part) => !part.vague && typeKey(part.shape) === typeKey(shape)))
    return { node, shape, total };
  const types = new Set(typed.map((part) => typeKey(part.shape)));
  if (holdsAny(shape) && types.size > 1 && parts.every((part) => part.shape.kind !== "any"))
    return shape.kind === "any" && shape.opaque
      ? { node, shape, total, vague: true }
      : cast({ node, shape, total }, shape);
  return { node, shape, total, vague: parts.some((part) => part.vague) || (isContainer(shape) && types.size > 1) };
}

/** `const name = ...`, with a type where TypeScript would infer a worse one. */
export const constantOf = (symbol: Sym, code: Code): Constant =>
  js.constant(symbol, code, code.vague ? typeOf(code.shape) : undefined);
