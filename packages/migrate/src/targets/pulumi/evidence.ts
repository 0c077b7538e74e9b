import { existsSync } from "node:fs";
import { join } from "node:path";
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import type { Plan } from "@iac-interop/tf-bridge";
import { runChecks, type Evidence, type Verdict } from "../../checks/all.ts";
import type { Manifest } from "../../record/manifest.ts";
import { makeReport, type Report } from "../../report/report.ts";
import { attempt, type Run } from "../../run/run.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import type { WrittenFile } from "../../model/observation.ts";
import { LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import { heldBy, withoutIds } from "./providers/bridged.ts";
import { urnOf, type StackId } from "./names.ts";
import { dryRunOf, stateOf, type Previewed } from "./observe.ts";
import type { Plugins } from "./providers/choose.ts";
import { install, keepProviders } from "./write.ts";
import { writtenFiles } from "./written-files.ts";

/** A migration that has been written. */
export interface Migration {
  readonly out: string;
  readonly manifest: Manifest;
  readonly source: EvaluatedProject;
  readonly plugins: Plugins;
}

const stackOf = ({ manifest: { target }, plugins }: Migration): StackId => ({
  plugins,
  project: target.project,
  reference: target.stack,
  stack: target.stack.split("/").at(-1)!,
});

async function* filesOf(out: string, { source }: Manifest): AsyncGenerator<WrittenFile> {
  yield* writtenFiles(out);
  const isShared = source.cdktfStack !== undefined && existsSync(join(out, "..", LOCAL_STATE));
  if (isShared) yield* writtenFiles(join(out, ".."), `${LOCAL_STATE}/`);
}

/** Gathers what the checks need, once the two dry runs are under way. The source's state is read again last. */
export async function gatherEvidence(
  run: Run,
  migration: Migration,
  cli: PulumiCli,
  dryRuns: readonly [Promise<Plan | Error>, Promise<Previewed | Error> | Previewed | Error],
): Promise<Evidence> {
  const { out, manifest, source, plugins } = migration;
  const stack = stackOf(migration);
  const [checkpoint, plan, previewed] = await Promise.all([run.engine(cli.exportStack(stack.reference)), ...dryRuns]);
  const currentVersion = await attempt(run, source.currentVersion());
  run.signal.throwIfAborted();
  return {
    source: heldBy(source, plugins),
    plan,
    currentVersion,
    migratedVersion: manifest.source,
    state: stateOf(checkpoint, source, plugins),
    dryRun: previewed instanceof Error ? previewed : dryRunOf(previewed, checkpoint, source, stack),
    excusedEdges: new Map(Object.entries(manifest.excusedEdges).map(([from, to]) => [from, new Set(to)])),
    files: withoutIds(filesOf(out, manifest), source, plugins),
  };
}

export function reportOf(run: Run, migration: Migration, { checks, notes }: Verdict): Report {
  const { out, manifest, source } = migration;
  const { dir, engine, workspace, snapshot } = source;
  return makeReport(run, {
    snapshot,
    checks,
    notes: [...manifest.notes, ...notes],
    source: { path: dir, tool: engine.name, version: engine.version, workspace },
    target: { path: out, tool: "pulumi", project: manifest.target.project, stack: manifest.target.stack },
    targetOf: (instance) => urnOf(stackOf(migration), instance),
  });
}

/** Runs the checks of a migration that was written earlier. */
export async function recheck(
  run: Run,
  migration: Migration,
  cli: PulumiCli,
  borrowed: readonly string[],
): Promise<Verdict> {
  const { out, manifest, source } = migration;
  const plan = attempt(run, source.plan());
  await keepProviders(run, source, migration.plugins);
  if (!existsSync(join(out, "node_modules"))) {
    run.progress("Installing the program's dependencies");
    await install(run, out);
  }

  run.progress("Verifying: a dry run of the source, and one of the target");
  const previewed = attempt(run, run.engine(cli.preview(manifest.target.stack)));
  return runChecks({ ...(await gatherEvidence(run, migration, cli, [plan, previewed])), borrowed });
}
