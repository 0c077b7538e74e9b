// Generating a module as a dependency in `sdks/modules/`, for the first time or in a newer version.
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { dirname, join, posix, resolve } from "node:path";
import type { Configuration } from "@iac-interop/hcl";
import {
  type CompiledPackage,
  type CompileOptions,
  compilePackage,
  EMPTY_LIBRARY,
  MODULE_PACKAGES,
  moduleFileStem,
  type ModuleRecord,
  packageOfModule,
} from "@iac-interop/hcl-to-pulumi/internal";
import type { Module } from "@iac-interop/hcl/internal";
import { cacheProvider } from "@iac-interop/pulumi-tf-host/internal";
import { readLockFile } from "@iac-interop/tf-bridge";
import { LOCK_FILE, relocked } from "@iac-interop/tf-bridge/internal";
import { readProject } from "../../../engines/pulumi/project.ts";
import { filesAt } from "../../../engines/terraform/copies.ts";
import { ignoredAmong } from "../../../engines/terraform/git.ts";
import type { Diagnostic } from "../../../model/diagnostic.ts";
import type { Run, Transaction } from "../../../model/ports.ts";
import { type Providers, providerType } from "../../../model/project.ts";
import { ignoreLine, isWithin, portablePath } from "../../../run/files.ts";
import { copyInto } from "../../../run/transaction.ts";
import { fromRemark, refusal } from "../../../text/diagnostics.ts";
import { homeOf, projectsIn, readModulePackages, readSdks, writeCompiled } from "../sdks.ts";
import { NOTHING_DEPLOYED } from "../translate.ts";
import { download, isFolder } from "./download.ts";
import { isOfficial } from "./project.ts";

export interface WantedModule {
  readonly name: string;
  /** As a `module` block takes it. A folder starts at the project. */
  readonly source: string;
  readonly version?: string | undefined;
  /** The modules of the version that this one replaces, and of the packages that it calls. */
  readonly renewed?: readonly ModuleRecord[] | undefined;
}

/** The configuration with another `path.module` in each module, and a call that has only the source that the user gave. */
function relocated({ root, modules }: Configuration, dirOf: (module: Module) => string, source: string): Configuration {
  const copies = new Map<Module, Module>();
  function copyOf(module: Module): Module {
    if (copies.has(module)) return copies.get(module)!;
    const calls = new Map(
      Array.from(module.calls, ([name, call]) => [
        name,
        { ...call, module: copyOf(call.module), ...(module === root && { source, arguments: [] }) },
      ]),
    );
    const files = module.files.map((file) => ({
      ...file,
      declarations: file.declarations.map((each) => (each.kind === "call" ? calls.get(each.name)! : each)),
    }));
    return copies.set(module, { ...module, dir: module === root ? "." : dirOf(module), calls, files }).get(module)!;
  }
  return { root: copyOf(root), modules: modules.map(copyOf) };
}

const NOT_READ = /(^|\/)(examples?|tests?|docs|\.github)\/|\.md$/;

const readsOwnFiles = ({ files }: Module): boolean => files.some((file) => /\bpath\W+module\b/.test(file.text));

/** The folders of a module's files, each with its place in the package. A path that starts with `..` needs the folder above. */
function fileFolders(
  dir: string,
  { modules }: Configuration,
  folder: string,
): { placeOf(path: string): string; copied: string[] } {
  const readers = modules.slice(1).filter(readsOwnFiles);
  const copied = readers.map((module) =>
    resolve(dir, module.dir, module.files.some((file) => file.text.includes("path.module}/..")) ? ".." : "."),
  );
  let common = resolve(dir, modules[1]!.dir);
  while (copied.some((path) => !isWithin(path, common))) common = dirname(common);
  return { copied, placeOf: (path) => posix.join(folder, "files", portablePath(common, resolve(dir, path))) };
}

export interface GeneratedModule extends Pick<CompiledPackage, "providers" | "secrets"> {
  /** The module that a program calls. */
  readonly record: ModuleRecord;
  readonly notes: readonly Diagnostic[];
}

