import { resolve } from "node:path";
import { formatRemark } from "@iac-interop/hcl-to-pulumi/internal";
import type { Plan } from "@iac-interop/tf-bridge";
import { runChecks, type Verdict } from "../../checks/all.ts";
import { missingEdges, sourceEdges, without, type Edges } from "../../checks/graph.ts";
import { MANIFEST_FORMAT, portablePath, writeManifest, type Manifest } from "../../record/manifest.ts";
import type { MigrateOptions } from "../../model/options.ts";
import { recordVariables } from "../../record/variables.ts";
import { attempt, type Run } from "../../run/run.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { unfiledNames, varFiles } from "../../engines/terraform/variables.ts";
import type { Backend } from "../../engines/pulumi/backend.ts";
import { gatherEvidence, type Migration } from "./evidence.ts";
import { importStack, withDeclaredDependencies, withDeclaredTriggers } from "./import.ts";
import type { StackId } from "./names.ts";
import { recordPlugins } from "./providers/choose.ts";
import { withPackageSettings } from "./providers/settings.ts";
import type { Translation } from "./translate.ts";
import { install, keepProviders, writeProject } from "./write.ts";

/** One project to write. Its folder is the `out` of its options. */
export interface Delivery extends Translation {
  readonly options: MigrateOptions;
  readonly source: EvaluatedProject;
  readonly stack: StackId;
  readonly backend: Backend;
  /** The source's dry run, which is under way. Undefined skips the checks. */
  readonly plan: Promise<Plan | Error> | undefined;
  readonly cdktfStack?: string;
}

const edgeTable = (edges: Edges): Manifest["excusedEdges"] =>
  Object.fromEntries(Array.from(edges, ([from, to]) => [from, [...to].sort()]));

function manifestOf(
  run: Run,
  { options, source, program, stack, cdktfStack }: Delivery,
  notes: readonly string[],
): Manifest {
  const { engine, workspace, snapshot, configuration } = source;
  const dir = resolve(options.dir);
  return {
    format: MANIFEST_FORMAT,
    source: {
      tool: engine.name,
      dir: portablePath(resolve(options.out), dir),
      absoluteDir: dir,
      cdktfStack,
      workspace,
      lineage: snapshot.lineage,
      serial: snapshot.serial,
      stateFile: options.state && portablePath(dir, resolve(options.state)),
      varFiles: varFiles(options).map((file) => portablePath(dir, file)),
      variables: recordVariables(unfiledNames(configuration.root, options, run.env), source, program.config),
    },
    target: {
      tool: "pulumi",
      providers: options.providers ?? "hosted",
      ...(stack.plugins.size > 0 && { plugins: recordPlugins(stack.plugins) }),
      project: stack.project,
      stack: stack.reference,
    },
    // Until a dry run shows which are missing, any edge that is not sure to carry a value may be.
    excusedEdges: edgeTable(without(sourceEdges(source), program.firmEdges)),
    notes: [...source.notes, ...program.notes.map(formatRemark), ...notes].map(run.redact),
  };
}

/** Steps 3 to 5 of a migration, in a folder that is already claimed. */
export async function deliver(run: Run, delivery: Delivery): Promise<{ migration: Migration; verdict: Verdict }> {
  const { options, source, program, resources, stack, backend, plan } = delivery;
  const out = resolve(options.out);
  const manifest = manifestOf(run, delivery, await writeProject(out, source, program, stack, backend));
  await writeManifest(out, manifest);
  const installing = run.engine(install(run, out));
  const keeping = run.engine(keepProviders(run, source, stack.plugins));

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
  const migration = { out, manifest, source, plugins: stack.plugins };
  if (!plan) return { migration, verdict: { checks: [], notes: [] } };

  run.progress("[5/5] Verifying: a dry run of the source, and one of the target");
  const preview = () => attempt(run, run.engine(cli.preview(stack.reference)));
  let previewed = await preview();
  const settled =
    stack.plugins.size > 0 && !(previewed instanceof Error) && withPackageSettings(resources, previewed.plan);
  if (settled) {
    await run.engine(store(settled));
    previewed = await preview();
  }
  if (!(previewed instanceof Error))
    await run.engine(
      store(withDeclaredDependencies(withDeclaredTriggers(settled || resources, previewed.preview), previewed.plan)),
    );
  const evidence = await gatherEvidence(run, migration, cli, [plan, previewed]);
  const verdict = await runChecks(evidence);
  if (!(evidence.dryRun instanceof Error))
    manifest.excusedEdges = edgeTable(without(missingEdges(source, evidence.dryRun), program.firmEdges));
  await writeManifest(out, manifest);
  return { migration, verdict };
}
