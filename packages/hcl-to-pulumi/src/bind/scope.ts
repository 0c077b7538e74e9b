import type { Expression } from "@iac-interop/hcl";
import type { Declaration, Module } from "@iac-interop/hcl/internal";
import { remark, type Remark } from "../program.ts";
import * as js from "../tree/build.ts";
import { Names } from "../tree/names.ts";
import type { Expr, Sym } from "../tree/nodes.ts";
import type { Code } from "./code.ts";
import type { Compilation } from "./compilation.ts";
import { ANY } from "./shape/shape.ts";

/** One module, while it is being bound. */
export interface Unit {
  readonly compilation: Compilation;
  readonly module: Module;
  readonly isRoot: boolean;
  readonly names: Names;
  /**
   * What is bound so far, by the address that expressions use: `var.name`, `aws_vpc.main`, `module.network`.
   * In a module's function, `name`, `args` and `parent` are here too.
   */
  readonly symbols: Map<string, Code>;
  /** The declarations that another one refers to. */
  readonly referenced: ReadonlySet<Declaration>;
  /** By variable, the constants that hold those of its validations which its users must depend on. */
  readonly validations: Map<Declaration, readonly Sym[]>;
  /** The expressions bound so far whose values Terraform marks as sensitive. */
  readonly marked: Set<object>;
  /** The expressions and declarations bound so far that a secret may go into, and the names of such arguments of resources. */
  readonly mayBeSecret: Set<object | string>;
  readonly refusals: Remark[];
  readonly notes: Remark[];
  /** Whether its code has an `await`. */
  awaits: boolean;
}

/** What an expression can see. */
export interface Scope {
  readonly unit: Unit;
  readonly declaration: Declaration;
  /** Parameters of the functions inside this declaration. */
  readonly names: Names;
  /** `each`, `count`, `self`, and what a `for` or a dynamic block binds. */
  readonly bound: ReadonlyMap<string, Code>;
  /** The look-up that a loop already has a name for, such as `zones[index]`. */
  readonly alias?: { readonly list: Expr; readonly index: Expr; readonly item: Code } | undefined;
  /** The references that a condition around here has tested against null, each with its first name. */
  readonly nonNull: ReadonlyMap<string, string>;
  /** The parts of a module call's arguments that stand as deferred Outputs. */
  readonly deferred?: ReadonlyMap<Expression, Code> | undefined;
  /** Where a failure must not end the program. `catches` says that it picks a branch of `try` or `can`, and `late` that an Output was met. */
  readonly guard?: { late: boolean; readonly catches?: boolean } | undefined;
  /** In an arm of `tf.cond`, the members that can fail by themselves, and the parameter that runs each. */
  readonly parts?: { readonly members: ReadonlySet<Expression>; readonly run: Sym } | undefined;
  /** In the content of a dynamic block, which Terraform does not check unless it has an instance. */
  readonly mayNotRun?: boolean | undefined;
  /** Literals here are secret. */
  readonly secret?: boolean | undefined;
  /** Names the config key of a secret literal. */
  readonly label: string;
  /** In arguments that are meant for an official package as they are. Whatever it would not take clears `fits`. */
  readonly direct?: { fits: boolean } | undefined;
  readonly splatItem?: Code | undefined;
}

export function scopeOf(unit: Unit, declaration: Declaration): Scope {
  const { name: label } = declaration;
  return {
    unit,
    declaration,
    label,
    names: new Names(unit.names),
    bound: new Map(),
    nonNull: new Map(),
  };
}

export function bind(scope: Scope, name: string | undefined, code: Code): Scope {
  if (name === undefined) return scope;
  const nonNull = new Map([...scope.nonNull].filter(([, root]) => root !== name));
  return { ...scope, nonNull, bound: new Map(scope.bound).set(name, code) };
}

/** Whether this code feeds something that can tell a list from a tuple, or a map from an object. */
export const isExact = (scope: Scope): boolean => scope.unit.compilation.exact.has(scope.declaration);

/** Records a refusal. Compiling goes on with the code that this returns, so that every refusal is found at once. */
export function refuse({ unit }: Pick<Scope, "unit">, ...parts: Parameters<typeof remark>): Code {
  unit.refusals.push(remark(...parts));
  return { node: js.literal(null), shape: ANY };
}

export function note({ unit }: Pick<Scope, "unit">, ...parts: Parameters<typeof remark>): void {
  unit.notes.push(remark(...parts));
}
