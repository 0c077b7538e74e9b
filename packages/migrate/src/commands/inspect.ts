import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Snapshot } from "@iac-interop/core-resources";
import { formatAddress } from "@iac-interop/core-resources/internal";
import { dependencyGraph, HclErrors } from "@iac-interop/hcl";
import { CompileError, compileProgram } from "@iac-interop/hcl-to-pulumi";
import { formatRemark } from "@iac-interop/hcl-to-pulumi/internal";
import { readState } from "@iac-interop/tf-bridge";
import { readStateFile } from "@iac-interop/tf-bridge/internal";
import { inspectStack, type StackInspection } from "../sources/pulumi/inspect-stack.ts";
import { isPulumi } from "../sources/pulumi/detect.ts";
import { makeReport, type Findings, type Report } from "../report/report.ts";
import { withRun, type Run, type RunOptions } from "../run/run.ts";
import { markState } from "../secrets/mark.ts";
import { builtInProvider } from "../engines/terraform/providers.ts";
import { evaluateProject, loadProject } from "../engines/terraform/read.ts";
import { managedInstances } from "../model/project.ts";
import type { MigrateOptions } from "../model/options.ts";
import { exposureNotes } from "../targets/pulumi/providers/exposure.ts";
import { compile } from "../targets/pulumi/translate.ts";

export interface InspectOptions extends RunOptions, StackInspection {
  /** A state file, a Pulumi checkpoint, or a project's folder. */
  readonly path: string;
  /** What would run the providers under Pulumi. For any but our host, the notes name the resources that this exposes. */
  readonly providers?: MigrateOptions["providers"];
}

type Inspected = Pick<Findings, "snapshot" | "source" | "notes" | "blocks">;

async function inspectFile(path: string): Promise<Inspected> {
  const { address, schemas } = await builtInProvider();
  const snapshot = readState(await readStateFile(path), (source) => (source === address ? schemas : undefined));
  return { snapshot: markState(snapshot), source: { path }, notes: [] };
}

/** What `work` gives, or undefined if the configuration has faults, which go to `refusals`. */
async function unlessRefused<T>(refusals: string[], work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CompileError || error instanceof HclErrors)) throw error;
    refusals.push(...error.message.split("\n"));
    return undefined;
  }
}

async function inspectProject(
  run: Run,
  path: string,
  mode: InspectOptions["providers"] = "hosted",
): Promise<Inspected> {
  run.progress(`Reading ${path}`);
  const deployed = await loadProject(run, path, { mayBeEmpty: true });
  const { project, configuration, providers, snapshot } = deployed;
  const { engine, workspace, dir } = project;
  const isDeployed = managedInstances(snapshot).length > 0 || snapshot.outputs.size > 0;

  const refusals: string[] = [];
  // Without state or a variable's value there are no instances to tell, but the code can still be compiled.
  const source = isDeployed ? await unlessRefused(refusals, () => evaluateProject(run, deployed)) : undefined;
  const program = await unlessRefused(refusals, () =>
    source
      ? compile(source)
      : compileProgram({
          configuration,
          providers,
          workspace,
          sourceDir: dir,
          variables: new Map(),
          reads: [],
          holdsSecret: () => false,
        }),
  );
  const graph = await unlessRefused([], () => dependencyGraph(configuration));
  return {
    source: { path, tool: engine.name, version: engine.version, workspace },
    snapshot: source?.snapshot ?? markState(snapshot),
    blocks: [...(graph ?? [])]
      .flatMap(([address, { resource }]) => (resource.mode === "managed" ? [address] : []))
      .sort(),
    notes: [
      ...[...new Set(refusals)].map((line) => `This would stop a migration: ${line}`),
      ...(isDeployed ? [] : [`The workspace "${workspace}" has no state. Apply it before you migrate it.`]),
      ...(source ?? deployed).notes,
      ...(program?.notes.map(formatRemark) ?? []),
      ...(source && mode !== "hosted" ? exposureNotes(source, (type) => type !== "terraform") : []),
    ],
  };
}

function conditionNotes({ instances }: Snapshot): string[] {
  return instances.flatMap(({ address, status, deposed }) => {
    if (deposed)
      return [
        `${formatAddress(address)} has a replaced object that waits to be deleted. Apply the project before you migrate it.`,
      ];
    return status === "tainted" ? [`${formatAddress(address)} is tainted, so the next apply replaces it.`] : [];
  });
}

/** Lists what is deployed and which of its values are secret, and for a project, what would stop a migration. */
export function inspect(options: InspectOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const path = resolve(options.path);
    const stats = await stat(path).catch(() => undefined);
    if (!stats)
      throw new Error(`${path} does not exist. Name a state file, or the folder of a Terraform or Pulumi project.`);
    const leans =
      (options.stack ?? options.backend ?? options.mappings?.[0] ?? options.providerSources?.[0]) !== undefined;
    if (await isPulumi(path, leans)) return inspectStack(run, path, options);
    if (leans)
      throw new Error("--stack, --backend, --mapping and --provider-source are for a Pulumi stack. Leave them out.");
    const inspected = await (stats.isDirectory() ? inspectProject(run, path, options.providers) : inspectFile(path));
    return makeReport(run, {
      ...inspected,
      checks: [],
      notes: [...inspected.notes, ...conditionNotes(inspected.snapshot)],
    });
  });
}
