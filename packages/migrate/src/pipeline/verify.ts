import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Manifest, TargetRecord } from "../model/manifest.ts";
import type { MigratedStack, RecordedRoot, Run } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import { recallSource } from "../record/manifest.ts";
import { plainVariables, secretsToBorrow } from "../record/variables.ts";
import { migrationReport, type StackResult } from "../report/report.ts";
import { inStack, refusal } from "../text/diagnostics.ts";
import { checkStack, observeTargets, startPlans, VERIFYING } from "./check.ts";
import type { Route } from "./route.ts";

/** Reads both sides of an earlier migration afresh, and runs the checks. */
export async function verifyEstate(
  run: Run,
  { read, target }: Route,
  out: string,
  manifest: Manifest,
): Promise<Report> {
  const { dir, ...request } = recallSource(out, manifest);
  const recorded = new Map<string, RecordedRoot & { borrowed: string[]; record: TargetRecord }>();
  for (const stack of manifest.stacks) {
    const { folder, variables, addresses, target: record } = stack;
    const project = join(out, folder);
    if (!existsSync(project))
      throw refusal("project-missing", `The project of the stack ${folder} is missing from ${out}.`, "Restore it.");
    const secrets = await target.readSecrets(run, project, stack, secretsToBorrow(variables, run.env));
    const values = new Map([...plainVariables(variables), ...secrets]);
    recorded.set(folder, { dir: project, variables: values, addresses, record, borrowed: [...secrets.keys()] });
  }

  run.progress(`Reading ${dir}`);
  const env = { IAC_INTEROP_ENGINE: manifest.stacks[0]!.engine, ...run.env };
  const { roots } = await read({ ...run, env }, dir, { ...request, only: [...recorded.keys()], recorded });
  const plans = startPlans(run, roots);
  const stacks: MigratedStack[] = [];
  for (const root of roots) {
    const { dir: project, record } = recorded.get(root.folder)!;
    stacks.push(await inStack(root.folder, () => target.open(run, project, root, record)));
  }

  run.progress(VERIFYING);
  const observations = await observeTargets(roots, stacks);
  const results: StackResult[] = [];
  for (const [i, root] of roots.entries()) {
    const { borrowed } = recorded.get(root.folder)!;
    const findings = await checkStack(run, root, manifest, await plans[i]!, observations[i]!, borrowed);
    results.push({ root, stack: stacks[i]!, findings });
  }
  return migrationReport(run, out, manifest, results);
}
