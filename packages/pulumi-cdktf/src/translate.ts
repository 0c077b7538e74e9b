// A synthesized stack as one script, by the compiler that a migration uses. This is loaded only when the stack has changed.
import { posix, resolve } from "node:path";
import { terraformProvider } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import type { Json } from "@iac-interop/core-values";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { type Configuration, HclErrors, loadConfiguration, nodeFileSystem } from "@iac-interop/hcl";
import { compileProgram, type Program } from "@iac-interop/hcl-to-pulumi";
import type { CompileOptions, ProgramProvider } from "@iac-interop/hcl-to-pulumi/internal";
import type { FileSystem, Schemas } from "@iac-interop/hcl/internal";
import { obtainProvider, packageName } from "@iac-interop/pulumi-tf-host/internal";
import { launchProvider, readLockFile } from "@iac-interop/tf-bridge";
import { allowsVersion } from "@iac-interop/tf-bridge/internal";
import { build } from "esbuild";
import { installModules, keptModules } from "./modules.ts";
import { chooseNames } from "./names.ts";
import type { Translation } from "./prepare.ts";
import { STACK_FILE } from "./synth.ts";

async function providersOf(project: string): Promise<Map<string, ProgramProvider>> {
  const described = (await readLockFile(project)).map(async (locked): Promise<ProgramProvider> => {
    const { binary, hash } = await obtainProvider(locked, project);
    const provider = await launchProvider(binary, { hash });
    return {
      address: locked.source,
      version: locked.version,
      schemas: await provider.schemas().finally(() => provider.close()),
    };
  });
  const builtIn = { address: TERRAFORM_PROVIDER_SOURCE, version: "1.0.0", schemas: await terraformProvider.schemas() };
  return new Map([builtIn, ...(await Promise.all(described))].map((each) => [packageName(each.address), each]));
}

async function load(json: Json, project: string, providers: CompileOptions["providers"]): Promise<Configuration> {
  const file = resolve(project, STACK_FILE);
  const fs: FileSystem = {
    kind: (path) => (path === file ? "file" : nodeFileSystem.kind(path)),
    read: (path) => (path === file ? Buffer.from(stringifyJson(json, "  ")) : nodeFileSystem.read(path)),
    list: (path) => (path === resolve(project) ? [STACK_FILE] : nodeFileSystem.list(path)),
  };
  const schemas: Schemas = ({ type: provider }, kind, type) => {
    const own = providers.get(provider)?.schemas;
    if (kind === "provider") return own?.provider.block;
    return own?.[({ managed: "resources", data: "dataSources", ephemeral: "ephemerals" } as const)[kind]]?.get(type)
      ?.block;
  };
  async function read(): Promise<Configuration> {
    const kept = await keptModules(json, project);
    return loadConfiguration({
      fs,
      dir: project,
      schemas,
      installed: (key) => kept.find((each) => each.key === key)?.dir,
    });
  }
  return read().catch((error: unknown) => {
    if (!(error instanceof HclErrors && /is not installed/.test(error.message))) throw error;
    return installModules(json, project).then(read);
  });
}

/** Refuses a provider that the project has not locked, or has locked at a version that the stack does not allow. */
function checkProviders({ modules }: Configuration, providers: CompileOptions["providers"]): void {
  for (const { source, version } of modules.flatMap(({ requiredProviders }) => [...requiredProviders.values()])) {
    const locked = providers.get(source.type);
    if (locked && allowsVersion(version, locked.version)) continue;
    const command = locked
      ? `upgrade "${source.type}@${version}"`
      : `add provider "${source.namespace}/${source.type}${version ? `@${version}` : ""}"`;
    const has = locked ? `has locked ${locked.version}` : "has not locked it";
    throw new Error(
      `The stack needs the provider ${source.type}${version ? ` ${version}` : ""}, and this project ${has}. Run: npx iac-interop ${command}`,
    );
  }
}

const TF_ENTRY = "@iac-interop/pulumi-tf-host/tf";

/** The script takes its inputs from the run that imports it, and has the secrets that the stack spells out. */
const helpersFor = (secrets: Record<string, string>): string => `
import { t, tf as shared } from "${TF_ENTRY}";
const inputs = globalThis[Symbol.for("iac-interop.cdktf")].get(new URL(import.meta.url).searchParams.get("run"));
const secrets = new Map(${JSON.stringify(Object.entries(secrets))});
export { t };
export const tf = {
  ...shared,
  output: (value) => value,
  variable: (name, type) => (inputs.has(name) ? inputs.get(name) : shared.variable(name, type)),
  secretVariable: (name, type) => (secrets.has(name) ? shared.sensitive(secrets.get(name)) : shared.secretVariable(name, type)),
};`;

async function bundle({ files, config }: Program): Promise<string> {
  const secrets = Object.fromEntries(config.flatMap(({ key, value, secret }) => (secret ? [[key, value]] : [])));
  // The stack's files are where the app has them, and were not copied as a migration's are.
  const texts = new Map([...files, ["mounts.ts", ""], [TF_ENTRY, helpersFor(secrets)]]);
  const { outputFiles } = await build({
    entryPoints: ["index.ts"],
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    logLevel: "silent",
    tsconfigRaw: {},
    plugins: [
      {
        name: "in memory",
        setup({ onResolve, onLoad }) {
          onResolve({ filter: /^/ }, ({ path, importer }) => {
            const full = path.startsWith(".") ? posix.join(posix.dirname(importer), path) : path;
            return texts.has(full) && importer !== TF_ENTRY ? { path: full, namespace: "stack" } : { external: true };
          });
          onLoad({ filter: /^/ }, ({ path }) => ({ contents: texts.get(path)!, loader: "ts" }));
        },
      },
    ],
  });
  return outputFiles[0]!.text;
}

/** The script for a stack. It exports each output, and each block as data under its address. */
export async function translate({
  json,
  path,
  inputs,
  under,
  project,
}: Translation): Promise<{ script: string; modules: string[] }> {
  const providers = await providersOf(project);
  const configuration = await load(json, project, providers);
  checkProviders(configuration, providers);
  const names = chooseNames({ json, path, reads: new Map() }, configuration.root);
  const grouping = new Map(
    [...names].flatMap(([address, { constructs, own }]) =>
      /^(data|local|output)\./.test(address)
        ? []
        : [[address, { groups: [...under, ...constructs], name: own }] as const],
    ),
  );
  const aliased = Array.from(configuration.root.providers.values(), ({ name, alias }) =>
    [name, alias].filter(Boolean).join("."),
  );
  // Two stacks in one program may each have a provider of one name.
  for (const key of under.length > 0 ? [...providers.keys(), ...aliased] : [])
    grouping.set(`provider.${key}`, { groups: [], name: [...under, key].join(".") });
  const program = await compileProgram({
    configuration,
    providers,
    grouping,
    inputs: new Set(inputs),
    variables: new Map(),
    holdsSecret: () => false,
    workspace: "default",
    sourceDir: project,
    reads: [],
  });
  return { script: await bundle(program), modules: configuration.modules.slice(1).map(({ dir }) => dir) };
}
