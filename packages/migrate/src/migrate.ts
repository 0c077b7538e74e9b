import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { configAddress } from "@iac-interop/core-resources";
import { formatRemark, type Program } from "@iac-interop/hcl-to-pulumi";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { runChecks, type Verdict } from "./checks/all.ts";
import { missingEdges, sourceEdges, without, type Edges } from "./checks/graph.ts";
import { MANIFEST_FORMAT, portablePath, writeManifest, type Manifest } from "./manifest.ts";
import { recordVariables } from "./recorded-variables.ts";
import { markdownOf, REPORT_FILE } from "./report/markdown.ts";
import type { Report } from "./report/report.ts";
import { count } from "./report/words.ts";
import { attempt, withRun, type Run, type RunOptions } from "./run.ts";
import { readSource } from "./source/read.ts";
import { managedInstances, type Source } from "./source/source.ts";
import { unfiledNames, varFiles, type VariableFlag } from "./source/variables.ts";
import { checkOut, claimOut } from "./target/out-dir.ts";
import { chooseBackend, LOCAL_STATE, type Backend } from "./target/pulumi/backend.ts";
import { importStack, withDeclaredDependencies, withDeclaredTriggers } from "./target/pulumi/import.ts";
import { nameStack, type StackId } from "./target/pulumi/names.ts";
import { translate } from "./target/pulumi/translate.ts";
import { install, keepProviders, writeProject } from "./target/pulumi/write.ts";
import { gatherEvidence, reportOf, type Migration } from "./verify.ts";

export interface MigrateOptions extends RunOptions {
  /** A deployed Terraform or OpenTofu project. */
  readonly dir: string;
  /** A new or empty folder. */
  readonly out: string;
  readonly workspace?: string | undefined;
  /** The default is `dev`. */
  readonly stack?: string | undefined;
  readonly state?: string | undefined;
  readonly flags?: readonly VariableFlag[] | undefined;
  readonly backend?: string | undefined;
  readonly secretsProvider?: string | undefined;
  /** The default is true. */
  readonly verify?: boolean | undefined;
}

const edgeTable = (edges: Edges): Manifest["excusedEdges"] =>
  Object.fromEntries(Array.from(edges, ([from, to]) => [from, [...to].sort()]));

function manifestOf(
  run: Run,
  options: MigrateOptions,
  source: Source,
  program: Program,
  stack: StackId,
  notes: readonly string[],
): Manifest {
  const { dir, engine, workspace, snapshot, configuration } = source;
  return {
    format: MANIFEST_FORMAT,
    source: {
      tool: engine.name,
      dir: portablePath(resolve(options.out), dir),
      absoluteDir: dir,
      workspace,
      lineage: snapshot.lineage,
      serial: snapshot.serial,
      stateFile: options.state && portablePath(dir, resolve(options.state)),
      varFiles: varFiles(options).map((file) => portablePath(dir, file)),
      variables: recordVariables(unfiledNames(configuration.root, options, run.env), source, program.config),
    },
    target: { tool: "pulumi", providers: "hosted", project: stack.project, stack: stack.reference },
    // Until a dry run shows which are missing, any edge that is not sure to carry a value may be.
    excusedEdges: edgeTable(without(sourceEdges(source), program.firmEdges)),
    notes: [...source.notes, ...program.notes.map(formatRemark), ...notes].map(run.redact),
  };
}

async function finish(run: Run, migration: Migration, verdict: Verdict, backend: Backend): Promise<Report> {
  const { out, manifest, source } = migration;
  const report = reportOf(run, migration, verdict);
  const roots = managedInstances(source.snapshot).map(({ address }) =>
    address.module[0] ? `module.${address.module[0].name}` : configAddress(address),
  );
  const particulars = {
    sourceDir: manifest.source.dir,
    localState: backend.inProject ? LOCAL_STATE : undefined,
    rootAddresses: [...new Set(roots)],
  };
  await writeManifest(out, manifest);
  await writeFile(join(out, REPORT_FILE), markdownOf(report, particulars));
  run.signal.throwIfAborted();
  return report;
}

/**
 * Moves a deployed Terraform or OpenTofu project to Pulumi, and checks the result. It changes no cloud resource and
 * never writes to the source. If it rejects, the target is as it was. A failed check does not reject: see `verified`.
 */
export function migrate(options: MigrateOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const [dir, out] = [resolve(options.dir), resolve(options.out)];
    const stack = nameStack(dir, options.stack ?? "dev");
    const backend = await chooseBackend(options.backend, run.env);
    await checkOut(out, dir);

    run.progress(`[1/5] Reading ${options.dir}`);
    const pulumi = run.engine(openPulumi({ cwd: process.cwd(), env: run.env, signal: run.signal }));
    const source = await readSource(run, dir, options);
    await pulumi;
    // The source's dry run is the slowest step that needs nothing else, so it runs beside all the others.
    const plan = options.verify === false ? undefined : attempt(run, source.plan());

    run.progress(
      `[2/5] Translating ${count(managedInstances(source.snapshot).length, "resource")} of the workspace "${source.workspace}"`,
    );
    const { program, resources } = await translate(source, stack);

    run.progress(`[3/5] Writing the program to ${options.out}, and installing its dependencies`);
    await claimOut(
      run,
      out,
      backend.inProject
        ? ""
        : `run \`pulumi stack rm --force ${stack.reference}\` here if this migration made that stack, and `,
    );
    const manifest = manifestOf(
      run,
      options,
      source,
      program,
      stack,
      await writeProject(out, source, program, stack, backend),
    );
    await writeManifest(out, manifest);
    const installing = run.engine(install(run, out));
    const keeping = run.engine(keepProviders(run, source));

    run.progress(`[4/5] Importing the state into the stack ${stack.reference}`);
    const importing = importStack(run, {
      out,
      stack,
      backend,
      secretsProvider: options.secretsProvider,
      config: program.config,
      resources,
    });
    const [{ cli, store }] = await Promise.all([run.engine(importing), installing, keeping]);
    const migration = { out, manifest, source };
    if (!plan) return finish(run, migration, { checks: [], notes: [] }, backend);

    run.progress("[5/5] Verifying: a dry run of the source, and one of the target");
    const previewed = await attempt(run, run.engine(cli.preview(stack.reference)));
    if (!(previewed instanceof Error))
      await run.engine(
        store(withDeclaredDependencies(withDeclaredTriggers(resources, previewed.preview), previewed.plan)),
      );
    const evidence = await gatherEvidence(run, migration, cli, [plan, previewed]);
    const verdict = await runChecks(evidence);
    if (!(evidence.dryRun instanceof Error))
      manifest.excusedEdges = edgeTable(without(missingEdges(source, evidence.dryRun), program.firmEdges));
    return finish(run, migration, verdict, backend);
  });
}
