// Finds the roots and Terragrunt units of a repository. It reads files, and reaches no backend.
import { readdirSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { HclError, nodeFileSystem } from "@iac-interop/hcl";
import { backendIn, blocksIn, calledModules, hasConfiguration } from "../engines/terraform/outline.ts";
import { TERRAGRUNT_STACK_FILE, treeOf, UNIT_FILE } from "../engines/terragrunt/tree.ts";
import { moduleOfUnit, renderUnit } from "../engines/terragrunt/unit.ts";
import type { Run } from "../model/ports.ts";
import type { StackEntry } from "../model/repository.ts";
import { isWithin, portablePath } from "../run/files.ts";
import { attempt } from "../run/run.ts";
import { ENVIRONMENT, environmentsOf, hasLocalState } from "./environments.ts";
import { RESERVED_ROOTS } from "./estate-file.ts";

const NOT_SOURCE = /^(\..*|node_modules|cdktf\.out|terraform\.tfstate\.d)$/;
const NOT_DEPLOYED = /(^|\/)_?(examples?|tests?|testdata|fixtures?|templates?)(\/|$)/i;
const FOR_MODULES = /(^|\/)_?modules?(\/|$)/i;

function foldersBelow(dir: string): { dir: string; names: string[] }[] {
  const entries = readdirSync(dir, { withFileTypes: true });
  const inner = entries
    .filter((entry) => entry.isDirectory() && !NOT_SOURCE.test(entry.name))
    .map(({ name }) => join(dir, name));
  return [{ dir, names: entries.map(({ name }) => name) }, ...inner.sort().flatMap(foldersBelow)];
}

const hasTerragrunt = ({ names }: { names: readonly string[] }): boolean =>
  names.includes(UNIT_FILE) || names.includes(TERRAGRUNT_STACK_FILE);

/** Whether a folder is no project itself, and has Terraform roots or Terragrunt units in or below it. */
export function isRepository(dir: string): boolean {
  if (nodeFileSystem.kind(dir) !== "directory") return false;
  const names = readdirSync(dir);
  if (hasTerragrunt({ names })) return true;
  if (hasConfiguration(dir) || names.some((name) => /^(cdktf\.json|manifest\.json|Pulumi\.(ya?ml|json))$/.test(name)))
    return false;
  return foldersBelow(dir).some((each) => hasTerragrunt(each) || unlessFaulty(() => isDeployable(each.dir)) !== false);
}

const isDeployable = (dir: string): boolean =>
  hasConfiguration(dir) && (hasLocalState(dir) || backendIn(blocksIn(dir)) !== undefined);

/** What `read` gives, or the fault of a file that it reads. */
function unlessFaulty<T>(read: () => T): T | HclError {
  try {
    return read();
  } catch (error) {
    if (error instanceof HclError) return error;
    throw error;
  }
}

const asName = (words: readonly string[]): string =>
  words
    .join("-")
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[\W_]+|\W+$/g, "");

/** For each path, the shortest end of it that no other has, and that says more than its environment. */
function rootNames(paths: readonly (readonly string[])[]): string[] {
  const taken = new Set<string>();
  return paths.map((path) => {
    const ends = path.map((_, i) => path.slice(-1 - i));
    const isOwn = (end: readonly string[]): boolean =>
      !RESERVED_ROOTS.test(asName(end)) &&
      !end.every((word) => ENVIRONMENT.test(word)) &&
      paths.every((other) => other === path || asName(other.slice(-end.length)) !== asName(end));
    const stem = asName(ends.find(isOwn) ?? path.slice(-1)) || "root";
    let name = stem;
    for (let n = 2; taken.has(name.toLowerCase()) || RESERVED_ROOTS.test(name); n++) name = `${stem}-${n}`;
    taken.add(name.toLowerCase());
    return name;
  });
}

interface Found {
  /** The words from which its name is chosen. */
  readonly path: readonly string[];
  readonly stacks: readonly Omit<StackEntry, "root">[];
}

