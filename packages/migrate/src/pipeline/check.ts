// The last step of `migrate`, which is also the whole of `verify`. It writes nothing.
import { checkNoChanges, checkSourceClean } from "../checks/changes.ts";
import { checkGraph } from "../checks/graph.ts";
import { checkNoLeaks } from "../checks/leaks.ts";
import { checkOutputs } from "../checks/outputs.ts";
import { checkComplete, checkSourceUnmoved, checkState } from "../checks/state.ts";
import type { Root } from "../model/estate.ts";
import { type Manifest, MANIFEST_FILE } from "../model/manifest.ts";
import type { SourcePlan, TargetObservation, WrittenFile } from "../model/observation.ts";
import type { MigratedStack, Run } from "../model/ports.ts";
import { manifestText } from "../record/manifest.ts";
import type { StackResult } from "../report/report.ts";
import { attempt } from "../run/run.ts";
import { inStack } from "../text/diagnostics.ts";

export const VERIFYING = "Verifying: comparing the states and the dry runs of both sides";

/** Starts the source's dry runs, one after another. They are slow and need nothing else, so the other steps go on meanwhile. */
export function startPlans(run: Run, roots: readonly Root[]): Promise<SourcePlan | Error>[] {
  let previous: Promise<unknown> = Promise.resolve();
  return roots.map(({ deployment }) => {
    const plan = previous.then(() => {
      run.signal.throwIfAborted();
      return deployment.plan();
    });
    return (previous = attempt(run, plan));
  });
}

export async function observeTargets(
  roots: readonly Root[],
  stacks: readonly MigratedStack[],
): Promise<TargetObservation[]> {
  const observations: TargetObservation[] = [];
  for (const [i, { folder }] of roots.entries()) observations.push(await inStack(folder, () => stacks[i]!.observe()));
  return observations;
}

/** Runs every check for one root. `borrowed` names the secret variables that the source's dry run took from the target. */
export async function checkStack(
  run: Run,
  { folder, deployment }: Root,
  manifest: Manifest,
  plan: SourcePlan | Error,
  target: TargetObservation,
  borrowed: readonly string[] = [],
): Promise<StackResult["findings"]> {
  const { revision, excusedEdges } = manifest.stacks.find((each) => each.folder === folder)!;
  const { expected, state, dryRun } = target;
  const excused = new Map(Object.entries(excusedEdges).map(([from, to]) => [from, new Set(to)]));
  async function* files(): AsyncGenerator<WrittenFile> {
    yield* target.files;
    if (folder) yield { path: `../${MANIFEST_FILE}`, text: manifestText(manifest), literals: [] };
  }
  // The source's state is read again after both dry runs, so that an apply during them shows.
  const current = await attempt(run, deployment.currentRevision());
  run.signal.throwIfAborted();
  return {
    "source-clean": checkSourceClean(deployment, plan, dryRun, {
      borrowed,
      allowPendingChanges: manifest.allowPendingChanges ?? false,
    }),
    complete: checkComplete(deployment, state, dryRun),
    state: checkState(expected, state),
    outputs: checkOutputs(expected, plan, state, dryRun),
    graph: checkGraph(deployment, plan, dryRun, excused),
    "no-changes": checkNoChanges(plan, dryRun),
    "no-leaks": await checkNoLeaks(deployment, files()),
    "source-unmoved": checkSourceUnmoved(revision, current),
    ...(target.typeErrors && { types: { problems: target.typeErrors } }),
  };
}
