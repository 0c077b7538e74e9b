import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { openPulumi, type PulumiCli } from "@iac-interop/pulumi-adapter/state";
import type { Plan } from "@iac-interop/tf-bridge";
import { runChecks, type Evidence, type Verdict } from "./checks/all.ts";
import { readManifest, sourceDirOf, type Manifest } from "./manifest.ts";
import { borrowedNames, recallVariables } from "./recorded-variables.ts";
import { makeReport, type Report } from "./report/report.ts";
import { attempt, withRun, type Run, type RunOptions } from "./run.ts";
import { readSource } from "./source/read.ts";
import type { Source } from "./source/source.ts";
import { checkFinished } from "./target/out-dir.ts";
import { urnOf, type StackId } from "./target/pulumi/names.ts";
import { dryRunOf, stateOf, type Previewed } from "./target/pulumi/observe.ts";
import { install, keepProviders } from "./target/pulumi/write.ts";
import { writtenFiles } from "./target/pulumi/written-files.ts";

/** A migration that has been written. */
export interface Migration {
  readonly out: string;
  readonly manifest: Manifest;
  readonly source: Source;
}

const stackOf = ({ target }: Manifest): StackId => ({
  project: target.project,
  reference: target.stack,
  stack: target.stack.split("/").at(-1)!,
});

/** Gathers what the checks need, once the two dry runs are under way. The source's state is read again last. */
export async function gatherEvidence(
  run: Run,
  { out, manifest, source }: Migration,
  cli: PulumiCli,
  dryRuns: readonly [Promise<Plan | Error>, Promise<Previewed | Error> | Previewed | Error],
): Promise<Evidence> {
  const stack = stackOf(manifest);
  const [checkpoint, plan, previewed] = await Promise.all([run.engine(cli.exportStack(stack.reference)), ...dryRuns]);
  const currentVersion = await attempt(run, source.currentVersion());
  run.signal.throwIfAborted();
  return {
    source,
    plan,
    currentVersion,
    migratedVersion: manifest.source,
    state: stateOf(checkpoint, source),
    dryRun: previewed instanceof Error ? previewed : dryRunOf(previewed, checkpoint, source, stack),
    excusedEdges: new Map(Object.entries(manifest.excusedEdges).map(([from, to]) => [from, new Set(to)])),
    files: writtenFiles(out),
  };
}

export function reportOf(run: Run, { out, manifest, source }: Migration, { checks, notes }: Verdict): Report {
  const { dir, engine, workspace, snapshot } = source;
  return makeReport(run, {
    snapshot,
    checks,
    notes: [...manifest.notes, ...notes],
    source: { path: dir, tool: engine.name, version: engine.version, workspace },
    target: { path: out, tool: "pulumi", project: manifest.target.project, stack: manifest.target.stack },
    targetOf: (instance) => urnOf(stackOf(manifest), instance),
  });
}

export interface VerifyOptions extends RunOptions {
  /** The folder that `migrate` wrote. */
  readonly out: string;
}

/** Runs the checks of a migration again. It writes nothing, but for `node_modules` where that is missing. */
export function verify(options: VerifyOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const out = resolve(options.out);
    checkFinished(out);
    const manifest = await readManifest(out);
    const { stack } = manifest.target;
    const { tool, workspace, stateFile, varFiles, variables } = manifest.source;
    const borrowed = borrowedNames(variables, run.env);
    const dir = sourceDirOf(out, manifest);
    const cli = await run.engine(openPulumi({ cwd: out, env: run.env, signal: run.signal }));

    run.progress(`Reading ${dir}`);
    const source = await readSource({ ...run, env: { IAC_INTEROP_ENGINE: tool, ...run.env } }, dir, {
      workspace,
      state: stateFile && resolve(dir, stateFile),
      flags: varFiles.map((file) => ({ varFile: resolve(dir, file) })),
      recorded: await run.engine(recallVariables(variables, borrowed, cli, stack)),
    });
    const plan = attempt(run, source.plan());
    await keepProviders(run, source);
    if (!existsSync(join(out, "node_modules"))) {
      run.progress("Installing the program's dependencies");
      await install(run, out);
    }

    run.progress("Verifying: a dry run of the source, and one of the target");
    const migration = { out, manifest, source };
    const evidence = await gatherEvidence(run, migration, cli, [plan, attempt(run, run.engine(cli.preview(stack)))]);
    return reportOf(run, migration, await runChecks({ ...evidence, borrowed }));
  });
}
