// Terraform runs a destroy-time provisioner for an instance that its block no longer has. When the block itself is
// deleted, the provisioner goes with it. These functions tell the two cases apart, for a resource that has left the program.
import type { ModuleStep } from "@iac-interop/core-resources/internal";
import { currentRun, type Run } from "@iac-interop/pulumi-adapter/internal/program";
import { parsePathName, pathName } from "../state/names.ts";

const runs = new WeakMap<Run, Set<string>>();

/** The name of the block at one depth of a resource's name, without its key. */
const blockAt = (steps: readonly ModuleStep[], depth: number): string =>
  pathName([...steps.slice(0, depth), { name: steps[depth]!.name }]);

/** The call of the outermost module instance around a resource that the program does not have. */
function emptiedCall(known: ReadonlySet<string>, steps: readonly ModuleStep[]): string | undefined {
  const missing = steps.slice(0, -1).findIndex((_, i) => !known.has(`module ${pathName(steps.slice(0, i + 1))}`));
  return missing < 0 ? undefined : blockAt(steps, missing);
}

function hasBlock(run: Run, type: string, name: string): boolean {
  const [known, steps] = [runs.get(run)!, parsePathName(name)];
  // With a name of its owner's choosing, or an alias, nothing shows which block a resource came from.
  if (!steps || run.hasAliases) return true;
  const call = emptiedCall(known, steps);
  if (call) return known.has(`call ${call}`) || known.has(`instances ${call}`);
  return [blockAt(steps, steps.length - 1), steps.at(-1)!.name].some((block) => known.has(`${type} ${block}`));
}

/** The running program's blocks: each module instance, each repeated module call, and each block that has a provisioner. */
export function knownBlocks(): Set<string> {
  const run = currentRun();
  if (!runs.has(run)) runs.set(run, new Set());
  run.hasBlock ??= (type, name) => hasBlock(run, type, name);
  // A `count` or a `for_each` starts all its instances at once.
  run.hasLeftModule ??= (name) =>
    runs.get(run)!.has(`instances ${emptiedCall(runs.get(run)!, parsePathName(name) ?? [])}`);
  return runs.get(run)!;
}

export function addModuleInstance(name: string): void {
  const steps = parsePathName(name);
  knownBlocks().add(`module ${name}`);
  if (steps?.at(-1)!.key !== undefined) knownBlocks().add(`instances ${blockAt(steps!, steps!.length - 1)}`);
}

/** Says that the program still has this repeated module call, even with no instance, so its destroy-time provisioners run. */
export function moduleCall(name: string): void {
  knownBlocks().add(`call ${name}`);
}