/** Units that deploy one module from folders of one name are one root. What differs between their paths names their stacks. */
async function terragruntRoots(
  run: Run,
  dir: string,
  remarks: string[],
): Promise<{ found: Found[]; modules: string[] }> {
  const tree = await treeOf(run, dir, true);
  const all = [...tree.units.values()];
  const included = new Set(all.flatMap(({ dir: own, files }) => files.filter((file) => file !== join(own, UNIT_FILE))));
  const groups = new Map<string, { dir: string; module: string; guess: string | undefined }[]>();
  for (const unit of all.filter((each) => isWithin(each.dir, dir) && !included.has(join(each.dir, UNIT_FILE)))) {
    const shown = portablePath(dir, unit.dir);
    const text = new TextDecoder().decode(nodeFileSystem.read(tree.copy.mirrored(join(unit.dir, UNIT_FILE))));
    const isTemplate =
      !shown.includes(".terragrunt-stack") &&
      (/\bvalues\./.test(text) ||
        (/(^|\/)units\//.test(shown) && all.some((each) => each.dir.includes(".terragrunt-stack"))));
    if (isTemplate || NOT_DEPLOYED.test(shown)) {
      remarks.push(
        `Left out: ${shown}, which looks like ${isTemplate ? "a template for a stack's units" : "an example or a test"}.`,
      );
      continue;
    }
    const rendered = await attempt(run, renderUnit(run, tree, unit.dir));
    const module = rendered instanceof Error ? "" : moduleOfUnit(rendered, unit.dir);
    const guess =
      rendered instanceof Error
        ? "Terragrunt could not evaluate this unit here, so only its folder's name places it."
        : undefined;
    const purpose = ENVIRONMENT.test(basename(unit.dir)) ? "" : basename(unit.dir);
    const key = JSON.stringify([module, purpose]);
    groups.set(key, [...(groups.get(key) ?? []), { dir: unit.dir, module, guess }]);
  }
  const wordsOf = (path: string): string[] =>
    portablePath(dir, path)
      .split("/")
      .filter((word) => word && word !== ".terragrunt-stack");
  const found = Array.from(groups.values(), (units): Found => {
    const paths = units.map((unit) => wordsOf(unit.dir));
    const isCommon = (word: string): boolean => paths.every((path) => path.includes(word));
    const stacks = units.map(({ dir: own, guess }, i) => {
      const words = [...new Set(paths[i]!.filter((word) => !isCommon(word)))];
      const stack = asName(words) || (own.split(/[\\/]/).findLast((word) => ENVIRONMENT.test(word)) ?? "dev");
      return { stack, from: "terragrunt", dir: own, varFiles: [], backendConfig: [], guess } as const;
    });
    const named = paths[0]!.filter(isCommon);
    return { path: named.length > 0 ? named : [basename(units[0]!.module.replace(/\?.*/, "") || dir)], stacks };
  });
  return { found, modules: [...groups.values()].flat().map(({ module }) => module) };
}

export interface Discovered {
  readonly entries: StackEntry[];
  /** A line for each folder that was left out although it might be a root. */
  readonly remarks: string[];
  /** Those of the lines whose folder could not be read. */
  readonly unread: string[];
}

export async function discoverStacks(run: Run, given: string): Promise<Discovered> {
  const dir = realpathSync(given);
  const [folders, remarks, unread] = [foldersBelow(dir), new Array<string>(), new Array<string>()];
  const units = folders.some(hasTerragrunt) ? await terragruntRoots(run, dir, remarks) : { found: [], modules: [] };
  const leaveOut = (own: string, { message }: HclError): [] => {
    const shown = portablePath(dir, own) || ".";
    const line = `Left out: ${shown}, where a file has a fault: ${message.split("\n")[0]}`;
    (NOT_DEPLOYED.test(shown) ? remarks : unread).push(line);
    return [];
  };
  const configured = folders.flatMap((each) => {
    if (!hasConfiguration(each.dir) || hasTerragrunt(each)) return [];
    const blocks = unlessFaulty(() => blocksIn(each.dir));
    return blocks instanceof HclError ? leaveOut(each.dir, blocks) : { ...each, blocks };
  });
  const called = new Set([
    ...units.modules,
    ...configured.flatMap((each) => calledModules(each.dir, each.blocks).map(({ source }) => source)),
  ]);

  const roots = configured.flatMap(({ dir: own, names, blocks }): Found[] => {
    const shown = portablePath(dir, own);
    if (!hasLocalState(own)) {
      const looksLikeRoot =
        blocks.some(({ type }) => type === "provider") ||
        names.some((name) => /\.tfvars|^\.terraform\.lock/.test(name));
      if (called.has(own) || (!backendIn(blocks) && (FOR_MODULES.test(shown) || !looksLikeRoot))) return [];
      if (NOT_DEPLOYED.test(shown))
        return (remarks.push(`Left out: ${shown}, which looks like an example or a test.`), []);
    }
    const environments = unlessFaulty(() => environmentsOf(own, dir));
    if (environments instanceof HclError) return leaveOut(own, environments);
    const stacks = environments.map((each) => ({ ...each, from: "terraform", dir: own }) as const);
    return [{ path: shown ? shown.split("/") : [basename(dir)], stacks }];
  });
  const all = [...roots, ...units.found];
  const names = rootNames(all.map(({ path }) => path));
  const entries = all.flatMap(({ stacks }, i) => stacks.map((each) => ({ ...each, root: names[i]! })));
  return { entries, remarks: [...unread, ...remarks], unread };
}
