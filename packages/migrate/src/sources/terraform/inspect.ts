import { statSync } from "node:fs";
import type { Snapshot } from "@iac-interop/core-resources";
import { formatAddress } from "@iac-interop/core-resources/internal";
import { dependencyGraph, HclErrors } from "@iac-interop/hcl";
import { CompileError } from "@iac-interop/hcl-to-pulumi";
import { readState } from "@iac-interop/tf-bridge";
import { readStateFile } from "@iac-interop/tf-bridge/internal";
import { listState } from "../../engines/terraform/deployment.ts";
import { builtInProvider } from "../../engines/terraform/providers.ts";
import { evaluateProject, loadProject, readOptions } from "../../engines/terraform/read.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Assess, Inspection, Run, SourceRequest } from "../../model/ports.ts";
import { isDeployed } from "../../model/project.ts";
import type { Report } from "../../model/report.ts";
import { markState } from "../../secrets/mark.ts";
import { diagnosticsOf, note } from "../../text/diagnostics.ts";

function conditionNotes({ instances }: Snapshot): Diagnostic[] {
  return instances.flatMap(({ address: parsed, status, deposed }) => {
    const address = formatAddress(parsed);
    const waiting = `${address} has a replaced object that waits to be deleted.`;
    if (deposed) return note("deposed-object", waiting, "Apply the project before you migrate it.", { address });
    return status === "tainted"
      ? note("tainted", `${address} is tainted, so the next apply replaces it.`, "", { address })
      : [];
  });
}

function inspection(
  snapshot: Snapshot,
  source: Omit<Report["source"], "lineage" | "serial">,
  found: Diagnostic[] = [],
): Inspection {
  const { lineage, serial } = snapshot;
  return {
    source: { ...source, lineage, serial },
    ...listState(snapshot),
    diagnostics: [...found, ...conditionNotes(snapshot)],
  };
}

/** Gives what `work` gives. If the configuration has faults, it adds them to `obstacles` and gives undefined. */
async function unlessRefused<T>(obstacles: Diagnostic[], work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CompileError || error instanceof HclErrors)) throw error;
    obstacles.push(...diagnosticsOf(error));
    return undefined;
  }
}

/** Inspects a state file or a project. A project need not be deployed, and its variables need no values. */
export async function inspectTerraform(
  run: Run,
  path: string,
  request: SourceRequest,
  assess: Assess,
): Promise<Inspection> {
  if (!statSync(path).isDirectory()) {
    const { address, schemas } = await builtInProvider();
    const snapshot = readState(await readStateFile(path), (source) => (source === address ? schemas : undefined));
    return inspection(markState(snapshot), { path });
  }
  run.progress(`Reading ${path}`);
  const loaded = await loadProject(run, path, { ...readOptions(request, ""), mayBeEmpty: true });
  const { configuration, providers, snapshot } = loaded;
  const { engine, workspace, dir } = loaded.project;

  const found: Diagnostic[] = [];
  const project = isDeployed(snapshot) ? await unlessRefused(found, () => evaluateProject(run, loaded)) : undefined;
  const assessed = await unlessRefused(found, () => assess(project ?? { dir, workspace, configuration, providers }));
  if (!isDeployed(snapshot))
    found.push(note("not-deployed", `The workspace "${workspace}" has no state.`, "Apply it before you migrate it."));
  found.push(...(project ?? loaded).notes, ...(assessed ?? []));
  const graph = await unlessRefused([], () => dependencyGraph(configuration));
  const blocks = [...(graph ?? [])].flatMap(([address, { resource }]) => (resource.mode === "managed" ? address : []));
  const source = { path, tool: engine.name, version: engine.version, workspace };
  return { ...inspection(project?.snapshot ?? markState(snapshot), source, found), blocks: blocks.sort() };
}
