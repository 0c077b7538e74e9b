// The usual conventions by which one root is deployed to several environments.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { backendIn, blocksIn, hasConfiguration, outlineOf } from "../engines/terraform/outline.ts";
import type { StackEntry } from "../model/repository.ts";
import { portablePath } from "../run/files.ts";

export const ENVIRONMENT =
  /^(dev|develop|development|test|testing|qa|uat|int|sandbox|stage|staging|stg|preprod|non-?prod|prod|prd|production)\d*$/i;
const SHARED = /^(common|shared|globals?|defaults?|base|all|secrets?)$/i;
const SAMPLE = /example|sample|template|\bdist\b/i;
/** The words of a file's name that say what it is, and not whose. */
const KIND =
  /^(terraform|tf|backends?|config|configs|conf|vars|variables|tfvars|tfbackend|json|hcl|env|envs|environments?|s3|gcs|azurerm|state|remote|workspaces?)$/i;

type Environment = Pick<StackEntry, "stack" | "workspace" | "varFiles" | "backendConfig" | "guess">;

/** The files in a folder, and in those below it that are not modules or roots. */
function filesBelow(dir: string, depth: number): string[] {
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const path = join(dir, entry.name);
    if (/^(\.|node_modules$|terraform\.tfstate\.d$|tests?$)/.test(entry.name) || SAMPLE.test(entry.name)) return [];
    return !entry.isDirectory() ? path : depth > 0 && !hasConfiguration(path) ? filesBelow(path, depth - 1) : [];
  });
}

const isBackendFile = (path: string): boolean =>
  /\.(tf)?backend$/.test(path) || (/backend/i.test(path) && /\.(hcl|conf|config|cfg|tfvars)$/.test(path));

/** By environment, the files of one kind. Those whose path names none are under the empty name. */
function byEnvironment(start: string, files: readonly string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const file of files.toSorted()) {
    const words = portablePath(start, file)
      .split(/[^a-z\d]+/i)
      .filter((word) => word && !KIND.test(word));
    const name = words.some((word) => SHARED.test(word))
      ? words.filter((word) => !SHARED.test(word)).join("-")
      : words.join("-");
    groups.set(name, [...(groups.get(name) ?? []), file]);
  }
  return groups;
}

const hasState = (file: string): boolean => existsSync(file) && /"mode"|"value"/.test(readFileSync(file, "utf8"));

export const hasLocalState = (dir: string): boolean =>
  hasState(join(dir, "terraform.tfstate")) || existsSync(join(dir, "terraform.tfstate.d"));

/** The one environment of a root that has no file for any. */
function onlyEnvironment(
  dir: string,
  repository: string,
  backendConfig: readonly string[],
  varFiles: readonly string[],
): Environment {
  const stack =
    portablePath(repository, dir)
      .split(/[/_.-]/)
      .findLast((word) => ENVIRONMENT.test(word)) ?? "dev";
  const selection = join(dir, ".terraform", "environment");
  const selected = existsSync(selection) ? readFileSync(selection, "utf8").trim() : "default";
  const backend = backendIn(blocksIn(dir));
  if (selected !== "default" && backend?.type !== "cloud")
    return {
      stack: selected,
      workspace: selected,
      varFiles,
      backendConfig,
      guess: "this workspace is selected, and only the backend knows the others.",
    };
  const entry = { root: "", stack, from: "terraform", dir, varFiles, backendConfig } as const;
  const code = readdirSync(dir).flatMap((name) => (name.endsWith(".tf") ? readFileSync(join(dir, name), "utf8") : []));
  const doubts: [boolean, string][] = [
    [!backend && !hasLocalState(dir), "this root has no backend and no state here, so it may not be deployed."],
    [
      backend !== undefined && code.some((text) => text.includes("terraform.workspace")),
      "the code uses workspaces, and only the backend knows their names.",
    ],
    [!outlineOf(entry).place, "no file says where this state is. Add its backendConfig or its workspace."],
    [varFiles.length > 0, "no name says that these variables are this state's."],
  ];
  return { stack, varFiles, backendConfig, guess: doubts.find(([holds]) => holds)?.[1] };
}

/** A root's environments: from its backend files, its local workspaces, or its files of variables. */
export function environmentsOf(dir: string, repository: string): Environment[] {
  const isVarFile = (file: string): boolean =>
    /\.tfvars(\.json)?$/.test(file) && !(dirname(file) === dir && /^(terraform|.*\.auto)\.tfvars/.test(basename(file)));
  const filesOf = (start: string, files: readonly string[]) => ({
    backends: byEnvironment(
      start,
      files.filter((file) => isBackendFile(portablePath(start, file))),
    ),
    variables: byEnvironment(
      start,
      files.filter((file) => isVarFile(file) && !isBackendFile(portablePath(start, file))),
    ),
  });
  const own = filesOf(dir, filesBelow(dir, 3));
  // Several roots can share a folder of environments beside them.
  const beside = (dir === repository ? [] : readdirSync(dirname(dir), { withFileTypes: true }))
    .flatMap((entry) => (entry.isDirectory() && KIND.test(entry.name) ? join(dirname(dir), entry.name) : []))
    .flatMap((folder) => (hasConfiguration(folder) ? [] : filesBelow(folder, 2)));
  const isBorrowed = own.backends.size + own.variables.size === 0 && beside.length > 0;
  const { backends, variables } = isBorrowed ? filesOf(dirname(dir), beside) : own;

  const [sharedBackend, sharedVariables] = [backends.get("") ?? [], variables.get("") ?? []];
  const named = (groups: Map<string, string[]>): string[] => [...groups.keys()].filter(Boolean);
  function environment(stack: string, workspace: string | undefined, doubt: string | false): Environment {
    const varFiles = [...sharedVariables, ...(variables.get(stack) ?? [])];
    const doubts = [
      doubt,
      named(variables).length > 0 && !variables.has(stack) && "no file of variables has this name.",
      sharedVariables.length > 0 && "every environment takes the files of variables that name none.",
      isBorrowed && "these files are beside the root, and may be another's.",
    ];
    const backendConfig = [...sharedBackend, ...(backends.get(stack) ?? [])];
    return { stack, workspace, varFiles, backendConfig, guess: doubts.find(Boolean) || undefined };
  }

  if (named(backends).length > 0) return named(backends).map((name) => environment(name, undefined, false));
  const folder = join(dir, "terraform.tfstate.d");
  const workspaces = (existsSync(folder) ? readdirSync(folder).sort() : []).filter((name) =>
    hasState(join(folder, name, "terraform.tfstate")),
  );
  const inDefault = hasState(join(dir, "terraform.tfstate"));
  if (workspaces.length > 0)
    return [...(inDefault ? ["default"] : []), ...workspaces].map((name) => environment(name, name, false));
  if (named(variables).length === 0) return [onlyEnvironment(dir, repository, sharedBackend, sharedVariables)];
  if (named(variables).length === 1)
    return [environment(named(variables)[0]!, undefined, "this file of variables is for the default workspace.")];
  return named(variables).map((name) => environment(name, name, "each file of variables has a workspace of its name."));
}
