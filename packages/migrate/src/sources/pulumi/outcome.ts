import type { Verdict } from "../../checks/all.ts";
import type { StackManifest } from "../../record/manifest.ts";
import { makeReport, type Report } from "../../report/report.ts";
import { attempt, type Run } from "../../run/run.ts";
import { evaluateProject, type LoadedProject } from "../../engines/terraform/read.ts";
import { terraformDryRun, terraformProjectFiles, terraformState } from "../../targets/terraform/observe.ts";
import { checkStack } from "./checks.ts";
import type { RecoveredStack } from "./recovered.ts";
import { planOfCheckpoint, planOfPreview, type SourcePlan } from "./source-plan.ts";
import type { Previewed, PulumiStack } from "./stack.ts";
import { plaintextFiles } from "./target.ts";
import type { Translation } from "./translate.ts";

/** A stack and the project that was written for it. */
export interface Departure {
  readonly out: string;
  readonly manifest: StackManifest;
  readonly stack: PulumiStack;
  readonly recovered: RecoveredStack;
  readonly translation: Translation;
}

/** Starts the stack's own dry run, which needs nothing else. It gives the way to wait for it. */
export function startSourcePlan(
  run: Run,
  stack: PulumiStack,
): (recovered: RecoveredStack) => Promise<SourcePlan | Error> {
  const previewing: Promise<Previewed | Error> | undefined = stack.file ? undefined : attempt(run, stack.preview());
  return async (recovered) => {
    const previewed = await previewing;
    run.signal.throwIfAborted();
    if (!previewed) return planOfCheckpoint(recovered);
    return previewed instanceof Error ? previewed : planOfPreview(previewed, recovered);
  };
}

/** Runs the new project's dry run, and the checks. The source's state is read again last. */
export async function judge(
  run: Run,
  { out, manifest, stack, recovered }: Departure,
  deployed: LoadedProject,
  planning: Promise<SourcePlan | Error> | SourcePlan | Error,
): Promise<Verdict> {
  const target = evaluateProject(run, deployed);
  const [plan, targetPlan] = await Promise.all([planning, attempt(run, target.plan())]);
  const currentHash = await attempt(run, stack.currentHash());
  run.signal.throwIfAborted();
  return checkStack({
    recovered,
    plan,
    fromFile: stack.file !== undefined,
    migratedHash: manifest.source.hash,
    currentHash,
    target,
    state: terraformState(target, deployed.snapshot.outputs),
    dryRun: targetPlan instanceof Error ? targetPlan : terraformDryRun(target, targetPlan),
    files: terraformProjectFiles(out, manifest.plaintext ? plaintextFiles(recovered) : []),
    names: [stack.name, stack.projectName, manifest.source.tool, manifest.target.tool],
  });
}

export function departureReport(
  run: Run,
  { out, manifest, stack, recovered, translation }: Departure,
  verdict: Verdict,
): Report {
  const resources = [...recovered.resources.values()];
  const instances = resources.map(({ instance, marked }) => ({ ...instance, value: marked }));
  const report = makeReport(run, {
    snapshot: { lineage: manifest.source.hash, serial: 0, instances, outputs: recovered.outputs },
    checks: verdict.checks,
    notes: [...manifest.notes, ...verdict.notes],
    source: sourceOf(stack),
    target: { path: out, tool: manifest.target.tool, project: stack.projectName, stack: stack.name },
  });
  return {
    ...report,
    resources: resources.map(({ entry, address }, index) => ({
      address: entry.urn,
      type: entry.type,
      secrets: report.resources[index]!.secrets,
      target: address,
      pinned: translation.pinned.get(address)!,
    })),
  };
}

export const sourceOf = ({ file, dir, name, version }: PulumiStack): Omit<Report["source"], "lineage" | "serial"> => ({
  path: file ?? dir,
  tool: "pulumi",
  ...(version && { version }),
  workspace: name,
});
