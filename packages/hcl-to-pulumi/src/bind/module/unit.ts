import type { Declaration, Module, Output, SourceFile, Variable } from "@iac-interop/hcl/internal";
import { Names } from "../../tree/names.ts";
import type { Statement } from "../../tree/nodes.ts";
import { type Code, constantOf, named } from "../code.ts";
import type { Compilation } from "../compilation.ts";
import { compileModuleCall, deferredNames, resolveArgument } from "../declaration/call.ts";
import { compileChecks, compileGuards, compileValidations } from "../declaration/conditions.ts";
import { namesFor } from "../declaration/expansion.ts";
import { compileImports } from "../declaration/import.ts";
import { compileOutput } from "../declaration/output.ts";
import { compileProvider, nameProvider, neededProviders, providerKey } from "../declaration/provider.ts";
import { addressOfDeclaration } from "../declaration/references.ts";
import { compileResource } from "../declaration/resource.ts";
import { compile } from "../expression/expression.ts";
import { type Scope, scopeOf, type Unit } from "../scope.ts";
import { commentsOf } from "./meta-comments.ts";
import { orderOf, type Step } from "./order.ts";

/** A module with a name for each of its declarations but the `tabled` variables, so that no later parameter can hide one. */
export function openUnit(compilation: Compilation, module: Module, tabled: readonly Declaration[] = []): Unit {
  const { steps, refusals } = orderOf(module);
  const isRoot = module === compilation.configuration.root;
  const referenced = new Set(steps.flatMap((step) => [...step.needs].map((need) => need.declaration)));
  const unit: Unit = {
    compilation,
    module,
    isRoot,
    referenced,
    names: new Names(compilation.names),
    symbols: new Map(),
    validations: new Map(),
    marked: new Set(),
    mayBeSecret: new Set(),
    refusals: [...refusals],
    notes: [],
    awaits: false,
  };

  // Names that the source chose freely come first. A resource's has its type to tell it apart.
  const rank = ({ kind }: Declaration): number => ["variable", "local", "call", "resource"].indexOf(kind);
  const declarations = steps
    .map((step) => step.declaration)
    .filter((each) => rank(each) >= 0 && !tabled.includes(each));
  for (const declaration of declarations.sort((a, b) => rank(a) - rank(b))) {
    const many = "count" in declaration && Boolean(declaration.count ?? declaration.forEach);
    unit.names.take(addressOfDeclaration(declaration), ...namesFor(declaration, many));
  }
  for (const block of module.providers.values()) nameProvider(unit, providerKey(module, block));
  for (const key of neededProviders(module)) if (isRoot || key.includes(".")) nameProvider(unit, key);
  for (const { declaration, part } of steps)
    if (declaration.kind === "call" && typeof part === "object") deferredNames(unit, declaration, part);
  return unit;
}

/** How variables and outputs are written: as config and exports in the root, and as parameters and a result in a module. */
export interface ModuleBoundary {
  variable(scope: Scope, variable: Variable): Statement[];
  output(output: Output, value: Code): Statement[];
}

export interface BoundStep {
  readonly step: Step;
  /** Without the comments that stood around its source. */
  readonly statements: readonly Statement[];
}

export function compileUnit(unit: Unit, boundary: ModuleBoundary): BoundStep[] {
  return orderOf(unit.module).steps.map((step) => ({
    step,
    statements: compileStep(scopeOf(unit, step.declaration), step, boundary),
  }));
}

function compileStep(scope: Scope, { declaration, part }: Step, boundary: ModuleBoundary): readonly Statement[] {
  const { unit } = scope;
  switch (declaration.kind) {
    case "variable":
      return part === "main" ? boundary.variable(scope, declaration) : compileValidations(scope, declaration);
    case "local": {
      const address = addressOfDeclaration(declaration);
      const code = compile(scope, declaration.value);
      const symbol = unit.names.take(address, "_");
      unit.symbols.set(address, { ...named(symbol, code.shape), secret: code.secret, marked: code.marked });
      return [constantOf(symbol, code)];
    }
    case "provider":
      return compileProvider(scope, declaration);
    case "resource":
      return [...compileImports(scope), ...compileResource(scope, declaration)];
    case "call": {
      if (typeof part === "object") return [resolveArgument(scope, declaration, part)];
      const deferred = orderOf(unit.module).deferred.filter(({ call }) => call === declaration);
      return [...compileImports(scope), ...compileModuleCall(scope, declaration, deferred)];
    }
    case "check":
      return compileChecks(scope, declaration.asserts);
    case "output": {
      const { statements, names } = compileGuards(scope, declaration.preconditions, "precondition");
      return [...statements, ...boundary.output(declaration, compileOutput(scope, declaration, names))];
    }
  }
}

/** Statements after a blank line. */
export const spaced = (...statements: Statement[]): Statement => ({ kind: "section", statements, isSpaced: true });

/** The comments at the ends of these files. */
export const closingComments = (files: readonly SourceFile[]): Statement[] =>
  files.flatMap(({ closingComments: lines }) => (lines.length > 0 ? spaced({ kind: "comment", lines }) : []));

/** Steps with their comments. A blank line parts them, but for locals that stood together. */
export function sectionsOf(
  { module }: Unit,
  steps: readonly BoundStep[],
  isCommented: (declaration: Declaration) => boolean = () => true,
): Statement[] {
  const written = steps.filter(({ statements }) => statements.length > 0);
  return written.map(({ step: { declaration, part }, statements }, i) => {
    const previous = written[i - 1]?.step.declaration;
    const isJoined =
      (declaration.kind === "local" && previous?.kind === "local" && !declaration.comments.blankBefore) ||
      declaration === previous;
    const comments = part === "main" && isCommented(declaration) ? commentsOf(module, declaration) : undefined;
    return { kind: "section", statements, isSpaced: !isJoined, comments };
  });
}
