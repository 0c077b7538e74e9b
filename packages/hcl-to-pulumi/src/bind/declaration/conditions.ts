// A plain condition that fails stops the program on the spot. One that waits for an Output would fail too late, so
// whatever it guards has to wait for it.
import type { Condition, Variable } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import { camel } from "../../tree/names.ts";
import type { Expr, Statement, Sym } from "../../tree/nodes.ts";
import { type Code, named } from "../code.ts";
import { compileCondition, thunk } from "../expression/conditional.ts";
import { need } from "../expression/conversion.ts";
import { compileData } from "../expression/expression.ts";
import type { Scope } from "../scope.ts";
import { addressOfDeclaration, reached, referencesOf } from "./references.ts";

export interface BoundCondition {
  /** The arguments of its helper: the condition and the message. */
  readonly args: readonly Expr[];
  readonly isLate: boolean;
  readonly comments: Condition["comments"];
}

export function boundCondition(scope: Scope, { condition, errorMessage, comments }: Condition): BoundCondition {
  const message = need(scope, compileData(scope, errorMessage), "string");
  const test = compileCondition(scope, condition);
  return {
    args: [test.node, thunk(message)],
    // A failure is reported only once its message is known.
    isLate: test.shape.timing !== "now" || message.shape.timing !== "now",
    comments: { ...comments, blankBefore: false },
  };
}

/** `tf.name(...first, condition, message);` */
export function conditionStatement(
  name: string,
  { args, isLate, comments }: BoundCondition,
  ...first: Code[]
): Statement {
  return { ...js.run({ ...js.helper(name, ...first, ...args), isPlain: name === "assert" && !isLate }), comments };
}

/** The assertions of a `check`, which only warn. */
export function compileChecks(scope: Scope, conditions: readonly Condition[]): Statement[] {
  return conditions.map((each) => conditionStatement("check", boundCondition(scope, each)));
}

export interface Guards {
  readonly statements: readonly Statement[];
  /** The constants that hold those which wait for an Output. */
  readonly names: readonly Sym[];
}

/** Preconditions or validations, as `noun` says. */
export function compileGuards(scope: Scope, conditions: readonly Condition[], noun: string): Guards {
  const { unit, declaration } = scope;
  const names: Sym[] = [];
  const statements = conditions.map((condition, position) => {
    const bound = boundCondition(scope, condition);
    if (!bound.isLate) return conditionStatement("assert", bound);
    const owner = `${noun} ${addressOfDeclaration(declaration)} ${position}`;
    names.push(unit.names.take(owner, camel(declaration.name, noun)));
    return { ...js.constant(names.at(-1)!, js.helper("guard", ...bound.args)), comments: bound.comments };
  });
  return { statements, names };
}

/** The root waits for its variables' validations. In a module, only what uses the variable waits. */
export function compileValidations(scope: Scope, variable: Variable): readonly Statement[] {
  const { unit } = scope;
  if (unit.isRoot) {
    return variable.validations.map((each) => {
      const bound = boundCondition(scope, each);
      const waiting = js.run(js.awaited(js.helper("known", js.helper("guard", ...bound.args))));
      return bound.isLate ? { ...waiting, comments: bound.comments } : conditionStatement("assert", bound);
    });
  }
  const { statements, names } = compileGuards(scope, variable.validations, "validation");
  if (names.length === 0) return statements;
  const address = addressOfDeclaration(variable);
  const given = unit.symbols.get(address)!;
  const valid = unit.names.take(`valid ${address}`, camel("valid", variable.name));
  unit.symbols.set(address, { ...named(valid, given.shape), secret: given.secret, mayBeSecret: given.mayBeSecret });
  // A plain part of the value cannot wait, so the resources that use it depend on the validations themselves.
  if (given.shape.timing === "now") unit.validations.set(variable, names);
  return [...statements, js.constant(valid, js.helper("validated", given, ...names.map(js.ref)))];
}

/** The validations that the declaration in scope must name among its dependencies. */
export function validationsBehind({ unit, declaration }: Scope): Sym[] {
  if (unit.validations.size === 0) return [];
  const used = reached(unit.module, referencesOf(declaration), ({ kind }) => kind === "local");
  return [...used].flatMap((each) => unit.validations.get(each) ?? []);
}
