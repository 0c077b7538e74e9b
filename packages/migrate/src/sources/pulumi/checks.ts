import { formatPath, type Path } from "@iac-interop/core-values/internal";
import { verdictOf, type Verdict } from "../../checks/all.ts";
import { checkNoChanges, checkSourceClean } from "../../checks/changes.ts";
import { some, type Findings } from "../../checks/check.ts";
import { findLeaks, namesIn } from "../../checks/leaks.ts";
import { checkOutputs } from "../../checks/outputs.ts";
import { checkComplete, checkState } from "../../checks/state.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import type { DryRun, TargetState, WrittenFile } from "../../model/observation.ts";
import type { RecoveredStack } from "./recovered.ts";
import type { SourcePlan } from "./source-plan.ts";

/** All that the checks judge. An `Error` is a dry run or a read that failed, which fails the checks that need it. */
export interface StackEvidence {
  readonly recovered: RecoveredStack;
  readonly plan: SourcePlan | Error;
  /** The state came from a file, and `plan` is only what that tells. */
  readonly fromFile: boolean;
  readonly migratedHash: string;
  readonly currentHash: string | Error;
  readonly target: EvaluatedProject;
  readonly state: TargetState;
  readonly dryRun: DryRun | Error;
  readonly files: AsyncIterable<WrittenFile>;
  /** Text of the source that the manifest must hold, whatever else it is. */
  readonly names: readonly string[];
}

function checkProgramDeployed(plan: SourcePlan | Error, dryRun: DryRun | Error): Findings {
  if (plan instanceof Error)
    return {
      problems: [`${plan.message}\nIf the program cannot run here, migrate an export of the stack with --state.`],
    };
  const { problems, notes = [] } = checkSourceClean(plan, dryRun);
  const undeployed = plan.undeployed.map(
    (change) =>
      `The program has an edit that is not deployed, and would ${change}. Run \`pulumi up\`, and migrate again.`,
  );
  return { problems: [...undeployed, ...problems], notes };
}

function checkStackGraph({ resources }: RecoveredStack, plan: SourcePlan | Error, dryRun: DryRun | Error): Findings {
  if (dryRun instanceof Error)
    return { problems: ["The program's graph could not be compared, because its dry run failed."] };
  // Terraform gives that order to all that such a resource depends on.
  const asking = plan instanceof Error ? undefined : [...plan.createFirst];
  const createFirst =
    asking && new Set(asking.flatMap((each) => [each, ...resources.get(each)!.instance.dependencies]));
  const spelt = (paths: readonly Path[] | "all"): string[] => (paths === "all" ? ["*"] : paths.map(formatPath));
  const [problems, notes]: [string[], string[]] = [[], []];
  for (const [address, { instance, preventDestroy, ignoreChanges }] of resources) {
    const declared = dryRun.declared.get(address);
    if (!declared) continue;
    const [ours, theirs] = [new Set(instance.dependencies), new Set(declared.dependencies)];
    const [lost, added] = [
      [...ours].filter((each) => !theirs.has(each)),
      [...theirs].filter((each) => !ours.has(each)),
    ];
    if (lost.length > 0) problems.push(`${address} depends on ${some(lost)} in the source, and not in the target.`);
    if (added.length > 0)
      notes.push(`${address} depends on ${some(added)} in the target only, which can make an update wait longer.`);
    const differing = [
      preventDestroy !== declared.preventDestroy && "prevent_destroy",
      createFirst && createFirst.has(address) !== declared.createBeforeDestroy && "create_before_destroy",
      spelt(ignoreChanges).sort().join() !== [...new Set(declared.ignoreChanges)].sort().join() && "ignore_changes",
    ];
    for (const option of differing)
      if (option) problems.push(`${address} differs in ${option} between the source and the target.`);
  }
  return { problems, notes };
}

function checkTargetIdle(plan: SourcePlan | Error, dryRun: DryRun | Error, fromFile: boolean): Findings {
  const { problems } = checkNoChanges(plan, dryRun);
  const doubt =
    "With --state the source has no dry run, so this may be drift that Pulumi would put right too. Leave --state out to tell.";
  return { problems: fromFile && problems.length > 0 && !(dryRun instanceof Error) ? [...problems, doubt] : problems };
}

function checkUnmoved(migrated: string, current: string | Error): Findings {
  if (current instanceof Error) return { problems: [current.message] };
  const problem =
    "The stack has been updated or refreshed since it was migrated. Two tools now own these resources. Discard the target, and migrate again.";
  return { problems: current === migrated ? [] : [problem] };
}

/** Step 5. The stack's state stands for its program too, which `source-clean` holds it to. */
export async function checkStack(evidence: StackEvidence): Promise<Verdict> {
  const { recovered, plan, target, state, dryRun } = evidence;
  const instances = Array.from(recovered.resources.values(), ({ instance }) => instance);
  const source = {
    snapshot: { lineage: "", serial: 0, instances, outputs: recovered.outputs },
    evaluated: { instances },
  };
  return verdictOf({
    "source-clean": checkProgramDeployed(plan, dryRun),
    complete: checkComplete(source, state, dryRun),
    state: checkState(source, state),
    outputs: checkOutputs(source, plan, state, dryRun),
    graph: checkStackGraph(recovered, plan, dryRun),
    "no-changes": checkTargetIdle(plan, dryRun, evidence.fromFile),
    "no-leaks": await findLeaks(
      recovered.secrets,
      new Set([...namesIn(target), ...evidence.names]),
      new Set(),
      evidence.files,
    ),
    "source-unmoved": checkUnmoved(evidence.migratedHash, evidence.currentHash),
  });
}
