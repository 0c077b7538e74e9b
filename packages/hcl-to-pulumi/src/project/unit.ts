import type { Declaration, Module, Output, Variable } from "@iac-interop/hcl/internal";
import { constant, named, type Code } from "../code/code.ts";
import { camel, Names, plural, resourceNames } from "../code/names.ts";
import type { Compilation } from "../compilation.ts";
import { compileModuleCall, deferredNames, resolveArgument } from "../declaration/call.ts";
import { compileChecks, compileGuards, compileValidations } from "../declaration/conditions.ts";
import { compileImports } from "../declaration/import.ts";
import { compileOutput } from "../declaration/output.ts";
import { compileProvider, nameProvider, neededProviders, providerKey } from "../declaration/provider.ts";
import { addressOfDeclaration } from "../declaration/references.ts";
import { compileResource } from "../declaration/resource.ts";
import { compile } from "../expression/expression.ts";
import { scopeOf, type Scope, type Unit } from "../scope.ts";
import { commentsOf } from "./meta-comments.ts";
import { orderOf, type Step } from "./order.ts";

/** A module with a name for each of its declarations, so that no parameter that comes later can hide one. */
export function openUnit(compilation: Compilation, module: Module): Unit {
  const { steps, refusals } = orderOf(module);
  const isRoot = module === compilation.options.configuration.root;
  const referenced = new Set(steps.flatMap((step) => [...step.needs].map((need) => need.declaration)));
  const unit: Unit = {
    compilation,
    module,
    isRoot,
    referenced,
    names: new Names(compilation.names),
    symbols: new Map(),
    validations: new Map(),
    refusals: [...refusals],
    notes: [],
    awaits: false,
  };

  // Names that the source chose freely come first. A resource's has its type to tell it apart.
  const rank = ({ kind }: Declaration): number => ["variable", "local", "call", "resource"].indexOf(kind);
  const declarations = steps.map((step) => step.declaration).filter((declaration) => rank(declaration) >= 0);
  for (const declaration of declarations.sort((a, b) => rank(a) - rank(b)))
    unit.names.take(addressOfDeclaration(declaration), ...candidates(declaration));
  for (const block of module.providers.values()) nameProvider(unit, providerKey(module, block));
  for (const key of neededProviders(module)) if (isRoot || key.includes(".")) nameProvider(unit, key);
  for (const { declaration, part } of steps)
    if (declaration.kind === "call" && typeof part === "object") deferredNames(unit, declaration, part);
  return unit;
}

function candidates(declaration: Declaration): string[] {
  const { name } = declaration;
  const many = "count" in declaration && Boolean(declaration.count ?? declaration.forEach);
  if (declaration.kind === "resource") {
    const names = resourceNames(declaration.type, name, many);
    return declaration.mode === "data" ? [...names.slice(0, -2), `${names[0]}Data`, ...names.slice(-2)] : names;
  }
  if (declaration.kind === "call")
    return many ? [plural(camel(name)), camel(name, "modules")] : [camel(name), camel(name, "outputs")];
  return [camel(name), declaration.kind === "local" ? camel("local", name) : camel(name, "var")];
}

/** How variables and outputs are written: as config and exports in the root, and as parameters and a result in a module. */
export interface ModuleBoundary {
  variable(scope: Scope, variable: Variable): string;
  output(scope: Scope, output: Output, value: Code): string;
}

export interface Statement {
  readonly step: Step;
  /** Without the comments that stood around its source. */
  readonly text: string;
}

export function compileUnit(unit: Unit, edges: ModuleBoundary): Statement[] {
  return orderOf(unit.module).steps.map((step) => ({
    step,
    text: compileStep(scopeOf(unit, step.declaration), step, edges),
  }));
}

function compileStep(scope: Scope, { declaration, part }: Step, edges: ModuleBoundary): string {
  const { unit } = scope;
  switch (declaration.kind) {
    case "variable":
      return part === "main" ? edges.variable(scope, declaration) : compileValidations(scope, declaration);
    case "local": {
      const address = addressOfDeclaration(declaration);
      const code = compile(scope, declaration.value);
      const name = unit.names.take(address, "_");
      unit.symbols.set(address, { ...named(name, code.shape), secret: code.secret });
      return constant(name, code);
    }
    case "provider":
      return compileProvider(scope, declaration);
    case "resource":
      return compileImports(scope) + compileResource(scope, declaration);
    case "call": {
      if (typeof part === "object") return resolveArgument(scope, declaration, part);
      const { deferred } = orderOf(unit.module);
      return (
        compileImports(scope) +
        compileModuleCall(
          scope,
          declaration,
          new Set(declaration.arguments.filter((argument) => deferred.has(argument))),
        )
      );
    }
    case "check":
      return compileChecks(scope, declaration.asserts).join("\n");
    case "output": {
      const { statements, names } = compileGuards(scope, declaration.preconditions, "precondition");
      return [...statements, edges.output(scope, declaration, compileOutput(scope, declaration, names))]
        .join("\n")
        .trim();
    }
  }
}

/** Statements with their comments. A blank line parts them, but for locals that stood together. */
export function printStatements(
  { compilation: { comments }, module }: Unit,
  statements: readonly Statement[],
  commented: (declaration: Declaration) => boolean = () => true,
): string {
  let previous: Declaration | undefined;
  return statements
    .filter(({ text }) => text !== "")
    .map(({ step: { declaration, part }, text }) => {
      const together =
        (declaration.kind === "local" && previous?.kind === "local" && !declaration.comments.blankBefore) ||
        declaration === previous;
      previous = declaration;
      return (
        (together ? "" : "\n") +
        comments.around(part === "main" && commented(declaration) ? commentsOf(module, declaration) : undefined, text)
      );
    })
    .join("");
}
