import type { Configuration } from "@iac-interop/hcl";
import { Compilation } from "./bind/compilation.ts";
import { neededProviders } from "./bind/declaration/provider.ts";
import { configOf } from "./bind/declaration/root-variable.ts";
import { firmEdges } from "./bind/edges.ts";
import { componentNames, COMPONENTS_FILE } from "./bind/module/components.ts";
import { INDEX } from "./bind/module/placement.ts";
import { LEFT_BEHIND_FILE, MOUNTS_FILE, placeFiles } from "./bind/paths.ts";
import { bindAlone, bindProgram, type BoundProgram } from "./bind/program.ts";
import { compileProviderMeta } from "./bind/provider-meta.ts";
import { MODULE_MANIFEST, type ModuleFacts, moduleManifests, type ModuleRecord } from "./library.ts";
import { runPasses } from "./passes/index.ts";
import { commentWriter } from "./print/comments.ts";
import { printFiles } from "./print/files.ts";
import { layOut } from "./print/layout.ts";
import { componentsFile, mountsFile, workspaceFile } from "./print/support-files.ts";
import {
  type CompiledPackage,
  CompileError,
  type CompileOptions,
  type DeployedValues,
  formatRemark,
  type Program,
  remark,
  type Remark,
  type StackSettings,
} from "./program.ts";
import { sdkFiles } from "./sdk/in-use.ts";
import type { File } from "./tree/nodes.ts";
import { symbolsIn } from "./tree/visit.ts";

/** A configuration as the files of a Pulumi program: bind, rewrite, print. It reads and writes nothing, and throws a CompileError. */
export async function compileProgram(options: CompileOptions): Promise<Program> {
  const bound = bindProgram(options);
  const { compilation } = bound;
  const { configuration } = compilation;
  const { trees, sources, notes, modules } = printed(bound);

  const { openFolders, mounts } = placeFiles(configuration, options.reads);
  const list = openFolders.length > 0 ? LEFT_BEHIND_FILE : undefined;
  const first = mounts.size > 0 || list || compilation.paths.size > 0 ? [MOUNTS_FILE] : [];
  const entry = { path: INDEX, first };
  const rootTree = runPasses(bound.root!.files, bound.root!.unit.names);
  for (const [path, text] of printFiles(rootTree, commentWriter(options.holdsSecret), entry)) sources.set(path, text);
  if (first.length > 0) sources.set(MOUNTS_FILE, mountsFile(mounts, list, compilation.paths));
  if (componentNames(options).size > 0) sources.set(COMPONENTS_FILE, componentsFile(componentNames(options)));
  const all = [...rootTree, ...trees];
  const workspaceKey = symbolsIn(all).has(compilation.workspace) && compilation.configKey("terraform_workspace");
  if (workspaceKey) sources.set(compilation.workspace.origin!.path, workspaceFile(compilation.workspace, workspaceKey));

  function settingsOf(deployed: DeployedValues): StackSettings {
    const config = configOf(compilation, deployed);
    for (const [value, key] of compilation.secrets) {
      const isKeys = value === (options.stateEncryption ?? "");
      config.push({ key, value: isKeys ? (deployed.stateEncryption ?? "") : value, secret: true });
    }
    if (workspaceKey) config.push({ key: workspaceKey, value: deployed.workspace, secret: false });
    return { config, copies: placeFiles(configuration, deployed.reads, mounts).copies };
  }

  const meta = compileProviderMeta(compilation);
  const files = new Map([...sdkFiles(compilation, all), ...meta.files, ...manifestFiles(compilation, modules)]);
  if (list) files.set(list, "");
  for (const [path, text] of sources) files.set(path, await layOut(text));
  return {
    ...settingsOf(options),
    settingsOf,
    files,
    modules,
    openFolders,
    secretVariables: [...configuration.root.variables.keys()].filter(
      (name) => bound.root!.unit.symbols.get(`var.${name}`)!.secret,
    ),
    impliedProviders: [...neededProviders(configuration.root)],
    firmEdges: firmEdges(configuration.root),
    notes: distinct([...notes, ...meta.notes]),
  };
}

/**
 * The files of the one module that the root calls, with no program around them. It takes Outputs from any caller.
 * With `options.renewed` it takes what the callers of the version that it replaces pass, and has that version's names.
 */
export async function compilePackage(options: CompileOptions): Promise<CompiledPackage> {
  const bound = bindAlone(options, options.renewed?.[0]?.facts);
  const { compilation } = bound;
  const { trees, sources, notes, modules } = printed(bound);
  if (symbolsIn(trees).has(compilation.workspace))
    sources.set(compilation.workspace.origin!.path, workspaceFile(compilation.workspace, "terraform_workspace"));
  const files = new Map([...sdkFiles(compilation, trees), ...manifestFiles(compilation, modules)]);
  for (const [path, text] of sources) files.set(path, await layOut(text));
  const [call] = compilation.configuration.root.calls.values();
  const secrets = Array.from(compilation.secrets.values());
  return { files, modules, secrets, providers: [...neededProviders(call!.module)], notes: distinct(notes) };
}

/** By key, what a configuration needs of each module that has no file yet, together with `options.library.wanted`. */
export function wantedModules(options: CompileOptions): Map<string, ModuleFacts> {
  const records = [...bindProgram(options).modules.keys()].flatMap((each) => (each.written ? [] : each.record()));
  return new Map([...(options.library?.wanted ?? []), ...records.map(({ key, facts }) => [key, facts] as const)]);
}

/** Refuses what could not be bound, and gives the text of each module that has no file yet. */
function printed({ compilation, root, modules }: BoundProgram) {
  const { configuration, options } = compilation;
  const units = [...(root ? [root] : []), ...modules.values()].map(({ unit }) => unit);
  const refusals = distinct([...nameClashes(configuration), ...units.flatMap((unit) => unit.refusals)]);
  if (refusals.length > 0) throw new CompileError(refusals);

  const [trees, sources] = [new Array<File>(), new Map<string, string>()];
  for (const [{ written, identity }, { files, unit }] of modules) {
    const tree = written ? files : runPasses(files, unit.names);
    trees.push(...tree);
    if (written) continue;
    for (const [path, text] of printFiles(tree, commentWriter(options.holdsSecret)))
      sources.set(path, identity.owner ? `${DEPENDENCY_HEADER}\n${text}` : text);
  }
  const records = [...modules.keys()].flatMap((each) => (each.written ? [] : each.record()));
  return { trees, sources, notes: units.flatMap((unit) => unit.notes), modules: records };
}

const DEPENDENCY_HEADER = `// Generated from the module that ${MODULE_MANIFEST} names. \`iac-interop upgrade\` writes it again, so do not edit it.`;

const manifestFiles = (compilation: Compilation, modules: readonly ModuleRecord[]): [string, string][] =>
  Array.from(moduleManifests(modules), ([path, text]) => [compilation.placed(path), text]);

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