/** Writes a module's package, and gives a project the providers and types that it needs. With `typesOnly`, the package is another project's to write. */
export async function generateModule(
  run: Run,
  tx: Transaction,
  project: string,
  wanted: WantedModule,
  typesOnly = false,
): Promise<GeneratedModule> {
  const { name, source, renewed } = wanted;
  const [home, old] = [homeOf(project), renewed?.[0]];
  // The text of `path.module` can be in state, so a module that a migration brought keeps it.
  const key = /^\.terraform\/modules\/([\w-]+)/.exec(old?.origin!.dir ?? "")?.[1];
  const { dir, providers, configuration, versions } = await download(run, project, key ?? "module", wanted);
  const folder = old ? packageOfModule(old)! : `${MODULE_PACKAGES}/${moduleFileStem(name)}`;
  const fromProgram = (path: string): string => portablePath(programDir, join(home, path));
  const { programDir } = (await readProject(project))!;
  const { placeOf, copied } = fileFolders(dir, configuration, folder);
  const dirOf = (module: Module): string => (key ? module.dir : fromProgram(placeOf(module.dir)));
  const mounts = key ? copied.map((path) => [portablePath(dir, path), fromProgram(placeOf(path))] as const) : [];

  const others = [...readModulePackages(project).values()].flat().filter((each) => packageOfModule(each) !== folder);
  const compiled = await compilePackage({
    ...NOTHING_DEPLOYED,
    configuration: relocated(configuration, dirOf, source),
    providers,
    plugins: await bridgedPlugins(project, providers),
    sourceDir: programDir,
    moduleVersions: new Map(
      configuration.modules.flatMap((each) => (versions.has(each.dir) ? [[dirOf(each), versions.get(each.dir)!]] : [])),
    ),
    library: { ...EMPTY_LIBRARY, written: others, isShared: home !== project },
    renewed,
    package: {
      name: old ? old.name.slice(0, old.name.length - /\d*$/.exec(old.symbol)![0].length) : name,
      symbol: old?.symbol,
      mounts,
    },
  });

  const locked = await readLockFile(project);
  const added = (await readLockFile(dir)).filter((each) => !locked.some(({ source }) => source === each.source));
  for (const each of added) await cacheProvider(each, providers.get(providerType(each.source))!.found!, run.env);
  if (added.length > 0) await tx.write(project, [[LOCK_FILE, await relocked(project, added)]]);
  if (!typesOnly)
    await tx.claim(join(home, folder)).then(() => rm(join(home, folder), { recursive: true, force: true }));
  await writeCompiled(
    tx,
    project,
    new Map([...compiled.files].filter(([path]) => !typesOnly || !path.includes("modules/"))),
    providers,
  );

  const files = copied.flatMap((path) =>
    filesAt(path, ".").flatMap((file) => (NOT_READ.test(file.to) ? [] : file.from)),
  );
  const copies = [...new Set(files)].map((from) => ({ from, to: placeOf(from) }));
  // A provider reads a file at the path itself, so the copies that a migration made there are renewed too.
  const inPlace = copies
    .map(({ from }) => ({ from, to: portablePath(dir, from) }))
    .filter(({ to }) => key && existsSync(join(project, posix.dirname(to))));
  await copyInto(tx, project, inPlace);
  if (!typesOnly) await copyInto(tx, home, copies);
  const ignored = isFolder(source) ? ignoredAmong(resolve(project, source), files) : new Set();
  const lines = copies.flatMap(({ from, to }) =>
    ignored.has(from) ? `${ignoreLine(posix.relative(folder, to))}\n` : [],
  );
  if (lines.length > 0) await tx.write(join(home, folder), [[".gitignore", lines.join("")]]);
  return { ...compiled, record: compiled.modules[0]!, notes: compiled.notes.map((each) => fromRemark(each)) };
}

/** A provider that the project runs on Pulumi's bridge stays there. */
async function bridgedPlugins(project: string, providers: Providers): Promise<CompileOptions["plugins"]> {
  const official = [...providers.keys()].find((type) => isOfficial(project, type));
  if (official)
    throw refusal(
      "official-package",
      `This project has ${official} from Pulumi's own package, for which no module is generated.`,
    );
  return new Map(
    [...readSdks(project)].flatMap(([type, { bridge }]) =>
      bridge ? [[type, { kind: "bridge", version: bridge }] as const] : [],
    ),
  );
}

/** The projects whose code imports a package, directly or through the shared modules. */
export async function usersOf(home: string, folder: string): Promise<string[]> {
  async function imports(target: string, seen: Set<string>): Promise<boolean> {
    if (isWithin(target, join(home, folder))) return true;
    // An import may leave out the extension or `index`, or say `.js`.
    const file = [`${target.replace(/\.[jt]s$/, "")}.ts`, join(target, "index.ts")].find((each) => existsSync(each));
    if (!file || seen.size === seen.add(file).size) return false;
    for (const [, path] of (await readFile(file, "utf8")).matchAll(/(?:from|import) ["'](\.[^"']+)["']/g))
      if (await imports(resolve(file, "..", path!), seen)) return true;
    return false;
  }
  const all = projectsIn(home);
  const used = await Promise.all(all.map((dir) => imports(join(dir, "index.ts"), new Set())));
  return used.includes(true) ? all.filter((_, i) => used[i]) : all.slice(0, 1);
}
