import type { Configuration } from "@iac-interop/hcl";
import { Compilation } from "./bind/compilation.ts";
import { neededProviders } from "./bind/declaration/provider.ts";
import { configOf } from "./bind/declaration/root-variable.ts";
import { firmEdges } from "./bind/edges.ts";
import { WORKSPACE_FILE } from "./bind/expression/reference.ts";
import { componentNames, COMPONENTS_FILE } from "./bind/module/components.ts";
import { INDEX } from "./bind/module/placement.ts";
import { compileRoot } from "./bind/module/root.ts";
import { LEFT_BEHIND_FILE, MOUNTS_FILE, placeFiles } from "./bind/paths.ts";
import { compileProviderMeta } from "./bind/provider-meta.ts";
import type { Unit } from "./bind/scope.ts";
import { runPasses } from "./passes/index.ts";
import { commentWriter } from "./print/comments.ts";
import { printFiles } from "./print/files.ts";
import { layOut } from "./print/layout.ts";
import { componentsFile, mountsFile, workspaceFile } from "./print/support-files.ts";
import { CompileError, type CompileOptions, formatRemark, type Program, remark, type Remark } from "./program.ts";
import { sdkFiles } from "./sdk/in-use.ts";
import type { File } from "./tree/nodes.ts";
import { symbolsIn } from "./tree/visit.ts";

/** A configuration as the files of a Pulumi program: bind, rewrite, print. It reads and writes nothing, and throws a CompileError. */
export async function compileProgram(options: CompileOptions): Promise<Program> {
  const compilation = new Compilation(options);
  const { configuration } = compilation;
  const [root, ...modules] = bindProgram(compilation) as [BoundUnit, ...BoundUnit[]];
  const units = [root, ...modules].map(({ unit }) => unit);
  const refusals = distinct([...nameClashes(configuration), ...units.flatMap((unit) => unit.refusals)]);
  if (refusals.length > 0) throw new CompileError(refusals);

  const trees = [root, ...modules].map(({ files, unit }) => runPasses(files, unit.names));

  const { copies, openFolders, mounts } = placeFiles(configuration, options.reads);
  const list = openFolders.length > 0 ? LEFT_BEHIND_FILE : undefined;
  const first = mounts.size > 0 || list ? [MOUNTS_FILE] : [];
  const comments = commentWriter(options.holdsSecret);
  const sources = new Map(trees.flatMap((files) => printFiles(files, comments, { path: INDEX, first })));
  if (first.length > 0) sources.set(MOUNTS_FILE, mountsFile(mounts, list));
  if (componentNames(options).size > 0) sources.set(COMPONENTS_FILE, componentsFile(componentNames(options)));

  const config = configOf(compilation);
  config.push(...Array.from(compilation.secrets, ([value, key]) => ({ key, value, secret: true })));
  if (symbolsIn(trees.flat()).has(compilation.workspace)) {
    const key = compilation.configKey("terraform_workspace");
    config.push({ key, value: options.workspace, secret: false });
    sources.set(WORKSPACE_FILE, workspaceFile(compilation.workspace, key));
  }

  const meta = compileProviderMeta(compilation);
  const files = new Map([...sdkFiles(compilation, trees.flat()), ...meta.files]);
  if (list) files.set(list, "");
  for (const [path, text] of sources) files.set(path, await layOut(text));
  return {
    files,
    copies,
    openFolders,
    config,
    secretVariables: [...configuration.root.variables.keys()].filter(
      (name) => root.unit.symbols.get(`var.${name}`)!.secret,
    ),
    impliedProviders: [...neededProviders(configuration.root)],
    firmEdges: firmEdges(configuration.root),
    notes: distinct([...units.flatMap((unit) => unit.notes), ...meta.notes]),
  };
}

interface BoundUnit {
  readonly unit: Unit;
  readonly files: readonly File[];
}

/** The root, and then each module. Binding repeats until what the modules' callers pass has stopped growing. */
function bindProgram(compilation: Compilation): BoundUnit[] {
  const signatures = [...compilation.interfaces.values()];
  let root;
  do {
    // A module that calls none is bound again only when its own facts grow.
    for (const signature of signatures) if (signature.module.calls.size > 0) signature.forget();
    compilation.changed = false;
    root = compileRoot(compilation);
  } while (compilation.changed);
  return [root, ...signatures.map((each) => each.compiled()).map(({ unit, file }) => ({ unit, files: [file] }))];
}

function distinct(remarks: readonly Remark[]): Remark[] {
  const place = ({ range }: Remark): string => range?.file ?? "";
  const unique = new Map(remarks.map((remark) => [formatRemark(remark), remark]));
  return [...unique.values()].sort(
    (a, b) => place(a).localeCompare(place(b), "en") || (a.range?.line ?? 0) - (b.range?.line ?? 0),
  );
}

/** Providers of one name from two namespaces. */
function nameClashes({ modules }: Configuration): Remark[] {
  const owners = new Map<string, string>();
  return modules.flatMap((module) =>
    [...module.requiredProviders.values()].flatMap(({ name, source: { namespace, type } }) => {
      const other = owners.get(type) ?? namespace;
      owners.set(type, other);
      if (other.toLowerCase() === namespace.toLowerCase()) return [];
      const user = [...module.resources.values()].find((resource) => resource.provider.name === name);
      const summary = `${other}/${type} and ${namespace}/${type} would both be the Pulumi package ${type}.`;
      return user ? remark(user.range, "provider-name-clash", summary, "Use one of them.") : [];
    }),
  );
}
