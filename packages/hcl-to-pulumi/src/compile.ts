import type { Configuration } from "@iac-interop/hcl";
import { layOut } from "./code/layout.ts";
import { quote } from "./code/text.ts";
import { Compilation } from "./compilation.ts";
import { neededProviders } from "./declaration/provider.ts";
import { configOf } from "./declaration/root-variable.ts";
import { WORKSPACE } from "./expression/reference.ts";
import { CompileError, formatRemark, remark, type CompileOptions, type Program, type Remark } from "./program.ts";
import { firmEdges } from "./project/edges.ts";
import { importsFor, WORKSPACE_FILE } from "./project/imports.ts";
import { LEFT_BEHIND_FILE, MOUNTS_FILE, placeFiles } from "./project/paths.ts";
import { compileProviderMeta } from "./project/provider-meta.ts";
import { compileRoot } from "./project/root-files.ts";
import { sdkFiles } from "./project/sdks.ts";
import { COMPONENTS_FILE, componentsFile } from "./project/components.ts";

/** A configuration as the files of a Pulumi program. It reads and writes nothing, and throws a CompileError. */
export async function compileProgram(options: CompileOptions): Promise<Program> {
  const { configuration } = options;
  const compilation = new Compilation(options);
  const { copies, openFolders, mounts } = placeFiles(configuration, options.reads);

  let root;
  do {
    // A module that calls none is compiled again only when its own facts grow.
    for (const signature of compilation.interfaces.values()) if (signature.module.calls.size > 0) signature.forget();
    compilation.changed = false;
    root = compileRoot(compilation, mounts !== undefined);
  } while (compilation.changed);

  const modules = [...compilation.interfaces.values()].map((signature) => ({
    path: signature.path,
    ...signature.compiled(),
  }));
  const units = [root.unit, ...modules.map(({ unit }) => unit)];
  const refusals = distinct([...unsupported(configuration), ...units.flatMap((unit) => unit.refusals)]);
  if (refusals.length > 0) throw new CompileError(refusals);

  const sources = new Map([...root.files, ...modules.map(({ path, text }) => [path, text] as const)]);
  const config = [...configuration.root.variables.values()].flatMap((variable) => configOf(variable, options));
  config.push(...Array.from(compilation.secrets, ([value, key]) => ({ key, value, secret: true })));
  if (mounts) sources.set(MOUNTS_FILE, `${importsFor(compilation, MOUNTS_FILE, mounts)}\n${mounts}`);
  const components = componentsFile(options);
  if (components) sources.set(COMPONENTS_FILE, components);
  if (compilation.usesWorkspace) {
    const key = compilation.configKey("terraform_workspace");
    config.push({ key, value: options.workspace, secret: false });
    sources.set(WORKSPACE_FILE, workspaceFile(key));
  }

  const meta = compileProviderMeta(compilation);
  const files = new Map([...sdkFiles(compilation, [...sources.values()].join("\n")), ...meta.files]);
  if (openFolders.length > 0) files.set(LEFT_BEHIND_FILE, "");
  for (const [path, text] of sources) files.set(path, await layOut(text));
  const impliedProviders = [...neededProviders(configuration.root)];
  return {
    files,
    copies,
    openFolders,
    config,
    impliedProviders,
    firmEdges: firmEdges(configuration.root),
    notes: distinct([...units.flatMap((unit) => unit.notes), ...meta.notes]),
  };
}

function distinct(remarks: readonly Remark[]): Remark[] {
  const place = ({ range }: Remark): string => range?.file ?? "";
  const unique = new Map(remarks.map((remark) => [formatRemark(remark), remark]));
  return [...unique.values()].sort(
    (a, b) => place(a).localeCompare(place(b), "en") || (a.range?.line ?? 0) - (b.range?.line ?? 0),
  );
}

function workspaceFile(key: string): string {
  return `import * as pulumi from "@pulumi/pulumi";

/** What \`terraform.workspace\` was. The migrated stack has it in its config, and a new stack uses its own name. */
export const ${WORKSPACE} = new pulumi.Config().get(${quote(key)}) ?? pulumi.getStack();
`;
}

/** What is refused about whole modules. */
function unsupported({ modules }: Configuration): Remark[] {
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
