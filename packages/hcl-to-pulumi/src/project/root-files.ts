import type { Output } from "@iac-interop/hcl/internal";
import { constant, type Code } from "../code/code.ts";
import { camel } from "../code/names.ts";
import { isIdentifier, mentions, property, propertyName } from "../code/text.ts";
import type { Compilation } from "../compilation.ts";
import { declareImpliedProvider, neededProviders, providerKey, providerName } from "../declaration/provider.ts";
import { addressOfDeclaration } from "../declaration/references.ts";
import { compileRootVariable } from "../declaration/root-variable.ts";
import type { Unit } from "../scope.ts";
import { importLine, importsFor, WORKSPACE_FILE } from "./imports.ts";
import type { Step } from "./order.ts";
import { MOUNTS_FILE } from "./paths.ts";
import { compileUnit, openUnit, printStatements, type Statement } from "./unit.ts";

// The root module keeps its files: `network.tf` becomes `network.ts`. The outputs go to `index.ts`, which Pulumi runs.

const INDEX = "index.ts";

export function compileRoot(compilation: Compilation, preamble: boolean): { unit: Unit; files: Map<string, string> } {
  const unit = openUnit(compilation, compilation.options.configuration.root);
  // Pulumi takes a default export for all of the outputs, so an output of that name makes them all go in one.
  const gathered = unit.module.outputs.has("default") ? new Array<string>() : undefined;
  const statements = compileUnit(unit, {
    variable: compileRootVariable,
    output(_, output, value) {
      const doc = compilation.comments.doc(output.description);
      gathered?.push(`${doc}${property(output.name, value.text)},\n`);
      return gathered ? "" : exportOutput(unit, output, value, doc);
    },
  });

  const fileOf = assignFiles(
    unit,
    statements.map(({ step }) => step),
  );
  const paths = [...new Set([...statements.map(({ step }) => fileOf.get(step)!), INDEX])];
  const implied = [...neededProviders(unit.module)];
  const providersFile =
    paths.length === 1
      ? INDEX
      : (paths.find((path) => path === "providers.ts" && isLeaf(path, fileOf)) ??
        (paths.includes("providers.ts") ? "default-providers.ts" : "providers.ts"));
  if (implied.length > 0 && !paths.includes(providersFile)) paths.unshift(providersFile);

  const owners = new Map(implied.map((key) => [providerName(unit, key)!, providersFile]));
  for (const { step } of statements) for (const name of declaredBy(unit, step)) owners.set(name, fileOf.get(step)!);
  const bodies = new Map(
    paths.map((path) => {
      const own = statements.filter(({ step }) => fileOf.get(step) === path);
      const head =
        path === providersFile ? implied.map((key) => `${declareImpliedProvider(unit, key)}\n`).join("") : "";
      const closing = unit.module.files
        .filter((file) => nameFor(file.name) === path)
        .map((file) => compilation.comments.lines(file.closingComments));
      const tail = path === INDEX && gathered ? `\nexport default {\n${gathered.join("")}};\n` : "";
      return [path, `${head}${printStatements(unit, own)}\n${closing.join("")}${tail}`];
    }),
  );
  return { unit, files: link(compilation, bodies, owners, visibleNames(unit, statements, fileOf, implied), preamble) };
}

function exportOutput(unit: Unit, { name }: Output, value: Code, doc: string): string {
  if (isIdentifier(name) && !unit.names.has(name))
    return `${doc}export ${constant(unit.names.take(`output.${name}`, name), value)}`;
  if (/^[A-Za-z_$][\w$]*$/.test(value.text) && value.literal === undefined)
    return `${doc}export { ${value.text}${value.text === name ? "" : ` as ${propertyName(name)}`} };`;
  const local = unit.names.take(`output.${name}`, camel(name), camel(name, "output"));
  return `${doc}${constant(local, value)}\nexport { ${local} as ${propertyName(name)} };`;
}

function declaredBy(unit: Unit, { declaration, part }: Step): string[] {
  if (part !== "main") return [];
  if (declaration.kind === "provider") return [providerName(unit, providerKey(unit.module, declaration))!];
  const own = unit.symbols.get(addressOfDeclaration(declaration));
  return own ? [own.text] : [];
}

function nameFor(source: string): string {
  const path = `${source
    .replace(/^.*\//, "")
    .replace(/\.(tf|tofu)(\.json)?$/, "")
    .replace(/[^\w-]+/g, "-")}.ts`;
  return [INDEX, WORKSPACE_FILE, MOUNTS_FILE].includes(path) ? `main-${path}` : path;
}

