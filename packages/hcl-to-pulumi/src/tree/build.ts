// Functions that make the tree's nodes.
import type {
  Annotated,
  ArrayLiteral,
  Arrow,
  Call,
  Constant,
  Expr,
  Item,
  Literal,
  ObjectLiteral,
  Property,
  Ref,
  Statement,
  Sym,
  TypeNode,
} from "./nodes.ts";

/** A node, or anything that has one, such as the binder's `Code`. */
export type Operand = Expr | { readonly node: Expr };

const nodeOf = (operand: Operand): Expr => ("node" in operand ? operand.node : operand);

export const ref = (symbol: Sym): Ref => ({ kind: "ref", symbol });
export const literal = (value: Literal["value"]): Literal => ({ kind: "literal", value });

const LIBRARY = { path: "@iac-interop/pulumi-tf-host/tf", form: "named" } as const;
export const PULUMI: Ref = ref({ name: "pulumi", origin: { path: "@pulumi/pulumi", form: "namespace" } });
export const TF: Ref = ref({ name: "tf", origin: LIBRARY });
export const T: Ref = ref({ name: "t", origin: LIBRARY });

/** One of JavaScript's own names, such as `Object`. */
export const builtIn = (name: string): Ref => ref({ name });

export function member(object: Operand, key: string | number | Operand, optional = false): Expr {
  const given = typeof key === "object" ? nodeOf(key) : key;
  const isPlain = typeof given === "object" && given.kind === "literal" && /^(string|number)$/.test(typeof given.value);
  return { kind: "member", object: nodeOf(object), key: isPlain ? (given.value as string | number) : given, optional };
}

/** `from.a.b`, for the dotted path "a.b". */
export const dotted = (from: Expr, path: string): Expr => path.split(".").reduce((at, key) => member(at, key), from);

export const call = (callee: Operand, ...args: Operand[]): Call => ({
  kind: "call",
  callee: nodeOf(callee),
  args: args.map(nodeOf),
});
export const method = (object: Operand, name: string, ...args: Operand[]): Call => call(member(object, name), ...args);

/** `tf.name(...args)` */
export const helper = (name: string, ...args: Operand[]): Call => method(TF, name, ...args);

/** A call whose last argument is Pulumi's options, if there are any. */
export const withOptions = (plain: Call, options: readonly Property[]): Call => ({
  ...plain,
  options: options.length > 0 ? object(options) : undefined,
});

export function arrow(parameters: readonly Operand[], result: Operand, statements: readonly Statement[] = []): Arrow {
  return { kind: "arrow", parameters: parameters.map(nodeOf), statements, result: nodeOf(result) };
}

export const not = (operand: Operand): Expr => ({ kind: "unary", operator: "!", operand: nodeOf(operand) });
export const awaited = (operand: Operand): Expr => ({ kind: "unary", operator: "await", operand: nodeOf(operand) });
export const spread = (operand: Operand): Expr => ({ kind: "unary", operator: "...", operand: nodeOf(operand) });
export const as = (operand: Operand, type: TypeNode): Expr => ({ kind: "cast", operand: nodeOf(operand), type });

export function nonNull(operand: Operand): Expr {
  const node = nodeOf(operand);
  return node.kind === "nonNull" ? node : { kind: "nonNull", operand: node };
}

/** The operands, joined from the left. */
export function binary(operator: string, ...operands: Operand[]): Expr {
  return operands.map(nodeOf).reduce((left, right) => ({ kind: "binary", operator, left, right }));
}

export function conditional(test: Operand, whenTrue: Operand, whenFalse: Operand): Expr {
  return { kind: "conditional", test: nodeOf(test), whenTrue: nodeOf(whenTrue), whenFalse: nodeOf(whenFalse) };
}

export const item = (value: Operand, notes?: Annotated): Item => ({ kind: "item", value: nodeOf(value), ...notes });
export const array = (...values: Operand[]): ArrayLiteral => ({
  kind: "array",
  items: values.map((each) => item(each)),
});

export function property(key: string | Operand, value: Operand, notes?: Annotated): Property {
  return { kind: "property", key: typeof key === "string" ? key : nodeOf(key), value: nodeOf(value), ...notes };
}

export function object(members: ObjectLiteral["members"], multiline = false): ObjectLiteral {
  return { kind: "object", members, multiline };
}

/** A template, or a plain string if every part is text. */
export function template(parts: readonly (string | Operand)[], lines = false): Expr {
  if (!lines && parts.every((part) => typeof part === "string")) return literal(parts.join(""));
  return { kind: "template", parts: parts.map((part) => (typeof part === "string" ? part : nodeOf(part))), lines };
}

export const namedType = (name: string | Expr, ...args: TypeNode[]): TypeNode => ({ kind: "namedType", name, args });

export function constant(target: Sym | Expr, value: Operand, type?: TypeNode): Constant {
  return { kind: "const", target: "kind" in target ? target : ref(target), value: nodeOf(value), type };
}

export const run = (value: Operand): Statement => ({ kind: "do", value: nodeOf(value) });
