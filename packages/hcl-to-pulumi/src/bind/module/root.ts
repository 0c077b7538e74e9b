import type { Declaration, Output } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import { camel, isIdentifier } from "../../tree/names.ts";
import type { File, Property, Statement, Sym } from "../../tree/nodes.ts";
import { type Code, constantOf } from "../code.ts";
import type { Compilation } from "../compilation.ts";
import { declareImpliedProvider, neededProviders } from "../declaration/provider.ts";
import { compileRootVariable, variableTables } from "../declaration/root-variable.ts";
import type { Unit } from "../scope.ts";
import { commentsOf } from "./meta-comments.ts";
import { orderOf } from "./order.ts";
import { fileFor, INDEX, isLeaf, placeSteps } from "./placement.ts";
import { type BoundStep, closingComments, compileUnit, openUnit, sectionsOf, spaced } from "./unit.ts";

/** The variables that one `tf.variables` reads, and its constant. */
interface Table {
  readonly symbol: Sym;
  readonly variables: readonly Declaration[];
}

/** The root module as the files of a program. */
export function compileRoot(compilation: Compilation): { unit: Unit; files: File[] } {
  const groups = variableTables(compilation);
  const unit = openUnit(compilation, compilation.configuration.root, groups.flat());
  const tables = groups.map((variables, i): Table => {
    const stem = fileFor(variables[0]!.range.file).replace(/\.ts$/, "");
    const symbol = unit.names.take(
      `variables ${i}`,
      "vars",
      camel(stem.replace(/[-_]?var(iable)?s$/, "") || "other", "vars"),
    );
    return { symbol, variables };
  });
  const rows = new Map<Declaration, Property>();
  // Pulumi takes a default export for all of the outputs, so an output of that name makes them all go in one.
  const gathered = unit.module.outputs.has("default") ? new Array<Property>() : undefined;
  const steps = compileUnit(unit, {
    variable(scope, variable) {
      const made = compileRootVariable(
        scope,
        variable,
        tables.find(({ variables }) => variables.includes(variable))?.symbol,
      );
      if (made.kind !== "property") return [made];
      rows.set(variable, made);
      return [];
    },
    output(output, value) {
      gathered?.push(js.property(output.name, value, { doc: output.description }));
      return gathered ? [] : exportOutput(unit, output, value);
    },
  });

  const bound = tables.reduce((all, table) => withTable(unit, all, table, rows), steps);

  const fileOf = placeSteps(unit.module, orderOf(unit.module).steps);
  const paths = [...new Set([...[...fileOf.values()].filter((path) => path !== INDEX), INDEX])];
  const implied = [...neededProviders(unit.module)];
  const providersFile =
    paths.length === 1
      ? INDEX
      : paths.includes("providers.ts") && !isLeaf("providers.ts", fileOf)
        ? "default-providers.ts"
        : "providers.ts";
  if (implied.length > 0 && !paths.includes(providersFile)) paths.unshift(providersFile);

  const files = paths.map((path): File => {
    const head = path === providersFile ? implied.map((key) => declareImpliedProvider(unit, key)) : [];
    const own = bound.filter(({ step }) => fileOf.get(step) === path);
    const closing = closingComments(unit.module.files.filter((file) => fileFor(file.name) === path));
    const tail =
      path === INDEX && gathered ? [spaced({ kind: "exportDefault", value: js.object(gathered, true) })] : [];
    return {
      kind: "file",
      path,
      statements: [...head, ...sectionsOf(unit, own, (each) => !rows.has(each)), ...closing, ...tail],
    };
  });
  return { unit, files };
}

/** The steps, with a table in the place of the first of its variables. */
function withTable(
  { module }: Unit,
  steps: readonly BoundStep[],
  { symbol, variables }: Table,
  rows: ReadonlyMap<Declaration, Property>,
): BoundStep[] {
  const members = variables.map((each) => ({ ...rows.get(each)!, comments: commentsOf(module, each) }));
  const statements = [js.constant(symbol, js.helper("variables", js.object(members, true)))];
  const first = steps.findIndex(({ step }) => variables.includes(step.declaration));
  return steps.with(first, { ...steps[first]!, statements });
}

function exportOutput(unit: Unit, { name, description: doc }: Output, value: Code): Statement[] {
  if (isIdentifier(name) && !unit.names.has(name))
    return [{ ...constantOf(unit.names.take(`output.${name}`, name), value), isExported: true, doc }];
  if (value.node.kind === "ref") return [{ kind: "exportAs", value: value.node, name, doc }];
  const local = unit.names.take(`output.${name}`, camel(name), camel(name, "output"));
  return [
    { ...constantOf(local, value), doc },
    { kind: "exportAs", value: js.ref(local), name },
  ];
}