/** Each step's file. Files that would import each other become one, since a cycle would run them out of order. */
function assignFiles(unit: Unit, steps: readonly Step[]): Map<Step, string> {
  const single = unit.module.files.filter((file) => file.declarations.length > 0).length <= 1;
  const files = new Map(
    steps.map((step) => [
      step,
      single || step.declaration.kind === "output" ? INDEX : nameFor(step.declaration.range.file),
    ]),
  );
  const imports = new Map<string, Set<string>>();
  for (const [step, path] of files)
    imports.set(path, new Set([...(imports.get(path) ?? [path]), ...[...step.needs].map((need) => files.get(need)!)]));
  for (const reach of imports.values())
    for (const path of reach) for (const further of imports.get(path)!) reach.add(further);
  const leader = (path: string): string => {
    const group = [...imports.get(path)!].filter((other) => imports.get(other)!.has(path));
    const size = (other: string): number =>
      steps.filter((step) => files.get(step) === other && step.declaration.kind === "resource").length;
    return group.includes("main.ts") ? "main.ts" : group.sort().sort((a, b) => size(b) - size(a))[0]!;
  };
  const leaders = new Map([...imports.keys()].map((path) => [path, leader(path)]));
  return new Map([...files].map(([step, path]) => [step, leaders.get(path)!]));
}

/** Whether a file needs no resource or module, so that every other file can import from it. */
function isLeaf(path: string, fileOf: ReadonlyMap<Step, string>): boolean {
  const files = new Set([path]);
  for (const file of files)
    for (const [step, own] of fileOf) if (own === file) for (const need of step.needs) files.add(fileOf.get(need)!);
  return [...fileOf].every(
    ([{ declaration }, own]) =>
      own === path || !files.has(own) || (declaration.kind !== "resource" && declaration.kind !== "call"),
  );
}

/** For each file, the names that its statements can mean. A string that happens to hold a name must not cause an import. */
function visibleNames(
  unit: Unit,
  statements: readonly Statement[],
  fileOf: ReadonlyMap<Step, string>,
  implied: readonly string[],
): Map<string, Set<string>> {
  const visible = new Map<string, Set<string>>();
  for (const { step } of statements) {
    const path = fileOf.get(step)!;
    const names = visible.get(path) ?? new Set(implied.map((key) => providerName(unit, key)!));
    // `dependsOn` looks through locals and data sources to the resources behind them.
    const needs = new Set(step.needs);
    for (const need of needs) {
      for (const name of declaredBy(unit, need)) names.add(name);
      if (
        need.declaration.kind === "local" ||
        (need.declaration.kind === "resource" && need.declaration.mode !== "managed")
      )
        need.needs.forEach((further) => needs.add(further));
    }
    visible.set(path, names);
  }
  return visible;
}

/** Adds each file's imports, and exports what another file uses. */
function link(
  compilation: Compilation,
  bodies: ReadonlyMap<string, string>,
  owners: ReadonlyMap<string, string>,
  visible: ReadonlyMap<string, Set<string>>,
  preamble: boolean,
): Map<string, string> {
  const wanted = new Map(
    [...bodies].map(([path, body]) => [
      path,
      [...(visible.get(path) ?? [])].filter((name) => owners.get(name) !== path && mentions(body, name)).sort(),
    ]),
  );
  const exported = new Set([...wanted.values()].flat());
  const imported = new Set([...exported].map((name) => owners.get(name)));
  const importOf = (path: string, other: string): string => {
    const names = wanted.get(path)!.filter((name) => owners.get(name) === other);
    if (names.length > 0) return importLine(`{ ${names.join(", ")} }`, path, other);
    // Importing a file is what declares its resources, so the entry point imports those that no other file does.
    return path === INDEX && other !== INDEX && !imported.has(other) ? importLine("", path, other) : "";
  };
  return new Map(
    [...bodies].map(([path, body]) => {
      const head =
        (preamble && path === INDEX ? importLine("", path, MOUNTS_FILE) : "") +
        importsFor(compilation, path, body) +
        [...bodies.keys()].map((other) => importOf(path, other)).join("");
      const isShared = (name: string): boolean => exported.has(name) && owners.get(name) === path;
      return [
        path,
        `${head}\n${body.replace(/^const ([\w$]+)/gm, (line, name: string) => (isShared(name) ? `export ${line}` : line))}`,
      ];
    }),
  );
}
