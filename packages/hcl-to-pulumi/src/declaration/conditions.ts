import type { Condition, Variable } from "@iac-interop/hcl/internal";
import { named, type Code } from "../code/code.ts";
import { camel } from "../code/names.ts";
import { compileCondition, thunk } from "../expression/conditional.ts";
import { need } from "../expression/conversion.ts";
import { compileData } from "../expression/expression.ts";
import type { Scope } from "../scope.ts";
import { addressOfDeclaration, reached, referencesOf } from "./references.ts";

// A plain condition that fails stops the program on the spot. One that waits for an Output would fail too late, so
// whatever it guards has to wait for it.

export interface Compiled {
  /** The arguments of its helper: the condition and the message. */
  readonly args: string;
  readonly isLate: boolean;
  /** Puts the condition's comments around a statement. */
  commented(text: string): string;
}

export function compiled(scope: Scope, { condition, errorMessage, comments }: Condition): Compiled {
  const message = need(scope, compileData(scope, errorMessage), "string");
  const test = compileCondition(scope, condition);
  return {
    args: `${test.text}, ${thunk(message)}`,
    // A failure is reported only once its message is known.
    isLate: test.shape.timing !== "now" || message.shape.timing !== "now",
    commented: (text) => scope.unit.compilation.comments.around({ ...comments, blankBefore: false }, text).trimEnd(),
  };
}

/** The assertions of a `check`, which only warn. */
export function compileChecks(scope: Scope, conditions: readonly Condition[]): string[] {
  return conditions.map((each) => compiled(scope, each)).map(({ args, commented }) => commented(`tf.check(${args});`));
}

export interface Guards {
  readonly statements: readonly string[];
  /** The constants that hold those which wait for an Output. */
  readonly names: readonly string[];
}

/** Preconditions or validations, as `noun` says. */
export function compileGuards(scope: Scope, conditions: readonly Condition[], noun: string): Guards {
  const { unit, declaration } = scope;
  const names: string[] = [];
  const statements = conditions.map((condition, position) => {
    const { args, isLate, commented } = compiled(scope, condition);
    if (!isLate) return commented(`tf.assert(${args});`);
    names.push(
      unit.names.take(`${noun} ${addressOfDeclaration(declaration)} ${position}`, camel(declaration.name, noun)),
    );
    return commented(`const ${names.at(-1)} = tf.guard(${args});`);
  });
  return { statements, names };
}

/** The root waits for its variables' validations. In a module, only what uses the variable waits. */
export function compileValidations(scope: Scope, variable: Variable): string {
  const { unit } = scope;
  if (unit.isRoot) {
    const statement = ({ args, isLate, commented }: Compiled): string =>
      commented(isLate ? `await tf.known(tf.guard(${args}));` : `tf.assert(${args});`);
    return variable.validations.map((each) => statement(compiled(scope, each))).join("\n");
  }
  const { statements, names } = compileGuards(scope, variable.validations, "validation");
  if (names.length === 0) return statements.join("\n");
  const address = addressOfDeclaration(variable);
  const given = unit.symbols.get(address)!;
  const valid: Code = {
    ...named(unit.names.take(`valid ${address}`, camel("valid", variable.name)), given.shape),
    secret: given.secret,
  };
  unit.symbols.set(address, valid);
  // A plain part of the value cannot wait, so the resources that use it depend on the validations themselves.
  if (given.shape.timing === "now") unit.validations.set(variable, names);
  return [...statements, `const ${valid.text} = tf.validated(${given.text}, ${names.join(", ")});`].join("\n");
}

/** The validations that the declaration in scope must name among its dependencies. */
export function validationsBehind({ unit, declaration }: Scope): string[] {
  if (unit.validations.size === 0) return [];
  const used = reached(unit.module, referencesOf(declaration), ({ kind }) => kind === "local");
  return [...used].flatMap((each) => unit.validations.get(each) ?? []);
}
