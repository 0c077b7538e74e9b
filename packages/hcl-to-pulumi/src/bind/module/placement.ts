// The root module keeps its files: `network.tf` becomes `network.ts`. The outputs go to `index.ts`, which Pulumi runs.
import type { Module } from "@iac-interop/hcl/internal";
import { WORKSPACE_FILE } from "../expression/reference.ts";
import { MOUNTS_FILE } from "../paths.ts";
import { COMPONENTS_FILE } from "./components.ts";
import type { Step } from "./order.ts";

export const INDEX = "index.ts";

/** The program's file for a file of the source. */
export function fileFor(source: string): string {
  const stem = source.replace(/^.*\//, "").replace(/\.(tf|tofu)(\.json)?$/, "");
  const path = `${stem.replace(/[^\w-]+/g, "-")}.ts`;
  return [INDEX, WORKSPACE_FILE, MOUNTS_FILE, COMPONENTS_FILE].includes(path) ? `main-${path}` : path;
}

/**
 * Each step's file, given the steps in order. Files that imported each other would run out of order, so a declaration
 * that closes such a cycle moves to the file that it needs. Every file keeps at least one of its own.
 */
export function placeSteps(module: Module, steps: readonly Step[]): Map<Step, string> {
  const isSingle = module.files.filter((file) => file.declarations.length > 0).length <= 1;
  const homes = new Map(
    steps.map((step) => [
      step,
      isSingle || step.declaration.kind === "output" ? INDEX : fileFor(step.declaration.range.file),
    ]),
  );
  const waiting = new Set([...homes.values()].filter((path) => path !== INDEX));
  const placed = new Map<Step, string>();

  /** The steps that would be in a file if it ran next, and how many of its own would have to move on. */
  function trial(path: string): { path: string; taken: Set<Step>; left: number; own: number } {
    const result = { path, taken: new Set<Step>(), left: 0, own: 0 };
    for (const [step, home] of homes) {
      if (placed.has(step) || home === INDEX || (home !== path && waiting.has(home))) continue;
      const isReady = [...step.needs].every((need) => placed.has(need) || result.taken.has(need));
      if (isReady) result.taken.add(step);
      if (home === path) result[isReady ? "own" : "left"]++;
    }
    return result;
  }

  while (waiting.size > 0) {
    const trials = Array.from(waiting, trial).filter(({ own }) => own > 0);
    const { path, taken } = trials.reduce((best, each) => (each.left < best.left ? each : best));
    for (const step of taken) placed.set(step, path);
    waiting.delete(path);
  }
  return new Map(steps.map((step) => [step, placed.get(step) ?? INDEX]));
}

/** Whether a file needs no resource or module, so that every other file can import from it. */
export function isLeaf(path: string, fileOf: ReadonlyMap<Step, string>): boolean {
  const files = new Set([path]);
  for (const file of files)
    for (const [step, own] of fileOf) if (own === file) for (const need of step.needs) files.add(fileOf.get(need)!);
  return [...fileOf].every(
    ([{ declaration }, own]) =>
      own === path || !files.has(own) || (declaration.kind !== "resource" && declaration.kind !== "call"),
  );
}
