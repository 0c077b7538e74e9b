import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Forms, Root } from "../model/estate.ts";
import type { Manifest } from "../model/manifest.ts";
import type { MigratedStack, RecordedRoot, Run, SourceRequest } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import { recallSource } from "../record/manifest.ts";
import { plainVariables, secretsToBorrow } from "../record/variables.ts";
import { migrationReport, type StackResult } from "../report/report.ts";
import { inStack, refusal } from "../text/diagnostics.ts";
import { checkStack, observeTargets, startPlans, VERIFYING } from "./check.ts";
import type { Route } from "./route.ts";

/** What an earlier migration recorded, in the form in which its source is read again. */
export interface Recalled {
  readonly dir: string;
  /** The run, with the CLI that read the source then. */
  readonly run: Run;
  readonly request: SourceRequest & { readonly recorded: ReadonlyMap<string, RecordedRoot> };
  /** By folder, the secret variables whose values came from the target. */
  readonly borrowed: ReadonlyMap<string, readonly string[]>;
}

export async function recall(run: Run, { target }: Route, out: string, manifest: Manifest): Promise<Recalled> {
  const { dir, ...options } = recallSource(out, manifest);
  const [recorded, borrowed] = [new Map<string, RecordedRoot>(), new Map<string, string[]>()];
  for (const stack of manifest.stacks) {
    const { folder, variables, addresses, backend } = stack;
    const project = join(out, folder);
    if (!existsSync(project))
      throw refusal("project-missing", `The project of the stack ${folder} is missing from ${out}.`, "Restore it.");
    const secrets = await target.readSecrets(run, project, stack, secretsToBorrow(variables, run.env));
    recorded.set(folder, {
      dir: project,
      variables: new Map([...plainVariables(variables), ...secrets]),
      addresses,
      backend,
    });
    borrowed.set(folder, [...secrets.keys()]);
  }
  const env = { IAC_INTEROP_ENGINE: manifest.stacks[0]!.engine, ...run.env };
  return { dir, run: { ...run, env }, request: { ...options, only: [...recorded.keys()], recorded }, borrowed };
}

export function openStack(
  run: Run,
  { target }: Route,
  out: string,
  manifest: Manifest,
  root: Root<Forms[keyof Forms]>,
): Promise<MigratedStack> {
  const record = manifest.stacks.find(({ folder }) => folder === root.folder)!.target;
  return inStack(root.folder, () => target.open(run, join(out, root.folder), root, record));
}

/** Reads both sides of an earlier migration afresh, and runs the checks. */
export async function verifyEstate(
  run: Run,
  route: Route,
  out: string,
  manifest: Manifest,
): Promise<{ report: Report; roots: readonly Root[] }> {
  const { dir, request, borrowed, run: reading } = await recall(run, route, out, manifest);
  run.progress(`Reading ${dir}`);
  const { roots } = await route.read(reading, dir, request);
  const plans = startPlans(run, roots);
  const stacks: MigratedStack[] = [];
  for (const root of roots) stacks.push(await openStack(run, route, out, manifest, root));

  run.progress(VERIFYING);
  const observations = await observeTargets(roots, stacks);
  const results: StackResult[] = [];
  for (const [i, root] of roots.entries()) {
    const findings = await checkStack(
      run,
      root,
      manifest,
      await plans[i]!,
      observations[i]!,
      borrowed.get(root.folder),
    );
    results.push({ root, stack: stacks[i]!, findings });
  }
  return { report: migrationReport(run, out, manifest, results), roots };
}
