import { resolve } from "node:path";
import { parseJson } from "@iac-interop/core-values";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { nodeFileSystem, resolveVariables } from "@iac-interop/hcl";
import type { FileSystem, Module } from "@iac-interop/hcl/internal";
import type { VariableFlag } from "../../model/options.ts";
import type { EvaluatedProject } from "../../model/project.ts";

export interface GivenVariables {
  readonly flags?: readonly VariableFlag[] | undefined;
  /** Values that a migration recorded, as JSON text. They win over all others. */
  readonly recorded?: ReadonlyMap<string, string> | undefined;
}

const split = (flag: string): [name: string, text: string] => [
  flag.split("=", 1)[0]!,
  flag.slice(flag.indexOf("=") + 1),
];
const assignments = ({ flags = [] }: GivenVariables): [string, string][] =>
  flags.flatMap((flag) => ("var" in flag ? [split(flag.var)] : []));

export const varFiles = ({ flags = [] }: Pick<GivenVariables, "flags">): string[] =>
  flags.flatMap((flag) => ("varFile" in flag ? [resolve(flag.varFile)] : []));

/** The variables whose values are in no file, and so must be passed on to the source's CLI and to a later `verify`. */
export function unfiledNames(root: Module, given: GivenVariables, env: NodeJS.ProcessEnv): string[] {
  const named = new Set([...assignments(given).map(([name]) => name), ...(given.recorded?.keys() ?? [])]);
  return [...root.variables.keys()].filter((name) => named.has(name) || env[`TF_VAR_${name}`] !== undefined);
}

/** OpenTofu can need a variable to open the state, before the configuration is loaded. No value may be an argument. */
export function earlyEnv(given: GivenVariables): Record<string, string> {
  const recorded = [...(given.recorded ?? [])].flatMap(([name, text]): [string, string][] => {
    const json = parseJson(text);
    return typeof json === "string" ? [[name, json]] : [];
  });
  return Object.fromEntries([...assignments(given), ...recorded].map(([name, text]) => [`TF_VAR_${name}`, text]));
}

export function readVariables(
  root: Module,
  dir: string,
  given: GivenVariables,
  env: NodeJS.ProcessEnv,
): EvaluatedProject["variables"] {
  const flags = (given.flags ?? []).map((flag) => ("varFile" in flag ? { varFile: resolve(flag.varFile) } : flag));
  if (!given.recorded) return resolveVariables(root, { fs: nodeFileSystem, dir, env, flags });
  // The recorded values go in as one last file, which is only in memory.
  const varFile = resolve(dir, "(the migration's values).json");
  const content = Buffer.from(
    stringifyJson(new Map(Array.from(given.recorded, ([name, text]) => [name, parseJson(text)]))),
  );
  const fs: FileSystem = {
    ...nodeFileSystem,
    kind: (path) => (path === varFile ? "file" : nodeFileSystem.kind(path)),
    read: (path) => (path === varFile ? content : nodeFileSystem.read(path)),
  };
  return resolveVariables(root, { fs, dir, env, flags: [...flags, { varFile }] });
}
