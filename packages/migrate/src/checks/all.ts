import type { Plan } from "@iac-interop/tf-bridge";
import type { EvaluatedProject, StateVersion } from "../model/project.ts";
import type { DryRun, TargetState, WrittenFile } from "../model/observation.ts";
import { checkNoChanges, checkSourceClean } from "./changes.ts";
import type { Check, CheckName, Findings } from "./check.ts";
import { checkGraph, type Edges } from "./graph.ts";
import { checkNoLeaks } from "./leaks.ts";
import { checkOutputs } from "./outputs.ts";
import { checkComplete, checkSourceUnmoved, checkState } from "./state.ts";

/** All that the checks judge. An `Error` is a dry run or a read that failed, which fails the checks that need it. */
export interface Evidence {
  readonly source: EvaluatedProject;
  readonly plan: Plan | Error;
  /** The secret variables whose values the source's dry run took from the target. */
  readonly borrowed?: readonly string[];
  readonly migratedVersion: StateVersion;
  readonly currentVersion: StateVersion | Error;
  readonly state: TargetState;
  readonly dryRun: DryRun | Error;
  readonly excusedEdges: Edges;
  readonly files: AsyncIterable<WrittenFile> | Iterable<WrittenFile>;
}

export interface Verdict {
  readonly checks: readonly Check[];
  readonly notes: readonly string[];
}

/** Step 5 of a migration. */
export async function runChecks(evidence: Evidence): Promise<Verdict> {
  const { source, plan, state, dryRun } = evidence;
  return verdictOf({
    "source-clean": checkSourceClean(plan, dryRun, evidence.borrowed),
    complete: checkComplete(source, state, dryRun),
    state: checkState(source, state),
    outputs: checkOutputs(source, plan, state, dryRun),
    graph: checkGraph(source, dryRun, evidence.excusedEdges),
    "no-changes": checkNoChanges(plan, dryRun),
    "no-leaks": await checkNoLeaks(source, evidence.files),
    "source-unmoved": checkSourceUnmoved(evidence.migratedVersion, evidence.currentVersion),
  });
}

export function verdictOf(findings: Record<CheckName, Findings>): Verdict {
  return {
    checks: Object.entries(findings).map(([name, { problems }]) => ({
      name: name as CheckName,
      ok: problems.length === 0,
      problems,
    })),
    notes: Object.values(findings).flatMap(({ notes = [] }) => notes),
  };
}
