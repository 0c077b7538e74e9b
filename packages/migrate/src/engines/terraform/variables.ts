import { resolve } from "node:path";
import { type Json, parseJson } from "@iac-interop/core-values";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { evaluate, nodeFileSystem, parseBody, parseExpression, resolveVariables } from "@iac-interop/hcl";
import type { FileSystem, Module } from "@iac-interop/hcl/internal";
import { nameOf } from "@iac-interop/hcl/internal/build";
import type { WorkspaceVariable } from "@iac-interop/tf-bridge/internal";
import { split as shellSplit } from "shlex";
import type { VariableFlag } from "../../model/options.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { refusal } from "../../text/diagnostics.ts";
import { jsonText } from "../../text/words.ts";
import { ignoredAmong } from "./git.ts";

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

/** The `-var` and `-var-file` that the engine would add to a plan from `TF_CLI_ARGS_plan` and `TF_CLI_ARGS`, in its order. */
export function flagsFromEnv(env: NodeJS.ProcessEnv, dir: string): VariableFlag[] {
  return flagsAmong(
    [env.TF_CLI_ARGS_plan, env.TF_CLI_ARGS].flatMap((text) => shellSplit(text ?? "")),
    dir,
  );
}

/** The `-var` and `-var-file` among the words of a command that runs in `dir`. */
export function flagsAmong(words: readonly string[], dir: string): VariableFlag[] {
  return words.flatMap((word, index): VariableFlag[] => {
    const [, name, value = words[index + 1] ?? ""] = /^--?(var|var-file)(?:=(.*))?$/s.exec(word) ?? [];
    return name === "var" ? [{ var: value }] : name ? [{ varFile: resolve(dir, value) }] : [];
  });
}

function namesInFile(file: string): string[] {
  const text = new TextDecoder().decode(nodeFileSystem.read(file));
  return file.endsWith(".json")
    ? [...(parseJson(text) as Map<string, Json>).keys()]
    : parseBody(text, file).items.map(nameOf);
}

/** The variables that a file sets which git ignores. */
export function namesInIgnoredFiles(dir: string, given: GivenVariables): string[] {
  const automatic = nodeFileSystem.list(dir).filter((name) => /^(terraform|.*\.auto)\.tfvars(\.json)?$/.test(name));
  return [...ignoredAmong(dir, [...automatic.map((name) => resolve(dir, name)), ...varFiles(given)])].flatMap(
    namesInFile,
  );
}

/**
 * Adds the variables of an HCP Terraform workspace. They win over the project's files, and lose to a flag or `TF_VAR_NAME`.
 * It refuses if a sensitive one is not given, because the API does not tell its value.
 */
export function withWorkspaceVariables<T extends GivenVariables>(
  given: T,
  root: Module,
  held: readonly WorkspaceVariable[],
  env: NodeJS.ProcessEnv,
): T {
  const inFlagFiles = varFiles(given).flatMap(namesInFile);
  const own = new Set([...unfiledNames(root, given, env), ...inFlagFiles]);
  const wanted = [...new Map(held.map((each) => [each.name, each])).values()].filter(
    ({ name }) => root.variables.has(name) && !own.has(name),
  );
  const hidden = wanted.filter(({ value }) => value === undefined).map(({ name }) => name);
  if (hidden.length > 0) {
    const summary = `The workspace has sensitive variables, whose values cannot be read from it: ${hidden.join(", ")}.`;
    throw refusal(
      "sensitive-variables",
      summary,
      `Set ${hidden.map((name) => `TF_VAR_${name}`).join(", ")}, and try again.`,
    );
  }
  const values = wanted.map(
    ({ name, value, isHcl }) =>
      [name, isHcl ? jsonText(evaluate(parseExpression(value!, name))) : JSON.stringify(value)] as const,
  );
  return values.length > 0 ? { ...given, recorded: new Map([...values, ...(given.recorded ?? [])]) } : given;
}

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
