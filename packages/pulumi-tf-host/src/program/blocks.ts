// Terraform runs a destroy-time provisioner for an instance that its block no longer has. When the block itself is
// deleted, the provisioner goes with it. These functions tell the two cases apart, for a resource that has left the program.
import { currentRun, type Run } from "@iac-interop/pulumi-adapter/internal/program";
import { parsePathName, pathName } from "../state/names.ts";

const runs = new WeakMap<Run, Set<string>>();

function hasBlock(run: Run, type: string, name: string): boolean {
  const [known, steps] = [runs.get(run)!, parsePathName(name)];
  // With a name of its owner's choosing, or an alias, nothing shows which block a resource came from.
  if (!steps || run.hasAliases) return true;
  const blockAt = (depth: number): string => pathName([...steps.slice(0, depth), { name: steps[depth]!.name }]);
  const missing = steps.slice(0, -1).findIndex((_, i) => !known.has(`module ${pathName(steps.slice(0, i + 1))}`));
  if (missing >= 0) return known.has(`call ${blockAt(missing)}`);
  return [blockAt(steps.length - 1), steps.at(-1)!.name].some((block) => known.has(`${type} ${block}`));
}

/** The running program's blocks: each module instance, each repeated module call, and each block that has a provisioner. */
export function knownBlocks(): Set<string> {
  const run = currentRun();
  if (!runs.has(run)) runs.set(run, new Set());
  run.hasBlock ??= (type, name) => hasBlock(run, type, name);
  return runs.get(run)!;
}

/** Says that the program still has this repeated module call, even with no instance, so its destroy-time provisioners run. */
export function moduleCall(name: string): void {
  knownBlocks().add(`call ${name}`);
}
