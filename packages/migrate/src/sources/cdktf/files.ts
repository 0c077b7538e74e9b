import { existsSync, readdirSync } from "node:fs";
import { basename, join, posix, relative, resolve, sep } from "node:path";
import type { Module } from "@iac-interop/hcl/internal";
import { planCopies } from "../../engines/terraform/copies.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Copy } from "../../model/estate.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { note } from "../../text/diagnostics.ts";

export interface Carried {
  /** The folders of local modules, and the other files. */
  readonly copies: readonly Copy[];
  /** By call, the new `source` of each local module of the root. */
  readonly sources: ReadonlyMap<string, string>;
  readonly notes: readonly Diagnostic[];
}

const isLocal = (source: string): boolean => /^\.\.?[/\\]/.test(source);
/** An app's only local module is the asset itself, whose folder is named by a hash. */
const HASH = /^[\dA-F]{32}(?=\/|$)/;
const MODULE_ASSET = "__cdktf_module_asset";

function localModules(module: Module, found = new Set<Module>()): Set<Module> {
  for (const call of module.calls.values()) if (isLocal(call.source)) localModules(call.module, found.add(call.module));
  return found;
}

/** The modules, assets and other files that a stack needs beside its configuration. */
export function carryFiles(source: EvaluatedProject, nameOf: (call: string) => string): Carried {
  const { dir, configuration, reads } = source;
  const local = [...localModules(configuration.root)];
  const calls = [...configuration.root.calls.values()].filter((call) => isLocal(call.source));
  const folders = local.map((module) => resolve(dir, module.dir));
  let common = resolve(folders[0] ?? dir, "..");
  while (folders.some((folder) => relative(common, folder).startsWith("..") || folder === common))
    common = resolve(common, "..");
  // State may hold the text of `path.module`. Otherwise the modules leave cdktf's hashed folder, and keep their layout.
  const stay =
    local.every((module) => !module.dir.startsWith("..")) &&
    local.some(({ files }) => files.some(({ text }) => /\bpath\W+module\b/.test(text)));
  const placeOf = (module: Module): string =>
    stay
      ? module.dir
      : posix.join(
          "modules",
          relative(common, resolve(dir, module.dir))
            .replaceAll(sep, "/")
            .replace(HASH, () => nameOf(calls[0]!.name)),
        );

  const isInModule = (path: string): boolean =>
    path.startsWith(".terraform/") || local.some((module) => path.startsWith(`${module.dir}/`));
  const own = reads.filter((path) => !isInModule(path));
  const outside = own.filter((path) => path.startsWith("../"));
  const assets = existsSync(join(dir, "assets"))
    ? readdirSync(join(dir, "assets")).filter((name) => !name.startsWith(MODULE_ASSET))
    : [];
  const wanted = [...own.filter((path) => !outside.includes(path)), ...assets.map((name) => `assets/${name}`)];
  const { copies, notes } = planCopies(
    source,
    wanted.map((path) => ({ from: path, to: path })),
    (path) => path === ".gitignore",
  );
  return {
    copies: [
      ...local.map((module) => ({ from: resolve(dir, module.dir), to: placeOf(module), isIgnored: false })),
      ...copies,
    ],
    sources: new Map(calls.map((call) => [call.name, `./${placeOf(call.module)}`])),
    notes: [
      ...notes,
      ...outside.map((path) =>
        note(
          "path-outside",
          `${basename(path)} is read from outside the stack's folder, and was not copied. A relative path to it now starts from the new project.`,
        ),
      ),
    ],
  };
}
